import { z } from 'zod';
import { parseEndpoint } from './endpoint.ts';
import { WorkspaceError } from './files.ts';
import { HomeFile } from './home-file.ts';

export const keySchema = z.object({
  id: z.string(),
  secret: z.string(),
  /** Only temporary (STS) credentials have one. */
  securityToken: z.string().optional(),
});

export type Key = z.infer<typeof keySchema>;

/** The connection that is always there. Its port changes, so its secrets are bound to this name. */
export const LOCAL = 'Local';

/** Holds no secret. `endpoint` is `LOCAL`, or as `parseEndpoint` spells it. */
export interface SecretEntry {
  kind: 'secret' | 'key';
  name: string;
  endpoint: string;
}

type Bound = Omit<SecretEntry, 'kind'>;

/** secrets.json: key pairs under `keys`, plain secrets under `secrets`. A name has one entry for each endpoint. */
const bound = z.looseObject({ name: z.string(), endpoint: z.string() });
const file = new HomeFile(
  'secrets.json',
  z.looseObject({
    keys: z.array(bound.extend(keySchema.shape)).default([]),
    secrets: z.array(bound.extend({ value: z.string() })).default([]),
  }),
);

/** There is none of that name for that endpoint. */
export class MissingSecretError extends WorkspaceError {}

/** An id goes into a header, and white space in either half comes from a slip in pasting. */
export function checkKey({ id, secret, securityToken }: Key): Key {
  const key = { id: id.trim(), secret: secret.trim() };
  if (!/^[!-9;-~]+$/.test(key.id))
    throw new WorkspaceError("A key's id is ASCII, with no space or colon, and not empty.");
  if (!key.secret) throw new WorkspaceError("The key's secret is empty.");
  const token = securityToken?.trim();
  if (!token) return key;
  if (!/^[!-~]+$/.test(token)) throw new WorkspaceError('A security token is printable ASCII, with no space.');
  return { ...key, securityToken: token };
}

/** The key in `<prefix>_ID` and `<prefix>_SECRET`, if either is set, with the security token in `<prefix>_TOKEN`. */
export function keyInEnvironment(prefix: string): Key | undefined {
  const [id, secret] = [process.env[`${prefix}_ID`], process.env[`${prefix}_SECRET`]];
  if (id && secret) return checkKey({ id, secret, securityToken: process.env[`${prefix}_TOKEN`] });
  if (id || secret) throw new WorkspaceError(`Set both ${prefix}_ID and ${prefix}_SECRET.`);
  return undefined;
}

const variableOf = (kind: string, name: string) => `SLUICE_${kind}_${name.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`;

function boundByEnvironment<T>(given: T, prefix: string, what: string): [T & { endpoint: string }] {
  const endpoint = process.env[`${prefix}_ENDPOINT`];
  if (!endpoint) throw new WorkspaceError(`Set ${prefix}_ENDPOINT to the endpoint that this ${what} is for.`);
  return [{ ...given, endpoint: endpoint.toLowerCase() === LOCAL.toLowerCase() ? LOCAL : parseEndpoint(endpoint) }];
}

function choose<T extends { endpoint: string }>(entries: T[], endpoint: string, what: string, advice: string): T {
  const found = entries.find((entry) => entry.endpoint === endpoint);
  if (found) return found;
  if (entries.length === 0) throw new MissingSecretError(`There is no ${what}. Save one, or set ${advice}.`);
  const others = entries.map((entry) => entry.endpoint).join(' and ');
  throw new MissingSecretError(`The ${what} belongs to ${others}, so it is not used for ${endpoint}.`);
}

/** A key is given out only for the endpoint that it was saved for. One in the environment comes before the file's. */
export async function readKey(name: string, endpoint: string): Promise<Key> {
  const prefix = variableOf('KEY', name);
  const given = keyInEnvironment(prefix);
  const entries = given
    ? boundByEnvironment(given, prefix, 'key')
    : (await file.read()).keys.filter((key) => key.name === name);
  const { id, secret, securityToken } = choose(
    entries,
    endpoint,
    `key for "${name}"`,
    `${prefix}_ID, _SECRET and _ENDPOINT`,
  );
  return { id, secret, ...(securityToken && { securityToken }) };
}

/** The value of `{ secret: name }`, for a job on `endpoint`. It is bound as a key is. */
export async function readSecret(name: string, endpoint: string): Promise<string> {
  const variable = variableOf('SECRET', name);
  const value = process.env[variable];
  const entries = value
    ? boundByEnvironment({ value }, variable, 'secret')
    : (await file.read()).secrets.filter((secret) => secret.name === name);
  return choose(entries, endpoint, `secret "${name}"`, `${variable} and ${variable}_ENDPOINT`).value;
}

const without = <T extends Bound>(entries: T[], { name, endpoint }: Bound): T[] =>
  entries.filter((entry) => entry.name !== name || entry.endpoint !== endpoint);

export async function saveKey(name: string, endpoint: string, key: Key): Promise<void> {
  const saved = { name, endpoint, ...checkKey(key) };
  await file.update((all) => ({ ...all, keys: [...without(all.keys, saved), saved] }));
}

export async function saveSecret(name: string, endpoint: string, value: string): Promise<void> {
  if (!value) throw new WorkspaceError('The secret is empty.');
  const saved = { name, endpoint, value };
  await file.update((all) => ({ ...all, secrets: [...without(all.secrets, saved), saved] }));
}

export function removeSecret(entry: SecretEntry): Promise<void> {
  return file.update((all) =>
    entry.kind === 'key'
      ? { ...all, keys: without(all.keys, entry) }
      : { ...all, secrets: without(all.secrets, entry) },
  );
}

/** Those in the file. */
export async function listSecrets(): Promise<SecretEntry[]> {
  const { keys, secrets } = await file.read();
  return [
    ...secrets.map(({ name, endpoint }) => ({ kind: 'secret' as const, name, endpoint })),
    ...keys.map(({ name, endpoint }) => ({ kind: 'key' as const, name, endpoint })),
  ];
}

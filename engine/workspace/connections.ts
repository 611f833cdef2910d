import { z } from 'zod';
import { isCloud, parseEndpoint, regionEndpoint } from './endpoint.ts';
import { WorkspaceError } from './files.ts';
import { HomeFile } from './home-file.ts';
import { getProfileKey } from './profile-keys.ts';
import { type Key, keySchema, LOCAL, readKey, removeSecret, saveKey } from './secrets.ts';
import { readProfile } from './vendor-profiles.ts';

export { LOCAL };

interface SavedConnection {
  name: string;
  endpoint: string;
  /** The `aliyun` profile that supplies the key, in place of the secret store. */
  profile?: string | undefined;
}

/** Holds no secret. */
export type Connection = { name: string; kind: 'local' } | (SavedConnection & { kind: 'service' | 'region' });

/**
 * Without `key` or `profile`, the key must be in the environment when the connection is used.
 * Without `endpoint` or `region`, the region is the profile's.
 */
export const newConnectionSchema = z.object({
  name: z.string(),
  endpoint: z.string().optional(),
  region: z.string().optional(),
  key: keySchema.optional(),
  profile: z.string().optional(),
});

export type NewConnection = z.infer<typeof newConnectionSchema>;

/** What a client needs. It holds a secret, so it is never shown, logged or sent to the renderer. */
export interface Access {
  /** As `parseEndpoint` spells it. */
  endpoint: string;
  key: Key;
}

const entry = z.looseObject({ name: z.string(), endpoint: z.string(), profile: z.string().optional() });
const file = new HomeFile('connections.json', z.looseObject({ connections: z.array(entry).default([]) }));

const isNamed = (name: string) => (other: { name: string }) => other.name.toLowerCase() === name.toLowerCase();

export function connectionAt({ name, endpoint, profile }: SavedConnection): Connection {
  const origin = parseEndpoint(endpoint);
  return { name, kind: isCloud(origin) ? 'region' : 'service', endpoint: origin, ...(profile && { profile }) };
}

/** Local comes first, and is always there. */
export async function listConnections(): Promise<Connection[]> {
  return [{ name: LOCAL, kind: 'local' }, ...(await file.read()).connections.map(connectionAt)];
}

/** A name's case does not matter. */
export async function findConnection(name: string): Promise<Connection> {
  const all = await listConnections();
  const found = all.find(isNamed(name));
  if (found) return found;
  const names = all.map((connection) => connection.name).join(', ');
  throw new WorkspaceError(`There is no connection named ${JSON.stringify(name)}. The connections are: ${names}.`);
}

async function resolveEndpoint({ endpoint, region, profile }: NewConnection): Promise<string> {
  const profileRegion = profile === undefined ? undefined : (await readProfile(profile)).region_id;
  if (endpoint !== undefined) return parseEndpoint(endpoint);
  if (region !== undefined) return regionEndpoint(region);
  if (profileRegion) return regionEndpoint(profileRegion);
  throw new WorkspaceError('A connection needs an endpoint, a region, or a profile that has a region_id.');
}

/** Contacts nothing. */
export async function addConnection(connection: NewConnection): Promise<Connection> {
  const { name, key, profile } = connection;
  if (!/^[\p{L}\p{N}](?:[\p{L}\p{N} ._-]{0,62}[\p{L}\p{N}])?$/u.test(name)) {
    throw new WorkspaceError(
      "A connection's name has up to 64 letters, digits, spaces, dots, hyphens and underscores, with a letter or digit at each end.",
    );
  }
  if (key && profile !== undefined) throw new WorkspaceError('A connection takes a key or a profile, not both.');
  const endpoint = await resolveEndpoint(connection);
  await file.update(async (saved) => {
    if ([{ name: LOCAL }, ...saved.connections].some(isNamed(name)))
      throw new WorkspaceError(`There is already a connection named "${name}".`);
    if (key) await saveKey(name, endpoint, key);
    return { ...saved, connections: [...saved.connections, { name, endpoint, profile }] };
  });
  return connectionAt({ name, endpoint, profile });
}

/** Removes its key too. */
export async function removeConnection(name: string): Promise<void> {
  const found = await findConnection(name);
  if (found.kind === 'local') throw new WorkspaceError(`${LOCAL} is built in, and cannot be removed.`);
  await file.update(async (saved) => {
    await removeSecret({ kind: 'key', name: found.name, endpoint: found.endpoint });
    return { ...saved, connections: saved.connections.filter((other) => other.name !== found.name) };
  });
}

export async function accessOf({ name, endpoint, profile }: SavedConnection): Promise<Access> {
  return { endpoint, key: await (profile ? getProfileKey(profile) : readKey(name, endpoint)) };
}

/** What secrets for this connection are bound to. */
export function bindingOf(connection: Connection): string {
  return connection.kind === 'local' ? LOCAL : connection.endpoint;
}

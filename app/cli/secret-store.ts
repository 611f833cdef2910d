import { createInterface } from 'node:readline/promises';
import { buffer } from 'node:stream/consumers';
import { bindingOf, findConnection, LOCAL } from '../../engine/workspace/connections.ts';
import { parseEndpoint } from '../../engine/workspace/endpoint.ts';
import { decodeText } from '../../engine/workspace/files.ts';
import { listSecrets, removeSecret, saveKey, saveSecret } from '../../engine/workspace/secrets.ts';
import { table } from './query-table.ts';
import type { SecretOptions } from './secret.ts';

async function endpointOf({ to = LOCAL, endpoint }: SecretOptions): Promise<string> {
  return endpoint === undefined ? bindingOf(await findConnection(to)) : parseEndpoint(endpoint);
}

/** On a terminal it asks each question, and shows nothing that is typed. The answers are joined as lines. */
async function readHidden(...questions: string[]): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(process.stdin), 'standard input').replace(/\r?\n$/, '');
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: string[] = [];
  try {
    for (const question of questions) {
      process.stderr.write(`${question}: `);
      const { done, value } = await lines.next();
      process.stderr.write('\n');
      if (done) throw new Error('Nothing was saved.');
      answers.push(value);
    }
  } finally {
    terminal.close();
  }
  return answers.join('\n');
}

export async function setSecret(name: string, options: SecretOptions): Promise<void> {
  const endpoint = await endpointOf(options);
  await saveSecret(name, endpoint, await readHidden('Secret'));
  console.error(`Saved the secret ${name} for ${endpoint}.`);
}

export async function setKey(name: string, options: SecretOptions): Promise<void> {
  const endpoint = await endpointOf(options);
  const input = await readHidden('Access key id', 'Access key secret', ...(options.token ? ['Security token'] : []));
  const [id, secret, securityToken, ...extraLines] = input.trim().split(/\r?\n/);
  if (
    id === undefined ||
    secret === undefined ||
    extraLines.length > 0 ||
    Boolean(securityToken) !== Boolean(options.token)
  )
    throw new Error("Give two lines: the key's id, and its secret. With --token, give its security token on a third.");
  await saveKey(name, endpoint, { id, secret, securityToken });
  console.error(`Saved the key pair ${name} for ${endpoint}.`);
}

export async function remove(name: string, options: SecretOptions): Promise<void> {
  const entry = { kind: options.key ? 'key' : 'secret', name, endpoint: await endpointOf(options) } as const;
  const exists = (await listSecrets()).some(
    (one) => one.kind === entry.kind && one.name === name && one.endpoint === entry.endpoint,
  );
  if (!exists) throw new Error(`There is no ${entry.kind} "${name}" for ${entry.endpoint}. See sluice secret list.`);
  await removeSecret(entry);
  console.error(`Removed ${name}.`);
}

export async function list({ json }: SecretOptions): Promise<void> {
  const entries = await listSecrets();
  const rows = entries.map(({ name, kind, endpoint }) => [name, kind, endpoint]);
  console.log(json ? JSON.stringify(entries) : table(['name', 'kind', 'for'], rows));
}

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { pino } from 'pino';
import { expect, it } from 'vitest';
import { createKeyring } from '../../app/service/encryption-keys.ts';
import { encryptStoredJobs } from '../../engine/jobs/encryption.ts';
import { openStore } from '../../engine/store/index.ts';
import { serve } from '../service/serve.ts';
import { folderWith } from '../support/cli.ts';
import { restoreFixture } from './fixture-files.ts';
import { FIXTURE_SECRETS, findPlaintext } from './plaintext.ts';
import { expectSnapshot, startShopService, useFixtureEnvironment } from './service-checks.ts';

function restoreStore() {
  const { snapshot } = useFixtureEnvironment('store-2');
  return { snapshot, dataFolder: restoreFixture('store-2/data', folderWith()) };
}

const readFormatFile = (directory: string) => JSON.parse(readFileSync(path.join(directory, 'store.json'), 'utf8'));

async function expectUpgrade({ snapshot, dataFolder }): Promise<void> {
  const { client, close } = await startShopService({ dataFolder });
  await expectSnapshot(client, snapshot);
  await close();
  expect(findPlaintext(dataFolder)).toEqual([]);
  expect(readFormatFile(dataFolder)).toEqual({ format: 3 });
  expect(readdirSync(dataFolder).sort()).toEqual(['enabled', 'root-key.json', 'store.duckdb', 'store.json']);
}

async function readTableDefinitions(directory: string) {
  const instance = await DuckDBInstance.create(path.join(directory, 'store.duckdb'));
  const connection = await instance.connect();
  const tables = await connection.runAndReadAll('SELECT sql FROM duckdb_tables() ORDER BY table_name');
  const compression = await connection.runAndReadAll(
    "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'store'",
  );
  connection.closeSync();
  instance.closeSync();
  return [tables.getRows(), compression.getRows()];
}

it('erases the plaintext secrets of store-2, also those of replaced and deleted jobs', async () => {
  const store = restoreStore();
  expect(findPlaintext(store.dataFolder)).not.toEqual([]);
  const definitions = await readTableDefinitions(restoreFixture('store-2/data', folderWith()));
  await expectUpgrade(store);
  expect(await readTableDefinitions(store.dataFolder)).toEqual(definitions);
});

it('has erased them by the time that it is ready, so a kill leaves none', async () => {
  const { dataFolder } = restoreStore();
  const service = await serve(dataFolder);
  await service.stop('SIGKILL');
  expect(findPlaintext(dataFolder)).toEqual([]);
});

it('finishes an upgrade that crashed while it copied the database', async () => {
  const store = restoreStore();
  const opened = await openStore(store.dataFolder);
  await encryptStoredJobs(opened, createKeyring(store));
  await opened.close();
  for (const name of ['upgrade-copy.duckdb', 'upgrade-copy.duckdb.wal', 'upgrade-lock.duckdb'])
    writeFileSync(path.join(store.dataFolder, name), name.includes('copy') ? FIXTURE_SECRETS.join() : '');
  expect(readFormatFile(store.dataFolder)).toEqual({ format: 3, hasPlaintext: true });
  await expectUpgrade(store);
});

it.each([
  ['the copy cannot be written', 'upgrade-copy.duckdb', true],
  ['there is no key', 'encryption.key', false],
])('serves all data while %s, logs that, and upgrades at a later start', async (_, name, isInData) => {
  const store = restoreStore();
  const obstacle = path.join(isInData ? store.dataFolder : process.env.SLUICE_HOME, name);
  mkdirSync(obstacle);
  const lines: string[] = [];
  const log = pino({ level: 'error' }, { write: (line) => lines.push(line) });
  const { client, close } = await startShopService({ dataFolder: store.dataFolder, log });
  await expectSnapshot(client, store.snapshot);
  await close();
  expect(lines.join()).toContain('may remain in plain text');
  expect(lines.join()).toContain(name);

  rmSync(obstacle, { recursive: true });
  await expectUpgrade(store);
});

it('lets one of two services that start at once upgrade the store', async () => {
  const { dataFolder } = restoreStore();
  const results = await Promise.allSettled([serve(dataFolder), serve(dataFolder)]);
  await Promise.all(results.map(({ value }) => value?.stop()));
  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('is already open')]);
  expect(findPlaintext(dataFolder)).toEqual([]);
});

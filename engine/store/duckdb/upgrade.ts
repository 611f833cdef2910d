// Erases the plaintext secrets of a store of format 2. DuckDB leaves replaced and deleted rows in its file, so the file
// is copied and replaced. Until the last step store.json says `hasPlaintext`, so a crash at any point repeats the work.

import { existsSync } from 'node:fs';
import { chmod, open, rm } from 'node:fs/promises';
import path from 'node:path';
import { renameWithRetry } from '../../workspace/atomic-file.ts';
import { sqlText } from '../relation.ts';
import type { Store } from '../types.ts';
import { DATABASE_OPTIONS, Database } from './database.ts';
import { storeError } from './failures.ts';
import { databaseFile, readFormat, STORAGE_VERSION, writeFormat } from './format.ts';
import { duckdb } from './library.ts';

export interface UpgradeSteps<S extends Store> {
  openStore(): Promise<S>;
  /** Replaces every record that holds a plaintext secret. */
  encryptRecords(store: S): Promise<void>;
  /** The store is opened all the same, and the upgrade is tried again at the next start. */
  onFailure(error: unknown): void;
}

const hasPlaintext = async (directory: string) =>
  existsSync(databaseFile(directory)) && (await readFormat(directory)).hasPlaintext;

const removeDatabase = (file: string) => Promise.all([file, `${file}.wal`].map((each) => rm(each, { force: true })));

async function copyDatabase(source: string, target: string): Promise<void> {
  const instance = await duckdb.DuckDBInstance.create(source, DATABASE_OPTIONS);
  try {
    const connection = await instance.connect();
    await connection
      .run(`
        CHECKPOINT;
        ATTACH ${sqlText(target)} AS target (STORAGE_VERSION ${sqlText(STORAGE_VERSION)});
        COPY FROM DATABASE store TO target;
        CHECKPOINT target;
        DETACH target`)
      .finally(() => connection.closeSync());
  } finally {
    instance.closeSync();
  }
}

async function rewriteDatabase(directory: string): Promise<void> {
  const file = databaseFile(directory);
  const copy = path.join(directory, 'upgrade-copy.duckdb');
  await removeDatabase(copy);
  try {
    await copyDatabase(file, copy);
    await chmod(copy, 0o600);
    const handle = await open(copy, 'r+');
    await handle.sync().finally(() => handle.close());
    // Empty since the checkpoint. It belongs to the old file, and must not be replayed on the copy.
    await rm(`${file}.wal`, { force: true });
    await renameWithRetry(copy, file);
  } catch (error) {
    throw storeError(error, directory);
  } finally {
    await removeDatabase(copy);
  }
}

/** Opens the store in `directory`, after erasing any plaintext secrets. Rejects as `openStore` does. */
export async function openUpgradedStore<S extends Store>(directory: string, steps: UpgradeSteps<S>): Promise<S> {
  if (!(await hasPlaintext(directory))) return steps.openStore();
  // The store's own lock is released while its file is replaced. This one keeps other processes out meanwhile, and
  // the operating system releases it after a crash.
  const lockFile = path.join(directory, 'upgrade-lock.duckdb');
  const lock = await Database.open(lockFile).catch((error: unknown) => Promise.reject(storeError(error, directory)));
  try {
    if (await hasPlaintext(directory)) {
      const store = await steps.openStore();
      try {
        await steps.encryptRecords(store).finally(() => store.close());
        await rewriteDatabase(directory);
        await writeFormat(directory, { hasPlaintext: false });
      } catch (error) {
        steps.onFailure(error);
      }
    }
    return await steps.openStore();
  } finally {
    await lock.close();
    if (!(await hasPlaintext(directory))) await removeDatabase(lockFile);
  }
}

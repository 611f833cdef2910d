import { realpath } from 'node:fs/promises';
import { isMainThread } from 'node:worker_threads';
import { StoreError } from '../errors.ts';
import { checkFolderKind } from '../folder-kind.ts';
import type { Store, StoreOptions } from '../types.ts';
import { createCatalog } from './catalog.ts';
import { inUse, storeError } from './failures.ts';
import { ensureFormat, raiseFormat } from './format.ts';
import { createLogStore } from './logs.ts';
import { Owner } from './owner.ts';
import { createRecords } from './records.ts';
import { createSoleWork } from './work.ts';

const EXPIRE_EVERY_MS = 10 * 60_000;

/** DuckDB's lock keeps out other processes only. Two openers in one process would both get in, and lose commits. */
const openFolders = new Set<string>();

// Passing a limit on the size of files must fail a write, not end the process. Node ignores this signal by itself, but
// stops doing so once a listener has come and gone, as one does with each atomic write of a file.
process.on('SIGXFSZ', () => {});

export async function openDuckDbStore(given: string, options: StoreOptions): Promise<Store> {
  if (!isMainThread) throw new StoreError('invalid', 'Only the main thread of a process can open a store.');
  checkFolderKind(given, 'embedded');
  const folder = await ensureFormat(given)
    .then(() => realpath(given))
    .catch((error: unknown) => {
      throw storeError(error, given);
    });
  if (openFolders.has(folder)) throw inUse(folder);
  openFolders.add(folder);

  const owner = new Owner(folder, options);
  await owner
    .look(({ contents }) => {
      for (const error of contents.errors) owner.warn(error);
      return raiseFormat(folder);
    })
    .catch(async (error: unknown) => {
      await owner.close();
      openFolders.delete(folder);
      throw error;
    });
  const catalog = createCatalog(owner);
  const logs = createLogStore(owner, async (ref) => (await options.listRetentionClaims?.(store, ref)) ?? []);
  const expire = () => logs.expire().catch(owner.warn);
  const timer = setInterval(expire, EXPIRE_EVERY_MS).unref();

  let closing: Promise<void> | undefined;
  const store: Store = {
    catalog,
    logs,
    records: createRecords(owner, logs),
    work: createSoleWork(catalog),
    close() {
      clearInterval(timer);
      closing ??= owner.close().finally(() => openFolders.delete(folder));
      return closing;
    },
  };
  await expire();
  return store;
}

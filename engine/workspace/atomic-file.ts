// Replaces files atomically. On Windows a rename fails while an indexer, a virus scanner or an editor has the file open.

import { writeFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { KeyedMutex } from '../python/keyed-mutex.ts';

/** About 4 s in all. */
const RETRY_DELAYS_MS = [10, 20, 50, 100, 200, 400, 800, 1200, 1200];

const mutex = new KeyedMutex();

/** Returns how long to wait before the next attempt. Throws `error` if it is permanent, or if no attempt is left. */
function getRetryDelay(error: unknown, attempt: number): number {
  const { syscall, code = '' } = error as NodeJS.ErrnoException;
  const delay = RETRY_DELAYS_MS[attempt];
  if (syscall !== 'rename' || !['EPERM', 'EACCES', 'EBUSY'].includes(code) || delay === undefined) throw error;
  return delay;
}

async function retryWhileLocked(operation: () => Promise<void>): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await operation();
    } catch (error) {
      await sleep(getRetryDelay(error, attempt));
    }
  }
}

export function renameWithRetry(oldPath: string, newPath: string): Promise<void> {
  return retryWhileLocked(() => rename(oldPath, newPath));
}

// Both functions below fill the temporary file from the library's hook. The library itself ignores a short write, so on
// a full disk it would replace the file with a truncated one.

/** After a crash or an error, `file` holds its old contents or the new ones. Writes to one file apply in call order. */
export function writeAtomically(
  file: string,
  contents: string | Buffer,
  options: { mode?: number } = {},
): Promise<void> {
  const tmpfileCreated = (temporaryFile: string) => writeFile(temporaryFile, contents);
  return mutex.runExclusive(path.resolve(file), () =>
    retryWhileLocked(() => writeFileAtomic(file, '', { ...options, tmpfileCreated })),
  );
}

/** Blocks while it retries. Does not flush, so the new contents survive the process but not a power failure. */
export function writeAtomicallySync(file: string, contents: string): void {
  const tmpfileCreated = (temporaryFile: string) => writeFileSync(temporaryFile, contents);
  for (let attempt = 0; ; attempt++) {
    try {
      writeFileAtomic.sync(file, '', { fsync: false, tmpfileCreated });
      return;
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, getRetryDelay(error, attempt));
    }
  }
}

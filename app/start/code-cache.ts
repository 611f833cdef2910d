import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from '../../engine/workspace/atomic-file.ts';

/** Writes `file`, and deletes the caches of other builds and runtimes from its directory. */
export async function saveCodeCache(file: string, cachedData: Buffer): Promise<void> {
  const directory = path.dirname(file);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const staleNames = (await readdir(directory)).filter((name) => name.endsWith('.cache'));
  await Promise.all(staleNames.map((name) => rm(path.join(directory, name), { force: true })));
  await writeAtomically(file, cachedData);
}

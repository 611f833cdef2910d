import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { renameWithRetry } from './atomic-file.ts';
import { readBytes, sluiceHome } from './files.ts';

/** `fs.cp` would keep an install's read-only modes. */
async function copyFolder(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, copy] = [path.join(from, entry.name), path.join(to, entry.name)];
    await (entry.isDirectory() ? copyFolder(source, copy) : writeFile(copy, await readBytes(source)));
  }
}

/** The user's own lasting copy of the sample jobs, made on first use. */
export async function defaultWorkspace(): Promise<string> {
  const workspace = path.join(sluiceHome(), 'workspace');
  if (existsSync(workspace)) return workspace;
  const packageFolder = path.dirname(createRequire(import.meta.url).resolve('sluice/package.json'));
  await mkdir(sluiceHome(), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${workspace}-`);
  await copyFolder(path.join(packageFolder, 'samples'), draft);
  await renameWithRetry(draft, workspace);
  return workspace;
}

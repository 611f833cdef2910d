import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';

/** Replaces the workspace's absolute path in a fixture, and the directory name that is derived from that path. */
const WORKSPACE_PATH = '@WORKSPACE@';
const WORKSPACE_ID = 'WORKSPACE_ID';
const COMPRESSION = { params: { [constants.ZSTD_c_compressionLevel]: 19 } };

export const getFixturePath = (...parts: string[]) => path.join(import.meta.dirname, 'fixtures', ...parts);

export const readFixtureJson = (...parts: string[]) => JSON.parse(readFileSync(getFixturePath(...parts), 'utf8'));

/** The names of the fixtures of one format, such as `store-1` and `store-2`. */
export const listFixtures = (format: string) =>
  readdirSync(getFixturePath()).filter((name) => name.startsWith(`${format}-`));

/** The paths, relative to `directory`, of all files under it. */
export const listFiles = (directory: string) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(directory, path.join(entry.parentPath, entry.name)));

const getWorkspaceId = (workspace: string) => createHash('sha256').update(workspace).digest('hex').slice(0, 16);

export function writeFileWithParents(file: string, contents: string | Buffer): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, contents);
}

function replaceInText(bytes: Buffer, search: string, replacement: string): string {
  const escapeJson = (text: string) => JSON.stringify(text).slice(1, -1);
  return String(bytes).replaceAll(escapeJson(search), () => escapeJson(replacement));
}

function renameWorkspaceState(home: string, oldId: string, newId: string): void {
  const parent = path.join(home, 'workspaces');
  if (existsSync(path.join(parent, oldId))) renameSync(path.join(parent, oldId), path.join(parent, newId));
}

/** Copies `source` into a fixture. Database files are compressed, and `workspace` is replaced by a placeholder. */
export function saveFixture(source: string, fixture: string, workspace = WORKSPACE_PATH): void {
  for (const file of listFiles(source)) {
    const bytes = readFileSync(path.join(source, file));
    const target = getFixturePath(fixture, file);
    if (file.includes('.duckdb')) writeFileWithParents(`${target}.zst`, zstdCompressSync(bytes, COMPRESSION));
    else writeFileWithParents(target, replaceInText(bytes, workspace, WORKSPACE_PATH));
  }
  renameWorkspaceState(getFixturePath(fixture), getWorkspaceId(workspace), WORKSPACE_ID);
}

/** The inverse of `saveFixture`. `workspace` is the real path of the restored workspace. */
export function restoreFixture(fixture: string, target: string, workspace = WORKSPACE_PATH): string {
  for (const file of listFiles(getFixturePath(fixture))) {
    const bytes = readFileSync(getFixturePath(fixture, file));
    const contents = file.endsWith('.zst')
      ? zstdDecompressSync(bytes)
      : replaceInText(bytes, WORKSPACE_PATH, workspace);
    writeFileWithParents(path.join(target, file.replace(/\.zst$/, '')), contents);
  }
  renameWorkspaceState(target, WORKSPACE_ID, getWorkspaceId(workspace));
  return target;
}

import { mkdirSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A fault in the user's files. Its message says all that they need. */
export class WorkspaceError extends Error {}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a file of that name is in the way',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied, or another program has it open',
  EBUSY: 'another program has it open',
  ENOSPC: 'the disk is full',
  EROFS: 'the disk is read-only',
};

/** Words a file system error for the user. */
export function fileFault(action: string, file: string, error: unknown): WorkspaceError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new WorkspaceError(`Cannot ${action} ${file}: ${CAUSES[code] ?? message}.`, { cause: error });
}

export function readBytes(file: string): Promise<Buffer> {
  return readFile(file).catch((error: unknown) => Promise.reject(fileFault('read', file, error)));
}

/** Reads a script or a definition: UTF-8, or UTF-16 with a byte-order mark. */
export async function readText(file: string): Promise<string> {
  return decodeText(await readBytes(file), file);
}

export function decodeText(bytes: Buffer, file: string): string {
  const text = legacyHookDecode(bytes, 'utf-8');
  if (text.includes('\ufffd') && !bytes.includes('\ufffd')) {
    const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length;
    throw new WorkspaceError(`${file}:${line}: this line is not valid UTF-8. Save the file with the UTF-8 encoding.`);
  }
  return text;
}

/** After a crash the file holds its old contents or its new ones, never a part. */
export async function saveFile(file: string, contents: string | Buffer): Promise<void> {
  const { writeAtomically } = await import('./atomic-file.ts');
  try {
    // Synchronous, so that saves of one file stay in call order.
    mkdirSync(path.dirname(file), { recursive: true });
    await writeAtomically(file, contents);
  } catch (error) {
    throw fileFault('save', file, error);
  }
}

/** Follows links as far as the path exists. */
async function realPathOf(file: string): Promise<string> {
  const parent = path.dirname(file);
  return realpath(file).catch(async () =>
    parent === file ? file : path.join(await realPathOf(parent), path.basename(file)),
  );
}

/** Resolves a path from `root`, and refuses one that leads outside it, through a link too. */
export async function resolveInside(root: string, file: string): Promise<string> {
  const resolved = path.resolve(root, file);
  const way = path.relative(await realPathOf(path.resolve(root)), await realPathOf(resolved));
  if (way.split(path.sep)[0] === '..' || path.isAbsolute(way))
    throw new WorkspaceError(`${file} is outside the workspace.`);
  return resolved;
}

/** The per-user folder. */
export function sluiceHome(): string {
  return path.resolve(process.env.SLUICE_HOME || path.join(homedir(), '.sluice'));
}

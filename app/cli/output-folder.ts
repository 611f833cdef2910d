import {
  appendFileSync,
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import path from 'node:path';
import { FAILED_FILE } from '../../engine/runner/file-names.ts';
import { fileFault, WorkspaceError } from '../../engine/workspace/files.ts';

function append(file: string, parts: readonly Uint8Array[]): void {
  const descriptor = openSync(file, 'a');
  try {
    for (const bytes of parts) appendFileSync(descriptor, bytes);
  } finally {
    closeSync(descriptor);
  }
}

/** Where `--out` writes. A file is opened for each write, as data can name any number of them. */
export class OutputFolder {
  readonly #earlierNames: readonly string[];
  readonly #names = new Set<string>();
  /** Where names ignore case, two of them can be one file, which must be replaced only once. */
  readonly #inodes = new Set<bigint>();
  private readonly folder: string;

  constructor(folder: string, force: boolean, inputs: readonly string[]) {
    this.folder = folder;
    try {
      mkdirSync(folder, { recursive: true });
      this.#earlierNames = readdirSync(folder);
    } catch (error) {
      throw fileFault('make the folder', folder, error);
    }
    if (this.#earlierNames.length && !force) {
      throw new WorkspaceError(`${folder} is not empty. Pass --force to replace the files that this run writes.`);
    }
    for (const input of inputs) this.protect(input);
    rmSync(this.failedFile, { force: true });
  }

  /** Refuses an input that this run could replace or write to. */
  protect(input: string): void {
    const file = existsSync(input) ? realpathSync(input) : input;
    if (file.endsWith('.jsonl') && path.dirname(file) === realpathSync(this.folder)) {
      throw new WorkspaceError(`${input} is in the output folder, where it could be replaced. Choose another --out.`);
    }
  }

  write(name: string, parts: readonly Uint8Array[]): void {
    const file = path.join(this.folder, name);
    const inode = (): bigint => lstatSync(file, { bigint: true, throwIfNoEntry: false })?.ino ?? -1n;
    const isNew = !this.#names.has(name);
    try {
      if (isNew && !this.#inodes.has(inode())) rmSync(file, { force: true });
      append(file, parts);
    } catch (error) {
      throw fileFault('write', file, error);
    }
    if (isNew) this.#inodes.add(inode());
    this.#names.add(name);
  }

  /** Earlier outputs that this run did not replace; they may be the user's own files, so they stay. */
  leftovers(): string[] {
    return this.#earlierNames.filter(
      (name) => name.endsWith('.jsonl') && name !== FAILED_FILE && !this.#names.has(name),
    );
  }

  get failedFile(): string {
    return path.join(this.folder, FAILED_FILE);
  }
}

import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Batch } from '../input/index.ts';

/** Text past this much goes to disk. */
const HELD_CHARACTERS = 64 * 1024 * 1024;

/** Keeps a sample's batches to be read again in any order, in bounded memory. */
export class Spool {
  #held = 0;
  #file: number | undefined;
  #fileSize = 0;
  private readonly folder: string;

  /** `folder` should be on a disk: the system's temporary folder is often memory. */
  constructor(folder: string) {
    this.folder = folder;
  }

  /** Gives a function that reads the batch back. */
  keep(batch: Batch): () => Batch {
    this.#held += batch.text.length;
    return this.#held <= HELD_CHARACTERS ? () => batch : this.#write(serialize(batch));
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #write(bytes: Buffer): () => Batch {
    this.#file ??= this.#open();
    writeFileSync(this.#file, bytes);
    this.#fileSize += bytes.length;
    return this.#reader(this.#fileSize - bytes.length, bytes.length);
  }

  #reader(position: number, length: number): () => Batch {
    return () => {
      if (this.#file === undefined) throw new Error('The sample has been closed.');
      const bytes = Buffer.allocUnsafe(length);
      readSync(this.#file, bytes, 0, length, position);
      return deserialize(bytes) as Batch;
    };
  }

  /** The file loses its name at once, so nothing is left behind even if the process is killed. */
  #open(): number {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const name = path.join(this.folder, `spool-${randomUUID()}`);
    const file = openSync(name, 'wx+', 0o600);
    unlinkSync(name);
    return file;
  }
}

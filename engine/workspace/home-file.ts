import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import type { ZodType } from 'zod';
import { writeAtomically } from './atomic-file.ts';
import { fileFault, sluiceHome, WorkspaceError } from './files.ts';

const LOCK = { realpath: false, stale: 5000, retries: { retries: 60, minTimeout: 10, maxTimeout: 200 } };

/** A JSON file in the per-user folder that only its owner can read. */
export class HomeFile<T> {
  private readonly name: string;
  private readonly schema: ZodType<T>;

  /** `schema` makes the contents of an absent file from `{}`. */
  constructor(name: string, schema: ZodType<T>) {
    this.name = name;
    this.schema = schema;
  }

  get path(): string {
    return path.join(sluiceHome(), this.name);
  }

  async read(): Promise<T> {
    const text = await readFile(this.path, 'utf8').catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? '{}' : Promise.reject(fileFault('read', this.path, error)),
    );
    try {
      return this.schema.parse(JSON.parse(text));
    } catch {
      // The parser's message would quote the file.
      throw new WorkspaceError(`${this.path} is damaged. Mend it or delete it.`);
    }
  }

  /** Other processes wait their turn, so that no change is lost. */
  async update(change: (contents: T) => T | Promise<T>): Promise<void> {
    const fail = (error: unknown) => Promise.reject(fileFault('save', this.path, error));
    await mkdir(path.dirname(this.path), { recursive: true, mode: 0o700 }).catch(fail);
    const unlock = await lockfile.lock(this.path, LOCK).catch(fail);
    try {
      const text = `${JSON.stringify(await change(await this.read()), null, 2)}\n`;
      await writeAtomically(this.path, text, { mode: 0o600 }).catch(fail);
    } finally {
      await unlock();
    }
  }
}

import { createHash } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { PathCheckpoint } from '../input/index.ts';
import { writeAtomically } from './atomic-file.ts';
import { fileFault, readText, sluiceHome, WorkspaceError } from './files.ts';
import { filesIn } from './job.ts';

const FORMAT_VERSION = 1;

const checkpointSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  path: z.string(),
  startedAt: z.number(),
  rotatedUntil: z.number(),
  files: z.array(
    z.object({
      identity: z.string(),
      offset: z.int().nonnegative(),
      pendingLineCount: z.int().nonnegative(),
      firstBytes: z.base64(),
      lastBytes: z.base64(),
      modifiedAt: z.number(),
    }),
  ),
});

const hashText = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** Where `sluice import --follow` stopped in each path, for one logstore. One file for each path, in `SLUICE_HOME`. */
export class ImportCheckpoints {
  readonly #directory: string;

  /** `service` is an endpoint, or `local`. */
  constructor(service: string, { project, logstore }: { project: string; logstore: string }) {
    this.#directory = path.join(sluiceHome(), 'imports', hashText(JSON.stringify([service, project, logstore])));
  }

  async load(): Promise<PathCheckpoint[]> {
    const checkpoints: PathCheckpoint[] = [];
    for (const name of await filesIn(this.#directory)) {
      if (!name.endsWith('.json')) continue;
      const file = path.join(this.#directory, name);
      const text = await readText(file);
      try {
        const { version: _version, ...checkpoint } = checkpointSchema.parse(JSON.parse(text));
        checkpoints.push(checkpoint);
      } catch {
        throw new WorkspaceError(
          `${file} is not a checkpoint of version ${FORMAT_VERSION}. Delete it to import its log file from the start.`,
        );
      }
    }
    return checkpoints;
  }

  async save(checkpoint: PathCheckpoint): Promise<void> {
    const file = path.join(this.#directory, `${hashText(checkpoint.path)}.json`);
    try {
      await mkdir(this.#directory, { recursive: true, mode: 0o700 });
      await writeAtomically(file, `${JSON.stringify({ version: FORMAT_VERSION, ...checkpoint })}\n`, { mode: 0o600 });
    } catch (error) {
      throw fileFault('save', file, error);
    }
  }

  async clear(): Promise<void> {
    await rm(this.#directory, { recursive: true, force: true });
  }
}

/*
 * The store's format, version 3. Every later release must open it: a change here or in `packed.ts` needs a new
 * version and an upgrade from this one.
 *
 * The folder holds `store.json`, which is `{"format": 3}`, and `store.duckdb`, with DuckDB's log and spill files
 * beside it. The version is outside the database because merely opening a database rewrites it.
 *
 * Version 2 has the same tables, but its jobs' secrets are plaintext. Until `upgrade.ts` has erased those, `store.json`
 * also has `"hasPlaintext": true`.
 *
 * The table `records` maps keys to JSON. All of it is kept in memory too.
 *
 *   project/<project>                        Project
 *   record/<project>/<key>                   one of `Records`; version 1 has none, and is otherwise the same
 *   logstore/<id>                            Logstore; the id is random, so a name that is used again starts afresh
 *   logstore/<id>/expired                    Expired
 *   logstore/<id>/checkpoint/<shard>/<name>  SavedCheckpoint
 *
 * The table `events_<id>` has a row for each of a logstore's events, in the order of writing. What a group's events
 * share is repeated on each, which compresses to almost nothing. A shard's groups are numbered from 0 with no gaps.
 * All fields are one column, so a logstore may have any number of names and an append never changes a table.
 */

import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../workspace/atomic-file.ts';
import { StoreError } from '../errors.ts';
import { cursorSchema, logstoreRefSchema } from '../schemas.ts';

const FORMAT_VERSION = 3;
const PLAINTEXT_FORMAT_VERSION = 2;

/** DuckDB's own file format, which a newer DuckDB would otherwise raise in new files. */
export const STORAGE_VERSION = 'v2.0.0';

export const CREATE_RECORDS = 'CREATE TABLE IF NOT EXISTS records (key VARCHAR PRIMARY KEY, value VARCHAR NOT NULL)';

export const eventsTable = (id: string) => `events_${id}`;

export const createEvents = (id: string) => `CREATE TABLE ${eventsTable(id)} (
  shard INTEGER,
  cursor BIGINT,
  receive_time BIGINT,
  topic VARCHAR,
  source VARCHAR,
  tags VARCHAR,         -- packed
  group_bytes BIGINT,   -- the size of the group's rows, to bound a read before making it
  position INTEGER,     -- in the group, from 0
  time BIGINT,
  nanos BIGINT,         -- NULL if the log has none
  names VARCHAR,        -- packed with empty values; may be NULL if an earlier event of the group has the same names and time
  fields VARCHAR USING COMPRESSION zstd  -- packed
)`;

export const keys = {
  project: (name: string) => `project/${name}`,
  record: (project: string, key: string) => `record/${project}/${key}`,
  logstore: (id: string) => `logstore/${id}`,
  expired: (id: string) => `logstore/${id}/expired`,
  checkpoint: (id: string, shard: number, consumer: string) => `logstore/${id}/checkpoint/${shard}/${consumer}`,
};

/** Where a logstore stood when events last expired, so that neither number goes back once its rows are gone. */
export const expiredSchema = z.object({
  /** By shard. */
  ends: z.array(cursorSchema),
  receiveTime: z.number(),
});

export type Expired = z.infer<typeof expiredSchema>;

export const checkpointSchema = logstoreRefSchema.extend({
  shard: z.int().nonnegative(),
  consumer: z.string(),
  cursor: cursorSchema,
  updateTime: z.number(),
});

export const databaseFile = (folder: string) => path.join(folder, 'store.duckdb');

const getFormatFile = (directory: string) => path.join(directory, 'store.json');

const formatFileSchema = z.object({ format: z.int().positive(), hasPlaintext: z.boolean().default(false) });

/** Rejects for a later release's format. */
export async function readFormat(directory: string): Promise<z.infer<typeof formatFileSchema>> {
  const file = getFormatFile(directory);
  const { format, hasPlaintext } = await readFile(file, 'utf8')
    .then((text) => formatFileSchema.parse(JSON.parse(text)))
    .catch((cause: unknown) => {
      throw new StoreError('storage', `The store's format cannot be read from ${file}.`, { cause });
    });
  if (format > FORMAT_VERSION) {
    throw new StoreError(
      'newer-format',
      `The store in ${directory} has format ${format}, and this Sluice reads up to format ${FORMAT_VERSION}. Upgrade Sluice to open it.`,
    );
  }
  return { format, hasPlaintext: hasPlaintext || format === PLAINTEXT_FORMAT_VERSION };
}

export function writeFormat(directory: string, { hasPlaintext }: { hasPlaintext: boolean }): Promise<void> {
  const contents = { format: FORMAT_VERSION, ...(hasPlaintext && { hasPlaintext }) };
  return writeAtomically(getFormatFile(directory), `${JSON.stringify(contents)}\n`);
}

/** Marks a new directory with this format, or checks that an existing one can be read. */
export async function ensureFormat(directory: string): Promise<void> {
  if (!existsSync(databaseFile(directory)) && !existsSync(getFormatFile(directory))) {
    await mkdir(directory, { recursive: true });
    await writeFormat(directory, { hasPlaintext: false });
  }
  await readFormat(directory);
}

/** Call it with the database locked and before any write, so that a store that an earlier release has open stays its own. */
export async function raiseFormat(directory: string): Promise<void> {
  const stored = await readFormat(directory);
  if (stored.format < FORMAT_VERSION) await writeFormat(directory, stored);
}

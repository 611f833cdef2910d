import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { JobDefinition as WireDefinition } from '../protocol/jobs.ts';
import { bindingOf, type Connection } from '../workspace/connections.ts';
import { sluiceHome } from '../workspace/files.ts';
import { HomeFile } from '../workspace/home-file.ts';
import { digestOf, fromWire, type Reading, sameVersion } from './from-wire.ts';
import { refOf } from './service.ts';
import { type Snapshot, snapshotSchema } from './snapshot-schema.ts';
import type { JobRef } from './types.ts';

export type { Snapshot };

const MAX_EARLIER_VERSIONS = 10;

/** Stored in the per-user folder as `published/<digest of the service, project and name>.json`. */
const history = z.looseObject({
  /** By a job folder's real path: what was last pulled into it or published from it. */
  bases: z.record(z.string(), snapshotSchema).default({}),
  /** The last version that this computer published or pulled. */
  latest: snapshotSchema.optional(),
  /** The versions that this computer saw on the service before `latest`, oldest first. */
  replaced: z.array(snapshotSchema).default([]),
  /** By slot, the digest of the secret that it last sent. */
  sent: z.record(z.string(), z.string()).default({}),
});

export type History = z.infer<typeof history>;

const FOLDER = 'published';

export function historyOf(connection: Connection, { project, name }: JobRef): HomeFile<History> {
  return new HomeFile(`${FOLDER}/${digestOf([bindingOf(connection), project, name]).slice(0, 32)}.json`, history);
}

function isSnapshotOf(snapshot: Snapshot, job: WireDefinition, reading: Reading): boolean {
  // Read like its own job.yml, the cloud's plain parameters are compared. Read without one, an open `range.from` is.
  return [snapshot.definition, undefined].every((like) =>
    sameVersion(fromWire(snapshot.job, { ...reading, like }), fromWire(job, { ...reading, like })),
  );
}

/** Makes `job`, which the service has, the `latest` version, unless it already is. `snapshot` is its stored form. */
export function recordVersion(old: History, job: WireDefinition, snapshot: Snapshot, reading: Reading): History {
  if (old.latest && isSnapshotOf(old.latest, job, reading)) return old;
  const replaced = old.latest ? [...old.replaced, old.latest].slice(-MAX_EARLIER_VERSIONS) : old.replaced;
  // Another client's job may have settings that job.yml has no type for. Storing it would make the file unreadable.
  return { ...old, replaced, latest: snapshotSchema.safeParse(snapshot).success ? snapshot : undefined };
}

export const folderKey = (folder: string): Promise<string> => realpath(folder).catch(() => folder);

/** The jobs on a service that a folder has been published as, or pulled from. A damaged record is passed over. */
export async function jobsOfFolder(connection: Connection, folder: string): Promise<JobRef[]> {
  const key = await folderKey(folder);
  const refs: JobRef[] = [];
  for (const name of await readdir(path.join(sluiceHome(), FOLDER)).catch(() => [])) {
    const file = new HomeFile(`${FOLDER}/${name}`, history);
    const ref = await file
      .read()
      .then(({ bases }) => bases[key] && refOf(bases[key].definition))
      .catch(() => undefined);
    if (ref && historyOf(connection, ref).path === file.path) refs.push(ref);
  }
  return refs;
}

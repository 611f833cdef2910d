import { z } from 'zod';
import { consumerGroupOf, type EtlDefinition } from '../../protocol/jobs.ts';
import { readRecord } from '../../store/parse-record.ts';
import type { Cursor, LogstoreRef, RecordRef, ShardRef, Store } from '../../store/types.ts';
import { failedStoreOf } from '../internal.ts';
import { stateKey } from '../records.ts';
import type { Job } from '../types.ts';
import { tallySchema } from './tally.ts';

export type EtlJob = Job<EtlDefinition>;

/** A run of events that one node works through in order: a shard of the source, or the failed events. */
export interface Track {
  name: number | 'replay';
  shard: ShardRef;
  consumer: string;
  record: RecordRef;
}

/** Stored in a track's record, in one commit with its checkpoint. */
export const progressSchema = z.object({
  /** Its `skip` counts only while `cursor` is the checkpoint's. */
  position: z.object({ cursor: z.int(), skip: z.int() }),
  /** It has reached the end of the job's range. */
  finished: z.boolean(),
  unreported: tallySchema.optional(),
});

export type Progress = z.infer<typeof progressSchema>;

export function sourceOf({ project, definition }: EtlJob): LogstoreRef {
  return { project, logstore: definition.configuration.logstore };
}

/** What the records of the source's tracks begin with. A job that starts over has new ones. */
export const shardRecords = (job: Job) => stateKey(job, `shard/${job.scheduleId}/`);

export function shardTrack(job: EtlJob, shard: number): Track {
  const { project, key } = shardRecords(job);
  const consumer = consumerGroupOf(job.scheduleId);
  return { name: shard, shard: { ...sourceOf(job), shard }, consumer, record: { project, key: key + shard } };
}

export function replayTrack(job: Job): Track {
  const shard = { ...failedStoreOf(job), shard: 0 };
  return { name: 'replay', shard, consumer: 'replay', record: stateKey(job, 'replay/progress') };
}

/** Where a track goes on. One with no checkpoint begins at `fromCursor`, or else at the receive time `fromTime`. */
export async function progressOf(
  { logs, records }: Store,
  track: Track,
  fromTime = 0,
  fromCursor?: Cursor,
): Promise<Progress> {
  const { shard, consumer, record } = track;
  const saved = (await logs.checkpoints(shard)).find((one) => one.shard === shard.shard && one.consumer === consumer);
  const stored = await readRecord(records, record, progressSchema);
  const cursor = saved?.cursor ?? fromCursor ?? (await logs.cursor(shard, fromTime));
  if (saved && stored?.position.cursor === cursor) return stored;
  return { position: { cursor, skip: 0 }, finished: false, unreported: stored?.unreported };
}

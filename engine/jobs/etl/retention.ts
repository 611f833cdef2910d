import type { EventSelector } from '../../store/retention.ts';
import type { Logstore, LogstoreRef, Store } from '../../store/types.ts';
import { failedStoreOf } from '../internal.ts';
import { replayEnd } from './failed.ts';
import { type EtlJob, progressOf, replayTrack, shardTrack } from './progress.ts';
import { RunHistory } from './run-history.ts';

type Start = NonNullable<EventSelector['start']>;

/** Where the job goes on in each shard of `source` that it has not finished. */
async function listShardStarts(store: Store, job: EtlJob, source: Logstore): Promise<Start[]> {
  const run = (await RunHistory.load(store, job)).findCurrentRun(source);
  const { fromTime } = job.definition.configuration;
  const starts: Start[] = [];
  for (const { id: shard } of source.shards) {
    const { position, finished } = await progressOf(store, shardTrack(job, shard), fromTime, run?.startCursors[shard]);
    if (!finished) starts.push({ shard, ...position });
  }
  return starts;
}

/** The events of `ref` that the job has yet to read: in its source, or in a replay that was ordered. */
export async function selectUnreadEvents(store: Store, job: EtlJob, ref: LogstoreRef): Promise<EventSelector[]> {
  const { logstore, fromTime = 0, toTime } = job.definition.configuration;
  if (ref.logstore === logstore) {
    const receiveTime = { from: fromTime, to: toTime || Number.MAX_SAFE_INTEGER };
    const starts = await listShardStarts(store, job, await store.catalog.getLogstore(ref));
    return starts.map((start) => ({ start, receiveTime }));
  }
  if (!job.enabled || ref.logstore !== failedStoreOf(job).logstore || (await replayEnd(store, job)) === undefined)
    return [];
  return [{ start: { shard: 0, ...(await progressOf(store, replayTrack(job))).position } }];
}

/** Counts the events that Kafka has deleted past the job's checkpoints. */
export async function countExpiredPastCheckpoints(store: Store, job: EtlJob, source: Logstore): Promise<number> {
  const counts = (await listShardStarts(store, job, source)).map(async ({ shard, cursor, skip }) =>
    Math.max(0, (await store.logs.cursor({ ...source, shard }, 'begin')) - cursor - skip),
  );
  return (await Promise.all(counts)).reduce((sum, count) => sum + count, 0);
}

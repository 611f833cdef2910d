import { consumerGroupOf, type EtlDefinition, type EtlStatus, type WireShardProgress } from '../../protocol/jobs.ts';
import { StoreError } from '../../store/errors.ts';
import type { Store } from '../../store/types.ts';
import { nowInSeconds } from '../clock.ts';
import { getLossKey } from '../expired-events.ts';
import { failedStoreOf } from '../internal.ts';
import { unlessMissing } from '../records.ts';
import type { JobKind } from '../types.ts';
import { completed, etlSchema, startsOver, withoutSecrets } from './definition.ts';
import { type EtlJob, progressSchema, shardRecords, shardTrack, sourceOf } from './progress.ts';
import { recordEndedRun } from './run-history.ts';
import { runTransformation } from './runner.ts';

type ShardState = Omit<WireShardProgress, 'lag'>;

/** From the store alone, so that every node gives the same answer. None if the source does not exist. */
async function shardsOf(job: EtlJob, { catalog, records, work }: Store): Promise<ShardState[]> {
  const source = await catalog.getLogstore(sourceOf(job)).catch(unlessMissing);
  if (!source) return [];
  const nodes = new Map(
    (await work.holders(source, consumerGroupOf(job.scheduleId))).map((one) => [one.shard, one.node]),
  );
  const stored = new Map(
    (await records.list(job.project, shardRecords(job).key)).map(({ key, value }) => [key, value]),
  );
  return source.shards.map(({ id }) => {
    // If it is damaged the shard is held with that error, which the reply must be able to show.
    const progress = progressSchema.safeParse(stored.get(shardTrack(job, id).record.key)).data;
    return { shard: id, node: nodes.get(id), finished: progress?.finished ?? false };
  });
}

async function withLags(job: EtlJob, { logs }: Store, shards: readonly ShardState[]): Promise<WireShardProgress[]> {
  const { fromTime = 0, toTime } = job.definition.configuration;
  const all = shards.length > 0 ? await logs.checkpoints(sourceOf(job)) : [];
  const saved = all.filter(({ consumer }) => consumer === consumerGroupOf(job.scheduleId));
  const cursors = new Map(saved.map(({ shard, cursor }) => [shard, cursor]));
  const lagged: WireShardProgress[] = [];
  for (const state of shards) {
    const { shard } = shardTrack(job, state.shard);
    const cursor = cursors.get(state.shard) ?? (await logs.cursor(shard, fromTime));
    const oldest = state.finished ? undefined : await logs.receiveTime(shard, cursor);
    const waits = oldest !== undefined && oldest < (toTime || Infinity);
    lagged.push({ ...state, lag: waits ? Math.max(0, nowInSeconds() - oldest) : 0 });
  }
  return lagged;
}

function statusOf({ enabled }: EtlJob, shards: readonly ShardState[], isHeld: boolean): EtlStatus {
  if (!enabled) return shards.some(({ node }) => node) ? 'STOPPING' : 'STOPPED';
  if (shards.length > 0 && shards.every(({ finished }) => finished)) return 'SUCCEEDED';
  const isTaken = shards.length > 0 && shards.every(({ node, finished }) => node || finished);
  return isHeld || isTaken ? 'RUNNING' : 'STARTING';
}

export const TRANSFORMATION: JobKind<EtlDefinition> = {
  schema: etlSchema,
  sourceOf: ({ configuration }) => configuration.logstore,
  authsOf: ({ configuration }) => [configuration, ...configuration.sinks],
  complete: completed,
  startsOver,
  run: runTransformation,

  async describe(job, { store }, common, view) {
    const shards = await shardsOf(job, store);
    const omitLagsIfDamaged = (error: unknown) => {
      // A damaged checkpoint holds its shard with this error, which the reply must be able to show.
      if (!(error instanceof StoreError && error.code === 'damaged')) throw error;
      return shards.map((shard) => ({ ...shard, lag: 0 }));
    };
    return {
      ...withoutSecrets(job.definition),
      ...common,
      status: statusOf(job, shards, common.holds.length > 0),
      ...(view === 'one' && { shards: await withLags(job, store, shards).catch(omitLagsIfDamaged) }),
    };
  },

  async retire(old, { store }, deleted) {
    const { catalog, logs, records } = store;
    if (!deleted) await recordEndedRun(store, old);
    await logs.deleteCheckpoints(sourceOf(old), consumerGroupOf(old.scheduleId)).catch(unlessMissing);
    const lists = [shardRecords(old), getLossKey(old, '')].map(({ project, key }) => records.list(project, key));
    const tracks = (await Promise.all(lists)).flat();
    await records.put(tracks.map(({ key }) => ({ project: old.project, key, value: null })));
    if (deleted) await catalog.deleteLogstore(failedStoreOf(old)).catch(unlessMissing);
  },
};

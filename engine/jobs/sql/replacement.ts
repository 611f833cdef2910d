import type { LogstoreRef, RecordChange, Store, TimeRange } from '../../store/index.ts';
import { getReplacementRef, parseReplacement, REPLACEMENT_PREFIX, type Replacement } from '../../store/replacements.ts';
import { nowInSeconds } from '../clock.ts';
import { unlessMissing } from '../records.ts';

/** Covers a write that was in progress at `updateTime`, and the difference between the clocks of node and broker. */
const EXPIRY_MARGIN_SECONDS = 2 * 3600;

interface ReplacementRequest {
  destination: LogstoreRef;
  instanceId: string;
  /** Of the old rows and the new. At least one. */
  logTimes: readonly TimeRange[];
  hasUnknownRows: boolean;
}

/**
 * Allocates the next revision of an instance's rows. Queries ignore rows with that revision until `commit` is stored,
 * and from then on ignore all others.
 */
export async function beginReplacement(
  { records }: Store,
  { destination, instanceId, logTimes, hasUnknownRows }: ReplacementRequest,
): Promise<{ revision: number; commit: RecordChange }> {
  const ref = getReplacementRef(destination, instanceId);
  const allocate = (old: Replacement | undefined): Replacement => {
    const ranges = old ? [old.logTimes, ...logTimes] : logTimes;
    return {
      revision: old?.revision ?? 0,
      lastRevision: (old?.lastRevision ?? 0) + 1,
      logTimes: { from: Math.min(...ranges.map(({ from }) => from)), to: Math.max(...ranges.map(({ to }) => to)) },
      hasUnknownRows: hasUnknownRows || Boolean(old?.hasUnknownRows),
      updateTime: nowInSeconds(),
    };
  };
  let allocated = allocate(undefined);
  await records.update(ref, (old) => {
    allocated = allocate(old && parseReplacement(ref.key, old));
    return allocated;
  });
  const revision = allocated.lastRevision;
  return { revision, commit: { ...ref, value: { ...allocated, revision } } };
}

/** Returns the receive time of a logstore's oldest event, or `Infinity` if it has none. */
async function getOldestReceiveTime({ catalog, logs }: Store, ref: LogstoreRef): Promise<number> {
  const { shards } = await catalog.getLogstore(ref);
  const times = await Promise.all(shards.map(({ id }) => logs.receiveTime({ ...ref, shard: id }, 0)));
  return Math.min(...times.map((time) => time ?? Infinity));
}

/** Deletes a project's replacement records whose rows have all expired or were deleted. */
export async function pruneReplacements(store: Store, project: string): Promise<void> {
  const stored = (await store.records.list(project, REPLACEMENT_PREFIX).catch(unlessMissing)) ?? [];
  for (const [logstore, records] of Map.groupBy(stored, ({ key }) => key.split('/')[1] ?? '')) {
    const oldestTime = await getOldestReceiveTime(store, { project, logstore }).catch(unlessMissing);
    const cutoff = Math.min(oldestTime ?? Infinity, nowInSeconds()) - EXPIRY_MARGIN_SECONDS;
    for (const { key, value } of records) {
      if (parseReplacement(key, value).updateTime >= cutoff) continue;
      // Another job's runner may have allocated a revision since the list was read.
      await store.records.update({ project, key }, (old) =>
        old && parseReplacement(key, old).updateTime >= cutoff ? old : null,
      );
    }
  }
}

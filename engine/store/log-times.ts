import { tagSql } from './relation.ts';
import { findTag, INSTANCE_TAG } from './replacements.ts';
import type { Cursor, ShardRef, Store } from './types.ts';

const GROUPS_PER_BATCH = 1000;

export interface LogTimeCount {
  time: number;
  eventCount: number;
  /** The Scheduled SQL instance that wrote the events, if one did. */
  instanceId: string | undefined;
}

interface Scan {
  shard: ShardRef;
  from: Cursor;
  /** Exclusive. */
  end: Cursor;
  /** Events with this log time or a later one are left out. */
  beforeTime: number;
}

/** Counts the events between two cursors by log time, in batches. A time may occur in several counts. */
export function countLogTimes(store: Store, scan: Scan): AsyncGenerator<LogTimeCount[]> {
  // A query on a cluster would load every old event in its time range into the node's cache.
  return store.work.isShared ? countByReading(store, scan) : countByQuery(store, scan);
}

async function* countByQuery({ logs }: Store, { shard, from, end, beforeTime }: Scan): AsyncGenerator<LogTimeCount[]> {
  for (let cursor = from; cursor < end; cursor += GROUPS_PER_BATCH) {
    const { connection, relation, close } = await logs.openQuery(shard, { from: 0, to: beforeTime });
    const result = await connection
      .runAndReadAll(
        `SELECT __time__, count(*), ${tagSql(INSTANCE_TAG)} FROM (${relation}) WHERE __shard__ = ${shard.shard}
         AND __cursor__ >= ${cursor} AND __cursor__ < ${Math.min(cursor + GROUPS_PER_BATCH, end)} GROUP BY 1, 3`,
      )
      .finally(close);
    yield result.getRows().map(([time, eventCount, instanceId]) => ({
      time: Number(time),
      eventCount: Number(eventCount),
      instanceId: instanceId?.toString(),
    }));
  }
}

async function* countByReading(
  { logs }: Store,
  { shard, from, end, beforeTime }: Scan,
): AsyncGenerator<LogTimeCount[]> {
  for (let cursor = from; cursor < end;) {
    const { groups, next } = await logs.read(shard, cursor, { count: GROUPS_PER_BATCH, end, isScan: true });
    yield groups.flatMap((group) => {
      const logsByTime = Map.groupBy(
        group.logs.filter(({ time }) => time < beforeTime),
        ({ time }) => time,
      );
      const instanceId = findTag(group, INSTANCE_TAG);
      return Array.from(logsByTime, ([time, { length }]) => ({ time, eventCount: length, instanceId }));
    });
    cursor = next > cursor ? next : end;
  }
}

import { isDeepStrictEqual } from 'node:util';
import type { SqlDefinition } from '../../protocol/jobs.ts';
import { parseRecord } from '../../store/parse-record.ts';
import type { EventSelector } from '../../store/retention.ts';
import type { Logstore, Store, TimeRange } from '../../store/types.ts';
import { nowInSeconds, pause } from '../clock.ts';
import { getLossKey, loadLoss, logLoss, lossSchema } from '../expired-events.ts';
import type { Job, Services } from '../types.ts';
import { Instances, isFailed, isFinished, isKept } from './instances.ts';
import { selectUnscannedEvents } from './late-scanner.ts';
import { findNextRun, planOf } from './plan.ts';

const WATERMARK_INTERVAL_MILLISECONDS = 60_000;

type SqlJob = Job<SqlDefinition>;

/** The log times of the windows that are due or next, and of those that failed and can be retried. In order. */
async function listUnreadWindows({ records }: Store, job: SqlJob): Promise<TimeRange[]> {
  const instances = new Instances(records, job);
  const windows: TimeRange[] = (await instances.list()).filter(
    (instance) => !isFinished(instance) || (isFailed(instance) && isKept(instance)),
  );
  const plan = planOf(job.definition);
  const next = findNextRun(job, plan, await instances.next())?.window;
  if (next) {
    // Bounded, or one event with a time far in the future would keep all later events of its shard.
    const lastScheduleTime = Math.min(nowInSeconds(), (job.definition.configuration.toTime || Infinity) - 1);
    windows.push({ from: next.from, to: Math.max(next.to, plan.schedule.at(lastScheduleTime).window.to) });
  }
  const merged: TimeRange[] = [];
  for (const { from, to } of windows.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

/** The events of unread windows, and the late events of other windows that the job has yet to notice. */
export async function selectUnreadSqlEvents(store: Store, job: SqlJob, source: Logstore): Promise<EventSelector[]> {
  const unread = (await listUnreadWindows(store, job)).map((logTime) => ({ logTime }));
  const next = await new Instances(store.records, job).next();
  const plan = planOf(job.definition);
  const first = findNextRun(job, plan, undefined);
  if (next === undefined || !first) return unread;
  const logTime = { from: first.window.from, to: plan.schedule.at(next - 1).window.to };
  return [...unread, ...(await selectUnscannedEvents(store, job, source, logTime))];
}

const getCursors = ({ logs }: Store, source: Logstore, time: 'begin' | number) =>
  Promise.all(source.shards.map(({ id }) => logs.cursor({ ...source, shard: id }, time)));

/** Counts the events that Kafka has deleted at or after the job's stored watermark. */
export async function countExpiredPastWatermark(store: Store, job: SqlJob, source: Logstore): Promise<number> {
  const { watermark } = await loadLoss(store, job, 'all');
  if (watermark?.createTime !== source.createTime) return 0;
  const beginCursors = await getCursors(store, source, 'begin');
  return watermark.cursors.reduce((sum, cursor, shard) => sum + Math.max(0, (beginCursors[shard] ?? 0) - cursor), 0);
}

/** Counts what has expired past the watermark, and moves it to the first event received in the oldest unread window. */
async function advanceWatermark(job: SqlJob, services: Services): Promise<void> {
  const { store } = services;
  const { project, definition } = job;
  const source = await store.catalog.getLogstore({ project, logstore: definition.configuration.sourceLogstore });
  const before = await loadLoss(store, job, 'all');
  const eventCount = await countExpiredPastWatermark(store, job, source);
  const [oldest] = await listUnreadWindows(store, job);
  const cursors = oldest ? await getCursors(store, source, Math.max(0, oldest.from)) : [];
  const watermark = { createTime: source.createTime, cursors };
  if (eventCount === 0 && isDeepStrictEqual(watermark, before.watermark)) return;
  let isStored = false;
  await store.records.update(getLossKey(job, 'all'), (stored) => {
    const old = parseRecord(lossSchema, getLossKey(job, 'all'), stored ?? {});
    // Every node does this, and only one may count.
    isStored = isDeepStrictEqual(old, before);
    const time = eventCount > 0 ? nowInSeconds() : old.time;
    return isStored ? { ...old, eventCount: old.eventCount + eventCount, time, watermark } : old;
  });
  if (isStored && eventCount > 0) logLoss(job, services, eventCount);
}

/**
 * Kafka deletes events without telling their log times, so a job's loss is counted by receive time. Runs until `signal`
 * aborts, and never rejects.
 */
export async function watchKafkaExpiry(job: SqlJob, services: Services, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // The job's instances report a missing source or an unavailable Kafka. The next round counts what this one did not.
    await advanceWatermark(job, services).catch(() => {});
    await pause(WATERMARK_INTERVAL_MILLISECONDS, signal);
  }
}

// The events that expired before a job read them. A job has the record `expired/<scheduleId>/<part>` for each part that
// counts them: a shard's worker on Kafka, or `all`.

import { z } from 'zod';
import { EXPIRED_EVENT_ID, type WireExpiredEvents } from '../protocol/expired-events.ts';
import { parseRecord } from '../store/parse-record.ts';
import type { RecordChange, Store, Write } from '../store/types.ts';
import { nowInSeconds } from './clock.ts';
import { diagnosticsWrite, ensureDiagnostics } from './diagnostics.ts';
import { stateKey } from './records.ts';
import type { Job, Services } from './types.ts';

export const lossSchema = z.object({
  eventCount: z.int().default(0),
  /** When `eventCount` last grew, or the job resumed past the events. */
  time: z.int().default(0),
  /** The part of `eventCount` that is in no diagnostic or metric yet. */
  unreportedCount: z.int().default(0),
  /** Of Scheduled SQL on Kafka: by shard, the first cursor that the job may still need. `createTime` is the source's. */
  watermark: z.object({ createTime: z.int(), cursors: z.array(z.int()) }).optional(),
});

export const getLossKey = (job: Job, part: number | 'all' | '') => stateKey(job, `expired/${job.scheduleId}/${part}`);

export async function loadLoss({ records }: Store, job: Job, part: number | 'all') {
  const key = getLossKey(job, part);
  return parseRecord(lossSchema, key, (await records.get(key)) ?? {});
}

/** Creates the change that adds `eventCount` to a record. A shard's worker reports its part in the same commit. */
export async function addLoss(store: Store, job: Job, part: number | 'all', eventCount: number): Promise<RecordChange> {
  const old = await loadLoss(store, job, part);
  const unreportedCount = part === 'all' ? old.unreportedCount + eventCount : 0;
  const value = { ...old, eventCount: old.eventCount + eventCount, time: nowInSeconds(), unreportedCount };
  return { ...getLossKey(job, part), value };
}

/** Undefined if no event has expired. */
export async function sumLosses({ records }: Store, job: Job): Promise<WireExpiredEvents | undefined> {
  const losses = (await records.list(job.project, getLossKey(job, '').key)).map(({ key, value }) =>
    parseRecord(lossSchema, key, value),
  );
  const eventCount = losses.reduce((sum, loss) => sum + loss.eventCount, 0);
  return eventCount > 0 ? { eventCount, time: Math.max(...losses.map(({ time }) => time)) } : undefined;
}

const formatLoss = (eventCount: number) =>
  `${eventCount} event(s) of the source expired before the job read them, and were skipped.`;

/** Creates the diagnostic for a loss. Only transformations have diagnostics. */
export function createLossWrites(job: Job, { store }: Services, shard: number | undefined, count: number): Write[] {
  const diagnostic = { event: EXPIRED_EVENT_ID, level: 'ERROR', reason: formatLoss(count), count };
  return job.definition.type === 'ETL' ? [diagnosticsWrite(job, store.work.node, shard, [diagnostic])] : [];
}

/** Adds a stored loss to this node's metrics and log. */
export function logLoss(job: Job, services: Services, eventCount: number): void {
  services.totals.expiredEventCount += eventCount;
  services.warn(job, formatLoss(eventCount));
}

/** Reports what the embedded store counted while the job was stopped. */
export async function reportStoredLoss(job: Job, services: Services): Promise<void> {
  const { unreportedCount, ...loss } = await loadLoss(services.store, job, 'all');
  if (unreportedCount === 0) return;
  const writes = createLossWrites(job, services, undefined, unreportedCount);
  if (writes.length > 0) await ensureDiagnostics(job, services);
  const value = { ...loss, time: nowInSeconds() };
  await services.store.logs.append(writes, [], [{ ...getLossKey(job, 'all'), value }]);
  logLoss(job, services, unreportedCount);
}

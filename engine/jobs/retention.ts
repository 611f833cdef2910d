// How jobs and a logstore's retention interact, for both kinds of job.

import type { WireExpiredEvents } from '../protocol/expired-events.ts';
import type { EventSelector, ListRetentionClaims, RetentionClaim } from '../store/retention.ts';
import type { LogstoreRef, Store } from '../store/types.ts';
import { nowInSeconds } from './clock.ts';
import { countExpiredPastCheckpoints, selectUnreadEvents } from './etl/retention.ts';
import { addLoss, reportStoredLoss, sumLosses } from './expired-events.ts';
import { listStoredJobs } from './job-record.ts';
import { kindOf } from './kinds.ts';
import { unlessMissing } from './records.ts';
import { countExpiredPastWatermark, selectUnreadSqlEvents, watchKafkaExpiry } from './sql/retention.ts';
import type { Job, Services } from './types.ts';

async function selectUnread(store: Store, job: Job, ref: LogstoreRef): Promise<EventSelector[]> {
  const { definition } = job;
  if (definition.type === 'ETL') return selectUnreadEvents(store, { ...job, definition }, ref);
  if (definition.configuration.sourceLogstore !== ref.logstore) return [];
  return selectUnreadSqlEvents(store, { ...job, definition }, await store.catalog.getLogstore(ref));
}

/** Expiry waits for each job that is not stopped, and counts what a stopped one loses. It needs no running job. */
export const listRetentionClaims: ListRetentionClaims = async (store, ref) => {
  const claims: RetentionClaim[] = [];
  for (const job of await listStoredJobs(store.records, ref.project)) {
    const unread = await selectUnread(store, job, ref);
    const recordLoss = (eventCount: number) => addLoss(store, job, 'all', eventCount);
    if (unread.length > 0)
      claims.push(job.enabled ? { unread, isBlocking: true } : { unread, isBlocking: false, recordLoss });
  }
  return claims;
};

/** On Kafka, what a stopped job will skip when it starts. */
async function countPendingLoss(store: Store, job: Job): Promise<number> {
  if (job.enabled || !store.logs.isExpiredByBroker) return 0;
  const { project, definition } = job;
  const source = await store.catalog.getLogstore({ project, logstore: kindOf(definition.type).sourceOf(definition) });
  return definition.type === 'ETL'
    ? countExpiredPastCheckpoints(store, { ...job, definition }, source)
    : countExpiredPastWatermark(store, { ...job, definition }, source);
}

/** The events of the job's present run that expired before it read them. Undefined if there are none. */
export async function findExpiredEvents(store: Store, job: Job): Promise<WireExpiredEvents | undefined> {
  const stored = await sumLosses(store, job);
  const pendingCount = (await countPendingLoss(store, job).catch(unlessMissing)) ?? 0;
  return pendingCount > 0 ? { eventCount: pendingCount + (stored?.eventCount ?? 0), time: nowInSeconds() } : stored;
}

/** Runs beside an enabled job until `signal` aborts, and reports the losses that its runner cannot see. Never rejects. */
export async function reportExpiry(job: Job, services: Services, signal: AbortSignal): Promise<void> {
  const { definition } = job;
  // If the store fails, the loss stays unreported until the job's next start.
  if (!services.store.logs.isExpiredByBroker) await reportStoredLoss(job, services).catch(() => {});
  else if (definition.type === 'ScheduledSQL') await watchKafkaExpiry({ ...job, definition }, services, signal);
}

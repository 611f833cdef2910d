// The instances of a published Scheduled SQL job.

import { z } from 'zod';
import { nowInSeconds } from '../jobs/clock.ts';
import type { WireSqlJob } from '../protocol/jobs.ts';
import { LATE_REASON_TEXTS, LATE_REASONS, type WireSqlHealth } from '../protocol/scheduled-sql.ts';
import type { TimeRange } from '../remote/index.ts';
import type { instance } from '../remote/job-replies.ts';
import { INSTANCE_FILTERS, type InstanceFilter } from './instance-filters.ts';
import { onCloud, PublishError, type Service } from './service.ts';
import { runsOf } from './start.ts';
import type { Instance, JobRef } from './types.ts';

/** How long a service keeps instances. */
export const KEPT_SECONDS = 7 * 86_400;

const summarySchema = z.object({
  from: z.number(),
  to: z.number(),
  processedRows: z.number(),
  writtenRows: z.number(),
  attempts: z.number(),
  reruns: z.number().optional(),
  lateEvents: z.number().optional(),
  lateReason: z.enum(LATE_REASONS).optional(),
  dismissed: z.boolean().optional(),
});

const INSTANCE_STATES: Readonly<Record<string, Instance['state']>> = {
  STARTING: 'retrying',
  SUCCEEDED: 'succeeded',
  FAILED: 'failed',
};

/** Returns undefined for the cloud's summary, which has a layout of its own. */
function parseSummary(summary: string): Partial<Instance> | undefined {
  try {
    const { from, to, processedRows, writtenRows, lateEvents, lateReason, ...rest } = summarySchema.parse(
      JSON.parse(summary),
    );
    const late = lateReason && { events: lateEvents ?? 0, reason: lateReason, message: LATE_REASON_TEXTS[lateReason] };
    return { window: { from, to }, rowsRead: processedRows, rowsWritten: writtenRows, ...rest, ...(late && { late }) };
  } catch {
    return undefined;
  }
}

function toInstance(service: Service, job: WireSqlJob, reply: z.infer<typeof instance>): Instance {
  const scheduleTime = Math.floor(reply.scheduleTimeInMillis / 1000);
  const findWindow = () => runsOf(job, service, scheduleTime).find((run) => run.scheduleTime === scheduleTime)?.window;
  return {
    id: reply.instanceId,
    scheduleTime,
    state: INSTANCE_STATES[reply.state.toUpperCase()] ?? 'running',
    ...(parseSummary(reply.summary ?? '') ?? { window: findWindow() }),
    ...(reply.errorMessage && { error: reply.errorMessage }),
  };
}

/** An instance is kept for a week after its last run, so on a Sluice service it may be older than that. */
export function getKeptPeriod(service: Service): TimeRange {
  const to = nowInSeconds() + 1;
  return { from: onCloud(service) ? to - KEPT_SECONDS : 0, to };
}

interface PageRequest {
  period: TimeRange;
  offset?: number;
  filter?: InstanceFilter | undefined;
}

/** Returns up to 100 instances, newest first, and how many there are. */
export async function listInstances(
  service: Service,
  ref: JobRef,
  job: WireSqlJob,
  { period, offset = 0, filter }: PageRequest,
): Promise<{ instances: Instance[]; total: number }> {
  if (filter === 'late' && !job.health) return { instances: [], total: 0 };
  const { items, total } = await service.client.jobs.instances(ref, period, offset, filter && INSTANCE_FILTERS[filter]);
  const instances = items.map((reply) => toInstance(service, job, reply));
  return { instances: instances.sort((a, b) => b.scheduleTime - a.scheduleTime), total };
}

/** For a service that does not report `health` with the job, as the cloud does not. */
export async function fetchHealth(service: Service, ref: JobRef, job: WireSqlJob): Promise<WireSqlHealth> {
  const { instances, total } = await listInstances(service, ref, job, {
    period: getKeptPeriod(service),
    filter: 'failed',
  });
  const lastError = instances[0]?.error;
  return {
    failedInstances: total,
    retryingInstances: 0,
    lateWindows: 0,
    lateEvents: 0,
    ...(lastError && { lastError }),
  };
}

/** On a Sluice service the new result replaces the old rows. `force` writes it even if they cannot be withdrawn. */
export function retryInstance({ client }: Service, ref: JobRef, id: string, force = false): Promise<void> {
  return client.jobs.retryInstance(ref, id, force);
}

function assertSluiceService(service: Service, feature: string): void {
  if (onCloud(service)) throw new PublishError(`Alibaba Cloud cannot ${feature}; only a Sluice service can.`);
}

/** Returns how many instances will run again. */
export async function retryFailedInstances(service: Service, ref: JobRef): Promise<number> {
  const { jobs } = service.client;
  if (!onCloud(service)) return jobs.changeInstances(ref, 'RETRY_FAILED');
  // All pages are listed first, because a retry takes its instance out of the list.
  const period = getKeptPeriod(service);
  const ids: string[] = [];
  for (let total = 1; ids.length < total;) {
    const page = await jobs.instances(ref, period, ids.length, 'FAILED');
    ids.push(...page.items.map(({ instanceId }) => instanceId));
    total = page.items.length > 0 ? page.total : 0;
  }
  for (const id of ids) await jobs.retryInstance(ref, id, false);
  return ids.length;
}

/** Returns how many instances will run again. Without `force`, only those whose rows can be replaced do. */
export async function retryLateInstances(service: Service, ref: JobRef, force: boolean): Promise<number> {
  assertSluiceService(service, 'find late events');
  return service.client.jobs.changeInstances(ref, 'RETRY_LATE', { force });
}

/** Stops reporting the failure or the late events of one instance, or of all. Returns how many had such a report. */
export async function dismissInstances(service: Service, ref: JobRef, instanceId?: string): Promise<number> {
  assertSluiceService(service, 'dismiss an instance');
  return service.client.jobs.changeInstances(ref, 'DISMISS', { instanceId });
}

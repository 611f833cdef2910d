// The lag and the failures that a list of jobs shows for each job.

import { nowInSeconds } from '../jobs/clock.ts';
import type { WireEtlJob, WireJob, WireSqlJob } from '../protocol/jobs.ts';
import { activityOf } from './activity.ts';
import { failedCount } from './failed.ts';
import { fetchHealth, getKeptPeriod, listInstances } from './instances.ts';
import { onCloud, refusalOf, type Service } from './service.ts';
import { runsOf } from './start.ts';
import { shardsOf } from './status.ts';
import type { JobRef } from './types.ts';

const CONCURRENT_JOB_COUNT = 4;
const CLOUD_FAILURE_PERIOD_SECONDS = 3600;

export interface JobMetrics {
  name: string;
  /** In seconds. Absent for Scheduled SQL that has no instance. */
  lag?: number | undefined;
  /** `more`: `count` is a lower bound. */
  failures?: { count: number; more: boolean; unit: 'event' | 'instance' } | undefined;
  /** Why `lag` or `failures` is absent, such as for lack of permission. */
  gaps: string[];
}

/** The lag of the slowest shard. A Sluice service reports it with a single job, but not in a list. */
export async function fetchLag(service: Service, project: string, job: WireEtlJob): Promise<number> {
  const shards = job.shards ?? (await shardsOf(service, project, job));
  return Math.max(0, ...shards.map(({ lag }) => lag));
}

async function countFailedEvents(service: Service, ref: JobRef, job: WireEtlJob): Promise<JobMetrics['failures']> {
  if (!onCloud(service)) {
    const { count, more } = await failedCount(service, ref);
    return { count, more, unit: 'event' };
  }
  const to = nowInSeconds() + 1;
  const { totals } = await activityOf(service, ref.project, job, { from: to - CLOUD_FAILURE_PERIOD_SECONDS, to });
  return { count: totals.failed, more: false, unit: 'event' };
}

/** How long ago the oldest run that has not ended was due. */
async function fetchSqlLag(service: Service, ref: JobRef, job: WireSqlJob): Promise<number | undefined> {
  const [newest] = (await listInstances(service, ref, job, { period: getKeptPeriod(service) })).instances;
  if (!newest) return undefined;
  const hasEnded = newest.state === 'succeeded' || newest.state === 'failed';
  const [pendingRun] = runsOf(job, service, newest.scheduleTime + (job.schedule.delay ?? 0) + (hasEnded ? 1 : 0));
  return pendingRun ? Math.max(0, nowInSeconds() - pendingRun.startTime) : 0;
}

async function countFailedInstances(service: Service, ref: JobRef, job: WireSqlJob): Promise<JobMetrics['failures']> {
  const { failedInstances } = job.health ?? (await fetchHealth(service, ref, job));
  return { count: failedInstances, more: false, unit: 'instance' };
}

async function fetchJobMetrics(service: Service, project: string, job: WireJob): Promise<JobMetrics> {
  const ref = { project, name: job.name };
  const gaps = new Set<string>();
  const recordGap = (error: unknown) => void gaps.add(refusalOf(error).message);
  const [lag, failures] = await Promise.all([
    (job.type === 'ETL' ? fetchLag(service, project, job) : fetchSqlLag(service, ref, job)).catch(recordGap),
    (job.type === 'ETL' ? countFailedEvents(service, ref, job) : countFailedInstances(service, ref, job)).catch(
      recordGap,
    ),
  ]);
  return { name: job.name, lag, failures, gaps: [...gaps] };
}

export async function listJobMetrics(service: Service, project: string): Promise<JobMetrics[]> {
  const jobs = await service.client.jobs.list(project);
  const metrics: JobMetrics[] = [];
  for (let offset = 0; offset < jobs.length; offset += CONCURRENT_JOB_COUNT) {
    const batch = jobs.slice(offset, offset + CONCURRENT_JOB_COUNT);
    metrics.push(...(await Promise.all(batch.map((job) => fetchJobMetrics(service, project, job)))));
  }
  return metrics;
}

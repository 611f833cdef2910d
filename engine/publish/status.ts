import { nowInSeconds } from '../jobs/clock.ts';
import type { WireEtlJob, WireSqlJob } from '../protocol/jobs.ts';
import type { TimeRange } from '../remote/index.ts';
import { activityOf } from './activity.ts';
import { failedCount } from './failed.ts';
import type { InstanceFilter } from './instance-filters.ts';
import { fetchHealth, getKeptPeriod, KEPT_SECONDS, listInstances } from './instances.ts';
import { onCloud, refusalOf, requireJob, type Service } from './service.ts';
import { runsOf } from './start.ts';
import { isAtRest, stateOf, summaryOf } from './summary.ts';
import type { JobRef, JobStatus, ShardStatus, SqlStatus, TransformationStatus } from './types.ts';

const HOUR = 3600;
const SHARDS_AT_ONCE = 8;
const CLOUD_CHECKPOINT_INTERVAL_SECONDS = 60;

/** A cursor is the base64 of a log group's number. */
const positionOf = (cursor: string): bigint => BigInt(/^\d+/.exec(Buffer.from(cursor, 'base64').toString())?.[0] ?? 0);

export async function shardsOf(service: Service, project: string, job: WireEtlJob): Promise<ShardStatus[]> {
  const { client } = service;
  const { logstore, fromTime, toTime } = job.configuration;
  const source = { project, logstore };
  const [shards, group] = await Promise.all([
    client.listShards(source),
    client.jobs.consumerGroup(source, job.scheduleId),
  ]);
  const saved = group ? await client.jobs.checkpoints(source, group) : [];
  // A running job on the cloud is ahead of its checkpoint by up to one interval. So its lag is measured when the
  // checkpoint was saved, and grows only once the next one is overdue.
  const unsavedSeconds = onCloud(service) && !isAtRest(stateOf(job)) ? CLOUD_CHECKPOINT_INTERVAL_SECONDS : 0;
  const statusOf = async (shard: number): Promise<ShardStatus> => {
    const cursorAt = (from: number | 'begin' | 'end') => client.jobs.cursor(source, shard, from);
    const [first, end] = await Promise.all([cursorAt(fromTime || 'begin'), cursorAt(toTime || 'end')]);
    const { checkpoint, updateTime = 0 } = saved.find((one) => one.shard === shard) ?? {};
    const next = checkpoint && positionOf(checkpoint) > positionOf(first) ? checkpoint : first;
    const node = job.shards?.find((one) => one.shard === shard)?.node;
    const known = { shard, ...(node && { node }) };
    if (positionOf(next) >= positionOf(end)) return { ...known, progress: 1, lag: 0 };
    const received = await client.jobs.receiveTime(source, shard, next);
    const progress = Number(positionOf(next) - positionOf(first)) / Number(positionOf(end) - positionOf(first));
    const now = nowInSeconds();
    const measuredTime = Math.max(Math.min(updateTime, now), now - unsavedSeconds);
    return { ...known, progress, lag: Math.max(0, measuredTime - received) };
  };
  const all: ShardStatus[] = [];
  for (let at = 0; at < shards.length; at += SHARDS_AT_ONCE)
    all.push(...(await Promise.all(shards.slice(at, at + SHARDS_AT_ONCE).map(({ id }) => statusOf(id)))));
  return all;
}

const noteIn = (gaps: string[], part: string) => (error: unknown) =>
  void gaps.push(`${part} could not be read. ${refusalOf(error).message}`);

async function transformationStatus(
  service: Service,
  ref: JobRef,
  job: WireEtlJob,
  period: TimeRange,
): Promise<TransformationStatus> {
  const gaps: string[] = [];
  const [shards, activity, failed] = await Promise.all([
    shardsOf(service, ref.project, job).catch(noteIn(gaps, 'The checkpoints')),
    activityOf(service, ref.project, job, period).catch(noteIn(gaps, 'The diagnostics')),
    onCloud(service) ? undefined : failedCount(service, ref).catch(noteIn(gaps, 'The failed events')),
  ]);
  return {
    ...summaryOf(ref.project, job),
    kind: 'transformation',
    shards: shards ?? [],
    lag: shards && Math.max(0, ...shards.map(({ lag }) => lag)),
    activity,
    failed,
    gaps: gaps.sort(),
  };
}

interface StatusOptions {
  /** How far back to look: an hour of activity, or a week of instances, unless given. */
  seconds?: number;
  /** How many instances to skip. */
  offset?: number;
  /** Lists only the instances in this state. */
  filter?: InstanceFilter | undefined;
}

async function sqlStatus(
  service: Service,
  ref: JobRef,
  job: WireSqlJob,
  period: TimeRange,
  { offset, filter }: StatusOptions,
): Promise<SqlStatus> {
  const gaps: string[] = [];
  const keptPeriod = getKeptPeriod(service);
  // The job's health counts every kept instance, so a filter must be able to show them all.
  const listedPeriod = filter && period.to - period.from >= KEPT_SECONDS ? keptPeriod : period;
  const [page, latePage, health] = await Promise.all([
    listInstances(service, ref, job, { period: listedPeriod, offset, filter }).catch(noteIn(gaps, 'The instances')),
    job.health?.lateWindows
      ? listInstances(service, ref, job, { period: keptPeriod, filter: 'late' }).catch(noteIn(gaps, 'The late windows'))
      : undefined,
    job.health ?? fetchHealth(service, ref, job).catch(noteIn(gaps, 'The failed instances')),
  ]);
  const summary = summaryOf(ref.project, { ...job, health });
  return {
    ...summary,
    kind: 'scheduled-sql',
    instances: page?.instances ?? [],
    instanceCount: page?.total ?? 0,
    lateInstances: latePage?.instances ?? [],
    runs: summary.state === 'stopped' ? [] : runsOf(job, service, nowInSeconds()),
    gaps: gaps.sort(),
  };
}

export async function jobStatus(
  service: Service,
  ref: JobRef,
  { seconds, ...options }: StatusOptions = {},
): Promise<JobStatus> {
  const job = await requireJob(service, ref);
  const to = nowInSeconds() + 1;
  const last = (span: number) => ({ from: Math.max(0, to - Math.max(1, seconds ?? span)), to });
  return job.type === 'ETL'
    ? transformationStatus(service, ref, job, last(HOUR))
    : sqlStatus(service, ref, job, last(KEPT_SECONDS), options);
}

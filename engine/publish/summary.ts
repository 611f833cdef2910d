import type { JobDefinition as WireDefinition, WireJob } from '../protocol/jobs.ts';
import type { Service } from './service.ts';
import type { JobKind, JobState, JobSummary } from './types.ts';

const STATES: Readonly<Record<string, JobState>> = {
  RUNNING: 'running',
  ENABLED: 'running',
  STOPPING: 'stopping',
  STOPPED: 'stopped',
  DISABLED: 'stopped',
  SUCCEEDED: 'finished',
  FAILED: 'failed',
};

export const kindOf = ({ type }: WireDefinition): JobKind => (type === 'ETL' ? 'transformation' : 'scheduled-sql');

export function stateOf(job: WireJob): JobState {
  if (job.type === 'ScheduledSQL' && job.finished) return 'finished';
  const said = (job.type === 'ScheduledSQL' && job.state) || job.status || '';
  const state = STATES[said.toUpperCase()] ?? 'starting';
  return job.holds?.length && (state === 'running' || state === 'starting') ? 'held' : state;
}

export const isAtRest = (state: JobState): boolean => state === 'stopped' || state === 'finished' || state === 'failed';

/** `stateOf` gives the state by which a job is controlled. This also shows what needs attention. */
function getDisplayState(job: WireJob): JobState {
  const state = stateOf(job);
  if (job.type === 'ETL' || (state !== 'running' && state !== 'finished')) return state;
  if (job.health?.failedInstances || job.health?.retryingInstances) return 'failing';
  if (job.health?.lateWindows) return 'incomplete';
  return job.waiting ? 'waiting' : state;
}

export function summaryOf(project: string, job: WireJob): JobSummary {
  const holds = new Map<string, JobSummary['holds'][number]>();
  for (const { cause, message, since, shard, missing } of job.holds ?? []) {
    const earlier = holds.get(message);
    const shards = [...(earlier?.shards ?? []), ...(shard === undefined ? [] : [shard])];
    holds.set(message, {
      cause,
      message,
      since: Math.min(since, earlier?.since ?? since),
      shards,
      ...(missing && { missing }),
    });
  }
  return {
    project,
    name: job.name,
    kind: kindOf(job),
    description: job.description ?? '',
    source: job.type === 'ETL' ? job.configuration.logstore : job.configuration.sourceLogstore,
    state: getDisplayState(job),
    holds: [...holds.values()],
    ...(job.expired && { expired: job.expired }),
    ...(job.type === 'ScheduledSQL' && job.health && { health: job.health }),
    ...(job.type === 'ScheduledSQL' && job.waiting && { waiting: job.waiting }),
    modifiedTime: job.lastModifiedTime,
  };
}

/** Of both kinds, by name. */
export async function listPublished({ client }: Service, project: string): Promise<JobSummary[]> {
  const jobs = await client.jobs.list(project);
  return jobs.map((job) => summaryOf(project, job)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

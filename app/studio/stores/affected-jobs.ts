import type { WireJob } from '../../../engine/protocol/jobs.ts';
import type { Client } from '../../../engine/remote/index.ts';

/** A logstore, or a whole project if `logstore` is undefined. */
interface Deletion {
  readonly project: string;
  readonly logstore?: string | undefined;
}

export interface AffectedJob {
  readonly project: string;
  readonly name: string;
  /** `script`: its rules contain the name as a string, as in `e_output(logstore=…)` or a `res_*` call. */
  readonly reason: 'deleted' | 'source' | 'target' | 'script';
  /** Set if the target has its own endpoint, which may be another service. */
  readonly endpoint?: string | undefined;
}

const CONCURRENT_PROJECT_COUNT = 8;

function listTargets(job: WireJob) {
  if (job.type === 'ETL') return job.configuration.sinks;
  const { destProject, destLogstore, destEndpoint } = job.configuration;
  return [{ project: destProject, logstore: destLogstore, endpoint: destEndpoint }];
}

function findDependency(
  job: WireJob,
  project: string,
  deletion: Deletion,
): Omit<AffectedJob, 'project' | 'name'> | undefined {
  const source = job.type === 'ETL' ? job.configuration.logstore : job.configuration.sourceLogstore;
  if (project === deletion.project && deletion.logstore === undefined) return { reason: 'deleted' };
  if (project === deletion.project && source === deletion.logstore) return { reason: 'source' };
  const targets = listTargets(job);
  const target = targets.find(
    ({ project, logstore }) => project === deletion.project && logstore === (deletion.logstore ?? logstore),
  );
  if (target) return { reason: 'target', endpoint: target.endpoint || undefined };
  const isQuoted = (name: string): boolean =>
    [`"${name}"`, `'${name}'`].some((literal) => job.configuration.script.includes(literal));
  const usesProject =
    [{ project }, ...targets].some((used) => used.project === deletion.project) || isQuoted(deletion.project);
  return job.type === 'ETL' && usesProject && isQuoted(deletion.logstore ?? deletion.project)
    ? { reason: 'script' }
    : undefined;
}

/** Finds the jobs, in any project of the service, that `deletion` would delete or block. */
export async function findAffectedJobs(client: Client, deletion: Deletion) {
  const pendingProjects = (await client.listProjects()).map(({ name }) => name).values();
  const jobs: AffectedJob[] = [];
  /** Projects whose jobs could not be listed, as when a policy forbids it. */
  const uncheckedProjects: string[] = [];
  async function checkProjects(): Promise<void> {
    for (const project of pendingProjects) {
      const projectJobs = await client.jobs.list(project).catch(() => undefined);
      if (!projectJobs) uncheckedProjects.push(project);
      for (const job of projectJobs ?? []) {
        const dependency = findDependency(job, project, deletion);
        if (dependency) jobs.push({ project, name: job.name, ...dependency });
      }
    }
  }
  await Promise.all(Array.from({ length: CONCURRENT_PROJECT_COUNT }, checkProjects));
  jobs.sort((left, right) => left.project.localeCompare(right.project) || left.name.localeCompare(right.name));
  return { jobs, uncheckedProjects: uncheckedProjects.sort() };
}

import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { type JobSetting, type Resources, standInFor } from '../runtime/environment.ts';
import {
  type JobDefinition,
  parseDefinition,
  type SqlDefinition,
  type TransformationDefinition,
} from './definition.ts';
import { fileFault, readText, resolveInside, WorkspaceError } from './files.ts';
import { readFixtureFile } from './fixture-file.ts';

export const JOB_FILE = 'job.yml';
export const RULES_FILE = 'rules.sls';
export const QUERY_FILE = 'query.sql';
export const SAMPLES_FOLDER = 'samples';

export interface Job {
  readonly folder: string;
  readonly definition: TransformationDefinition;
  readonly rules: string;
  /** File names in the job's samples folder. */
  readonly samples: readonly string[];
  readonly setting: JobSetting;
}

export interface SqlJob extends Pick<Job, 'folder' | 'samples'> {
  readonly definition: SqlDefinition;
  readonly query: string;
}

export const isSqlJob = (job: Job | SqlJob): job is SqlJob => job.definition.kind === 'scheduled-sql';

/** The file that holds a job's rules or its query. */
export const scriptFileOf = ({ kind }: Pick<JobDefinition, 'kind'>): typeof RULES_FILE | typeof QUERY_FILE =>
  kind === 'transformation' ? RULES_FILE : QUERY_FILE;

async function namesIn(folder: string, keeps: (file: string) => boolean): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => Promise.reject(fileFault('read', folder, error)));
  return names.filter((name) => !name.startsWith('.') && keeps(path.join(folder, name))).sort();
}

const isFile = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
export const isJob = (folder: string): boolean => existsSync(path.join(folder, JOB_FILE));

/** None if there is no such folder. */
export async function filesIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? namesIn(folder, isFile) : [];
}

/** The job folders of a workspace, relative to it. A workspace may be a single job, which is listed as ".". */
export async function listJobs(workspace: string): Promise<string[]> {
  return isJob(workspace) ? ['.'] : namesIn(workspace, isJob);
}

export function offlineParameters({ parameters = {} }: TransformationDefinition): [string, string][] {
  return Object.entries(parameters).map(([key, value]) => [
    key,
    typeof value === 'string' ? value : standInFor(value.secret),
  ]);
}

/** Reads nothing outside `root`, unless that is null. */
export async function loadAnyJob(folder: string, root: string | null = folder): Promise<Job | SqlJob> {
  const locate = async (file: string): Promise<string> => {
    const joined = path.isAbsolute(file) ? file : path.join(folder, file);
    if (root !== null) await resolveInside(root, path.resolve(joined));
    return joined;
  };
  if (!isJob(folder)) throw new WorkspaceError(`${folder} is not a job: it has no ${JOB_FILE}.`);
  const jobFile = await locate(JOB_FILE);
  const definition = parseDefinition(await readText(jobFile), jobFile);
  const script = await readText(await locate(scriptFileOf(definition)));
  const samples = await filesIn(await locate(SAMPLES_FOLDER));
  if (definition.kind === 'scheduled-sql') return { folder, definition, query: script, samples };

  const resources: Record<string, Resources[string]> = {};
  for (const [reader, files] of Object.entries(definition.fixtures ?? {})) {
    const contents = Object.entries(files).map(
      async ([name, file]) => [name, await readFixtureFile(reader, file, locate)] as const,
    );
    resources[reader] = Object.fromEntries(await Promise.all(contents));
  }
  const { name, source, targets } = definition;
  return {
    folder,
    definition,
    rules: script,
    samples,
    setting: { job: { name, source, targets }, parameters: new Map(offlineParameters(definition)), resources },
  };
}

/** As `loadAnyJob`, for work on rules. */
export async function loadJob(folder: string, root: string | null = folder): Promise<Job> {
  const job = await loadAnyJob(folder, root);
  if (!isSqlJob(job)) return job;
  throw new WorkspaceError(
    `${job.definition.name} is a Scheduled SQL job: it has a query, in ${QUERY_FILE}, and no rules.`,
  );
}

import { existsSync } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CompileError } from '../../engine/language/diagnostic.ts';
import { formatDiagnostics } from '../../engine/language/excerpt.ts';
import { fileFault, WorkspaceError } from '../../engine/workspace/files.ts';
import {
  isSqlJob,
  JOB_FILE,
  listJobs,
  loadAnyJob,
  QUERY_FILE,
  RULES_FILE,
  type SqlJob,
} from '../../engine/workspace/job.ts';
import { listTests, runTests, TESTS_FOLDER } from '../../engine/workspace/test-files.ts';
import { EXIT } from './exit.ts';
import type { TestOptions } from './test.ts';
import { junitOf, lcovOf } from './test-exports.ts';
import { type JobRun, jobText, summaryText } from './test-report.ts';

interface Selection {
  readonly folder: string;
  readonly names: readonly string[];
}

/** For a path inside a job: the job, and its tests at or under that path. Its definition and rules stand for it all. */
async function selectWithinJob(given: string): Promise<Selection[]> {
  let folder = given;
  while (!existsSync(path.join(folder, JOB_FILE))) {
    const parent = path.join(folder, '..');
    if (path.resolve(parent) === path.resolve(folder)) return [];
    folder = parent;
  }
  const names = await listTests({ folder, root: null });
  const inside = path.relative(folder, given).replaceAll(path.sep, '/');
  if ([JOB_FILE, RULES_FILE, QUERY_FILE].includes(inside)) return [{ folder, names }];
  return [{ folder, names: names.filter((name) => `${TESTS_FOLDER}/${name}/`.startsWith(`${inside}/`)) }];
}

async function select(given: string): Promise<Selection[]> {
  const found = await stat(given).catch((error: unknown) => Promise.reject(fileFault('read', given, error)));
  const folders = found.isDirectory() ? (await listJobs(given)).map((job) => path.join(given, job)) : [];
  if (!folders.length) return selectWithinJob(given);
  return Promise.all(folders.map(async (folder) => ({ folder, names: await listTests({ folder, root: null }) })));
}

/** A job that several paths name is run once. Each path must lead to a test, so that a wrong one cannot pass. */
async function selectAll(paths: readonly string[]): Promise<Selection[]> {
  const jobs = new Map<string, Selection>();
  for (const given of paths) {
    const selections = await select(given);
    if (selections.every(({ names }) => !names.length)) {
      const where = `A test is a .yml file in the ${TESTS_FOLDER} folder beside a ${JOB_FILE}`;
      throw new WorkspaceError(`No tests were found in ${given}. ${where}; see sluice test --help.`);
    }
    for (const { folder, names } of selections) {
      const key = path.resolve(folder);
      jobs.set(key, { folder, names: [...new Set([...(jobs.get(key)?.names ?? []), ...names])] });
    }
  }
  return [...jobs.values()];
}

async function runSqlJob(job: SqlJob, names: readonly string[], accept: boolean): Promise<Partial<JobRun>> {
  const { exitOnSignals, findingsOf, findingsText } = await import('./sql-job.ts');
  const { runSqlTests } = await import('../../engine/publish/sql-job.ts');
  const errors = findingsOf(job).filter(({ severity }) => severity === 'error');
  if (errors.length) return { fault: findingsText(job, errors).trimEnd() };
  exitOnSignals();
  return {
    rulesFile: undefined,
    ...(await runSqlTests({ ...job, root: null }, { names, accepts: accept ? () => true : undefined })),
  };
}

async function runJob({ folder, names }: Selection, accept: boolean): Promise<JobRun> {
  const unrun = { folder, rulesFile: path.join(folder, RULES_FILE), tests: [], coverage: [] };
  if (!names.length) return unrun;
  let source = '';
  try {
    const job = await loadAnyJob(folder, null);
    if (isSqlJob(job)) return { ...unrun, ...(await runSqlJob(job, names, accept)) };
    const { rules, setting } = job;
    source = rules;
    return {
      ...unrun,
      ...(await runTests({ folder, root: null, rules, setting }, { names, accepts: accept ? () => true : undefined })),
    };
  } catch (error) {
    if (error instanceof WorkspaceError) return { ...unrun, fault: error.message };
    if (!(error instanceof CompileError)) throw error;
    const errors = error.diagnostics.filter(({ severity }) => severity === 'error');
    return { ...unrun, fault: formatDiagnostics(errors, source, unrun.rulesFile).trimEnd() };
  }
}

/** Not by renaming, as the file may be a pipe or a device. */
async function writeReport(file: string, text: string): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, text);
  } catch (error) {
    throw fileFault('write', file, error);
  }
}

/** Does `sluice test`, and gives its exit status. */
export async function testAll(
  paths: readonly string[],
  { junit, coverage, accept = false }: TestOptions,
): Promise<number> {
  const runs: JobRun[] = [];
  for (const selection of await selectAll(paths)) runs.push(await runJob(selection, accept));
  // Printed last: a reader that leaves early ends the process, which must not cut a run short.
  try {
    if (junit !== undefined) await writeReport(junit, junitOf(runs));
    if (coverage !== undefined) await writeReport(coverage, lcovOf(runs));
  } finally {
    console.log([...runs.map(jobText), summaryText(runs)].join('\n\n'));
  }
  if (runs.some(({ fault }) => fault !== undefined)) return EXIT.couldNotRun;
  const isBad = runs.some(({ tests }) => tests.some(({ status }) => status === 'failed' || status === 'error'));
  return isBad ? EXIT.faults : EXIT.done;
}

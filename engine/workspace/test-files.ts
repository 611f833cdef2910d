import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CompileError } from '../language/diagnostic.ts';
import { listFailures } from '../preview/rule-tests/failures.ts';
import { TestRunner } from '../preview/rule-tests/runner.ts';
import type { CaseRunner, ReportDetail, RuleTest, SuiteReport, TestReport } from '../preview/rule-tests/types.ts';
import type { Entries } from '../preview/types.ts';
import type { JobSetting } from '../runtime/environment.ts';
import { decodeText, fileFault, readBytes, resolveInside, saveFile, WorkspaceError } from './files.ts';
import { parseTest } from './test-format.ts';
import { formatTest, withResults } from './test-writer.ts';

export const TESTS_FOLDER = 'tests';
const MOST_BYTES = 16 * 2 ** 20;
const LONGEST_STEM = 40;

interface TestPlace {
  /** The job's. */
  readonly folder: string;
  /** Nothing outside it is read or written, unless it is null. */
  readonly root: string | null;
}

export interface TestedJob extends TestPlace {
  readonly rules: string;
  readonly setting: JobSetting;
}

export interface RunOptions {
  /** The tests to run; all if omitted. */
  readonly names?: readonly string[];
  /** Whether to rewrite a case to expect its present results. It is asked only about cases that the report lists whole. */
  readonly accepts?: ((report: TestReport, caseIndex: number) => boolean) | undefined;
  /** `all` with `accepts`, and otherwise `brief`, if omitted. */
  readonly detail?: ReportDetail;
  readonly signal?: AbortSignal;
}

async function locate({ folder, root }: TestPlace, name = ''): Promise<string> {
  const file = path.join(folder, TESTS_FOLDER, name);
  if (root !== null) await resolveInside(root, path.resolve(file));
  return file;
}

async function testsUnder(folder: string, prefix: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) =>
    Promise.reject(fileFault('read', folder, error)),
  );
  const found = entries.map((entry) => {
    if (entry.name.startsWith('.')) return [];
    if (entry.isDirectory()) return testsUnder(path.join(folder, entry.name), `${prefix}${entry.name}/`);
    return /\.ya?ml$/i.test(entry.name) ? [prefix + entry.name] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Their paths in the job's tests folder. */
export async function listTests(place: TestPlace): Promise<string[]> {
  const folder = await locate(place);
  return existsSync(folder) ? (await testsUnder(folder, '')).sort() : [];
}

function checkSize(bytes: number, what: string): void {
  if (bytes > MOST_BYTES)
    throw new WorkspaceError(`${what} over the limit of ${MOST_BYTES / 2 ** 20} MiB for one test.`);
}

async function runTest(job: TestPlace, name: string, runner: CaseRunner, options: RunOptions): Promise<TestReport> {
  const start = performance.now();
  const file = await locate(job, name);
  const shown = job.root === null ? file : `${TESTS_FOLDER}/${name}`;
  const bytes = await readBytes(file);
  checkSize(bytes.length, `${shown} is`);
  const source = decodeText(bytes, shown);
  const { test, yaml } = parseTest(source, shown, runner.takes);
  const results = await runner.run(test, options.signal);

  const { accepts, detail = accepts ? 'all' : 'brief' } = options;
  const found = listFailures(test, results, detail, (caseIndex) => yaml.lineOf(['cases', caseIndex]));
  const empty = test.cases.findIndex(({ expect }) => !expect.length);
  const advice = 'this case expects nothing. Write its results under expect, or accept the present ones';
  const fault = empty < 0 ? undefined : `${shown}:${yaml.lineOf(['cases', empty])}: ${advice}`;
  const verdict = found.failures.length ? 'failed' : 'passed';
  const report: TestReport = {
    name,
    status: fault ? 'error' : verdict,
    cases: test.cases.length,
    fault,
    ...found,
    digest: createHash('sha256').update(bytes).digest('hex'),
    milliseconds: performance.now() - start,
  };
  const accepted = new Set(
    found.failures.flatMap(({ caseIndex, isComplete }) =>
      isComplete && accepts?.(report, caseIndex) ? caseIndex : [],
    ),
  );
  if (!accepted.size) return report;
  const revised = withResults(
    source,
    shown,
    results.map((pairings, caseIndex) => (accepted.has(caseIndex) ? pairings : [])),
  );
  checkSize(Buffer.byteLength(revised), `${shown} would be`);
  await saveFile(file, revised);
  return { ...report, status: 'accepted', fault: undefined };
}

/** A faulty file is one test's error. Rejects with a `CompileError` if the rules have errors. */
export async function runTests(job: TestedJob, options: RunOptions = {}): Promise<SuiteReport> {
  const names = options.names ?? (await listTests(job));
  if (!names.length) return { tests: [], coverage: [] };
  return runSuite(job, await TestRunner.of(job.rules, job.setting), names, options);
}

/** As `runTests`, but undefined if the rules have errors. */
export function runTestsIfSound(job: TestedJob, options: RunOptions = {}): Promise<SuiteReport | undefined> {
  return runTests(job, options).catch((error: unknown) =>
    error instanceof CompileError ? undefined : Promise.reject(error),
  );
}

export async function runSuite(
  job: TestPlace,
  runner: CaseRunner,
  names: readonly string[],
  options: Omit<RunOptions, 'names'>,
): Promise<SuiteReport> {
  const tests: TestReport[] = [];
  for (const name of names) {
    const report = await runTest(job, name, runner, options).catch((error: unknown): TestReport => {
      if (!(error instanceof WorkspaceError)) throw error;
      const unrun = { cases: 0, failures: [], moreDifferences: 0, digest: '', milliseconds: 0 };
      return { name, status: 'error', fault: error.message, ...unrun };
    });
    tests.push(report);
  }
  return { tests, coverage: runner.coverage() };
}

/** Says where the events go. The prefix keeps a target's name from being that of a Windows device. */
function stemOf({ cases }: RuleTest): string {
  const ends = cases.flatMap(({ expect }) => expect.map((end) => (end.kind === 'output' ? end.target : end.kind)));
  const words = [...new Set(ends)].join(' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  return Array.from(['to', ...words].join('-'))
    .slice(0, LONGEST_STEM)
    .join('')
    .replace(/-$/, '');
}

/** The rules send an event to targets that the job lacks, so a test of that event would fail. */
export class MissingTargetsError extends WorkspaceError {
  readonly targets: readonly string[];

  constructor(targets: readonly string[]) {
    super(`job.yml has no target named ${targets.map((name) => `"${name}"`).join(' or ')}, so no test was made.`);
    this.targets = targets;
  }
}

/** Writes a new test that expects what the rules now do with these events, and gives its name. */
export async function createTest(job: TestedJob, inputs: readonly Entries[]): Promise<string> {
  const runner = await TestRunner.of(job.rules, job.setting, { requiresTargets: false });
  const blank = { now: Math.floor(Date.now() / 1000) * 1000, seed: randomBytes(4).toString('hex') };
  const results = await runner.run({ ...blank, cases: inputs.map((input) => ({ input, expect: [] })) });
  const cases = inputs.map((input, at) => ({
    input,
    expect: results[at]?.flatMap(({ actual }) => actual ?? []) ?? [],
  }));
  const targets = new Set(
    cases.flatMap(({ expect }) => expect.flatMap((result) => (result.kind === 'output' ? result.target : []))),
  );
  const missingTargets = [...targets].filter((name) =>
    job.setting.job.targets?.every((target) => target.name !== name),
  );
  if (missingTargets.length) throw new MissingTargetsError(missingTargets);
  const test = { ...blank, cases };
  const [stem, text] = [stemOf(test), formatTest(test)];
  checkSize(Buffer.byteLength(text), 'These events and their results are');

  const folder = await locate(job);
  await mkdir(folder, { recursive: true }).catch((error: unknown) => Promise.reject(fileFault('make', folder, error)));
  for (let number = 1; ; number++) {
    const name = `${stem}${number > 1 ? `-${number}` : ''}.yml`;
    try {
      await writeFile(path.join(folder, name), text, { flag: 'wx' });
      return name;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw fileFault('save', path.join(folder, name), error);
    }
  }
}

export async function requireTest(place: TestPlace, name: string): Promise<void> {
  if (!(await listTests(place)).includes(name)) throw new WorkspaceError(`The job has no test "${name}".`);
}

export async function deleteTest(place: TestPlace, name: string): Promise<void> {
  await requireTest(place, name);
  const file = path.join(await locate(place), name);
  await rm(file).catch((error: unknown) => Promise.reject(fileFault('delete', file, error)));
}

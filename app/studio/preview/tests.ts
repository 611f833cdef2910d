// Rule tests, as the preview's process runs them.
import { CompileError } from '../../../engine/language/diagnostic.ts';
import type { SuiteReport } from '../../../engine/preview/rule-tests/types.ts';
import type { Entries } from '../../../engine/preview/types.ts';
import type { SqlJob } from '../../../engine/workspace/job.ts';
import type { RunOptions, TestedJob } from '../../../engine/workspace/test-files.ts';

/** Loaded late, so that the first preview does not wait for the YAML reader. */
const testFiles = () => import('../../../engine/workspace/test-files.ts');

export type AnyTestedJob = TestedJob | (SqlJob & Pick<TestedJob, 'root'>);

/** The new test's name, or the targets that job.yml needs before it can be made. */
export type TestCreation = { readonly name: string } | { readonly missingTargets: readonly string[] };

async function run(job: AnyTestedJob, options: RunOptions): Promise<SuiteReport | undefined> {
  const choice: RunOptions = { ...options, detail: 'cases' };
  if ('rules' in job) return (await testFiles()).runTestsIfSound(job, choice);
  return (await import('../../../engine/publish/sql-job.ts')).runSqlTests(job, choice);
}

let newest = { ticket: -1, stopper: new AbortController() };
const overtaken = () => new Error('A newer run of the tests has begun.');

export const testCalls = {
  /** Only the run with the highest ticket goes on, in whatever order they arrive. Undefined if the rules have errors. */
  async runTests(ticket: number, job: AnyTestedJob, names: readonly string[]): Promise<SuiteReport | undefined> {
    if (ticket < newest.ticket) throw overtaken();
    newest.stopper.abort(overtaken());
    newest = { ticket, stopper: new AbortController() };
    return run(job, { names, signal: newest.stopper.signal });
  },

  /** Before publishing. No other run stops it. */
  runAllTests: (job: AnyTestedJob) => run(job, {}),

  /** `digest` is that of the report which the user saw. */
  async acceptTest(job: AnyTestedJob, name: string, digest: string, caseIndexes: readonly number[]): Promise<void> {
    const accepts: RunOptions['accepts'] = (report, caseIndex) =>
      report.digest === digest && caseIndexes.includes(caseIndex);
    const [test] = (await run(job, { names: [name], accepts }))?.tests ?? [];
    if (!test) throw new Error('The rules have errors, so nothing was accepted.');
    if (test.status === 'accepted') return;
    throw new Error(test.digest ? `${name} has changed on disk, so nothing was accepted.` : test.fault);
  },

  async createTest(job: TestedJob, inputs: readonly Entries[]): Promise<TestCreation> {
    const { createTest, MissingTargetsError } = await testFiles();
    try {
      return { name: await createTest(job, inputs) };
    } catch (error) {
      if (error instanceof MissingTargetsError) return { missingTargets: error.targets };
      throw error instanceof CompileError
        ? new Error(`The rules have errors, so no test was made: ${error.message}`)
        : error;
    }
  },
};

export type TestCalls = typeof testCalls;

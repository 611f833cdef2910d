import type { SuiteReport, TestReport } from '../../engine/preview/rule-tests/types.ts';
import { reasonOf } from '../format.ts';
import type { IdeState } from './index.ts';
import type { SliceTools } from './slice.ts';

/** The last run that ended, and the rules that it ran. */
export type TestRun = { readonly rules: string } & (
  | ({ readonly status: 'done' } & SuiteReport)
  | { readonly status: 'invalid' }
  | { readonly status: 'failed'; readonly message: string }
);

export interface TestsSlice {
  /** Known even when the tests cannot run. */
  testNames: readonly string[];
  testRun: TestRun | undefined;
  testing: boolean;
  chosenTest: string | undefined;
  /** Runs them on the editor's text. Only the newest call's result is kept. */
  runTests(): Promise<void>;
  showTest(name: string): void;
  acceptCases(test: TestReport, caseIndexes: readonly number[]): Promise<void>;
  deleteTest(name: string): Promise<void>;
}

const NO_TESTS: readonly TestReport[] = [];

export const reportsOf = ({ testRun }: IdeState) => (testRun?.status === 'done' ? testRun.tests : NO_TESTS);

export const testsAreStale = ({ testRun, rules }: IdeState): boolean => Boolean(testRun && testRun.rules !== rules);

/** The one that the user chose, else the first that does not pass, else the first. */
export function shownTestOf(state: IdeState): string | undefined {
  const { testNames, chosenTest } = state;
  if (chosenTest !== undefined && testNames.includes(chosenTest)) return chosenTest;
  return reportsOf(state).find(({ status }) => status !== 'passed')?.name ?? testNames[0];
}

export function createTestsSlice({ set, get, watch, studio: { api } }: SliceTools<TestsSlice>): TestsSlice {
  let newestRun = 0;
  let scheduled = false;

  async function runTests(): Promise<void> {
    scheduled = false;
    const { job, rules, connected } = get();
    const run = ++newestRun;
    if (!job || rules === null || !connected) return set({ testing: false });
    const keep = (fields: Partial<TestsSlice>): unknown => run === newestRun && set(fields);
    set({ testing: true });
    try {
      keep({ testNames: await api.tests.list.query({ job: job.id }) });
      if (run !== newestRun) return;
      const report = await api.tests.run.mutate({ job: job.id, rules, ticket: run });
      if (!report) keep({ testRun: { rules, status: 'invalid' } });
      else keep({ testRun: { rules, status: 'done', ...report }, testNames: report.tests.map(({ name }) => name) });
    } catch (error) {
      keep({ testRun: { rules, status: 'failed', message: reasonOf(error) } });
    }
    keep({ testing: false });
  }

  watch(
    ({ job }) => [job?.id],
    () => {
      newestRun++;
      set({ testNames: [], testRun: undefined, chosenTest: undefined });
    },
  );
  watch(
    ({ job, savedRules, connected }) => [job, savedRules, connected],
    () => {
      // Waits until the other slices have followed the same change.
      if (!scheduled) queueMicrotask(runTests);
      scheduled = true;
    },
  );
  // A test may have been edited in another program.
  window.addEventListener('focus', runTests);

  return {
    testNames: [],
    testRun: undefined,
    testing: false,
    chosenTest: undefined,
    runTests,

    showTest(chosenTest) {
      set({ chosenTest });
      get().showTool('tests');
    },

    async acceptCases({ name, digest }, caseIndexes) {
      const { job, testRun, report } = get();
      if (!job || !testRun) return;
      // The test stays in view, so that a second click cannot accept another one unseen.
      set({ testing: true, chosenTest: name });
      await api.tests.accept.mutate({ job: job.id, rules: testRun.rules, name, digest, caseIndexes }).catch(report);
      await runTests();
    },

    async deleteTest(name) {
      const { job, report } = get();
      if (!job) return;
      await api.tests.delete.mutate({ job: job.id, name }).catch(report);
      await runTests();
    },
  };
}

import type { Entries } from '../types.ts';

export interface Output {
  readonly kind: 'output';
  readonly target: string;
  /** These three are set only where the rule gave them. */
  readonly project?: string | undefined;
  readonly logstore?: string | undefined;
  readonly hashKey?: string | undefined;
  readonly fields: Entries;
}

/** One thing that becomes of an input event. An expected failure's `message` is any part of the real one. */
export type Result =
  Output | { readonly kind: 'dropped' } | { readonly kind: 'failed'; readonly message: string; readonly line?: number };

interface TestCase {
  readonly name?: string | undefined;
  readonly input: Entries;
  /** A Scheduled SQL job's case has these instead of an input. */
  readonly events?: readonly Entries[] | undefined;
  readonly expect: readonly Result[];
}

export interface RuleTest {
  /** Milliseconds since the epoch. */
  readonly now: number;
  readonly seed: string;
  readonly cases: readonly TestCase[];
}

/** What runs a job's tests: its rules, or its query. */
export interface CaseRunner {
  /** The key that each case must have. */
  readonly takes: 'input' | 'events';
  /** Gives each case's results beside those that it expects. */
  run(test: RuleTest, signal?: AbortSignal): Promise<Pairing[][]>;
  coverage(): Coverage;
}

/** An expected result beside the real one that it is compared with. One of the two may be absent. */
export interface Pairing {
  /** Its place in the case's `expect`. */
  readonly at: number | undefined;
  readonly expected: Result | undefined;
  readonly actual: Result | undefined;
  readonly matches: boolean;
}

/** Long values are cut down to the part around their first difference. */
export interface FieldDifference {
  readonly name: string;
  readonly expected: string | undefined;
  readonly actual: string | undefined;
}

export interface Difference {
  /** Where the event should go and where it went, in words. Equal if only fields differ. */
  readonly expected: string;
  readonly actual: string;
  readonly fields: readonly FieldDifference[];
  /** Differing fields that are not listed. */
  readonly moreFields: number;
}

/**
 * How much of a failing test is listed. `brief`: its first 20 differences. `cases`: whole cases, until they hold 20.
 * `all`: every difference.
 */
export type ReportDetail = 'brief' | 'cases' | 'all';

export interface InputSummary {
  readonly fields: Entries;
  /** Fields that are not listed. */
  readonly moreFields: number;
}

export interface CaseFailure {
  readonly caseIndex: number;
  /** "case 2", with its name if it has one. */
  readonly title: string;
  /** In the test's file. */
  readonly line: number;
  /** The case's input event, or the first events of a Scheduled SQL case. */
  readonly inputs: readonly InputSummary[];
  readonly moreInputs: number;
  readonly differences: readonly Difference[];
  /** Whether every difference of the case is listed. Only then can it be accepted. */
  readonly isComplete: boolean;
}

export interface TestReport {
  /** The file's path in the job's tests folder, with forward slashes. */
  readonly name: string;
  /** `error`: the file is faulty, or a case expects nothing. */
  readonly status: 'passed' | 'failed' | 'error' | 'accepted';
  readonly cases: number;
  /** For an error: the file, the line and the cause. */
  readonly fault?: string | undefined;
  readonly failures: readonly CaseFailure[];
  /** Differences that `failures` leaves out. */
  readonly moreDifferences: number;
  /** Of the file's text, so that an accept can tell that it is still the one that was shown. */
  readonly digest: string;
  readonly milliseconds: number;
}

/** For each line on which steps begin, the times that the least used of them was reached. */
export type Coverage = readonly { readonly line: number; readonly hits: number }[];

export interface SuiteReport {
  readonly tests: readonly TestReport[];
  readonly coverage: Coverage;
}

import { differenceOf, summarizeFields } from './difference.ts';
import type { CaseFailure, Difference, Pairing, ReportDetail, RuleTest, TestReport } from './types.ts';

const MAX_DIFFERENCES = 20;
/** For each difference of a case that is not listed whole. */
const MAX_FIELDS = 50;
/** The most results and fields of one case that the detail `cases` lists. */
const MAX_CASE_ROWS = 1000;

const countRows = (differences: readonly Difference[]): number =>
  differences.reduce((sum, { fields }) => sum + 1 + fields.length, 0);

/** Describes the cases whose results differ. `getLine` returns the line of a case in the test's file. */
export function listFailures(
  { cases }: RuleTest,
  results: readonly Pairing[][],
  detail: ReportDetail,
  getLine: (caseIndex: number) => number,
): Pick<TestReport, 'failures' | 'moreDifferences'> {
  const failures: CaseFailure[] = [];
  let [listedCount, moreDifferences] = [0, 0];
  for (const [caseIndex, { name, input, events = [input] }] of cases.entries()) {
    const mismatches = results[caseIndex]?.filter(({ matches }) => !matches) ?? [];
    const remainingCount = detail === 'all' ? Infinity : Math.max(0, MAX_DIFFERENCES - listedCount);
    const whole =
      remainingCount && detail !== 'brief' ? mismatches.map((pairing) => differenceOf(pairing, Infinity)) : undefined;
    const isComplete = whole !== undefined && (detail === 'all' || countRows(whole) <= MAX_CASE_ROWS);
    const differences = isComplete
      ? whole
      : mismatches.slice(0, remainingCount).map((pairing) => differenceOf(pairing, MAX_FIELDS));
    listedCount += differences.length;
    moreDifferences += mismatches.length - differences.length;
    if (!differences.length) continue;
    const title = `case ${caseIndex + 1}${name ? `: ${name}` : ''}`;
    const inputs = events.slice(0, MAX_DIFFERENCES).map((fields) => summarizeFields(fields, MAX_FIELDS));
    failures.push({
      caseIndex,
      title,
      line: getLine(caseIndex),
      inputs,
      moreInputs: events.length - inputs.length,
      differences,
      isComplete,
    });
  }
  return { failures, moreDifferences };
}

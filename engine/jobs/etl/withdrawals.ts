import { DIAGNOSTIC_EVENTS } from '../../protocol/jobs.ts';
import { reasonOf } from '../../runner/problems.ts';
import type { Write } from '../../store/types.ts';
import { type Diagnostic, diagnosticsWrite } from '../diagnostics.ts';
import type { Job } from '../types.ts';
import type { FailureRecord } from './failure-record.ts';

/** Negates the counts of `failures`, which have one `scheduleId` and `countTime`. */
function createWithdrawal(failures: readonly FailureRecord[]): Diagnostic[] {
  const count = -failures.length;
  const problems = new Map<string, Diagnostic & { count: number }>();
  for (const failure of failures) {
    const { line, reason } = { ...failure, ...failure.countedAs };
    const problem = { event: DIAGNOSTIC_EVENTS.problem, level: 'ERROR', line: line || undefined, reason, count: 0 };
    // With no `countedAs`, similar reasons are grouped under the first, as they were when they were counted.
    const key = `${line} ${failure.countedAs ? reason : reasonOf(reason)}`;
    const entry = problems.get(key) ?? problem;
    entry.count--;
    problems.set(key, entry);
  }
  const counts = { accept: count, copies: 0, delivered: 0, dropped: 0, failed: count };
  return [{ event: DIAGNOSTIC_EVENTS.progress, level: 'INFO', ...counts }, ...problems.values()];
}

/**
 * Creates the diagnostics that withdraw the earlier failures of replayed events. Each has the run and the `__time__` of
 * the diagnostics that it negates, so a sum over any period counts each event once, by its last outcome.
 */
export function createWithdrawalWrites(job: Job, node: string, failures: readonly FailureRecord[]): Write[] {
  const byReport = Map.groupBy(failures, ({ scheduleId, countTime }) => `${scheduleId} ${countTime}`);
  return Array.from(byReport.values(), (reported) => {
    const { scheduleId, countTime } = reported[0] as FailureRecord;
    return diagnosticsWrite({ ...job, scheduleId }, node, 'replay', createWithdrawal(reported), countTime);
  });
}

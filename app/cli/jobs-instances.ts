// What `sluice status` and `sluice jobs` print about Scheduled SQL.

import { formatTime, type Instance, type JobSummary, type SqlStatus } from '../../engine/publish/index.ts';
import { figure } from '../../engine/runner/figure.ts';
import { linesOf, paragraphs } from './jobs-report.ts';
import { table } from './query-table.ts';

export const formatCounted = (count: number, noun: string) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

const formatOptional = (count: number | undefined) => (count === undefined ? '' : figure(count));

const formatWindow = ({ window }: Instance) => (window ? `${formatTime(window.from)} to ${formatTime(window.to)}` : '');

/** Returns an empty string if no instance needs attention. */
export function formatHealth({ health }: JobSummary): string {
  if (!health) return '';
  const { failedInstances, retryingInstances, lateWindows, lateEvents } = health;
  return [
    failedInstances > 0 && `${formatCounted(failedInstances, 'instance')} failed`,
    retryingInstances > 0 && `${formatCounted(retryingInstances, 'instance')} retrying`,
    lateWindows > 0 && `${formatCounted(lateWindows, 'window')} with ${formatCounted(lateEvents, 'late event')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

function formatNotices(status: SqlStatus): string {
  const { waiting, health } = status;
  const lines = [
    waiting && `Waiting since ${formatTime(waiting.since)}: ${waiting.message}`,
    formatHealth(status) && `${formatHealth(status)}.`,
    health?.lastError && `Last error: ${health.lastError}`,
    health?.failedInstances && 'Fix the cause and run sluice rerun --failed, or accept the gaps with sluice dismiss.',
    health?.lateWindows && 'Run late windows again with sluice rerun --late, or accept their rows with sluice dismiss.',
  ];
  return linesOf(lines.filter((line) => typeof line === 'string' && line !== '') as string[]);
}

function formatLateWindows({ lateInstances }: SqlStatus): string | false {
  const rows = lateInstances.map((instance) => [
    instance.id,
    formatWindow(instance),
    formatOptional(instance.late?.events),
    instance.late?.message ?? '',
  ]);
  return rows.length > 0 && table(['instance', 'window', 'late events', 'not replaced because'], rows);
}

function formatState({ state, late, dismissed }: Instance): string {
  if (late) return `${state}, ${figure(late.events)} late`;
  return dismissed ? `${state}, dismissed` : state;
}

export function formatSqlStatus(status: SqlStatus): string {
  const { instances, instanceCount, runs } = status;
  const rows = instances.map((instance) => [
    instance.id,
    formatWindow(instance),
    formatState(instance),
    formatOptional(instance.rowsRead),
    formatOptional(instance.rowsWritten),
    instance.error ?? '',
  ]);
  return paragraphs(
    formatNotices(status),
    formatLateWindows(status),
    runs[0] && `Next run: ${formatTime(runs[0].startTime)}`,
    rows.length > 0
      ? table(['instance', 'window', 'state', 'read', 'written', 'error'], rows)
      : 'No instances in this period.',
    instanceCount > rows.length && `${rows.length} of ${figure(instanceCount)} instances are shown.`,
  );
}

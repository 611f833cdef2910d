import { nowInSeconds } from '../../engine/jobs/clock.ts';
import { eventCount } from '../../engine/preview/diff/sentence.ts';
import {
  type Activity,
  captureFailedEvents,
  formatTime,
  type JobStatus,
  type JobSummary,
  jobStatus,
  listPublished,
  type TransformationStatus,
} from '../../engine/publish/index.ts';
import { listJobMetrics } from '../../engine/publish/job-metrics.ts';
import { figure } from '../../engine/runner/figure.ts';
import { captureInto } from './capture-events.ts';
import { withService } from './connection-client.ts';
import { EXIT } from './exit.ts';
import type { JobOptions } from './jobs.ts';
import { jobArgument, titleOf } from './jobs-argument.ts';
import { formatCounted, formatHealth, formatSqlStatus } from './jobs-instances.ts';
import { linesOf, paragraphs } from './jobs-report.ts';
import { table } from './query-table.ts';

/** `status` exits 1 for this long after a job has lost events, unless `--last` gives another period. */
const LOSS_ALERT_SECONDS = 86_400;

const tableOf = (headings: string[], rows: string[][]) => rows.length > 0 && table(headings, rows);
const percent = (share: number): string => `${Math.floor(share * 1000) / 10}%`;

function activityText({ period, totals, deliveryRate, targets, failures }: Activity): string {
  const counts = Object.entries(totals).map(([name, count]) => `${figure(count)} ${name}`);
  const rate = deliveryRate === undefined ? '' : `; delivery rate ${percent(deliveryRate)}`;
  return paragraphs(
    `Since ${formatTime(period.from)}: ${counts.join(', ')}${rate}`,
    tableOf(
      ['target', 'logstore', 'delivered', 'a second'],
      targets.map((to) => [to.name, `${to.project}/${to.logstore}`, figure(to.delivered), to.perSecond.toFixed(2)]),
    ),
    tableOf(
      ['level', 'line', 'events', 'reason'],
      failures.map(({ level, line, count, reason }) => [level, String(line ?? ''), figure(count), reason]),
    ),
  );
}

function transformationText({ shards, activity, failed }: TransformationStatus): string {
  const waiting = failed && `Failed events kept: ${figure(failed.count)}${failed.more ? ' or more' : ''}.`;
  return paragraphs(
    tableOf(
      ['shard', 'done', 'behind', 'node'],
      shards.map(({ shard, progress, lag, node }) => [
        String(shard),
        percent(progress),
        `${figure(lag)} s`,
        node ?? '',
      ]),
    ),
    activity && activityText(activity),
    !!failed?.count &&
      `${waiting} ${failed.replaying ? 'They are being replayed.' : 'See sluice failed and sluice replay.'}`,
  );
}

function formatExpired({ expired }: JobSummary): string | undefined {
  return expired && `${eventCount(expired.eventCount)} expired unread`;
}

function statusText(status: JobStatus): string {
  const behind = status.kind === 'transformation' && status.lag ? `, ${figure(status.lag)} s behind` : '';
  const holds = status.holds.map(({ since, message }) => `Held since ${formatTime(since)}: ${message}`);
  const losses = status.expired ? [`Lost: ${formatExpired(status)}, as of ${formatTime(status.expired.time)}.`] : [];
  return paragraphs(
    linesOf([`${titleOf(status)}: ${status.state}${behind}`, ...holds, ...losses]),
    status.kind === 'transformation' ? transformationText(status) : formatSqlStatus(status),
    linesOf(status.gaps),
  );
}

export async function showStatus(given: string, options: JobOptions): Promise<void> {
  const { ref } = await jobArgument(given);
  const status = await withService(options, (service) =>
    jobStatus(service, ref, { seconds: options.last, filter: options.state }),
  );
  if (options.state && status.kind === 'transformation')
    throw new Error('--state selects instances, and a transformation has none.');
  console.log(options.json ? JSON.stringify(status) : statusText(status));
  const hasRecentLoss = status.expired && nowInSeconds() - status.expired.time <= (options.last ?? LOSS_ALERT_SECONDS);
  if (hasRecentLoss || status.state === 'held' || status.state === 'failed' || formatHealth(status))
    process.exitCode = EXIT.faults;
}

export async function listJobs(project: string, options: JobOptions): Promise<void> {
  const [summaries, metrics] = await withService(options, (service) =>
    Promise.all([listPublished(service, project), listJobMetrics(service, project)]),
  );
  const jobs = summaries.map((summary) => ({ ...summary, ...metrics.find(({ name }) => name === summary.name) }));
  const rows = jobs.map((job) => [
    job.name,
    job.kind,
    job.source,
    [job.state, formatHealth(job), formatExpired(job)].filter(Boolean).join(': '),
    formatTime(job.modifiedTime),
    job.lag === undefined ? '' : `${figure(job.lag)} s`,
    job.failures ? `${formatCounted(job.failures.count, job.failures.unit)}${job.failures.more ? ' or more' : ''}` : '',
  ]);
  console.log(
    options.json
      ? JSON.stringify(jobs)
      : tableOf(['name', 'kind', 'source', 'state', 'changed', 'lag', 'failures'], rows) || `${project} has no jobs.`,
  );
  const warnings = metrics.flatMap(({ name, gaps }) => gaps.map((gap) => `warning: ${name}: ${gap}`));
  if (warnings.length > 0) console.error(linesOf(warnings));
}

export async function saveFailed(given: string, options: JobOptions): Promise<void> {
  const { ref } = await jobArgument(given);
  await withService(options, (service, signal) =>
    captureInto(options, signal, (write) => captureFailedEvents(service, ref, write, { limit: options.limit, signal })),
  );
}

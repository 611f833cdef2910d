import {
  DIAGNOSTIC_EVENTS,
  DIAGNOSTIC_TAGS,
  DIAGNOSTICS_LOGSTORE,
  DIAGNOSTIC_FIELDS as FIELDS,
  type WireEtlJob,
} from '../protocol/jobs.ts';
import { allow } from '../remote/errors.ts';
import type { Row, TimeRange } from '../remote/index.ts';
import { pathPart } from '../remote/names.ts';
import { onCloud, type Service } from './service.ts';
import type { Activity, Counts, FailureGroup, TargetRate } from './types.ts';

const STEPS = [10, 60, 300, 900, 3600, 21_600];
const DAY = 86_400;
const MOST_POINTS = 120;
const MOST_GROUPS = 100;

const numberIn = (row: Row | undefined, name: string): number => Number(row?.[name]) || 0;

const countsIn = (row: Row | undefined): Counts => ({
  read: numberIn(row, 'accepted'),
  delivered: numberIn(row, 'delivered'),
  dropped: numberIn(row, 'dropped'),
  failed: numberIn(row, 'failed'),
});

/** A replay withdraws an event's failure, whose own diagnostic may have expired or not be written yet. */
function clampFailed<T extends Counts>(counts: T): T {
  return counts.failed < 0 ? { ...counts, read: counts.read - counts.failed, failed: 0 } : counts;
}

function failureIn(row: Row): FailureGroup {
  const line = numberIn(row, 'at_line');
  return {
    level: row.kind === 'ERROR' ? 'error' : 'warning',
    ...(line > 0 && { line }),
    reason: row.cause ?? '',
    count: numberIn(row, 'events'),
    lastTime: numberIn(row, 'latest'),
    example: row.example ?? '',
  };
}

/** From the job's diagnostics. The cloud refuses SQL on a field that it lacks, so Sluice's own are asked of Sluice alone. */
export async function activityOf(
  service: Service,
  project: string,
  job: WireEtlJob,
  asked: TimeRange,
): Promise<Activity> {
  const span = asked.to - asked.from;
  const step = STEPS.find((step) => span / step <= MOST_POINTS) ?? Math.ceil(span / MOST_POINTS / DAY) * DAY;
  const period = { from: asked.from - (asked.from % step), to: asked.to };
  const isSluice = !onCloud(service);
  const rowsOf = async (search: string, sql: string): Promise<Row[]> => {
    const query = `__tag__:${DIAGNOSTIC_TAGS.scheduleId}: ${pathPart(job.scheduleId)} and ${search} | ${sql}`;
    const answer = await service.client
      .query({ project, logstore: DIAGNOSTICS_LOGSTORE, ...period, query })
      .catch(allow('LogStoreNotExist'));
    return typeof answer === 'string' ? [] : answer.rows;
  };
  const isEvent = (id: string) => `${FIELDS.event}: "${id}"`;

  const [counted, failures, targets] = await Promise.all([
    rowsOf(
      isEvent(DIAGNOSTIC_EVENTS.progress),
      `SELECT __time__ - __time__ % ${step} AS bucket, sum("${FIELDS.accept}") AS accepted, sum("${FIELDS.delivered}") AS delivered,
        sum("${FIELDS.dropped}") AS dropped, sum("${FIELDS.failed}") AS failed GROUP BY 1 LIMIT ${2 * MOST_POINTS}`,
    ),
    rowsOf(
      isSluice ? isEvent(DIAGNOSTIC_EVENTS.problem) : `(${FIELDS.level}: ERROR or ${FIELDS.level}: WARNING)`,
      `SELECT "${FIELDS.level}" AS kind, "${FIELDS.reason}" AS cause, ${isSluice ? `"${FIELDS.line}"` : "''"} AS at_line,
        ${isSluice ? `sum("${FIELDS.count}")` : 'count(*)'} AS events, max(__time__) AS latest, max("${FIELDS.message}") AS example
        GROUP BY ${isSluice ? `1, 2, 3 HAVING sum("${FIELDS.count}") > 0` : '1, 2'} ORDER BY 4 DESC, 2 LIMIT ${MOST_GROUPS}`,
    ),
    isSluice
      ? rowsOf(
          isEvent(DIAGNOSTIC_EVENTS.target),
          `SELECT "${FIELDS.target}" AS name, "${FIELDS.targetProject}" AS project, "${FIELDS.targetLogstore}" AS logstore,
            sum("${FIELDS.targetDelivered}") AS delivered GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1 LIMIT 40000`,
        )
      : [],
  ]);

  const byTime = new Map(counted.map((row) => [numberIn(row, 'bucket'), row]));
  const series = Array.from({ length: Math.ceil((period.to - period.from) / step) }, (_, at) => {
    const time = period.from + at * step;
    return { time, ...countsIn(byTime.get(time)) };
  });
  const total = (name: keyof Counts) => series.reduce((sum, point) => sum + point[name], 0);
  const totals = clampFailed({
    read: total('read'),
    delivered: total('delivered'),
    dropped: total('dropped'),
    failed: total('failed'),
  });
  const seconds = Math.max(1, period.to - Math.max(period.from, job.createTime));
  const rateIn = ({ name = '', project = '', logstore = '', ...row }: Row): TargetRate => {
    const delivered = numberIn(row, 'delivered');
    return { name, project, logstore, delivered, perSecond: delivered / seconds };
  };
  return {
    period,
    step,
    series: series.map(clampFailed),
    totals,
    ...(totals.read > 0 && { deliveryRate: totals.delivered / totals.read }),
    targets: targets.map(rateIn),
    failures: failures.map(failureIn),
  };
}

import { ApiError } from '../../protocol/errors.ts';
import type { SqlDefinition } from '../../protocol/jobs.ts';
import { splitJobQuery } from '../../query/check.ts';
import {
  calendarCron,
  checkSchedule,
  DEFAULT_DELAY_SECONDS,
  parseSchedule,
  type Run,
  type Schedule,
  ScheduleError,
  type ScheduleSettings,
} from '../../schedule/index.ts';
import type { Job } from '../types.ts';
import { type Format, formatOf } from './format.ts';

export type SqlSettings = Pick<SqlDefinition, 'configuration' | 'schedule'>;

/** A job's settings, read once. */
export interface Plan {
  logstore: string;
  /** `search | SQL`; undefined if the job's text has no SQL. */
  query: string | undefined;
  schedule: Schedule;
  format: Format;
  retries: number;
  /** For an instance, with all its retries. */
  timeoutSeconds: number;
}

export const USUAL_RETRIES = 20;
export const USUAL_TIMEOUT_SECONDS = 600;
const MOST_RETRIES = 100;
const LONGEST_TIMEOUT_SECONDS = 3600;

function scheduleSettingsOf({ configuration, schedule }: SqlSettings): ScheduleSettings {
  const { type, interval = '', cronExpression = '', hour, dayOfWeek } = schedule;
  return {
    ...(type === 'FixedRate'
      ? { every: interval }
      : { cron: type === 'Cron' ? cronExpression : calendarCron(type, hour, dayOfWeek) }),
    zone: schedule.timeZone || undefined,
    delay: schedule.delay,
    window: { from: configuration.fromTimeExpr, to: configuration.toTimeExpr },
    range: { from: configuration.fromTime || undefined, to: configuration.toTime || undefined },
  };
}

function within(value: number, most: number, what: string): number {
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new ApiError('ParameterInvalid', `${what} may be at most ${most}, not ${value}.`);
}

/** For settings in which `faultIn` finds nothing. */
export function planOf(settings: SqlSettings): Plan {
  const { script, sourceLogstore, maxRetries = USUAL_RETRIES, maxRunTimeInSeconds } = settings.configuration;
  const { search, sql } = splitJobQuery(script);
  return {
    logstore: sourceLogstore,
    query: sql && `${search} | ${sql}`,
    schedule: parseSchedule(scheduleSettingsOf(settings)),
    format: formatOf(settings.configuration),
    retries: within(maxRetries, MOST_RETRIES, 'The number of retries'),
    timeoutSeconds: within(
      maxRunTimeInSeconds || USUAL_TIMEOUT_SECONDS,
      LONGEST_TIMEOUT_SECONDS,
      'The timeout in seconds',
    ),
  };
}

/** Returns the job's first run that has not ended, or undefined once its range has none. `next` is its progress. */
export function findNextRun(job: Job<SqlDefinition>, { schedule }: Plan, next: number | undefined): Run | undefined {
  const { createTime, definition } = job;
  const first = schedule.next(next ?? (definition.configuration.fromTime || createTime));
  if (next !== undefined || !definition.schedule.runImmediately || !first) return first;
  // A job that starts in the past runs at once anyway, and no window is run twice.
  const immediate = schedule.at(createTime);
  if (first.scheduleTime <= createTime || immediate.window.to >= first.window.to) return first;
  // Its window has usually ended some time ago, which counts towards the delay.
  const delay = definition.schedule.delay ?? DEFAULT_DELAY_SECONDS;
  return { ...immediate, startTime: Math.min(immediate.window.to, createTime) + delay };
}

/** Why a service refuses these settings, if it does. The query is not judged: `checkJobQuery` takes that. */
export function faultIn(settings: SqlSettings, now: number): string | undefined {
  try {
    planOf(settings);
    return checkSchedule(scheduleSettingsOf(settings), now).find(({ severity }) => severity === 'error')?.message;
  } catch (error) {
    if (error instanceof ApiError || error instanceof ScheduleError) return error.message;
    throw error;
  }
}

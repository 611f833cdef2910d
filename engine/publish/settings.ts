// The times and numbers in job.yml, which holds them as text.

import { USUAL_RETRIES, USUAL_TIMEOUT_SECONDS } from '../jobs/sql/plan.ts';
import { DEFAULT_DELAY_SECONDS, parseDuration, type ScheduleSettings } from '../schedule/index.ts';
import { parseInstant } from '../schedule/instant.ts';
import type { JobDefinition, SqlDefinition } from '../workspace/definition.ts';
import { PublishError } from './service.ts';

export const DEFAULT_RETRY = { times: USUAL_RETRIES, seconds: USUAL_TIMEOUT_SECONDS };
const LAST_TIME = 2 ** 32 - 1;

/** A setting of job.yml that cannot be read. `at` is its path, such as `range.from`. */
export class SettingError extends PublishError {
  readonly at: string;
  readonly advice: string;

  constructor(at: string, advice: string) {
    super(`${at}: ${advice}`);
    this.at = at;
    this.advice = advice;
  }
}

export const formatTime = (seconds: number): string => new Date(seconds * 1000).toISOString().replace('.000', '');

function timeOf(at: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const time = parseInstant(text) ?? -1;
  if (time >= 0 && time <= LAST_TIME) return time;
  throw new SettingError(
    at,
    'Write a time from 1970 to 2106, such as 2026-01-01T00:00:00Z or 2026-01-01T08:00:00+08:00.',
  );
}

export function secondsOf(at: string, text: string): number {
  const seconds = text === '0' ? 0 : parseDuration(text);
  if (seconds === undefined) throw new SettingError(at, 'Write a whole number and a unit, such as 30s, 5m or 1h.');
  return seconds;
}

export function rangeOf({ range }: JobDefinition): { from?: number; to?: number } {
  const [from, to] = [timeOf('range.from', range?.from), timeOf('range.to', range?.to)];
  if (to !== undefined && to <= (from ?? 0)) throw new SettingError('range.to', 'The range must end after it starts.');
  return { from, to };
}

export function retryOf({ retry: { times, timeout } = {} }: SqlDefinition): typeof DEFAULT_RETRY {
  if (times !== undefined && !/^\d{1,9}$/.test(times)) throw new SettingError('retry.times', 'Write a whole number.');
  return {
    times: Number(times ?? DEFAULT_RETRY.times),
    seconds: timeout === undefined ? DEFAULT_RETRY.seconds : secondsOf('retry.timeout', timeout),
  };
}

/** For `engine/schedule`. */
export function scheduleOf(definition: SqlDefinition): ScheduleSettings {
  const { every, cron, zone, delay } = definition.schedule;
  return {
    every,
    cron,
    zone,
    delay: delay === undefined ? DEFAULT_DELAY_SECONDS : secondsOf('schedule.delay', delay),
    window: definition.window,
    range: rangeOf(definition),
  };
}

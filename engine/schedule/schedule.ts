import { ScheduleError } from './errors.ts';
import { everyCron, everyInterval, type Recurrence } from './recurrence.ts';
import { parseTimeExpression } from './window.ts';
import { parseZone, type Zone } from './zone.ts';

// Every time here is in whole seconds since 1970.

export interface ScheduleSettings {
  /** An interval such as `5m`, counted from the range's start, or else from 1970. Give this or `cron`. */
  every?: string;
  /** Five fields. */
  cron?: string;
  /** `+0800`, `+08:00` or an IANA name, for `cron` and for `@h`. UTC unless given. */
  zone?: string;
  /** Seconds from a schedule time to its run. `DEFAULT_DELAY_SECONDS` if omitted. */
  delay?: number;
  /** Time expressions, such as `@m-1m` and `@m`. */
  window: { from: string; to: string };
  /** Of schedule times; `to` is left out. */
  range?: { from?: number; to?: number };
}

export interface Run {
  scheduleTime: number;
  /** The schedule time plus the delay. */
  startTime: number;
  /** By log time; `to` is left out. */
  window: { from: number; to: number };
}

export interface Schedule {
  readonly zone: Zone;
  /** The first run whose schedule time is at or after `time`; undefined once the range has ended. */
  next(time: number): Run | undefined;
  /** The run that a time would have, were it a schedule time. */
  at(scheduleTime: number): Run;
  /** The same times, also before and after the range. */
  withoutRange(): Schedule;
}

/** Longer than writers usually buffer their events. */
export const DEFAULT_DELAY_SECONDS = 30;
const MAX_DELAY = 120;
/** A log's time has 32 bits. */
const LAST_TIME = 2 ** 32 - 1;

/** Throws a `ScheduleError` for a setting that cannot be read. `checkSchedule` also judges the windows. */
export function parseSchedule(settings: ScheduleSettings): Schedule {
  const { delay = DEFAULT_DELAY_SECONDS, window, range: { from = 0, to = LAST_TIME } = {} } = settings;
  const zone = parseZone(settings.zone);
  const recurrence = recurrenceOf(settings, zone, from);
  if (!Number.isInteger(delay) || delay < 0 || delay > MAX_DELAY) {
    throw new ScheduleError('delay', `The delay must be from 0 to ${MAX_DELAY} seconds, not ${delay}.`);
  }
  if (![from, to].every((time) => Number.isInteger(time) && time >= 0 && time <= LAST_TIME)) {
    throw new ScheduleError('range', "The range's times must be whole seconds from 1970 to 2106.");
  }
  if (to <= from) throw new ScheduleError('range', 'The range must end after it starts.');
  const start = parseTimeExpression(window.from, 'from', zone);
  const end = parseTimeExpression(window.to, 'to', zone);
  const at = (scheduleTime: number): Run => ({
    scheduleTime,
    startTime: scheduleTime + delay,
    window: { from: Math.max(0, start(scheduleTime)), to: Math.max(0, end(scheduleTime)) },
  });
  const runBefore = (limit: number, time: number): Run | undefined => {
    const scheduleTime = time < limit ? recurrence(Math.ceil(time)) : undefined;
    return scheduleTime !== undefined && scheduleTime < limit ? at(scheduleTime) : undefined;
  };
  const endless: Schedule = { zone, at, next: (time) => runBefore(LAST_TIME, time), withoutRange: () => endless };
  return { ...endless, next: (time) => runBefore(to, Math.max(time, from)) };
}

function recurrenceOf({ every, cron }: ScheduleSettings, zone: Zone, anchor: number): Recurrence {
  if (every !== undefined && cron === undefined) return everyInterval(every, anchor);
  if (cron !== undefined && every === undefined) return everyCron(cron, zone);
  throw new ScheduleError('every', 'A schedule needs either an interval or a cron expression.');
}

/** Up to `count` runs, from the first whose schedule time is at or after `time`. */
export function nextRuns(schedule: Schedule, time: number, count: number): Run[] {
  const runs: Run[] = [];
  for (let run = schedule.next(time); run && runs.length < count; run = schedule.next(run.scheduleTime + 1)) {
    runs.push(run);
  }
  return runs;
}

/** The runs, in order, whose windows hold one of these log times. The times must be in order. */
export function* runsReading(schedule: Schedule, times: Iterable<number>): Generator<Run> {
  let run = schedule.next(0);
  for (const time of times) {
    if (run && run.window.to <= time) run = firstEndingAfter(schedule, time, run.scheduleTime);
    for (; run && run.window.from <= time; run = schedule.next(run.scheduleTime + 1)) yield run;
  }
}

/** By doubling, then halving: a later run's window never ends earlier. The run at `passed` ends too early. */
function firstEndingAfter(schedule: Schedule, time: number, passed: number): Run | undefined {
  const isLateEnough = (at: number) => (schedule.next(at)?.window.to ?? Infinity) > time;
  let [low, step] = [passed, 1];
  for (; !isLateEnough(low + step); step *= 2) low += step;
  for (step /= 2; step >= 1; step /= 2) if (!isLateEnough(low + step)) low += step;
  return schedule.next(low + 1);
}

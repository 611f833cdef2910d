import type { JobDefinition as WireDefinition, WireJob } from '../protocol/jobs.ts';
import { parseSchedule, type Run, type Schedule } from '../schedule/index.ts';
import type { SqlDefinition } from '../workspace/definition.ts';
import { formatTime, scheduleOf } from './settings.ts';

/** The runs that are already due when a Scheduled SQL job is published. */
export interface Backfill {
  firstWindow: Run['window'];
  lastWindow: Run['window'];
  /** More runs follow `lastWindow` by the clock. */
  continues: boolean;
}

/** Binary search for the last run, from `first` on, whose schedule time is at or before `time`. */
function findLastRun(schedule: Schedule, first: Run, time: number): Run {
  let last = first;
  for (let upperBound = time; last.scheduleTime < upperBound;) {
    const middle = Math.ceil((last.scheduleTime + upperBound) / 2);
    const run = schedule.next(middle);
    if (run && run.scheduleTime <= upperBound) last = run;
    else upperBound = middle - 1;
  }
  return last;
}

/** A new job back-fills from its start, and a finished one whose end is moved from its old end. */
export function planBackfill(
  definition: SqlDefinition,
  { configuration }: WireDefinition,
  current: WireJob | undefined,
  now: number,
): Backfill | undefined {
  if (current && !(current.type === 'ScheduledSQL' && current.finished)) return undefined;
  const settings = scheduleOf(definition);
  // job.yml may leave the start open, and an interval is counted from it.
  const schedule = parseSchedule({ ...settings, range: { ...settings.range, from: configuration.fromTime } });
  const first = schedule.next(current?.configuration.toTime ?? 0);
  if (!first || first.startTime >= now) return undefined;
  const last = findLastRun(schedule, first, now - (settings.delay ?? 0));
  return {
    firstWindow: first.window,
    lastWindow: last.window,
    continues: schedule.next(last.scheduleTime + 1) !== undefined,
  };
}

export function formatBackfill({ firstWindow, lastWindow, continues }: Backfill): string {
  const [first, last] = [firstWindow, lastWindow].map(({ from, to }) => `${formatTime(from)} to ${formatTime(to)}`);
  return `The back-fill's first window is ${first}, and its last is ${last}.${continues ? ' Then it follows the schedule.' : ''}`;
}

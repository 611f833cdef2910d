export { checkSchedule, type ScheduleFinding } from './check.ts';
export { formatDuration, parseDuration } from './duration.ts';
export { ScheduleError, type SchedulePart } from './errors.ts';
export { calendarCron } from './recurrence.ts';
export {
  DEFAULT_DELAY_SECONDS,
  nextRuns,
  parseSchedule,
  type Run,
  runsReading,
  type Schedule,
  type ScheduleSettings,
} from './schedule.ts';
export { cloudZone } from './zone.ts';

import { PatternError } from '../../python/errors.ts';
import { brief } from '../../python/repr.ts';
import { DAY, epochDayOf, MINUTE } from '../../python/time/calendar.ts';
import { Datetime } from '../../python/time/datetime.ts';
import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { t } from '../../runtime/types.ts';
import { readTime } from './convert.ts';
import { timeParam } from './types.ts';

type Truncation = (time: Datetime) => Datetime;

/** Within an hour that the clocks repeat, the result stays in the same pass. */
function withinHour(time: Datetime, secondsBack: number): Datetime {
  const earlier = Datetime.atInstant(time.instant - secondsBack, 0, time.zone);
  const wall = time.wall - secondsBack;
  return earlier.wall === wall ? earlier : Datetime.atWall(wall, 0, time.zone);
}

const toMinutes =
  (count: number): Truncation =>
  (time) =>
    withinHour(time, (time.minute % count) * MINUTE + time.second);

const midnight = (epochDay: number, { zone }: Datetime): Datetime => Datetime.atWall(epochDay * DAY, 0, zone);

const toMonths =
  (count: number): Truncation =>
  (time) =>
    midnight(epochDayOf(time.year, time.month - ((time.month - 1) % count), 1), time);

const UNITS = new Map<string, Truncation>([
  ['second', (time) => withinHour(time, 0)],
  ['minute', toMinutes(1)],
  ['hour', toMinutes(60)],
  ['day', (time) => midnight(time.epochDay, time)],
  ['week', (time) => midnight(time.epochDay - time.weekday, time)],
  ['month', toMonths(1)],
  ['quarter', toMonths(3)],
  ['half_year', toMonths(6)],
  ['year', toMonths(12)],
]);

function truncationTo(unit: string): Truncation {
  const named = UNITS.get(unit);
  if (named) return named;
  const minutes = Number(/^(\d+)_minute$/.exec(unit)?.[1]);
  if (minutes >= 1 && minutes <= 60) return toMinutes(minutes);
  throw new PatternError(
    `${brief(unit)} is not allowed; use one of ${[...UNITS.keys()].join(', ')}, or 1_minute to 60_minute`,
  );
}

export const dtTruncate = defineFunction({
  name: 'dt_truncate',
  doc: 'Moves a time back to the start of its hour, day or other period. Weeks start on Monday.',
  params: {
    value: timeParam,
    unit: p.default(
      t.pattern('string', undefined, truncationTo),
      'day',
      '`second`, `minute`, `hour`, `day`, `week`, `month`, `quarter`, `half_year` or `year`; ' +
        'or minutes counted from the hour, such as `5_minute`.',
    ),
  },
  returns: 'datetime',
  examples: [
    { source: 'dt_truncate("2024-05-06 07:08:09", "5_minute")', gives: 'datetime.datetime(2024, 5, 6, 7, 5)' },
    { source: 'dt_truncate("2024-05-06 07:08:09", unit="quarter")', gives: 'datetime.datetime(2024, 4, 1, 0, 0)' },
  ],
  run: ({ value, unit }, context) => unit(readTime(value, context)),
});

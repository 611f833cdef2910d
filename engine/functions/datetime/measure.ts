import { normalizeInt } from '../../python/numbers.ts';
import { DAY, HOUR, MICROSECONDS, MINUTE, MONDAY, SUNDAY, weekdayOf } from '../../python/time/calendar.ts';
import type { Datetime } from '../../python/time/datetime.ts';
import { compileStrftime } from '../../python/time/strftime.ts';
import type { Value } from '../../python/values.ts';
import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { t } from '../../runtime/types.ts';
import { readTime } from './convert.ts';
import { normalizeParam, time, timeParam } from './types.ts';

const property = t.choice<(time: Datetime) => Value>({
  year: (time) => time.year,
  month: (time) => time.month,
  day: (time) => time.day,
  hour: (time) => time.hour,
  minute: (time) => time.minute,
  second: (time) => time.second,
  microsecond: (time) => time.microsecond,
  weekday: (time) => time.weekday,
  weekdayname: compileStrftime('%A'),
  weekdayshortname: compileStrftime('%a'),
  monthname: compileStrftime('%B'),
  monthshortname: compileStrftime('%b'),
  dayofyear: (time) => time.dayOfYear,
  dayofweek: (time) => (time.weekday + 1) % 7,
  weekofyear: (time) => time.weekOfYear(SUNDAY),
  weekofyear_m: (time) => time.weekOfYear(MONDAY),
  weekofmonth: ({ day, epochDay }) => Math.ceil((day + weekdayOf(epochDay - day + 1)) / 7),
  tzname: (time) => time.offset?.name || null,
});

const dtProp = defineFunction({
  name: 'dt_prop',
  doc: 'Gives one part of a time, such as its hour or the name of its month.',
  params: {
    value: timeParam,
    props: p.required(
      property,
      'The part. `weekday` counts from Monday as 0, and `dayofweek` from Sunday as 0. `weekofyear` is `%U` and ' +
        '`weekofyear_m` is `%W`. `weekofmonth` is 1 on the first day and grows each Monday.',
    ),
  },
  returns: ['int', 'str', 'NoneType'],
  examples: [
    { source: 'dt_prop("2024-05-06 07:08:09", "hour")', gives: '7' },
    { source: 'dt_prop("2024-05-06", "weekdayname")', gives: "'Monday'" },
  ],
  run: ({ value, props }, context) => props(readTime(value, context)),
});

const MICROSECONDS_IN = {
  microsecond: 1,
  millisecond: 1000,
  second: MICROSECONDS,
  minute: MINUTE * MICROSECONDS,
  hour: HOUR * MICROSECONDS,
  day: DAY * MICROSECONDS,
};

const unit = t.choice(
  Object.fromEntries(
    Object.entries(MICROSECONDS_IN).flatMap(([name, size]) => [name, `${name}s`].map((word) => [word, BigInt(size)])),
  ),
);

const dtDiff = defineFunction({
  name: 'dt_diff',
  doc: 'Gives the time that passes from the second time to the first, as a whole number. A time with no zone is taken as UTC.',
  params: {
    value1: timeParam,
    value2: p.required(time, 'The time to subtract. If it is the later one, the result is negative.'),
    unit: p.default(unit, 'second', 'What to count.'),
    normalize: normalizeParam,
  },
  returns: 'int',
  examples: [
    { source: 'dt_diff("2024-05-06 07:08:09", "2024-05-06 07:00:00")', gives: '489' },
    { source: 'dt_diff("2024-05-06 07:08", "2024-05-01", unit="day", normalize="ceil")', gives: '6' },
  ],
  run({ value1, value2, unit, normalize }, context) {
    const end = readTime(value1, context);
    const start = readTime(value2, context);
    const passed = BigInt(end.instant - start.instant) * 1_000_000n + BigInt(end.microsecond - start.microsecond);
    return normalizeInt(normalize(passed, unit));
  },
});

export const measureFunctions = [dtProp, dtDiff];

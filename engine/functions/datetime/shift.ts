import { DAY, HOUR, MICROSECONDS, MINUTE, WEEKDAY_NAMES } from '../../python/time/calendar.ts';
import { UTC } from '../../python/time/offset.ts';
import { addDelta, deltaBetween, Weekday } from '../../python/time/relative-delta.ts';
import { Float } from '../../python/values.ts';
import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { type Type, t, wrongType } from '../../runtime/types.ts';
import { readTime, splitSeconds } from './convert.ts';
import { time, timeParam, zoneParam } from './types.ts';

const amount: Type<number> = {
  ...t.number,
  convert(value) {
    const number = t.number.convert(value);
    const size = number instanceof Float ? number.value : Number(number);
    if (!Number.isFinite(size)) throw wrongType('a finite number', value);
    return size;
  },
};

const wholeAmount: Type<number> = {
  ...amount,
  name: 'int',
  convert(value) {
    const size = amount.convert(value);
    if (!Number.isInteger(size)) throw wrongType('a whole number', value);
    return size;
  },
};

const weekday: Type<Weekday> = {
  name: 'weekday',
  accepts: ['weekday', 'int', 'str'],
  convert(value) {
    if (value instanceof Weekday) return value;
    const day = t.index.convert(value);
    if (day < 0 || day > 6) throw wrongType('one of dt_MO(n) to dt_SU(n), or a number from 0 to 6', value);
    return new Weekday(day);
  },
};

const replaces = (part: string) => p.optional(t.index, `Replaces the ${part}.`);
const adds = (unit: string, type = amount) => p.optional(type, `Adds this many ${unit}.`);

const dtAdd = defineFunction({
  name: 'dt_add',
  doc:
    "Shifts a time or replaces parts of it, as dateutil's `relativedelta` does. " +
    '**A plural name adds; a singular one replaces.** A day past the end of the month becomes its last day. ' +
    'The arithmetic is on the wall clock.',
  params: {
    value: timeParam,
    dt1: p.optional(time, 'With `dt2`, adds the calendar difference `dt1 - dt2` in place of all other arguments.'),
    dt2: p.optional(time, 'See `dt1`.'),
    year: replaces('year'),
    years: adds('years', wholeAmount),
    month: replaces('month'),
    months: adds('months', wholeAmount),
    day: replaces('day of the month'),
    days: adds('days'),
    hour: replaces('hour'),
    hours: adds('hours'),
    minute: replaces('minute'),
    minutes: adds('minutes'),
    second: replaces('second'),
    seconds: adds('seconds'),
    microsecond: replaces('microsecond'),
    microseconds: adds('microseconds'),
    week: adds('weeks, like `weeks`'),
    weeks: adds('weeks'),
    weekday: p.optional(weekday, 'Last of all, moves to this day: `dt_MO(1)` to `dt_SU(1)`, or 0 for Monday to 6.'),
  },
  returns: 'datetime',
  examples: [
    { source: 'dt_add("2024-03-31 07:08", months=op_neg(1))', gives: 'datetime.datetime(2024, 2, 29, 7, 8)' },
    { source: 'dt_add("2024-05-06 07:08", day=1, hours=2)', gives: 'datetime.datetime(2024, 5, 1, 9, 8)' },
    {
      source: 'dt_add("2024-05-06", dt1="2020-02-03", dt2="2020-01-01")',
      gives: 'datetime.datetime(2024, 6, 8, 0, 0)',
    },
  ],
  run(args, context) {
    const { dt1, dt2 } = args;
    const start = readTime(args.value, context);
    if (dt1 !== null && dt2 !== null)
      return addDelta(start, deltaBetween(readTime(dt1, context), readTime(dt2, context)));
    if (dt1 !== null || dt2 !== null) context.warn('dt1 and dt2 have no effect unless both are given');

    const days = 7 * ((args.week ?? 0) + (args.weeks ?? 0)) + (args.days ?? 0);
    // Each unit is split alone, so that a large amount of one costs another none of its precision.
    const spans = [days * DAY, (args.hours ?? 0) * HOUR, (args.minutes ?? 0) * MINUTE, args.seconds ?? 0];
    let seconds = 0;
    let fraction = 0;
    for (const span of spans) {
      seconds += Math.trunc(span);
      fraction += span - Math.trunc(span);
    }
    const extra = args.microseconds ?? 0;
    const [carried, microseconds] = splitSeconds(fraction + (extra % 1) / MICROSECONDS);
    return addDelta(start, {
      replace: args,
      months: 12 * (args.years ?? 0) + (args.months ?? 0),
      seconds: seconds + carried,
      microseconds: microseconds + Math.trunc(extra),
      weekday: args.weekday,
    });
  },
});

const weekdayFunctions = WEEKDAY_NAMES.map((day, number) => {
  const name = `dt_${new Weekday(number).str()}`;
  return defineFunction({
    name,
    doc: `Stands for the nth ${day}, as the \`weekday\` of \`dt_add\`. A time that is on a ${day} counts as the first.`,
    params: { n: p.default(t.index, 1, `Which ${day}: 1 is the next, and \`op_neg(1)\` the last.`) },
    returns: 'weekday',
    examples: [
      { source: `dt_add("2024-05-06", weekday=${name}(2))`, gives: `datetime.datetime(2024, 5, ${13 + number}, 0, 0)` },
    ],
    run: ({ n }) => new Weekday(number, n),
  });
});

const dtAstimezone = defineFunction({
  name: 'dt_astimezone',
  doc: 'Gives the same instant in another zone. A time with no zone is taken as UTC.',
  params: {
    value: timeParam,
    tz: zoneParam('UTC if omitted; with `reset`, no zone.'),
    reset: p.default(t.bool, false, 'Keeps the wall clock and replaces only the zone, which gives another instant.'),
  },
  returns: 'datetime',
  examples: [
    { source: 'dt_str(dt_astimezone("2024-05-06 07:08+02:00", "Asia/Dubai"))', gives: "'2024-05-06 09:08:00+04:00'" },
    {
      source: 'dt_str(dt_astimezone("2024-05-06 07:08+02:00", "Asia/Dubai", reset=True))',
      gives: "'2024-05-06 07:08:00+04:00'",
    },
  ],
  run({ value, tz, reset }, context) {
    const start = readTime(value, context);
    return reset ? start.labelled(tz) : start.converted(tz ?? UTC);
  },
});

export const shiftFunctions = [dtAdd, ...weekdayFunctions, dtAstimezone];

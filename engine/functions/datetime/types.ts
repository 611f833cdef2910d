import { PyError } from '../../python/errors.ts';
import { readInt, readNumber } from '../../python/numbers.ts';
import { brief } from '../../python/repr.ts';
import { CalendarDate, Datetime } from '../../python/time/datetime.ts';
import { compileStrftime } from '../../python/time/strftime.ts';
import { zones } from '../../python/time/zones.ts';
import { Float, type Int, isInt, type Value } from '../../python/values.ts';
import { p } from '../../runtime/params.ts';
import { type Type, t, wrongType } from '../../runtime/types.ts';
import { compileTimeParser } from './assumptions.ts';

export const printFormat = t.pattern('time format', 'timeFormat', compileStrftime);
export const readFormat = t.pattern('time format', 'timeFormat', compileTimeParser);

export const zoneParam = (doc: string) =>
  p.optional(
    { ...t.pattern('time zone', undefined, (name) => zones.get()(name)), needs: [zones] },
    `An IANA zone, such as \`Asia/Shanghai\`. ${doc}`,
  );

function asDatetime(value: Value): Datetime | undefined {
  if (value instanceof Datetime) return value;
  return value instanceof CalendarDate ? value.midnight : undefined;
}

/** A datetime or a date, and no text. */
export const datetime: Type<Datetime> = {
  name: 'datetime',
  accepts: ['datetime', 'date'],
  convert(value) {
    const converted = asDatetime(value);
    if (!converted) throw wrongType('a datetime, such as dt_parse gives', value);
    return converted;
  },
};

/** Seconds from 1970 to the year 10000. */
const END_OF_TIMESTAMPS = 253_402_300_800;

function secondsOf(number: Int | Float): number {
  const seconds = number instanceof Float ? number.value : Number(number);
  if (seconds >= END_OF_TIMESTAMPS)
    throw new PyError(`the timestamp ${brief(number)} is out of range; if it counts milliseconds, divide it by 1000`);
  if (!Number.isFinite(seconds)) throw wrongType('a timestamp', number);
  return seconds;
}

/** Seconds since 1970. Text must hold a whole number. */
export const timestamp: Type<number> = {
  name: 'timestamp',
  accepts: ['int', 'float', 'str'],
  convert(value) {
    const number = typeof value === 'string' ? readInt(value) : value;
    if (number === undefined || !(isInt(number) || number instanceof Float))
      throw wrongType('a timestamp in whole seconds', value);
    return secondsOf(number);
  },
};

/** A datetime, a timestamp, or free-form text, which can be read only once today's date is at hand. */
export type Time = Datetime | number | string;

/** Fourteen digits are too many for a timestamp, and just right for `20240506070809`. */
const NUMERIC = /^\s*(?!\d{14}\s*$)[+-]?\d+(?:\.\d+)?\s*$/;

export const time: Type<Time> = {
  name: 'time',
  accepts: ['datetime', 'date', 'str', 'int', 'float'],
  convert(value) {
    if (typeof value === 'string') return NUMERIC.test(value) ? secondsOf(readNumber(value) ?? Number.NaN) : value;
    const converted = isInt(value) || value instanceof Float ? secondsOf(value) : asDatetime(value);
    if (converted === undefined) throw wrongType('a datetime, a timestamp or the text of a time', value);
    return converted;
  },
};

export const timeParam = p.required(
  time,
  'A datetime, a Unix timestamp in seconds, or a time as text in any usual form.',
);

/** Divides by a positive number, making the result whole. */
type Rounding = (dividend: bigint, divisor: bigint) => bigint;

const floor: Rounding = (dividend, divisor) => dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);

export const normalizeParam = p.default(
  t.choice<Rounding>({
    floor,
    int: (dividend, divisor) => dividend / divisor,
    round(dividend, divisor) {
      const nearest = floor(2n * dividend + divisor, 2n * divisor);
      const isTie = (2n * dividend + divisor) % (2n * divisor) === 0n;
      return isTie ? nearest - (nearest & 1n) : nearest;
    },
    ceil: (dividend, divisor) => -floor(-dividend, divisor),
  }),
  'floor',
  'How to make the result whole: `floor` down, `ceil` up, `int` towards zero, `round` to the nearest, with ties to even.',
);

import { PyError } from '../errors.ts';
import { PyObject } from '../values.ts';
import { DAY, daysInMonth, MICROSECONDS, modulo, WEEKDAY_NAMES, weekdayOf } from './calendar.ts';
import { Datetime } from './datetime.ts';

/** dateutil's `MO(2)`: the nth such day, counting from the day itself, and backwards if negative. */
export class Weekday extends PyObject {
  readonly kind = 'weekday';
  /** Monday is 0. */
  readonly weekday: number;
  readonly nth: number;

  constructor(weekday: number, nth = 0) {
    super();
    this.weekday = weekday;
    this.nth = nth;
  }

  /** Days from `epochDay` to the day that this stands for. */
  daysFrom(epochDay: number): number {
    const direction = this.nth < 0 ? -1 : 1;
    const weeks = Math.max(Math.abs(this.nth) - 1, 0);
    return direction * (7 * weeks + modulo(direction * (this.weekday - weekdayOf(epochDay)), 7));
  }

  str(): string {
    const name = WEEKDAY_NAMES[this.weekday]?.slice(0, 2).toUpperCase() ?? '';
    return this.nth ? `${name}(${this.nth > 0 ? '+' : ''}${this.nth})` : name;
  }
}

type Part = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'microsecond';

/** dateutil's `relativedelta`: parts are replaced, then months added, then the rest, and last the weekday is sought. */
interface RelativeDelta {
  readonly replace?: Readonly<Record<Part, number | null>>;
  readonly months: number;
  /** Both are whole numbers. */
  readonly seconds?: number;
  readonly microseconds?: number;
  readonly weekday?: Weekday | null;
}

/** Works on the wall clock, as Python does. A day past the end of the month becomes its last day. */
export function addDelta(time: Datetime, delta: RelativeDelta): Datetime {
  const { replace, seconds = 0, microseconds = 0, weekday } = delta;
  const startMonth = replace?.month || time.month;
  if (startMonth < 1 || startMonth > 12) throw new PyError(`month must be in 1..12, not ${startMonth}`);
  const months = (replace?.year || time.year) * 12 + startMonth - 1 + delta.months;
  const year = Math.floor(months / 12);
  const month = modulo(months, 12) + 1;
  const replaced = new Datetime(
    year,
    month,
    Math.min(replace?.day || time.day, daysInMonth(year, month)),
    replace?.hour ?? time.hour,
    replace?.minute ?? time.minute,
    replace?.second ?? time.second,
    replace?.microsecond ?? time.microsecond,
  );
  const fraction = replaced.microsecond + microseconds;
  const wall = replaced.wall + seconds + Math.floor(fraction / MICROSECONDS);
  const days = weekday?.daysFrom(Math.floor(wall / DAY)) ?? 0;
  return Datetime.atWall(wall + days * DAY, modulo(fraction, MICROSECONDS), time.zone);
}

/** The whole months from `start` towards `end`, and what then remains. */
export function deltaBetween(end: Datetime, start: Datetime): RelativeDelta {
  const direction = (end.orderAgainst(start) ?? 0) < 0 ? -1 : 1;
  for (let months = (end.year - start.year) * 12 + end.month - start.month; ; months -= direction) {
    const near = addDelta(start, { months });
    const seconds = end.zone === start.zone ? end.wall - near.wall : end.instant - near.instant;
    const microseconds = end.microsecond - near.microsecond;
    if (direction * (seconds || microseconds) >= 0) return { months, seconds, microseconds };
  }
}

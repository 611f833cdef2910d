import { PyError } from '../errors.ts';
import { PyObject } from '../values.ts';
import {
  DAY,
  dateOf,
  daysInMonth,
  epochDayOf,
  HOUR,
  MICROSECONDS,
  MINUTE,
  nextWeekday,
  twoDigits,
  weekdayOf,
} from './calendar.ts';
import { type Offset, offsetText, type Zone } from './offset.ts';
import { compileStrftime } from './strftime.ts';

const MAX_YEAR = 9999;
const FIRST_SECOND = epochDayOf(1, 1, 1) * DAY;
const END_SECOND = epochDayOf(MAX_YEAR + 1, 1, 1) * DAY;

function checkPart(name: string, value: number, least: number, most: number): void {
  if (!(value >= least && value <= most)) throw new PyError(`${name} must be in ${least}..${most}, not ${value}`);
}

/** Python's `datetime`. One with no offset is taken as UTC wherever an instant is needed. */
export class Datetime extends PyObject {
  readonly kind = 'datetime';
  readonly year: number;
  readonly month: number;
  readonly day: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;
  readonly offset: Offset | null;

  constructor(
    year: number,
    month: number,
    day: number,
    hour = 0,
    minute = 0,
    second = 0,
    microsecond = 0,
    offset: Offset | null = null,
  ) {
    super();
    this.year = year;
    this.month = month;
    this.day = day;
    this.hour = hour;
    this.minute = minute;
    this.second = second;
    this.microsecond = microsecond;
    this.offset = offset;
    checkPart('year', year, 1, MAX_YEAR);
    checkPart('month', month, 1, 12);
    checkPart('day', day, 1, daysInMonth(year, month));
    checkPart('hour', hour, 0, 23);
    checkPart('minute', minute, 0, 59);
    checkPart('second', second, 0, 59);
    checkPart('microsecond', microsecond, 0, MICROSECONDS - 1);
  }

  /** The time at which the zone's clocks show `wall`. */
  static atWall(wall: number, microsecond: number, zone: Zone | null): Datetime {
    return Datetime.#showing(wall, microsecond, zone?.atWall(wall) ?? null);
  }

  static atInstant(instant: number, microsecond: number, zone: Zone | null): Datetime {
    const offset = zone?.atInstant(instant) ?? null;
    return Datetime.#showing(instant + (offset?.seconds ?? 0), microsecond, offset);
  }

  static #showing(wall: number, microsecond: number, offset: Offset | null): Datetime {
    if (!(wall >= FIRST_SECOND && wall < END_SECOND))
      throw new PyError(`date value out of range: the year must be in 1..${MAX_YEAR}`);
    const epochDay = Math.floor(wall / DAY);
    const { year, month, day } = dateOf(epochDay);
    const seconds = (wall - epochDay * DAY) | 0;
    const hour = Math.floor(seconds / HOUR);
    const minute = Math.floor((seconds % HOUR) / MINUTE);
    return new Datetime(year, month, day, hour, minute, seconds % MINUTE, microsecond, offset);
  }

  get zone(): Zone | null {
    return this.offset?.zone ?? null;
  }

  get epochDay(): number {
    return epochDayOf(this.year, this.month, this.day);
  }

  /** Seconds since 1970 on its own clock. */
  get wall(): number {
    return this.epochDay * DAY + this.hour * HOUR + this.minute * MINUTE + this.second;
  }

  /** Seconds since 1970 in UTC. */
  get instant(): number {
    return this.wall - (this.offset?.seconds ?? 0);
  }

  /** Monday is 0. */
  get weekday(): number {
    return weekdayOf(this.epochDay);
  }

  get dayOfYear(): number {
    return this.epochDay - epochDayOf(this.year, 1, 1) + 1;
  }

  /** Days before the year's first `firstWeekday` are in week 0. */
  weekOfYear(firstWeekday: number): number {
    return Math.floor((this.epochDay - nextWeekday(epochDayOf(this.year, 1, 1), firstWeekday)) / 7) + 1;
  }

  /** The same wall clock in another zone. */
  labelled(zone: Zone | null): Datetime {
    return Datetime.atWall(this.wall, this.microsecond, zone);
  }

  /** The same instant in another zone. */
  converted(zone: Zone | null): Datetime {
    return Datetime.atInstant(this.instant, this.microsecond, zone);
  }

  str(): string {
    const clock = `${twoDigits(this.hour)}:${twoDigits(this.minute)}:${twoDigits(this.second)}`;
    const fraction = this.microsecond ? `.${String(this.microsecond).padStart(6, '0')}` : '';
    return `${isoDate(this)} ${clock}${fraction}${this.offset ? offsetText(this.offset.seconds, ':') : ''}`;
  }

  override repr(): string {
    const parts: (number | string)[] = [this.year, this.month, this.day, this.hour, this.minute];
    if (this.second || this.microsecond) parts.push(this.second);
    if (this.microsecond) parts.push(this.microsecond);
    if (this.zone) parts.push(`tzinfo=${this.zone.repr()}`);
    return `datetime.datetime(${parts.join(', ')})`;
  }

  override identity(): string {
    return `${this.instant}.${this.microsecond}${this.offset ? 'Z' : ''}`;
  }

  override orderAgainst(other: PyObject): number | undefined {
    if (!(other instanceof Datetime)) return undefined;
    if (!this.offset !== !other.offset) throw new PyError("can't compare offset-naive and offset-aware datetimes");
    return this.instant - other.instant || this.microsecond - other.microsecond;
  }

  override format(spec: string): string {
    return spec ? compileStrftime(spec)(this) : this.str();
  }
}

function isoDate({ year, month, day }: Datetime): string {
  return `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}`;
}

/** Python's `date`. */
export class CalendarDate extends PyObject {
  readonly kind = 'date';
  readonly midnight: Datetime;

  constructor({ year, month, day }: Datetime) {
    super();
    this.midnight = new Datetime(year, month, day);
  }

  str(): string {
    return isoDate(this.midnight);
  }

  override repr(): string {
    const { year, month, day } = this.midnight;
    return `datetime.date(${year}, ${month}, ${day})`;
  }

  override orderAgainst(other: PyObject): number | undefined {
    return other instanceof CalendarDate ? this.midnight.orderAgainst(other.midnight) : undefined;
  }

  override format(spec: string): string {
    return spec ? this.midnight.format(spec) : this.str();
  }
}

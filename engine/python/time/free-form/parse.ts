import { PyError } from '../../errors.ts';
import { brief } from '../../repr.ts';
import { daysInMonth, HOUR, MINUTE, modulo } from '../calendar.ts';
import { Datetime } from '../datetime.ts';
import { FixedOffset, type Offset, UTC } from '../offset.ts';
import { addDelta, Weekday } from '../relative-delta.ts';
import { microsecondsOf, Reading } from './reading.ts';
import { meansUtc } from './words.ts';

/** Gives milliseconds since 1970. It is asked only about a text that leaves out part of the date. */
export interface Clock {
  now(): number;
}

/** What dateutil's rules assumed or ignored in a text. */
export interface Assumptions {
  readonly lacksYear: boolean;
  readonly lacksMonth: boolean;
  readonly lacksDay: boolean;
  readonly ignoredZoneName: string | undefined;
  /** True for `GMT+8`, which is read as eight hours west. */
  readonly hasInvertedOffset: boolean;
}

/** Receives `assumptions` only for a text that needed any. */
export interface ParseReport {
  assumptions: Assumptions | undefined;
}

const LONGEST_TEXT = 1000;
const ISO = /^(\d{4})-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d)(?:[.,](\d{1,9}))?(?:(Z)|([+-])(\d\d):?(\d\d))?$/;

/** A name other than UTC's says nothing without an offset: `CST` is used on three continents. */
function offsetOf(seconds: number | undefined, name = ''): Offset | null {
  if (seconds === 0 || meansUtc(name)) return UTC;
  return seconds === undefined ? null : new FixedOffset(seconds, name);
}

/** A short cut for what most logs hold. */
function fromIso(match: RegExpExecArray): Datetime {
  const part = (group: number): number => Number(match[group]);
  const { 7: fraction, 8: name, 9: sign } = match;
  const seconds = sign ? (sign === '-' ? -1 : 1) * (part(10) * HOUR + part(11) * MINUTE) : undefined;
  const microsecond = fraction ? microsecondsOf(fraction) : 0;
  return new Datetime(part(1), part(2), part(3), part(4), part(5), part(6), microsecond, offsetOf(seconds, name));
}

function fromWords(text: string, clock: Clock, report: ParseReport | undefined): Datetime {
  if (text.length > LONGEST_TEXT) throw new PyError(`it is longer than ${LONGEST_TEXT} characters`);
  let present: Datetime | undefined;
  const today = (): Datetime => {
    present ??= Datetime.atInstant(Math.floor(clock.now() / 1000), 0, null);
    return present;
  };
  // Two digits stand for the year that is within 50 of this one.
  const fullYear = (year: number): number =>
    year < 100 ? today().year - 50 + modulo(year - today().year + 50, 100) : year;

  const reading = new Reading(text, fullYear);
  const { date, weekday, hour, minute, second, microsecond, offset, zoneName } = reading;
  if (!date.count && (weekday ?? hour ?? minute ?? second) === undefined) throw new PyError('it holds no date or time');
  const given = date.resolve();
  let year = given.year ?? today().year;
  if (!date.hasCentury) year = fullYear(year);
  const month = given.month ?? today().month;
  const day = given.day ?? Math.min(today().day, daysInMonth(year, month));
  const time = new Datetime(year, month, day, hour, minute, second, microsecond, offsetOf(offset, zoneName));
  const assumptions = {
    lacksYear: given.year === undefined,
    lacksMonth: given.month === undefined,
    lacksDay: given.day === undefined,
    ignoredZoneName: time.offset ? undefined : zoneName,
    hasInvertedOffset: reading.hasOffsetAfterName && offset !== 0,
  };
  if (report && Object.values(assumptions).some(Boolean)) report.assumptions = assumptions;
  return weekday === undefined || given.day ? time : addDelta(time, { months: 0, weekday: new Weekday(weekday) });
}

/** `dateutil.parser.parse`. What the text leaves out comes from today's midnight in UTC. */
export function parseFreeForm(text: string, clock: Clock, report?: ParseReport): Datetime {
  try {
    const iso = ISO.exec(text);
    return iso ? fromIso(iso) : fromWords(text, clock, report);
  } catch (error) {
    throw error instanceof PyError ? new PyError(`cannot read ${brief(text)} as a time: ${error.message}`) : error;
  }
}

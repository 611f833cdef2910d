import { HOUR, MINUTE } from '../calendar.ts';
import { DateNumbers } from './date-numbers.ts';
import {
  DIGITS,
  halfDayIn,
  isFiller,
  isZoneName,
  meansUtc,
  monthIn,
  NUMBER,
  tokensOf,
  unexpected,
  unitIn,
  weekdayIn,
  wholeNumber,
} from './words.ts';

/** Further digits are dropped. */
export const microsecondsOf = (fraction: string): number => Number(fraction.slice(0, 6).padEnd(6, '0'));

/** A number's whole part, and its fraction in sixtieths if it has one. */
function sexagesimal(token: string): [number, number | undefined] {
  if (!NUMBER.test(token)) throw unexpected(token);
  const [whole = '', fraction = ''] = token.split('.');
  const sixtieths = /[1-9]/.test(fraction)
    ? Number((BigInt(fraction) * 60n) / 10n ** BigInt(fraction.length))
    : undefined;
  return [Number(whole), sixtieths];
}

const onFullClock = (hour: number, halfDay: number): number => (hour <= 12 ? (hour % 12) + 12 * halfDay : hour);

/**
 * What a free-form text says about a time, read from left to right by dateutil's rules.
 * Each form gives the number of tokens that it took, or 0 if it does not apply.
 */
export class Reading {
  readonly date = new DateNumbers();
  weekday: number | undefined;
  hour: number | undefined;
  minute: number | undefined;
  second: number | undefined;
  microsecond: number | undefined;
  zoneName: string | undefined;
  /** Seconds east of UTC. */
  offset: number | undefined;
  /** Whether the offset directly follows a name, which inverts its sign. */
  hasOffsetAfterName = false;
  readonly #tokens: string[];
  #at = 0;
  private readonly fullYear: (year: number) => number;

  constructor(text: string, fullYear: (year: number) => number) {
    this.fullYear = fullYear;
    this.#tokens = tokensOf(text);
    while (this.#at < this.#tokens.length) {
      const token = this.#peek(0);
      const taken = NUMBER.test(token) ? this.#number(token) : this.#word(token);
      if (!taken) throw unexpected(token);
      this.#at += taken;
    }
  }

  /** Empty past either end. */
  #peek(distance: number): string {
    return this.#tokens[this.#at + distance] ?? '';
  }

  #number(token: string): number {
    return (
      this.#compact(token) ||
      this.#withUnit(token) ||
      this.#clock(token) ||
      this.#joinedDate(token) ||
      this.#loneNumber(Number(token))
    );
  }

  #word(token: string): number {
    return (
      this.#dayName(token) ||
      this.#monthName(token) ||
      this.#halfDay(token) ||
      this.#zone(token) ||
      Number(isFiller(token))
    );
  }

  /** Digits with nothing between the parts: `20240506`, `240506`, `070809.5`, or `0708` after a date. */
  #compact(token: string): number {
    const { length } = token;
    const next = this.#peek(1);
    const followsDate = this.date.count === 3 && this.hour === undefined;
    if (followsDate && (length === 2 || length === 4) && next !== ':' && unitIn(next) === undefined) {
      this.#compactClock(token);
    } else if (length === 6 && this.date.count === 0 && DIGITS.test(token)) {
      for (const from of [0, 2, 4]) this.date.addDigits(token.slice(from, from + 2));
    } else if (length === 6 || token.indexOf('.') === 6) {
      this.#compactClock(token.slice(0, 4));
      this.#seconds(token.slice(4));
    } else if (length === 8 || length === 12 || length === 14) {
      for (const digits of [token.slice(0, 4), token.slice(4, 6), token.slice(6, 8)]) this.date.addDigits(digits);
      if (length > 8) this.#compactClock(token.slice(8));
    } else return 0;
    return 1;
  }

  #compactClock(digits: string): void {
    this.hour = wholeNumber(digits.slice(0, 2));
    if (digits.length > 2) this.minute = wholeNumber(digits.slice(2, 4));
    if (digits.length > 4) this.second = wholeNumber(digits.slice(4));
  }

  #seconds(token: string): void {
    const [whole = '', fraction = ''] = token.split('.');
    if (!NUMBER.test(token)) throw unexpected(token);
    this.second = Number(whole);
    this.microsecond = microsecondsOf(fraction);
  }

  /** `7h`, `8 minutes`, or the `08` of `7h08`, which is in the next smaller unit. */
  #withUnit(token: string): number {
    const ahead = this.#peek(1) === ' ' ? 2 : 1;
    const behind = this.#peek(-1) === ' ' && !this.#peek(1) ? -2 : -1;
    const named = unitIn(this.#peek(ahead));
    const previous = unitIn(this.#peek(behind));
    const unit = named ?? (previous === undefined ? undefined : previous + 1);
    if (unit === undefined) return 0;
    if (unit === 0) [this.hour, this.minute = this.minute] = sexagesimal(token);
    if (unit === 1) [this.minute, this.second] = sexagesimal(token);
    if (unit === 2) this.#seconds(token);
    return named === undefined ? 1 : ahead + 1;
  }

  /** `7:08`, `7:08:09.5` */
  #clock(token: string): number {
    if (this.#peek(1) !== ':' || !this.#peek(2)) return 0;
    this.hour = Math.trunc(Number(token));
    [this.minute, this.second] = sexagesimal(this.#peek(2));
    if (this.#peek(3) !== ':') return 3;
    this.#seconds(this.#peek(4));
    return 5;
  }

  /** `2024-05-06`, `6/May/24`, `5.6.2024`, `2024-05` */
  #joinedDate(token: string): number {
    const separator = this.#peek(1);
    if (separator !== '-' && separator !== '/' && separator !== '.') return 0;
    this.date.addDigits(token);
    if (!this.#peek(2) || isFiller(this.#peek(2))) return 2;
    this.#datePart(this.#peek(2));
    if (this.#peek(3) !== separator) return 3;
    this.#datePart(this.#peek(4));
    return 5;
  }

  #datePart(token: string): void {
    const month = monthIn(token);
    if (month) this.date.addMonth(month);
    else this.date.addDigits(token);
  }

  /** `7 pm`, `7pm`, or a part of the date, as in `May 6th, 2024`. */
  #loneNumber(value: number): number {
    const next = this.#peek(1);
    const isSetOff = !next || isFiller(next);
    const halfDay = halfDayIn(isSetOff ? this.#peek(2) : next);
    if (halfDay !== undefined && (isSetOff || value < 24)) {
      this.hour = onFullClock(Math.trunc(value), halfDay);
      return isSetOff ? 3 : 2;
    }
    if (!isSetOff && !this.date.couldBeDay(value)) return 0;
    this.date.addNumber(value);
    return isSetOff ? 2 : 1;
  }

  #dayName(token: string): number {
    const weekday = weekdayIn(token);
    if (weekday === undefined) return 0;
    this.weekday = weekday;
    return 1;
  }

  /** `May`, `May-06-2024`, `May of 24` */
  #monthName(token: string): number {
    const month = monthIn(token);
    if (!month) return 0;
    this.date.addMonth(month);
    const separator = this.#peek(1);
    if (separator === '-' || separator === '/') {
      this.date.addDigits(this.#peek(2));
      if (this.#peek(3) !== separator) return 3;
      this.date.addDigits(this.#peek(4));
      return 5;
    }
    if (separator !== ' ' || this.#peek(2).toLowerCase() !== 'of' || this.#peek(3) !== ' ' || !this.#peek(4)) return 1;
    if (DIGITS.test(this.#peek(4))) this.date.addYear(this.fullYear(Number(this.#peek(4))));
    return 5;
  }

  #halfDay(token: string): number {
    const halfDay = halfDayIn(token);
    if (halfDay === undefined) return 0;
    if (this.hour === undefined || this.hour > 12) throw unexpected(token);
    this.hour = onFullClock(this.hour, halfDay);
    return 1;
  }

  /** `Z`, `CET`, `+0200`, `GMT+2`; only after the hour. */
  #zone(token: string): number {
    if (this.hour === undefined) return 0;
    if (token === '+' || token === '-') return this.#offset(token === '+' ? 1 : -1);
    if (this.zoneName !== undefined || this.offset !== undefined || !isZoneName(token)) return 0;
    const sign = this.#peek(1);
    if (sign !== '+' && sign !== '-') {
      this.zoneName = token;
      return 1;
    }
    if (!meansUtc(token)) this.zoneName = token;
    this.hasOffsetAfterName = true;
    this.#at++;
    // As in a POSIX TZ string, a sign that follows a name counts westwards.
    return this.#offset(sign === '+' ? -1 : 1);
  }

  /** From the sign on: `+0200`, `+2:00` or `+2`, perhaps with a name in brackets. */
  #offset(sign: number): number {
    const digits = this.#peek(1);
    const hasColon = digits.length !== 4 && this.#peek(2) === ':';
    if (!hasColon && digits.length !== 4 && digits.length > 2) throw unexpected(digits);
    const hours = wholeNumber(hasColon ? digits : digits.slice(0, 2));
    const minutes = wholeNumber(hasColon ? this.#peek(3) : digits.slice(2) || '0');
    this.offset = sign * (hours * HOUR + minutes * MINUTE);

    const taken = hasColon ? 4 : 2;
    const name = this.#peek(taken + 2);
    const isBracketed = isFiller(this.#peek(taken)) && this.#peek(taken + 1) === '(' && this.#peek(taken + 3) === ')';
    if (!isBracketed || name.length < 3 || !isZoneName(name) || this.zoneName !== undefined) return taken;
    this.zoneName = name;
    return taken + 4;
  }
}

import { round } from '../../python/arithmetic.ts';
import { MICROSECONDS, modulo } from '../../python/time/calendar.ts';
import { Datetime } from '../../python/time/datetime.ts';
import { type Clock, type ParseReport, parseFreeForm } from '../../python/time/free-form/parse.ts';
import type { Zone } from '../../python/time/offset.ts';
import { Float } from '../../python/values.ts';
import type { Context } from '../../runtime/context.ts';
import { warnOfAssumptions } from './assumptions.ts';
import type { Time } from './types.ts';

/** Whole seconds and microseconds. The fraction is rounded as Python rounds it, and may have either sign. */
export function splitSeconds(seconds: number): [number, number] {
  const whole = Math.trunc(seconds);
  return [whole, whole === seconds ? 0 : Number(round(new Float((seconds - whole) * MICROSECONDS), null))];
}

export function fromTimestamp(seconds: number, zone: Zone | null): Datetime {
  const [whole, fraction] = splitSeconds(seconds);
  return Datetime.atInstant(whole + Math.floor(fraction / MICROSECONDS), modulo(fraction, MICROSECONDS), zone);
}

/** Cut towards zero, as `int(time.timestamp())` is. */
export function toTimestamp({ instant, microsecond }: Datetime): number {
  return instant < 0 && microsecond > 0 ? instant + 1 : instant;
}

/** With a zone, a time that has none is labelled with it, and any other is converted to it. */
export function toDatetime(time: Time, clock: Clock, zone: Zone | null = null, report?: ParseReport): Datetime {
  if (typeof time === 'number') return fromTimestamp(time, zone);
  const read = typeof time === 'string' ? parseFreeForm(time, clock, report) : time;
  if (!zone) return read;
  return read.offset ? read.converted(zone) : read.labelled(zone);
}

/** `toDatetime` for a function's argument, with a warning if the text leaves out a date part or its zone is ignored. */
export function readTime(time: Time, context: Context, zone: Zone | null = null): Datetime {
  const report: ParseReport = { assumptions: undefined };
  const result = toDatetime(time, context.environment, zone, report);
  if (report.assumptions) warnOfAssumptions(report.assumptions, result, context);
  return result;
}

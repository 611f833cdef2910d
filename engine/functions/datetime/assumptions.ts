import { memoize } from '../../python/cache.ts';
import type { Datetime } from '../../python/time/datetime.ts';
import type { Assumptions } from '../../python/time/free-form/parse.ts';
import { compileStrptime } from '../../python/time/strptime.ts';
import type { Context } from '../../runtime/context.ts';
import { DATE_PARTS, TIME_PART } from '../../runtime/suspect-values.ts';

/** Whether a zone whose abbreviation is `zoneAbbreviation` may be the one that the text called `textAbbreviation`. */
function isSameZone(textAbbreviation: string, zoneAbbreviation: string): boolean {
  // The zone database has only a number for many zones, such as +08 for SGT. ET stands for both EST and EDT.
  return (
    /^[+-]/.test(zoneAbbreviation) ||
    [zoneAbbreviation, zoneAbbreviation.replace(/[SD]T$/, 'T')].includes(textAbbreviation)
  );
}

/** Warns of what free-form parsing assumed or ignored to give `time`, if the script's result depends on it. */
export function warnOfAssumptions(assumptions: Assumptions, time: Datetime, context: Context): void {
  const { lacksYear, lacksMonth, lacksDay, ignoredZoneName, hasInvertedOffset } = assumptions;
  const usedParts = context.getUsedTimeParts();
  const missingParts =
    (lacksYear ? TIME_PART.year : 0) | (lacksMonth ? TIME_PART.month : 0) | (lacksDay ? TIME_PART.day : 0);
  if (missingParts & usedParts) {
    if (lacksMonth) context.warnOfValue('missing-date');
    else context.warnOfValue(missingParts & usedParts & TIME_PART.year ? 'missing-year' : 'missing-day');
  }
  if (hasInvertedOffset && usedParts & (TIME_PART.zoneAbbreviation | TIME_PART.utcName))
    context.warnOfValue('inverted-offset');
  if (ignoredZoneName === undefined || !(usedParts & TIME_PART.zoneAbbreviation)) return;
  if (!time.offset) context.warnOfValue('ignored-zone');
  else if (!isSameZone(ignoredZoneName, time.offset.name)) context.warnOfValue('conflicting-zone');
}

/** Common abbreviations other than UTC's. In a format they are literal text, which sets no zone. */
const ZONE_ABBREVIATION =
  /\b(?:(?:[CEHIMNP]|A[CEKW]?|NZ)[SD]T|[CEMW]ES?T|[BJK]ST|[CEW]AT|SAST|MSK|HKT|SGT|BRT|ICT|WIB)\b/;

/** Returns the `TIME_PART` flags of the parts that `dt_strptime` assumes or ignores with `format`. */
function findAssumedParts(format: string): number {
  const letters = Array.from(format.matchAll(/%(.)/gs), ([, letter]) => letter).join('');
  let parts = 0;
  // With a year, a missing month or day means the start of the period.
  if (!/[YyGcx]/.test(letters)) parts |= /[mbBdjUW]/.test(letters) ? TIME_PART.year : DATE_PARTS;
  if (letters.includes('z')) return parts;
  if (letters.includes('Z')) parts |= TIME_PART.utcName;
  return ZONE_ABBREVIATION.test(format.replace(/%./gs, ' ')) ? parts | TIME_PART.zoneAbbreviation : parts;
}

export type TimeParser = (text: string, context: Context) => Datetime;

/** `compileStrptime`, with warnings for the parts that `format` lacks and the script's result depends on. */
export const compileTimeParser = memoize((format): TimeParser => {
  const parse = compileStrptime(format);
  const assumedParts = findAssumedParts(format);
  if (assumedParts === 0) return parse;
  return (text, context) => {
    const time = parse(text);
    const parts = assumedParts & context.getUsedTimeParts();
    if (parts & DATE_PARTS)
      context.warnOfValue(assumedParts & TIME_PART.day ? 'format-without-date' : 'format-without-year');
    if (parts & TIME_PART.zoneAbbreviation) context.warnOfValue('ignored-zone');
    if (parts & TIME_PART.utcName) context.warnOfValue('ignored-utc-name');
    return time;
  };
});

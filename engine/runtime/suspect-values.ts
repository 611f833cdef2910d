/**
 * Warnings about a result that equals the cloud's but is probably not what the rule's author meant.
 * Each message ends with the fix, and contains no event data, so that equal warnings are counted together.
 */
export const SUSPECT_VALUES = {
  'missing-year':
    'the time has no year, so the current one is assumed, which is wrong for older logs and around New Year; add the year to the text, or set it with dt_add(..., year=...)',
  'missing-day':
    "the time has no day of the month, so today's is assumed; use dt_strptime, which assumes the first day, or add the day to the text",
  'missing-date': "the time has no date, so today's in UTC is assumed; add the date to the text",
  'format-without-year':
    'fmt has no year, so the year is 1900; add the year to the text and %Y to fmt, or set it with dt_add(..., year=...)',
  'format-without-date': 'fmt has no date, so the date is 1900-01-01; add the date to the text and to fmt',
  'ignored-zone':
    'the zone abbreviation in the time is ignored, so the time counts as UTC; pass its IANA zone to dt_parse or dt_parsetimestamp, such as tz="Asia/Shanghai"',
  'conflicting-zone':
    'the zone abbreviation in the time is ignored, and tz has a different one at that time; pass the IANA zone that the abbreviation stands for',
  'ignored-utc-name':
    '%Z reads UTC or GMT without setting the zone, so the time is taken as local to tz; use dt_astimezone to convert it from UTC',
  'inverted-offset':
    'an offset directly after a zone name counts westwards, so GMT+8 is read as -08:00; remove the name, as in str_replace(..., "GMT", "")',
  'key-as-value':
    'a key with an empty value took the next key as its value; make the separator reject whitespace after it, such as r"=(?!\\s)"',
  'future-time':
    '__time__ is more than 15 minutes in the future; check the year and the zone of the time, and pass tz= to dt_parsetimestamp for a local time',
  'time-in-milliseconds':
    '__time__ is too large for seconds since 1970; if it counts milliseconds, set it to op_div_floor(ct_int(...), 1000)',
} as const;

export type SuspectValueCode = keyof typeof SUSPECT_VALUES;

/** Bit flags for the parts of a time that parsing may assume or ignore. */
export const TIME_PART = { year: 1, month: 2, day: 4, zoneAbbreviation: 8, utcName: 16 } as const;
export const DATE_PARTS = TIME_PART.year | TIME_PART.month | TIME_PART.day;

/** The parts that affect a time that is stored or converted to a timestamp. A time with no zone counts as UTC. */
export const DEFAULT_TIME_PARTS = DATE_PARTS | TIME_PART.zoneAbbreviation;

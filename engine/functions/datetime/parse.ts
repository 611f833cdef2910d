import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { fromTimestamp, readTime, toTimestamp } from './convert.ts';
import { datetime, printFormat, timeParam, timestamp, zoneParam } from './types.ts';

const tz = zoneParam(
  'A time with no zone keeps its clock and gains this zone; a timestamp or a zoned time is converted.',
);

const dtParse = defineFunction({
  name: 'dt_parse',
  doc:
    'Makes a datetime from a timestamp or from text in any usual form. ' +
    'Text is read as dateutil reads it: `5/6/2024` is 6 May, and a missing date is today. Numeric text is a timestamp.',
  params: { value: timeParam, tz },
  returns: 'datetime',
  examples: [
    { source: 'dt_parse("May 6th 2024, 7:08 pm")', gives: 'datetime.datetime(2024, 5, 6, 19, 8)' },
    { source: 'dt_parse("1714979289")', gives: 'datetime.datetime(2024, 5, 6, 7, 8, 9)' },
    { source: 'dt_parse("yesterday")', fails: "cannot read 'yesterday' as a time" },
  ],
  run: ({ value, tz }, context) => readTime(value, context, tz),
});

const dtStr = defineFunction({
  name: 'dt_str',
  doc: 'Reads a time as `dt_parse` does, and prints it.',
  params: {
    value: timeParam,
    fmt: p.optional(printFormat, 'A format, as for `dt_strftime`. If omitted, the form in which a field stores it.'),
    tz,
  },
  returns: 'str',
  examples: [
    { source: 'dt_str("6 May 2024 07:08", fmt="%Y%m%d-%H%M")', gives: "'20240506-0708'" },
    { source: 'dt_str("2024-05-06T07:08:09Z", tz="Asia/Kolkata")', gives: "'2024-05-06 12:38:09+05:30'" },
  ],
  run({ value, fmt, tz }, context) {
    const time = readTime(value, context, tz);
    return fmt ? fmt(time) : time.str();
  },
});

const dtParsetimestamp = defineFunction({
  name: 'dt_parsetimestamp',
  doc: 'Reads a time as `dt_parse` does, and gives its Unix timestamp in whole seconds.',
  params: { value: timeParam, tz: zoneParam('The zone of a time that names none; UTC if omitted.') },
  returns: 'int',
  examples: [
    { source: 'dt_parsetimestamp("2024-05-06 07:08:09")', gives: '1714979289' },
    { source: 'dt_parsetimestamp("2024-05-06 09:08:09", tz="Europe/Paris")', gives: '1714979289' },
  ],
  run: ({ value, tz }, context) => toTimestamp(readTime(value, context, tz)),
});

const seconds = p.required(timestamp, 'Seconds since 1970: a number, or text that holds a whole one.');

const dtFromtimestamp = defineFunction({
  name: 'dt_fromtimestamp',
  doc: 'Makes a datetime from a Unix timestamp.',
  params: { value: seconds, tz: zoneParam('If omitted, the result shows the clock of UTC and has no zone.') },
  returns: 'datetime',
  examples: [
    { source: 'dt_fromtimestamp(1714979289.25)', gives: 'datetime.datetime(2024, 5, 6, 7, 8, 9, 250000)' },
    { source: 'dt_str(dt_fromtimestamp("1714979289", tz="America/Chicago"))', gives: "'2024-05-06 02:08:09-05:00'" },
    { source: 'dt_fromtimestamp("1714979289123")', fails: 'divide it by 1000' },
  ],
  run: ({ value, tz }) => fromTimestamp(value, tz),
});

const dtUtcfromtimestamp = defineFunction({
  name: 'dt_utcfromtimestamp',
  doc: 'Makes a datetime from a Unix timestamp, showing the clock of UTC and with no zone.',
  params: { value: seconds },
  returns: 'datetime',
  examples: [{ source: 'dt_utcfromtimestamp("86400")', gives: 'datetime.datetime(1970, 1, 2, 0, 0)' }],
  run: ({ value }) => fromTimestamp(value, null),
});

const dtTotimestamp = defineFunction({
  name: 'dt_totimestamp',
  doc: "Gives a datetime's Unix timestamp in whole seconds. One with no zone is taken as UTC.",
  params: {
    value: p.required(datetime, 'A datetime. For text, use `dt_parsetimestamp`.', { aliases: ['timeexpression'] }),
  },
  returns: 'int',
  examples: [{ source: 'dt_totimestamp(dt_parse("1970-01-01 02:00 +01:00"))', gives: '3600' }],
  run: ({ value }) => toTimestamp(value),
});

export const parseFunctions = [dtParse, dtStr, dtParsetimestamp, dtFromtimestamp, dtUtcfromtimestamp, dtTotimestamp];

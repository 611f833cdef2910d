import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { t } from '../../runtime/types.ts';
import { fromTimestamp } from './convert.ts';
import { datetime, printFormat, readFormat, timestamp, zoneParam } from './types.ts';

const dtStrptime = defineFunction({
  name: 'dt_strptime',
  doc:
    "Reads a datetime from text in a known format, as Python's `strptime` does. " +
    'Parts that the format lacks come from 1900-01-01 00:00:00. The result has a zone only if the format has `%z`.',
  params: {
    value: p.required(t.string, 'The text. All of it must match.'),
    fmt: p.required(
      readFormat,
      'The format: `%Y` `%y` year, `%m` `%b` `%B` month, `%d` day, `%H` hour or `%I` with `%p`, `%M` minute, ' +
        '`%S` second, `%f` fraction, `%z` offset; also `%a %A %w %u %j %U %W %G %V %Z %c %x %X %%`.',
    ),
  },
  returns: 'datetime',
  examples: [
    { source: 'dt_strptime("6.5.2024 19h08", "%d.%m.%Y %Hh%M")', gives: 'datetime.datetime(2024, 5, 6, 19, 8)' },
    { source: 'dt_strptime("2024-05-06", "%d/%m/%Y")', fails: 'does not match format' },
  ],
  run: ({ value, fmt }, context) => fmt(value, context),
});

const dtStrftime = defineFunction({
  name: 'dt_strftime',
  doc: "Prints a datetime in a format, as Python's `strftime` does. Names are English.",
  params: {
    value: p.required(datetime, 'A datetime. For text or a timestamp, use `dt_str`.', {
      aliases: ['timeexpression'],
    }),
    fmt: p.required(printFormat, 'The directives of `dt_strptime`, and those of Linux, such as `%F`, `%T` and `%-d`.', {
      aliases: ['format_string'],
    }),
  },
  returns: 'str',
  examples: [
    {
      source: 'dt_strftime(dt_strptime("06/May/2024:07:08:09 +0200", "%d/%b/%Y:%H:%M:%S %z"), "%a %F %T%z")',
      gives: "'Mon 2024-05-06 07:08:09+0200'",
    },
  ],
  run: ({ value, fmt }) => fmt(value),
});

const dtStrftimestamp = defineFunction({
  name: 'dt_strftimestamp',
  doc: 'Prints a Unix timestamp in a format.',
  params: {
    value: p.required(timestamp, 'Seconds since 1970.'),
    fmt: p.required(printFormat, 'A format, as for `dt_strftime`.'),
    tz: zoneParam('The clock is that of UTC if omitted.'),
  },
  returns: 'str',
  examples: [
    { source: 'dt_strftimestamp("1714979289", "%H:%M")', gives: "'07:08'" },
    { source: 'dt_strftimestamp(1714979289, "%H:%M %Z", tz="Europe/Paris")', gives: "'09:08 CEST'" },
  ],
  run: ({ value, fmt, tz }) => fmt(fromTimestamp(value, tz)),
});

export const formatFunctions = [dtStrptime, dtStrftime, dtStrftimestamp];

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Comparison, expectAgreement, json, resultsOf, textOf } from './calls.ts';

// The harness compiles rules with the clock stopped at 6 May 2024.
const PRELUDE = `
import zoneinfo
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from dateutil import parser, relativedelta as rd
zoneinfo.reset_tzpath([])
Zone = zoneinfo.ZoneInfo
iso = datetime.fromisoformat
parser.DEFAULTPARSER.info._year = 2024
def parse(text):
    time = parser.parse(text, default=datetime(2024, 5, 6))
    return str(time), time.tzname() or None
def described(time):
    return str(time), time.tzname()
def micros(delta):
    return delta // timedelta(microseconds=1)
def shifted(time, **parts):
    return str(iso(time) + rd.relativedelta(**parts))
`;

const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
const pick = <T>(...options: T[]) => fc.noBias(fc.constantFrom(...options));
const joined = (...parts: fc.Arbitrary<unknown>[]) => fc.tuple(...parts).map((texts) => texts.join(''));
const padded = (min: number, max: number, width = 2) => between(min, max).map((n) => String(n).padStart(width, '0'));
const loose = (min: number, max: number) => fc.oneof(padded(min, max), padded(min, max, 1));
const maybe = (value: fc.Arbitrary<unknown>) => json(fc.oneof({ weight: 3, arbitrary: fc.constant(null) }, value));

const year = fc.oneof(padded(1900, 2100), padded(1000, 9999));
const clock = joined(padded(0, 23), pick(':'), padded(0, 59), pick(':'), padded(0, 59), pick('', '.000250', '.999999'));
const naive = joined(
  year,
  pick('-'),
  padded(1, 12),
  pick('-'),
  fc.oneof(padded(1, 28), pick('01', '28')),
  pick(' '),
  clock,
);
const monthEnd = joined(year, pick('-01-31 ', '-03-30 ', '-08-31 ', '-12-29 ', '-12-31 '), clock);
const aware = joined(naive, pick('+00:00', '+05:30', '-08:00', '-00:30'));
const anyTime = json(fc.oneof(naive, monthEnd, aware));

const zone = json(
  pick(
    ...'UTC Asia/Shanghai Asia/Kathmandu America/New_York America/Sao_Paulo America/St_Johns Europe/London'.split(' '),
    ...'Europe/Berlin Australia/Lord_Howe Pacific/Apia Pacific/Chatham Etc/GMT+8 US/Pacific'.split(' '),
  ),
);
const timestamp = fc.oneof(between(-4e9, 5e9), between(-62e9, 253e9));
const nearChange = joined(
  year,
  pick('-03-', '-04-', '-10-', '-11-'),
  padded(1, 30),
  pick(' 01', ' 02'),
  pick(':00', ':45'),
);

const printFormat = textOf(
  [
    ...Array.from('aAwdbBmyYHIpMSfzZjUWcxXGuV%CDeFghklnPrRtTQq', (letter) => `%${letter}`),
    ...'%-d %-m %_H %0e %^a %^B %#b %#p %-j %5d %10A %_5Y %Ey %Od %-I'.split(' '),
    ...' :-年😀',
  ],
  5,
);

/** Texts for each directive, with some that are out of range or cut short. */
const READ = {
  '%Y': fc.oneof(year, pick('0000', '0001', '999')),
  '%y': padded(0, 99),
  '%m': loose(0, 13),
  '%b': pick('Jan', 'feb', 'MAY', 'Dec', 'Sept'),
  '%B': pick('January', 'MAY', 'june', 'Jun'),
  '%d': fc.oneof(loose(0, 32), pick(' 7', '29')),
  '%H': loose(0, 24),
  '%I': loose(0, 13),
  '%p': pick('AM', 'pm'),
  '%M': loose(0, 60),
  '%S': loose(0, 62),
  '%f': pick('0', '25', '000123', '9999999'),
  '%z': pick('Z', 'z', '+0000', '-0330', '+08:00', '+8:00', '-01:02:03', '+010203', '+01:0203', '+2400', '+0160'),
  '%Z': pick('UTC', 'gmt', 'CET'),
  '%a': pick('Mon', 'sun', 'THU'),
  '%A': pick('Monday', 'sunday'),
  '%w': padded(0, 7, 1),
  '%u': padded(0, 7, 1),
  '%j': fc.oneof(loose(0, 367), pick('366', '001')),
  '%U': fc.oneof(loose(0, 54), pick('0')),
  '%W': fc.oneof(loose(0, 54), pick('0')),
  '%x': pick('05/06/24', '2/30/69'),
  '%X': pick('07:08:09', '7:8:9'),
  '%c': pick('Mon May  6 07:08:09 2024'),
};
const gap = pick(
  ['', ''],
  ['', ''],
  [' ', ' '],
  ['  ', '\t'],
  [' ', '  '],
  ['-', '-'],
  ['T', 't'],
  ['%%', '%'],
  ['年', '年'],
);
const directive = (name: string) => fc.tuple(fc.constant(name), READ[name as keyof typeof READ], gap);
const readable = fc
  .oneof(
    fc.shuffledSubarray(Object.keys(READ), { minLength: 1, maxLength: 5 }),
    pick(['%Y', '%U', '%w'], ['%y', '%W', '%a'], ['%m', '%d', '%I', '%p'], ['%Y', '%m', '%d', '%H', '%M', '%S', '%z']),
  )
  .chain((names) => fc.tuple(...names.map(directive)))
  .map((parts) => [
    parts.map(([, text, [, after]]) => text + after).join(''),
    parts.map(([name, , [after]]) => name + after).join(''),
  ]);

const monthName = pick('Jan', 'february', 'MAY', 'Sept', 'Oct.');
const anyYear = fc.oneof(year, padded(0, 99));
const writtenDate = fc.oneof(
  pick('-', '/', '.', ' ').chain((mark) =>
    fc.oneof(
      joined(anyYear, pick(mark), loose(1, 13), pick(mark), loose(1, 32)),
      joined(loose(1, 31), pick(mark), fc.oneof(loose(1, 31), monthName), pick(mark), anyYear),
      joined(monthName, pick(mark), loose(1, 31), pick(mark, ', ', 'th, ', ','), anyYear),
      joined(fc.oneof(monthName, loose(1, 12), year), pick(mark), fc.oneof(loose(1, 31), year)),
    ),
  ),
  joined(anyYear, padded(1, 12), padded(1, 31)),
  pick('', 'Friday', '3rd of May'),
);
const writtenClock = fc.oneof(
  clock,
  joined(loose(0, 24), pick(':'), loose(0, 60), pick('', ':7', ':09,5', '.5'), pick('', ' PM', 'am', ' p.m.')),
  joined(padded(0, 23), pick('', '08', '0809', '0809.25', 'h', 'h08', 'h 8m 9.5s', 'pm', ' am')),
);
const writtenZone = pick(
  '',
  '',
  'Z',
  ' UTC',
  ' GMT',
  ' CST',
  '+8:00',
  ' -0330',
  '+02',
  ' GMT+3',
  ' EST-5',
  ' +0200 (CEST)',
);
const written = joined(
  pick('', '', 'Tue, ', ' '),
  writtenDate,
  pick(' ', 'T', ' at ', ', '),
  writtenClock,
  writtenZone,
);
const isNoTimestamp = (text: string) => !/^\s*[+-]?\d+(\.\d+)?\s*$/.test(text);
const jumble = textOf(
  [
    ...'1 7 07 12 13 31 32 99 123 2024 0031 070809 20240506 1.5 May dec Mon am p h m s of th T Z UTC CET'.split(' '),
    ...'      ::--//..,+()',
  ],
  9,
).filter(isNoTimestamp);

const described = (time: string) => `(ct_str(${time}), dt_prop(${time}, "tzname"))`;
const both = (...names: string[]) => names.map((name, at) => `${name}=$${at + 1}`).join(', ');
const shift = (names: string[], ...amounts: fc.Arbitrary<unknown>[]): Comparison => [
  `ct_str(dt_add($0, ${both(...names)}))`,
  `shifted($0, **{name: value for name, value in dict(${both(...names)}).items() if value is not None})`,
  anyTime,
  ...amounts.map(maybe),
];

it.each<Comparison>([
  [
    'dt_strftime(dt_parse($0), $1)',
    'parser.parse($0).strftime($1)',
    json(fc.oneof(naive, monthEnd)),
    json(printFormat),
  ],
  ['dt_str($0, $1, $2)', 'iso($0).replace(tzinfo=Zone($2)).strftime($1)', json(naive), json(printFormat), zone],
  ['str_format("{:%F %T}|{}", dt_parse($0), dt_parse($0))', '"{0:%F %T}|{0}".format(iso($0))', anyTime],
  ['dt_strptime(lst_get($0, 0), lst_get($0, 1))', 'datetime.strptime(*$0)', json(readable)],
  [
    'dt_strptime($0, "%G %V %u")',
    'datetime.strptime($0, "%G %V %u")',
    json(joined(year, pick(' '), loose(1, 52), pick(' '), between(1, 7))),
  ],
  [described('dt_parse($0)'), 'parse($0)', json(written.filter(isNoTimestamp))],
  [described('dt_fromtimestamp($0, $1)'), 'described(datetime.fromtimestamp($0, Zone($1)))', json(timestamp), zone],
  [
    described('dt_parse($0, $1)'),
    'described(iso($0).replace(tzinfo=Zone($1)))',
    json(fc.oneof(naive, nearChange)),
    zone,
  ],
  [described('dt_astimezone($0, $1)'), 'described(iso($0).astimezone(Zone($1)))', anyTime, zone],
  ['dt_fromtimestamp($0)', 'datetime.fromtimestamp($0)', json(between(-2e15, 2e15).map((ticks) => ticks / 2e6))],
  ['dt_parsetimestamp($0)', 'int(iso($0).timestamp())', json(fc.oneof(naive, aware).filter((time) => time < '2200'))],
  ['op_lt(dt_parse($0), dt_parse($1))', 'iso($0) < iso($1)', anyTime, anyTime],
  shift(
    ['years', 'months', 'days', 'weeks'],
    between(-3000, 3000),
    between(-30, 30),
    between(-999, 999),
    between(-9, 9),
  ),
  shift(['year', 'month', 'day', 'months'], between(0, 10_000), between(0, 12), between(0, 35), between(-14, 14)),
  shift(['hour', 'minute', 'second', 'microsecond'], between(0, 24), between(0, 60), between(0, 60), between(0, 1e6)),
  shift(
    ['days', 'hours', 'minutes', 'seconds', 'microseconds'],
    ...[8, 10, 100, 1000].map((parts) => between(-9999, 9999).map((amount) => amount / parts)),
    between(-1e13, 1e13),
  ),
  shift(['weekday', 'hours'], between(0, 6), between(-99, 99)),
  ['ct_str(dt_add($0, weekday=dt_TH($1)))', 'shifted($0, weekday=rd.TH($1))', anyTime, json(between(-4, 4))],
  ['ct_str(dt_add($0, $1, $2))', 'shifted($0, dt1=iso($1), dt2=iso($2))', anyTime, anyTime, anyTime],
  [
    'ct_str(dt_add(dt_parse($0, $1), days=$2))',
    'str(iso($0).replace(tzinfo=Zone($1)) + timedelta($2))',
    json(nearChange),
    zone,
    json(between(-200, 200)),
  ],
  ...Object.entries({ floor: 'math.floor', ceil: 'math.ceil', int: 'int', round: 'round' }).map(
    ([name, python]): Comparison => [
      `(dt_diff($0, $1, "microsecond"), dt_diff($0, $1, "minute", "${name}"))`,
      `(micros(iso($0) - iso($1)), ${python}(Fraction(micros(iso($0) - iso($1)), 60_000_000)))`,
      json(aware),
      json(aware),
    ],
  ),
])('%s', (...comparison) => expectAgreement(comparison, PRELUDE));

it('reads a jumble as dateutil does, or refuses it', async () => {
  const results = await resultsOf([described('dt_parse($0)'), 'parse($0)', json(jumble)], PRELUDE);
  const differences = results.filter(({ python, sluice }) => python !== sluice);
  expect(differences.filter(({ sluice }) => sluice !== 'raises').slice(0, 5)).toEqual([]);
  expect(differences.length).toBeLessThan(results.length / 100);
});

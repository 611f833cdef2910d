import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attempt, PatternError } from '../errors.ts';
import { dateOf, epochDayOf, weekdayOf } from './calendar.ts';
import { Datetime } from './datetime.ts';
import { parseFreeForm } from './free-form/parse.ts';
import { FixedOffset } from './offset.ts';
import { compileStrftime } from './strftime.ts';
import { compileStrptime } from './strptime.ts';

const clock = { now: () => Date.UTC(2024, 4, 31, 7) };

const anyDay = fc.noBias(fc.integer({ min: epochDayOf(1, 1, 1), max: epochDayOf(9999, 12, 31) }));
const anyTime = fc
  .tuple(fc.integer({ min: -3e10, max: 25e10 }), fc.nat(999_999), fc.integer({ min: -1439, max: 1439 }))
  .map(([instant, microsecond, minutes]) => Datetime.atInstant(instant, microsecond, new FixedOffset(60 * minutes)));

it("has JavaScript's calendar", async () => {
  await fc.assert(
    fc.property(anyDay, (epochDay) => {
      const date = new Date(epochDay * 86_400_000);
      const { year, month, day } = dateOf(epochDay);
      expect([year, month - 1, day]).toEqual([date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()]);
      expect(epochDayOf(year, month, day)).toBe(epochDay);
      expect((weekdayOf(epochDay) + 1) % 7).toBe(date.getUTCDay());
    }),
    { numRuns: 3000 },
  );
});

describe('strftime', () => {
  it.each([
    ['%c', 'Sun Jan  3 00:04:05 2021'],
    ['%G-W%V-%u', '2020-W53-7'],
    ['%U %W %w %j', '01 00 0 003'],
    ['%I%p .%f', '12AM .000060'],
    ['%-d|%_m|%^b|%4H', '3| 1|JAN|0000'],
    ['[%z%Z]', '[]'],
    ['%%d %Q 100%', '%d %Q 100%'],
  ])('prints %s', (format, text) => {
    expect(compileStrftime(format)(new Datetime(2021, 1, 3, 0, 4, 5, 60))).toBe(text);
  });
});

describe('strptime', () => {
  it.each([
    ['%Y%m%d', '2024131', '2024-01-31 00:00:00'],
    ['%H%M%S', '789', '1900-01-01 07:08:09'],
    ['%m%d%Y', '112024', '2024-01-01 00:00:00'],
    ['%b %d', 'MAY   6', '1900-05-06 00:00:00'],
    ['%y %I%p', '69 12am', '1969-01-01 00:00:00'],
    ['%Y %W %a', '2021 0 Mon', '2020-12-28 00:00:00'],
    ['%H %z', '7 -01:02:03', '1900-01-01 07:00:00-01:02:03'],
    ['%H %Z', '7 GMT', '1900-01-01 07:00:00'],
  ])('reads %s from %s', (format, text, stored) => {
    expect(compileStrptime(format)(text).str()).toBe(stored);
  });

  it.each([
    ['%m-%d', '02-29', 'day must be in 1..28'],
    ['%S', '60', 'second must be in 0..59'],
    ['%Y %U %w', '0000 53 6', 'year must be in 1..9999'],
    ['%Y', '20245', "unconverted data remains: '5'"],
    ['%z', '+2400', 'less than 24 hours'],
    ['%z', '+01:0203', 'does not match'],
  ])('refuses %s on %s', (format, text, message) => {
    expect(() => compileStrptime(format)(text)).toThrow(message);
  });

  it.each([
    ['at %T', { span: { from: 3, to: 5 }, replacement: '%H:%M:%S' }],
    ['%-d', { span: { from: 0, to: 3 }, replacement: '%d' }],
    ['%d %d', { span: { from: 3, to: 5 } }],
    ['%d%', { span: { from: 2, to: 3 } }],
    ['%Y %V', {}],
  ])('marks the fault in the format %s', (format, fault) => {
    expect(() => compileStrptime(format)).toThrow(PatternError);
    expect(() => compileStrptime(format)).toThrow(expect.objectContaining({ fault }));
  });

  it.each(['%Y-%m-%dT%H:%M:%S.%f%z', '%c %f %z', '%G %V %A %I%p %M %S %f %z', '%j%Y %X,%f%z'])(
    'reads back what %s prints',
    async (format) => {
      await fc.assert(
        fc.property(anyTime, (time) => {
          expect(compileStrptime(format)(compileStrftime(format)(time)).str()).toBe(time.str());
        }),
      );
    },
  );
});

describe('free-form text', () => {
  it.each([
    ['Mon, 06 May 2024 07:08:09 GMT', '2024-05-06 07:08:09+00:00'],
    ['2024-5-6 7:8:09,5 +5:30', '2024-05-06 07:08:09.500000+05:30'],
    ['2024-05-06T07:08:09.123456789Z', '2024-05-06 07:08:09.123456+00:00'],
    ['20240506T070809', '2024-05-06 07:08:09'],
    ['5/6/24', '2024-05-06 00:00:00'],
    ['13.6.74', '1974-06-13 00:00:00'],
    ['Feb  9 12:30 am', '2024-02-09 00:30:00'],
    ['Feb 2023', '2023-02-28 00:00:00'],
    ['Sunday 7h30', '2024-06-02 07:30:00'],
    ['7:08 CST', '2024-05-31 07:08:00'],
    ['7:08 GMT+2', '2024-05-31 07:08:00-02:00'],
  ])('reads %s', (text, stored) => {
    expect(parseFreeForm(text, clock).str()).toBe(stored);
  });

  it.each([
    ['', 'no date or time'],
    ['2024-02-30 00:00:00', 'day must be in 1..29'],
    ['06/May/2024:07:08:09 +0200', "':' is not understood"],
    ['13:00 pm', "'pm' is not understood"],
    ['May 1 2 3', 'more than three'],
    ['1:'.repeat(501), 'longer than 1000'],
  ])('refuses %.30s', (text, message) => {
    expect(() => parseFreeForm(text, clock)).toThrow(message);
  });

  it('gives the same by the ISO short cut as by the general path', async () => {
    const iso = fc.stringMatching(
      /^\d{4}-[01]\d-[0-3]\d[ T][0-2]\d:[0-6]\d:[0-6]\d([.,]\d{1,9})?(Z|[+-][0-2]\d:?\d\d)?$/,
    );
    const read = (text: string) => attempt(() => parseFreeForm(text, clock).repr());
    await fc.assert(
      fc.property(iso, (text) => read(text) === read(` ${text}`)),
      { numRuns: 2000 },
    );
  });
});

it('answers any format and text with a result or a Python error', async () => {
  const text = fc.string({
    unit: fc.constantFrom(...'%%%YmdzjUac-_:.,+ 0129Z😀', 'May', 'of', '9'.repeat(320)),
    maxLength: 9,
  });
  await fc.assert(
    fc.property(text, text, anyTime, (format, value, time) => {
      expect(() => {
        attempt(() => compileStrptime(format)(value));
        attempt(() => parseFreeForm(value, clock).str());
        compileStrftime(format)(time);
      }).not.toThrow();
    }),
    { numRuns: 2000 },
  );
});

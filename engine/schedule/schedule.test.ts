import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  calendarCron,
  checkSchedule,
  cloudZone,
  formatDuration,
  nextRuns,
  parseDuration,
  parseSchedule,
  runsReading,
} from './index.ts';

const at = (text) => Date.parse(text) / 1000;
const shown = (time) => new Date(time * 1000).toISOString().slice(5, 16);
const NOW = at('2026-05-04T10:20:30Z');
const MINUTE = { from: '@m-1m', to: '@m' };
const anyTime = fc.integer({ min: at('2016-01-01Z'), max: at('2036-01-01Z') });
const timesOf = (settings, from, count) =>
  nextRuns(parseSchedule({ window: MINUTE, ...settings }), from, count).map(({ scheduleTime }) => scheduleTime);

describe('schedule times', () => {
  it.each([
    ['an interval, from 1970', { every: '15m' }, NOW, ['05-04T10:30', '05-04T10:45']],
    ["an interval, from the range's start", { every: '1h', range: { from: NOW } }, 0, ['05-04T10:20', '05-04T11:20']],
    ['a step from a number', { cron: '0 0/6 * * *' }, NOW, ['05-04T12:00', '05-04T18:00']],
    ['an offset', { cron: '0 8 * * *', zone: '+0530' }, NOW, ['05-05T02:30', '05-06T02:30']],
    ['an offset west', { cron: '0 8 * * *', zone: '-03:30' }, NOW, ['05-04T11:30', '05-05T11:30']],
    ['Hourly', { cron: calendarCron('Hourly') }, NOW, ['05-04T11:00', '05-04T12:00']],
    ['Daily', { cron: calendarCron('Daily', 3) }, NOW, ['05-05T03:00', '05-06T03:00']],
    ['Weekly', { cron: calendarCron('Weekly', 3, 7) }, NOW, ['05-10T03:00', '05-17T03:00']],
    [
      'a time that the clocks pass twice, once',
      { cron: '30 1 * * *', zone: 'America/New_York' },
      at('2026-11-01Z'),
      ['11-01T05:30', '11-02T06:30'],
    ],
    [
      'a time that the clocks skip, as they jump',
      { cron: '30 2 * * *', zone: 'America/New_York' },
      at('2026-03-08Z'),
      ['03-08T07:00', '03-09T06:30'],
    ],
  ])('%s', (_, settings, from, expected) => {
    expect(timesOf(settings, from, 2).map(shown)).toEqual(expected);
  });

  it("take the range's start and leave out its end", () => {
    expect(timesOf({ every: '1m', range: { from: NOW, to: NOW + 120 } }, 0, 9)).toEqual([NOW, NOW + 60]);
  });

  it('are the minutes that a cron expression matches', async () => {
    const some = (max) => fc.uniqueArray(fc.nat(max), { minLength: 1, maxLength: 4 });
    const zones = fc.constantFrom(['+0000', 0], ['+0545', 345], ['-0930', -570], ['Asia/Shanghai', 480]);
    await fc.assert(
      fc.property(some(59), some(23), some(6), zones, anyTime, (minutes, hours, days, [zone, east], from) => {
        const expected = [];
        for (let time = Math.ceil(from / 60) * 60; expected.length < 3; time += 60) {
          const clock = new Date((time + east * 60) * 1000);
          const matches = minutes.includes(clock.getUTCMinutes()) && hours.includes(clock.getUTCHours());
          if (matches && days.includes(clock.getUTCDay())) expected.push(time);
        }
        expect(timesOf({ cron: `${minutes} ${hours} * * ${days}`, zone }, from, 3)).toEqual(expected);
      }),
      { numRuns: 50 },
    );
  });

  it('do not depend on where one resumes, also while the clocks change', async () => {
    const changes = fc.constantFrom(
      ['America/New_York', at('2026-11-01T06:00Z')],
      ['America/New_York', at('2026-03-08T07:00Z')],
      ['Australia/Lord_Howe', at('2026-04-04T15:00Z')],
    );
    const crons = fc.constantFrom('*/20 * * * *', '30 1,2,3 * * *', '0 * * * *', '15,45 1-2 * * *');
    await fc.assert(
      fc.property(changes, crons, fc.integer({ min: -7200, max: 7200 }), ([zone, change], cron, shift) => {
        const all = timesOf({ cron, zone }, change - 7200, 16);
        expect(all).toEqual([...new Set(all)].sort());
        expect(timesOf({ cron, zone }, change + shift, 1)).toEqual([all.find((time) => time >= change + shift)]);
      }),
    );
  });
});

describe('windows', () => {
  it.each([
    ['@m-10m', 'UTC', '05-04T10:10'],
    ['@m - 10m', 'UTC', '05-04T10:10'],
    ['-h@h', 'UTC', '05-04T09:00'],
    ['@h-25m', 'UTC', '05-04T09:35'],
    ['-25m@h', 'UTC', '05-04T09:00'],
    ['-3h+7m', 'UTC', '05-04T07:27'],
    ['@h', '+0530', '05-04T09:30'],
    ['@h', 'Asia/Kathmandu', '05-04T10:15'],
  ])('%s in %s', (from, zone, expected) => {
    const schedule = parseSchedule({ every: '1s', zone, window: { from, to: '@s' } });
    expect(shown(schedule.next(NOW).window.from)).toBe(expected);
  });

  it('of one interval follow each other without gap or overlap, whatever the start and delay', async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 1440 }), anyTime, fc.nat(120), (minutes, from, delay) => {
        const settings = { every: `${minutes}m`, delay, window: { from: `@m-${minutes}m`, to: '@m' }, range: { from } };
        const runs = nextRuns(parseSchedule(settings), 0, 5);
        expect(runs.slice(1).map(({ window }) => window.from)).toEqual(runs.slice(0, 4).map(({ window }) => window.to));
        expect(runs[0]).toMatchObject({ startTime: from + delay, window: { to: from - (from % 60) } });
        expect(checkSchedule(settings, NOW)).toEqual([]);
      }),
    );
  });
});

it('finds just the runs that read some log times, whether windows overlap or leave gaps', async () => {
  const times = fc.array(fc.integer({ min: NOW, max: NOW + 7200 })).map((list) => list.sort());
  const often = fc.constantFrom({ every: '1m' }, { every: '7m' }, { cron: '0,5,30 * * * *', zone: '+0545' });
  await fc.assert(
    fc.property(often, fc.integer({ min: 1, max: 9 }), times, (settings, minutes, times) => {
      const schedule = parseSchedule({ ...settings, window: { from: `@m-${minutes}m`, to: '@m' } });
      const reads = ({ window }) => times.some((time) => time >= window.from && time < window.to);
      expect([...runsReading(schedule, times)]).toEqual(nextRuns(schedule, NOW, 140).filter(reads));
    }),
  );
});

describe('checkSchedule', () => {
  const cron = (text) => ({ every: undefined, cron: text });
  it.each([
    [{ every: '5' }, 'error', 'every', 'such as 5m'],
    [{ every: '0s' }, 'error', 'every', 'from 1s to 30d'],
    [{ cron: '* * * * *' }, 'error', 'every', 'either an interval or a cron'],
    [cron('0 0 * * * *'), 'error', 'cron', 'five fields'],
    [cron('61 * * * *'), 'error', 'cron', 'minute: 61'],
    [cron('0 0 30 2 *'), 'error', 'cron', 'never comes'],
    [{ zone: 'Mars/Olympus' }, 'error', 'zone', 'no time zone "Mars/Olympus"'],
    [{ zone: '+1500' }, 'error', 'zone', '-1200 to +1400'],
    [{ delay: 121 }, 'error', 'delay', '0 to 120'],
    [{ range: { from: NOW, to: NOW } }, 'error', 'range', 'end after it starts'],
    [{ range: { from: NOW * 1000 } }, 'error', 'range', 'whole seconds'],
    [{ window: { from: '@m-1d', to: '@m' } }, 'error', 'from', 'from "-1d" on'],
    [{ window: { from: '@m-1m', to: '' } }, 'error', 'to', 'not a time expression'],
    [{ window: { from: '@m', to: '@m-1m' } }, 'error', 'to', 'end after it starts'],
    [{ window: { from: '@m-6m', to: '@m' } }, 'error', 'from', 'spans 6m, and may span at most 5 intervals (5m)'],
    [{ every: '1d', window: { from: '-25h', to: '@s' } }, 'error', 'from', 'at most 24h'],
    [{ every: '5m' }, 'warning', 'from', 'gaps of up to 4m'],
    [{ every: '30s' }, 'warning', 'from', 'overlap by up to 1m'],
    [{ delay: 20, window: { from: '@m', to: '@m+1m' } }, 'warning', 'to', 'up to 40s after'],
  ])('%j', (change, severity, part, words) => {
    expect(checkSchedule({ every: '1m', window: MINUTE, ...change }, NOW)).toEqual([
      { severity, part, message: expect.stringContaining(words) },
    ]);
  });

  it('never throws', async () => {
    const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 4 });
    const fields = fc.array(fc.oneof(fc.constant('*'), text('0129*/-,?LW#:')), { minLength: 5, maxLength: 5 });
    await fc.assert(
      fc.property(fields, text('@+-19hms'), (parts, from) => {
        expect(() => checkSchedule({ cron: parts.join(' '), window: { from, to: '@m' } }, NOW)).not.toThrow();
      }),
    );
  });
});

it('reads the durations that it writes', async () => {
  await fc.assert(
    fc.property(
      fc.nat(10_000),
      fc.constantFrom(1, 60, 3600),
      (n, unit) => parseDuration(formatDuration(n * unit)) === n * unit,
    ),
  );
});

it.each([
  [undefined, '+0000'],
  ['-03:30', '-0330'],
  ['Asia/Shanghai', '+0800'],
  ['Europe/Paris', undefined],
])("the cloud's spelling of the zone %s is %s", (zone, expected) => {
  expect(cloudZone(zone, NOW)).toBe(expected);
});

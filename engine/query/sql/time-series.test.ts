import { expect, it } from 'vitest';
import { queriedStore } from '../../../tests/support/queries.ts';
import { ALL_TIME, logOf } from '../../../tests/support/store.ts';

/** 2026-03-02 00:00 UTC. */
const START = 1_772_409_600;
const { answer } = queriedStore(
  [logOf({ id: '18446744073709551615' }, START + 61), logOf({ id: '1' }, START + 181)],
  ALL_TIME,
);
const selectSeries = (interval: string, value = 'count(*)', padding = '0') =>
  `* | select time_series(__time__, '${interval}', '%Y-%m-%d %H:%i', '${padding}') as t, ${value} group by t order by t`;

it.each([
  ['1s', {}, '00:01 1; 00:02 0; 00:03 1'],
  ['1m', {}, '00:01 1; 00:02 0; 00:03 1'],
  ['1h', {}, '00:00 2'],
  ['1d', {}, '00:00 2'],
  ['1m', { to: 2 ** 31 - 1 }, '00:01 1; 00:02 0; 00:03 1'],
  ['1m', { from: START }, '00:00 0; 00:01 1; 00:02 0; 00:03 1'],
  ['1m', { to: START + 300 }, '00:01 1; 00:02 0; 00:03 1; 00:04 0'],
  ['1m', { from: START + 300 }, ''],
  ['1m', { to: START }, ''],
])('bounds windows of %s in the range %j by the events', async (interval, range, expected) => {
  expect((await answer(selectSeries(interval), range)).replaceAll('2026-03-02 ', '')).toBe(expected);
});

it.each([
  ['0', '0'],
  ['last', '18446744073709551615'],
  ['avg', '9223372036854775808'],
])('pads integers beyond 64 bits with %s', async (padding, expected) => {
  expect(await answer(selectSeries('1m', 'max(id)', padding))).toContain(`00:02 ${expected};`);
});

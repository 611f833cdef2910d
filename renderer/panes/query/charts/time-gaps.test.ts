import { expect, it } from 'vitest';
import { fillTimeGaps } from './time-gaps.ts';

const START = Date.UTC(2026, 0, 1) / 1000;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

it.each([
  ['consecutive minutes', [0, 1, 2], MINUTE, 'xxx'],
  ['missing minutes', [0, 1, 4, 5], MINUTE, 'xx..xx'],
  ['minutes of which no two are adjacent', [0, 2, 5], MINUTE, 'x.x..x'],
  ['five-minute buckets', [0, 5, 15], MINUTE, 'xx.x'],
  ['a missing second', [0, 1, 2, 4], 1, 'xxx.x'],
  ['a repeated time', [0, 0, 1, 3], MINUTE, 'xxx.x'],
  ['days across a change of the clocks', [0, 24, 47, 71, 119], HOUR, 'xxxx.x'],
  ['months', [0, 31, 59, 120], DAY, 'xxx.x'],
  ['single events', [0, 7, 9, 31, 60], 1, 'xxxxx'],
  ['a very long gap', [0, 1, 1_000_000], MINUTE, 'xx.x'],
  ['one point', [0], MINUTE, 'x'],
])('marks the buckets with no row among %s', (_, offsets, unit, expected) => {
  const points = offsets.map((offset) => ({ label: '', at: START + offset * unit, values: [1], texts: ['1'] }));
  expect(
    fillTimeGaps(points)
      .map(({ values }) => (values.length ? 'x' : '.'))
      .join(''),
  ).toBe(expected);
});

import { expect, it } from 'vitest';
import { LogEvent } from './event.ts';
import { FutureTimeDetector } from './future-time.ts';

/** Later than the real clock, which also counts. */
const NOW_SECONDS = 4_000_000_000;

it.each([
  ['4000000900', undefined],
  ['4000000901', 'future-time'],
  ['999999999', undefined],
  ['10000000000', 'future-time'],
  ['1714979289123', 'time-in-milliseconds'],
  ['1714979289.5', undefined],
  ['4000000901.5', 'future-time'],
  ['not a time', undefined],
])('classifies %s as %s once the limit is cached', (time, expected) => {
  const detector = new FutureTimeDetector(() => NOW_SECONDS * 1000);
  expect(detector.detect(LogEvent.fromFields({ __time__: '1' }))).toBeUndefined();
  expect(detector.detect(LogEvent.fromFields({ __time__: time }))).toBe(expected);
});

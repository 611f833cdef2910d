import * as fc from 'fast-check';

/** Rich in the characters that a store might use as marks. */
export const anyText = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'ab\'"\\,\0\x01\x02\x03\x04\x1d\x1e\x1f\né😀'), maxLength: 5 }),
  fc.string({ unit: 'binary', maxLength: 150, size: 'max' }),
);
const pairs = fc.array(fc.tuple(anyText, anyText), { maxLength: 4 });
export const anyLog = fc
  .tuple(
    fc.record(
      { time: fc.integer({ min: 0, max: 2 ** 32 - 1 }), nanos: fc.nat(999_999_999) },
      { requiredKeys: ['time'] },
    ),
    pairs,
  )
  .map(([times, fields]) => ({
    ...times,
    names: fields.map(([name]) => name),
    values: fields.map(([, value]) => value),
  }));
export const anyGroup = fc.record({
  topic: anyText,
  source: anyText,
  tags: pairs,
  logs: fc.array(anyLog, { minLength: 1, maxLength: 4 }),
});

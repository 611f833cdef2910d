import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { COMPACT, dumpJson } from './json-dump.ts';
import { parseJson } from './json-parse.ts';
import { readInt, readNumber } from './numbers.ts';
import { storedText } from './text.ts';
import { Dict, Float } from './values.ts';

it('keeps a dict of any size in order, with equal keys as one', async () => {
  const key = fc.oneof(
    fc.nat(60).map((n) => ({ identity: `text ${n}`, value: String(n) })),
    fc.nat(9).map((n) => ({ identity: `number ${n}`, value: n })),
    fc.nat(9).map((n) => ({ identity: `number ${n}`, value: new Float(n) })),
  );
  await fc.assert(
    fc.property(fc.array(key, { maxLength: 120, size: 'max' }), key, (keys, sought) => {
      const [dict, model] = [new Dict(), new Map()];
      for (const [at, { identity, value }] of keys.entries()) {
        dict.set(value, at);
        model.set(identity, [model.get(identity)?.[0] ?? value, at]);
      }
      expect([...dict]).toEqual([...model.values()]);
      expect(dict.get(sought.value)).toBe(model.get(sought.identity)?.[1]);
    }),
    { numRuns: 300 },
  );
});

it('stores an int as its digits, and reads them back', async () => {
  await fc.assert(
    fc.property(
      fc.oneof(
        fc.maxSafeInteger(),
        fc.integer(),
        fc.nat(2000).map((n) => n * 1000),
      ),
      (int) => {
        expect([storedText(int), readInt(String(int)), readNumber(String(int))]).toEqual([String(int), int, int]);
      },
    ),
    { numRuns: 1000 },
  );
});

it('reads short text as it reads the same with a space before it, which no quick reader takes', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'00199/:-._'), maxLength: 17 }), (text) => {
      expect([readInt(text), readNumber(text)]).toEqual([readInt(` ${text}`), readNumber(` ${text}`)]);
    }),
    { numRuns: 1000 },
  );
});

it('parses an object as JSON.parse does, whichever keys those before it had', async () => {
  const many = Array.from({ length: 30 }, (_, n) => `key${n}`);
  const keys = fc.oneof(fc.array(fc.constantFrom('a', 'b'), { maxLength: 3 }), fc.constantFrom(many, [...many, 'a']));
  const objectOf = (value) =>
    fc
      .tuple(keys, fc.iterator(value, { minLength: Infinity }))
      .map(([names, values]) => `{${names.map((name) => `"${name}":${values.next().value}`)}}`);
  await fc.assert(
    fc.property(fc.array(objectOf(fc.oneof(fc.nat(9), objectOf(fc.nat(9))))), (texts) => {
      const dicts = texts.map((text) => parseJson(text));
      expect(dicts.map((dict) => dumpJson(dict, COMPACT))).toEqual(
        texts.map((text) => JSON.stringify(JSON.parse(text))),
      );
      expect(dicts.map((dict) => dict.has('a'))).toEqual(texts.map((text) => 'a' in JSON.parse(text)));
    }),
  );
});

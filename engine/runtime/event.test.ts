import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogEvent } from './event.ts';
import { Field, FieldFilter } from './field.ts';

const NAMES = ['a', 'b', '7', '__proto__', 'q"\n', ''];
// Shared between runs, as a program's are between events.
const fields = NAMES.map((name) => new Field(name));
const filters = NAMES.map((name) => new FieldFilter((other) => other !== name));

it('behaves as an ordered map, and writes itself as JSON', async () => {
  const change = fc.tuple(
    fc.constantFrom('set', 'setNamed', 'remove'),
    fc.nat(NAMES.length - 1),
    fc.string({ unit: 'binary' }),
  );
  await fc.assert(
    fc.property(fc.array(change), (changes) => {
      const [event, model] = [new LogEvent(), new Map()];
      for (const [kind, at, value] of changes) {
        if (kind === 'set') event.set(fields[at], value);
        if (kind === 'setNamed') event.setNamed(NAMES[at], value);
        if (kind === 'remove') event.retain(filters[at]);
        if (kind === 'remove') model.delete(NAMES[at]);
        else model.set(NAMES[at], value);
        expect(fields.map((field) => event.get(field))).toEqual(NAMES.map((name) => model.get(name)));
      }
      expect(event.toJson()).toBe(
        `{${[...model].map((entry) => entry.map((text) => JSON.stringify(text)).join(':'))}}`,
      );
    }),
    { numRuns: 500 },
  );
});

it('writes the same JSON after any changes, whether or not its values were left in its source', async () => {
  const edits = {
    set: (event, at) => event.set(fields[at], 'new"'),
    setNamed: (event, at) => event.setNamed(NAMES[at], 'named'),
    remove: (event, at) => event.retain(filters[at]),
    rename: (event, at) => at < event.shape.size && event.rename(at, `${event.names[at]}!`),
  };
  const change = fc.tuple(fc.constantFrom(...Object.values(edits)), fc.nat(NAMES.length - 1));
  await fc.assert(
    fc.property(fc.subarray(NAMES, { minLength: 1 }), fc.array(change, { maxLength: 4 }), (names, changes) => {
      const plain = LogEvent.fromEntries(names.map((name) => [name, `of ${name}`]));
      const first = [...plain.values];
      let known = LogEvent.fromSource(plain.shape, new Array(names.length), plain.toJson(), { valuesIn: () => first });
      for (const [edit, at] of changes) {
        known = known.clone();
        for (const event of [plain, known]) edit(event, at);
        expect(known.clone().toJson()).toBe(plain.toJson());
      }
      expect(known.entries()).toEqual(plain.entries());
    }),
    { numRuns: 500 },
  );
});

it('stays right when endless names make it forget its shapes', () => {
  const first = LogEvent.fromFields({ a: '1', b: '2' });
  const wide = LogEvent.fromEntries(Array.from({ length: 250_000 }, (_, n) => [`name${n}`, String(n)]));
  first.setNamed('c', '3');
  expect([first.toJson(), wide.getNamed('name0'), wide.getNamed('name249999')]).toEqual([
    '{"a":"1","b":"2","c":"3"}',
    '0',
    '249999',
  ]);
});

it.each([
  ['a string', 'a line'],
  ['an array', [{ a: '1' }]],
  ['a Map', new Map([['a', '1']])],
  ['null', null],
])('refuses %s as the fields of an event', (_, fields) => {
  expect(() => LogEvent.fromFields(fields)).toThrow('a plain object');
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseObject } from './json-object.ts';
import { ObjectParser } from './json-template.ts';

const key = fc.constantFrom('"a"', '"b"', '"\\u0061"', '"(.*"', '"__proto__"', '"1"');
const value = fc.oneof(
  fc.json({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }).map((text) => JSON.stringify(text)),
  fc.constantFrom(
    '"x"',
    '""',
    '"\t\\n"',
    '"\\x"',
    '"\\u12"',
    '01',
    '1.0',
    '-',
    'NaN',
    'truex',
    '{',
    '"',
    '1,"b":2',
    '"\n"',
  ),
);

it('gives what the general parser gives, for records like and unlike those before', async () => {
  const records = fc.tuple(fc.array(key, { maxLength: 4 }), fc.constantFrom('', ' ')).chain(([keys, gap]) => {
    const record = fc
      .tuple(fc.constantFrom('', '', '', ' ', '}'), ...keys.map(() => value))
      .map(
        ([extra, ...values]) => `{${keys.map((name, at) => `${name}:${gap}${values[at]}`).join(`,${gap}`)}}${extra}`,
      );
    return fc.array(record, { minLength: 12, maxLength: 12 });
  });
  await fc.assert(
    fc.property(records, (lines) => {
      const parser = new ObjectParser();
      for (const line of [...lines, ...lines]) {
        const [quick, general] = [parser.parse(line), parseObject(line)];
        expect([quick?.entries(), quick?.toJson()]).toEqual([general?.entries(), general?.toJson()]);
      }
    }),
    { numRuns: 300 },
  );
});

it('reads strings, and leaves other values as written, in what JSON.stringify writes', async () => {
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'binary' })), (object) => {
      const texts = Object.entries(object).map(([name, item]) => [
        name,
        typeof item === 'string' ? item : JSON.stringify(item),
      ]);
      expect(parseObject(JSON.stringify(object)).entries()).toEqual(texts);
    }),
  );
});

it('copies a record through only where writing its fields would give the same text', async () => {
  const piece = fc.constantFrom(
    'x',
    'é',
    '😀',
    '\\"',
    '\\\\',
    '\\n',
    '\\/',
    '\\u0041',
    '\\u0001',
    '\t',
    '\x1b',
    '\x7f',
  );
  const text = fc.array(piece, { maxLength: 2 }).map((pieces) => `"${pieces.join('')}"`);
  const item = fc.oneof({ arbitrary: text, weight: 9 }, fc.constantFrom('7', 'null', '[]'));
  const record = fc.tuple(item, item).map(([a, b]) => `{"a":${a},"b":${b},"c":""}`);
  await fc.assert(
    fc.property(fc.array(record, { minLength: 8 }), (lines) => {
      const parser = new ObjectParser();
      expect(lines.map((line) => parser.parse(line).toJson())).toEqual(lines.map((line) => parseObject(line).toJson()));
    }),
    { numRuns: 300 },
  );
});

it('puts quotes around the bare values of a record that it copies, whichever fields are asked for', async () => {
  const kinds = [fc.stringMatching(/^[\w,:}]*$/), fc.integer(), fc.boolean(), fc.constantFrom(null, -1.5e-9, 'none')];
  const requests = fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 8 }).chain((fields) => {
    const object = fc.record(Object.fromEntries(fields.map((kind, at) => [`f${at}`, kind])));
    return fc.array(fc.tuple(object, fc.nat(12)), { minLength: 12 });
  });
  let copied = 0;
  await fc.assert(
    fc.property(requests, (objects) => {
      const parser = new ObjectParser();
      for (const [object, asked] of objects) {
        const [quick, general] = [parser.parse(JSON.stringify(object)), parseObject(JSON.stringify(object))];
        if (quick.isAsRead && general.toJson() !== JSON.stringify(object)) copied++;
        expect(quick.getNamed(`f${asked}`)).toBe(general.getNamed(`f${asked}`));
        expect(quick.toJson()).toBe(general.toJson());
        if (asked === 12) expect(quick.entries()).toEqual(general.entries());
      }
    }),
    { numRuns: 200 },
  );
  expect(copied).toBeGreaterThan(100);
});

it('gives any field that is asked for, whichever were asked for before', async () => {
  const names = [...'abcdefghij'];
  const request = fc.tuple(
    fc.record(Object.fromEntries(names.map((name) => [name, fc.stringMatching(/^\w*$/)]))),
    fc.subarray(names, { maxLength: 2 }),
  );
  await fc.assert(
    fc.property(fc.array(request, { minLength: 12 }), (requests) => {
      const parser = new ObjectParser();
      const events = requests.map(([fields, asked]) => {
        const event = parser.parse(JSON.stringify(fields));
        expect(asked.map((name) => event.getNamed(name))).toEqual(asked.map((name) => fields[name]));
        return event;
      });
      expect(events.map((event) => event.toFields())).toEqual(requests.map(([fields]) => fields));
    }),
    { numRuns: 50 },
  );
});

it('gives the same fields while its templates rest, and after', async () => {
  const names = [...'abcdefghijkl'];
  const varied = (await fc.sample(fc.subarray(names), { numRuns: 1000 })).map((some) =>
    Object.fromEntries(some.map((name) => [name, name])),
  );
  const objects = [...varied, ...Array.from({ length: 10_000 }, (_, n) => ({ n: `${n}` }))];
  const parser = new ObjectParser();
  expect(objects.map((object) => parser.parse(JSON.stringify(object)).toFields())).toEqual(objects);
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCsv } from '../../engine/python/csv.ts';
import { attempt } from '../../engine/python/errors.ts';
import { dumpJson } from '../../engine/python/json-dump.ts';
import { parseJson } from '../../engine/python/json-parse.ts';
import { repr } from '../../engine/python/repr.ts';
import { type Comparison, expectAgreement, json, number, textOf } from './calls.ts';
import { askPython } from './python.ts';

const text = json(textOf('a1\'"\\/ \n\t\b\0\x1f\x7f\xa0\xadé\u2028\ue000😀\u{e0001}', 5));

const { document } = fc.letrec<{ document: string }>((tie) => ({
  document: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(number, text, fc.constantFrom('null', 'true', 'false')),
    fc.array(tie('document'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
    fc
      .array(fc.tuple(fc.oneof(text, fc.constantFrom('"2"', '"1"', '"__proto__"')), tie('document')), { maxLength: 3 })
      .map((entries) => `{${entries.map((entry) => entry.join(' :\n')).join()}}`),
  ),
}));

const damaged = fc
  .tuple(document, fc.nat(), fc.nat(1), textOf([...'[]{},:"\\-+.e0 \t\f\ufeff', '\\u00', '\\u00e9'], 1))
  .map(([whole, place, cut, insert]) => {
    const characters = Array.from(whole);
    characters.splice(place % (characters.length + 1), cut, insert);
    return characters.join('');
  });

it.each<Comparison>([
  ['$0', '$0', document],
  ['str_format("{!a}", $0)', 'ascii($0)', document],
  ['(str_encode($0),)', '($0.encode(),)', text],
  ['dct_make($0, 1, $1, 2, True, 3)', '{$0: 1, $1: 2, True: 3}', document, document],
])('prints %s', (...comparison) => expectAgreement(comparison));

async function expectSame<Row extends unknown[]>(
  python: string,
  rows: fc.Arbitrary<Row>,
  answer: (...row: Row) => string,
) {
  const sample = await fc.sample(rows, { numRuns: 5000 });
  const expected = askPython(python, sample);
  const results = sample.map((row, at) => ({
    row,
    python: expected[at],
    sluice: attempt(() => answer(...row)) ?? 'raises',
  }));
  expect(results.filter(({ python, sluice }) => python !== sluice).slice(0, 5)).toEqual([]);
}

it('reads JSON, and refuses the same damage', async () => {
  await expectSame('answer = json.loads', fc.tuple(damaged), (source) => repr(parseJson(source)));
});

it('writes JSON', async () => {
  await expectSame(
    'def answer(text): return json.dumps(json.loads(text), ensure_ascii=False)',
    fc.tuple(document),
    (source) => repr(dumpJson(parseJson(source))),
  );
});

it('reads CSV', async () => {
  await expectSame(
    `import csv, io
def answer(text, separator, skips):
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=skips)
    return [row for row in rows if row]`,
    fc.tuple(textOf('a😀,,""\\ \t\n\r', 12), fc.constantFrom(',', '\t', '😀'), fc.boolean()),
    (source, separator, skipsSpace) => repr(readCsv(source, { separator, quote: '"', skipsSpace })),
  );
});

it('reads and writes CSV in str_zip', () => {
  const row = json(textOf('a,,""; ', 8));
  return expectAgreement(
    ['str_zip($0, $1, combine_sep=$2, sep=";")', 'zipped($0, $1, $2)', row, row, json(textOf('#\n', 1))],
    `import csv, io
def zipped(left, right, link):
    out = io.StringIO()
    pairs = zip(*(next(csv.reader([row], skipinitialspace=True)) for row in (left, right)))
    csv.writer(out, delimiter=";").writerow(map(link.join, pairs))
    return out.getvalue()[:-2]`,
  );
});

import * as fc from 'fast-check';
import { expect } from 'vitest';
import { compileRules } from '../support/rules.ts';
import { askPython } from './python.ts';

/** Arguments travel as JSON text, which keeps long integers and tells floats from integers. */
export type Argument = fc.Arbitrary<string>;

/** An expression of the language, the same in Python, and what `$0`, `$1`... stand for in both. */
export type Comparison = readonly [rule: string, python: string, ...args: Argument[]];

export const json = (values: fc.Arbitrary<unknown>): Argument => values.map((value) => JSON.stringify(value));

export const textOf = (units: Iterable<string>, maxLength = 10) =>
  fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });

const floatJson = (value: number) => (Number.isFinite(value) ? value.toExponential() : String(value));

export const smallInt = json(fc.integer({ min: -12, max: 12 }));

export const int = fc
  .oneof(
    smallInt,
    fc.integer(),
    fc.maxSafeInteger(),
    fc.bigInt(2n ** 53n - 4n, 2n ** 53n + 4n),
    fc.bigInt(-(2n ** 90n), 2n ** 90n),
    fc.bigInt(-(2n ** 1100n), 2n ** 1100n),
  )
  .map(String);

export const float = fc.oneof(
  fc.double().map(floatJson),
  fc.integer({ min: -99_999, max: 99_999 }).map((value) => floatJson(value / 1000)),
  fc.integer({ min: -400, max: 400 }).map((value) => floatJson(value / 16)),
  fc.constantFrom('0.0', '-0.0', '1.0', '-1.0', '1e16', '1e22', '9.5', '5e-324', 'NaN', 'Infinity', '-Infinity'),
);

export const number = fc.oneof(int, float);

const ROWS = 1500;

/** Runs both sides on the same generated arguments, and gives each result's `repr`, or 'raises'. */
export async function resultsOf([rule, python, ...args]: Comparison, prelude = '') {
  const rows = (await fc.sample(fc.tuple(...args), { numRuns: ROWS })).map((row) => `[${row.join()}]`);
  const expected = askPython(
    `import math\n${prelude}\ndef answer(row):\n    a = json.loads(row)\n    return ${python.replace(/\$(\d)/g, 'a[$1]')}`,
    rows.map((row) => [row]),
  );
  expect(expected.filter((result) => result !== 'raises').length).toBeGreaterThan(ROWS / 20);
  const run = await compileRules(`show(${rule.replace(/\$(\d)/g, 'lst_get(v("row"), $1)')})`);
  const outcome = (row: string) => {
    try {
      return run({ row })[0]?.fields.shown;
    } catch {
      return 'raises';
    }
  };
  return rows.map((row, at) => ({ row, python: expected[at], sluice: outcome(row) }));
}

export async function expectAgreement(comparison: Comparison, prelude = '') {
  const results = await resultsOf(comparison, prelude);
  expect(results.filter(({ python, sluice }) => python !== sluice).slice(0, 5)).toEqual([]);
}

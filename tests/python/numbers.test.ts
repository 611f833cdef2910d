import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Comparison, expectAgreement, float, int, json, number, resultsOf, smallInt, textOf } from './calls.ts';

const numeral = json(textOf([...'0011279_-+.eE afxob٣𝟗\t\x1c\x85\xa0\ufeff', '0x', '0b', 'inf', 'nan', 'Infinity'], 5));
const base = json(fc.constantFrom(0, 1, 2, 8, 10, 16, 36, 37));
const places = fc.oneof(smallInt, json(fc.integer({ min: -330, max: 330 })));
const operand = fc.oneof(number, fc.constantFrom('true', 'false', 'null', '"ab"', '""', '[1, 2.0]', '[]', '{}'));

it.each<Comparison>([
  ['op_add($0, $1)', '$0 + $1', operand, operand],
  ['op_sum($0, $1, $2)', '0 + $0 + $1 + $2', number, number, number],
  ['op_sub($0, $1)', '$0 - $1', number, number],
  ['op_mul($0, $1)', '$0 * $1', number, number],
  ['op_mul($1, $0)', '$1 * $0', operand, smallInt],
  ['op_div_true($0, $1)', '$0 / $1', number, number],
  ['op_div_true($0, op_pow(2, 1090))', '$0 / 2 ** 1090', int],
  ['op_div_floor($0, $1)', '$0 // $1', number, number],
  ['op_mod($0, $1)', '$0 % $1', number, number],
  ['op_pow($0, $1)', '$0 ** $1', fc.oneof(smallInt, json(fc.integer())), smallInt],
  ['op_neg($0)', '-$0', number],
  ['op_abs($0)', 'abs($0)', number],
  ['op_round($0)', 'round($0)', number],
  ['op_round($0, $1)', 'round($0, $1)', number, places],
  ['mat_ceil($0)', 'math.ceil($0)', number],
  ['mat_floor($0)', 'math.floor($0)', number],
  ['mat_fabs($0)', 'math.fabs($0)', number],
  ['mat_sqrt($0)', 'math.sqrt($0)', number],
  ['mat_degrees($0)', 'math.degrees($0)', number],
  ['mat_radians($0)', 'math.radians($0)', number],
  ['op_eq($0, $1)', '$0 == $1', operand, operand],
  ['op_le($0, $1)', '$0 <= $1', operand, operand],
  ['op_gt($0, $1)', '$0 > $1', operand, operand],
  ['op_max($0, $1, $2)', 'max($0, $1, $2)', number, number, number],
  ['op_min([$0, $1])', 'min([$0, $1])', operand, operand],
  ['ct_int($0)', 'int($0)', fc.oneof(operand, numeral)],
  ['ct_int($0, $1)', 'int($0, $1)', numeral, base],
  ['ct_float($0)', 'float($0)', fc.oneof(operand, numeral)],
  ['ct_bool($0)', 'bool($0)', operand],
  ['[ct_hex($0), ct_oct($0), ct_bin($0)]', '[hex($0), oct($0), bin($0)]', int],
])('%s', (...comparison) => expectAgreement(comparison));

const ofOne = ['exp', 'log', 'log10', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atanh'];
const ofTwo = ['log', 'atan2', 'hypot'];

it.each<Comparison>([
  ...ofOne.map((name): Comparison => [`mat_${name}($0)`, `math.${name}($0)`, number]),
  ...ofTwo.map((name): Comparison => [`mat_${name}($0, $1)`, `math.${name}($0, $1)`, number, number]),
  ['op_pow($0, $1)', 'float($0 ** $1)', float, number],
])('%s is within the last digits, which depend on the C library', async (...comparison) => {
  const differing = (await resultsOf(comparison)).filter(({ python, sluice }) => python !== sluice);
  const isClose = ({ python, sluice }: (typeof differing)[number]) =>
    Math.abs(Number(sluice) / Number(python) - 1) < 3 * Number.EPSILON;
  expect(differing.filter((result) => !isClose(result)).slice(0, 5)).toEqual([]);
});

const moderate = json(fc.integer({ min: 1, max: 300_000 }).map((value) => value / 10_007));

it.each<Comparison>([
  ['mat_exp($0)', 'math.exp($0)', moderate],
  ['mat_log($0)', 'math.log($0)', moderate],
  ['op_pow($0, $1)', '$0 ** $1', moderate, fc.oneof(moderate, smallInt)],
])('%s has the same last digit in 99 cases of 100', async (...comparison) => {
  const results = await resultsOf(comparison);
  expect(results.filter(({ python, sluice }) => python !== sluice).length).toBeLessThan(results.length / 100);
});

import * as fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { attempt, LimitError, PatternError } from '../errors.ts';
import { parseJson } from '../json-parse.ts';
import { repr } from '../repr.ts';
import { WATCHDOG_NEEDED, withoutWatchdog } from '../watchdog.ts';
import { compileJmespath } from './compile.ts';
import { jmespathParser } from './parse.ts';

beforeAll(() => jmespathParser.load());

const search = (expression: string, json: string) => repr(compileJmespath(expression)(parseJson(json)));

describe('searching', () => {
  it.each([
    ['[?@ == `9007199254740993`]', '[9007199254740992, 9007199254740993]', '[9007199254740993]'],
    ['`{"2": 1.0, "1": 2}`', '0', "{'2': 1.0, '1': 2}"],
    ['length(@.tags)', '{"tags": "é😀"}', '2'],
    ['constructor || __proto__', '{}', 'None'],
    ['"a@`b"', '{"a@`b": 1}', '1'],
    ["'it\\'s \\'so\\''", '0', "\"it's 'so'\""],
    ['[?@]', '[0, "", [], {}, false, 0.0]', '[0, 0.0]'],
    ['[?@ == `1`]', '[1, 1.0, true]', '[1, 1.0]'],
    ['sum(@)', '[9007199254740991, 2]', '9007199254740993'],
    ['sort_by(@, &k)[*].v', '[{"k": 2, "v": 1}, {"k": 1.5, "v": 2}, {"k": 2, "v": 3}]', '[2, 1, 3]'],
    ['to_string(@)', '{"a": ["é", 1.0]}', String.raw`'{"a":["\\u00e9",1.0]}'`],
    ['{x: a[::2], y: a[1::]}', '{"a": [1, 2, 3]}', "{'x': [1, 3], 'y': [2, 3]}"],
    ['a\r\n.b', '{"a": {"b": 1}}', '1'],
  ])('%s on %s', (expression, json, found) => expect(search(expression, json)).toBe(found));

  it('names a value of the wrong type', () => {
    expect(() => search('abs(@)', '"1"')).toThrow("abs() expected a number, got '1'");
  });

  it('stops a join that would be too large', () => {
    const parts = ['x'.repeat(2 ** 20), ...Array(20).fill('')];
    expect(() => compileJmespath('join(@[0], @)')(parts)).toThrow(LimitError);
  });

  it('asks for the watchdog before doubling data many times', () => {
    expect(() => withoutWatchdog(() => search(`${'[@,@]|'.repeat(40)}@`, '1'))).toThrow(WATCHDOG_NEEDED);
  });
});

describe('a bad expression', () => {
  it.each([
    ['', 'ends too early'],
    ['a.', 'missing'],
    ['a = `1`', 'write =='],
    ['[a b]', 'comma is missing'],
    ['user-agent', 'double quotes'],
    ['城市', 'double quotes'],
    ["a == 'b", 'not closed'],
    ['a[::0]', 'cannot be zero'],
    ['a[:::]', 'at most two colons'],
    ['a[1:2:3:]', 'at most two colons'],
    ['[ : 1 : : ].b', 'at most two colons'],
    ['length(a,)', 'after the last comma'],
    ['(length)(a)', 'directly before ('],
    ['size(a)', 'no function size()'],
    ['length(a, b)', 'length() takes'],
    ['sort_by(a, b)', 'begins with &'],
  ])('%j is refused', (expression, reason) => {
    expect(() => compileJmespath(expression)).toThrow(PatternError);
    expect(() => compileJmespath(expression)).toThrow(reason);
  });

  it.each([300, 100_000])('is refused at %i levels', (levels) => {
    expect(() => compileJmespath(`${'!'.repeat(levels)}a`)).toThrow('nests');
  });

  it('never fails in any other way', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab.[]{}()*?@&|!<=,:`\'"\\1- ', 'map(', '[?'), maxLength: 8 });
    const data = parseJson('{"a": [{"b": 1}]}');
    const answers = (expression: string) => {
      expect(() => attempt(() => compileJmespath(expression)(data))).not.toThrow();
    };
    await fc.assert(fc.property(text, answers), { numRuns: 3000 });
  });
});

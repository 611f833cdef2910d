import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PatternError } from '../../python/errors.ts';
import { LogEvent } from '../../runtime/event.ts';
import { parseQuery } from './parse.ts';
import { compileQuery, compileTree } from './query.ts';
import { escapeName } from './tokens.ts';
import { termsOf } from './tree.ts';

const event = LogEvent.fromFields({
  code: '503',
  id: '9007199254740993',
  took: '0.25',
  note: 'disk "sda" is 9*9% full 😀',
  empty: '',
  state: 'OR',
  path: 'C:\\temp',
  '__tag__:pod': 'web-1',
});

function faultOf(query: string) {
  try {
    compileQuery(query);
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    const { span, replacement } = error.fault;
    return { message: error.message, marked: span && query.slice(span.from, span.to), replacement, span };
  }
  return undefined;
}

describe('a query', () => {
  it.each([
    'disk',
    'nothing disk',
    'code: 03',
    'code == 5?3',
    'code=503.0',
    'code: [503, *]',
    'took: [-1, .25]',
    'id > 9007199254740992',
    'note: "\\"sda\\""',
    'note: 9\\*9',
    'note=="disk*full ?"',
    'note~="\\"\\w+\\""',
    'code~=^5',
    'empty: *',
    'empty==""',
    'state==OR and code>1',
    'path=="C:\\temp"',
    'path=="C:\\\\temp"',
    '__tag__\\:pod: web',
    'NOT absent: *',
    'note: (tape || disk && !floppy)',
    'disk or nothing and never',
    'not(nothing)',
  ])('fits: %s', (query) => expect(compileQuery(query)(event)).toBe(true));

  it.each([
    'code',
    'DISK',
    'code==50',
    'code==5?',
    'code > 503',
    'id = 9007199254740992',
    'note > 0',
    'empty <= 0',
    'empty: "?"',
    'note=="*full ??"',
    'absent==""',
    'absent: [*, *]',
    'not disk and nothing',
    '(disk or nothing) and never',
    'code: (disk)',
  ])('does not fit: %s', (query) => expect(compileQuery(query)(event)).toBe(false));

  it.each([
    ['os=linux', '=', '=='],
    ['a != b', 'a != b', 'not a==b'],
    ['a => 1', '=>', '>='],
    ['a: [1 TO 5]', '[1 TO 5]', '[1, 5]'],
    ['"a": b', '"a"', 'a'],
    ['a & b', '&', 'and'],
    ['__tag__:pod==x', ':', '\\:'],
    ['url: http://example.com and b', 'http://example.com', '"http://example.com"'],
    ['a)', ')', ''],
    ['(a', '(', undefined],
    ['a and', 'and', undefined],
    ['a: not b', ':', undefined],
    ['a: "b\\"', '"', undefined],
    ['a > b', 'b', undefined],
    ['a: (b: c)', 'b', undefined],
    ['x and a~="b\\q"', '\\q', undefined],
  ])('marks the fault in %s', (query, marked, replacement) => {
    expect(faultOf(query)).toMatchObject({ marked, replacement });
  });

  it.each(['(', '!'])('refuses endless %s', (opener) => {
    expect(faultOf(`${opener.repeat(100_000)}a`)?.message).toContain('limit');
  });

  it('has terms that can be tried one by one', () => {
    const text = 'code>=500 and not (state==WA or disk)';
    const tried = termsOf(parseQuery(text)).map((term) => [text.slice(term.from, term.to), compileTree(term)(event)]);
    expect(tried).toEqual([
      ['code>=500', true],
      ['state==WA', false],
      ['disk', true],
    ]);
  });

  it('ends on many wildcards that almost fit', () => {
    expect(compileQuery(`a==${'*a'.repeat(60)}b`)(LogEvent.fromFields({ a: 'a'.repeat(5000) }))).toBe(false);
  });

  it('reads wildcards as the regex that they stand for', async () => {
    const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    await fc.assert(
      fc.property(textOf('a', 'b', '😀', '*', '?'), textOf('a', 'b', '😀'), (wildcard, f) => {
        const regex = wildcard.replaceAll('?', '.').replaceAll('*', '.*');
        expect(compileQuery(`f:"${wildcard}"`)(LogEvent.fromFields({ f }))).toBe(new RegExp(regex, 'u').test(f));
        expect(compileQuery(`f=="${wildcard}"`)(LogEvent.fromFields({ f }))).toBe(
          new RegExp(`^${regex}$`, 'u').test(f),
        );
      }),
      { numRuns: 2000 },
    );
  });

  it('can name any field', async () => {
    await fc.assert(
      fc.property(fc.string({ minLength: 1 }), (name) =>
        compileQuery(`${escapeName(name)}==x`)(LogEvent.fromEntries([[name, 'x']])),
      ),
    );
  });

  it('gives a result or a marked fault for any text', async () => {
    const unit = fc.constantFrom(...'()[]":=<>~!&|*?\\, a1.😀', ' and ', ' not ', 'code', '~=', '==', '[1,2]');
    await fc.assert(
      fc.property(fc.oneof(fc.string({ unit }), fc.string({ unit: 'binary' })), (text) => {
        const fault = faultOf(text);
        if (!fault) expect(compileQuery(text)(event)).toBeTypeOf('boolean');
        else if (text.trim()) expect(fault.span?.to).toBeLessThanOrEqual(text.length);
      }),
      { numRuns: 3000 },
    );
  });
});

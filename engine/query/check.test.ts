import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkJobQuery, splitJobQuery } from './check.ts';

const marked = (text) => checkJobQuery(text).map(({ code, span }) => `${code}: ${text.slice(span.from, span.to)}`);

function fixed(text) {
  const [{ span, insert }] = checkJobQuery(text)[0].fixes[0].edits;
  return text.slice(0, span.from) + insert + text.slice(span.to);
}

const USE = { logstore: 'access', needed: [] };

describe('checkJobQuery', () => {
  it.each([
    ['* | select a, count(*) as n group by a limit 10', []],
    ["-- by a | b\nselect a || 'x' as b from log limit 1\n", []],
    ['* | select a as a, max(b) as b group by a, b limit 1', []],
    ['status:200', ['bad-query: ']],
    ['  a and ) | select 1 limit 1', ['bad-query: )']],
    ['* |\n select from log limit 1\n', ['bad-query: from']],
    ["* | select 'open limit 1", ["bad-query: '"]],
    ['* | select coutn(a), lower(a, b) limit 1', ['bad-query: coutn', 'bad-query: lower']],
    ['* | select a limit 1000001', ['bad-query: 1000001']],
    ['* | select a from (select a from log limit 5)', ['no-limit: ']],
    ['* | select * from (select lower(a) as a group by "a") limit 1', ['alias-clash: "a"']],
  ])('%j', (text, expected) => {
    expect(marked(text)).toEqual(expected);
  });

  it.each([
    ['* | select a, count(*) as n', 'must be in GROUP BY'],
    ['* | select count(*) from other', 'no table "other"'],
    ['* | select a as n, b as n', 'More than one column'],
    ["* | select date_trunc('minute', __time__) as __time__", 'to_unixtime()'],
  ])('finds, for a known source, that %j can never run', (text, part) => {
    expect(checkJobQuery(`${text} limit 1`, USE)).toMatchObject([
      { severity: 'error', column: 5, message: expect.stringContaining(part) },
    ]);
  });

  it.each([
    '* | select a, sum(b) from (select * from access) group by a',
    "* | select to_unixtime(date_trunc('minute', __time__)) as __time__, count(*) group by 1",
    '* | select sum(__value__) from "access.prom"',
  ])('finds nothing in %j', (text) => {
    expect(checkJobQuery(`${text} limit 1`, USE)).toEqual([]);
  });

  it.each([
    ['a as b', 1],
    ['a', 0],
    ['*', 0],
  ])('needs the column a of select %s', (items, faults) => {
    expect(checkJobQuery(`* | select ${items} limit 1`, { ...USE, needed: ['a'] })).toHaveLength(faults);
  });

  it('gives the line, and the function that was meant', () => {
    expect(checkJobQuery('* |\nselect\n  lowr(a) limit 1')).toMatchObject([
      { severity: 'error', line: 3, column: 3, message: expect.stringContaining('Did you mean lower?') },
    ]);
  });

  it.each([
    ['* | select a; -- all\n', '* | select a LIMIT 1000000; -- all\n'],
    ['select b, a / 60 as a group by b, a limit 9', 'select b, a / 60 as a group by b, 2 limit 9'],
  ])('fixes %j', (text, expected) => {
    expect(fixed(text)).toBe(expected);
    expect(checkJobQuery(expected)).toEqual([]);
  });

  it('marks a place within any text', async () => {
    const words = fc.constantFrom(...`* | select a , ( ) ' " as group by limit 1 ; -- \n sum with`.split(' '));
    await fc.assert(
      fc.property(fc.array(words), (parts) => {
        const text = parts.join(' ');
        expect(checkJobQuery(text).filter(({ span }) => span.from < 0 || span.to > text.length)).toEqual([]);
      }),
    );
  });
});

it.each([
  ["select a || '|' from log", '*', "select a || '|' from log"],
  ['select failed | select count(*)', 'select failed', 'select count(*)'],
  ['/* x | select y */ (SELECT 1)', '*', '/* x | select y */ (SELECT 1)'],
])('splits %j', (text, search, sql) => {
  expect(splitJobQuery(text)).toMatchObject({ search, sql });
});

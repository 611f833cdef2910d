import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mergeTexts, mergeValues } from './merge.ts';

const lines = (letters) => letters && [...letters].join('\n');
const markConflict = ({ line, ours, theirs }) => [`<${line}:`, ...ours, '|', ...theirs, '>'];
const rejectConflict = () => expect.unreachable();

describe('mergeTexts', () => {
  it.each([
    ['abcde', 'Abcde', 'abcdE', 'AbcdE'],
    ['abcde', 'bcde', 'abcxde', 'bcxde'],
    ['abc', 'aXc', 'aXc', 'aXc'],
    ['abc', 'aXc', 'aYc', 'a<2:X|Y>c'],
    ['abc', 'Abc', 'aBc', '<1:Ab|aB>c'],
    ['ab', 'axb', 'ayb', 'a<2:x|y>b'],
    ['abcde', 'ae', 'abCde', 'a<2:|bCd>e'],
    ['abcde', 'xAbXde', 'abYdE', 'xAb<4:X|Y>dE'],
    [undefined, 'abXde', 'bYdez', '<1:a|>b<3:X|Y>de<6:|z>'],
  ])('%s, edited to %s and to %s, gives %s', (base, ours, theirs, expected) => {
    expect(mergeTexts(lines(base), lines(ours), lines(theirs), markConflict).replaceAll('\n', '')).toBe(expected);
  });

  it('gives the one edit when the other side made none, or the same', async () => {
    const text = fc.array(fc.constantFrom('a', 'b', '')).map((all) => all.join('\n'));
    await fc.assert(
      fc.property(text, text, (base, edited) => {
        expect(
          [
            [edited, base],
            [base, edited],
            [edited, edited],
          ].map((sides) => mergeTexts(base, ...sides, rejectConflict)),
        ).toEqual([edited, edited, edited]);
      }),
    );
  });
});

describe('mergeValues', () => {
  const list = (text) => text.split(' ').map(([name, value]) => ({ name, ...(value && { value }) }));

  it.each([
    ['a b', 'b a', 'a1 b', 'b a1', false],
    ['a b', 'a', 'a1 b', 'a1', false],
    ['a b', 'a1 b', 'a b c', 'a1 b c', false],
    ['a b', 'a b c', 'a b d', 'a b c d', false],
    ['a b', 'a b c', 'b a', 'b a c', false],
    ['a b c', 'b a c', 'c a b', 'b a c', true],
    ['a b', 'a', 'a b1', 'a', true],
    ['a b', 'a b1', 'a', 'a b1', true],
  ])('makes the change from %j to %j in %j', (base, changed, onto, merged, clashes) => {
    let clashed = false;
    const found = mergeValues(list(base), list(changed), list(onto), (conflict) => {
      clashed = true;
      return conflict.changed;
    });
    expect([found, clashed]).toEqual([list(merged), clashes]);
  });
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileRegex } from './index.ts';
import { parseRegex } from './parse.ts';
import { Prefilter } from './prefilter.ts';

const unmetIn = (sources, text) => [...new Prefilter(sources.map((source) => parseRegex(source).root)).unmetIn(text)];

it('counts the words, or choices of words, that a text lacks', () => {
  const sources = ['(Fire|Water)fox/', String.raw`[Bb]ot/\d (?:beta)?`, 'fox|x', 'Opera.*Mini'];
  expect(unmetIn(sources, 'WATERFOX/1 robot/2')).toEqual([0, 0, 0, 2]);
  expect(unmetIn(sources, 'Firebird Mini')).toEqual([1, 1, 0, 1]);
});

it('never rules out a pattern that matches', async () => {
  const word = fc.constantFrom('abc', 'aB', 'bca', 'c', 'ABCA', 'é');
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.constantFrom('[Aa]', '[ab]', '.', '[^a]'),
      fc.array(tie('pattern'), { maxLength: 3 }).map((items) => items.join('')),
      fc.tuple(tie('pattern'), tie('pattern')).map((items) => `(${items.join('|')})`),
      fc.tuple(tie('pattern'), fc.constantFrom('?', '+', '*', '{2}')).map(([body, count]) => `(?:${body})${count}`),
      tie('pattern').map((body) => `(?!${body})`),
    ),
  }));
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(''));
  await fc.assert(
    fc.property(fc.array(pattern, { minLength: 5 }), text, (sources, subject) => {
      const unmet = unmetIn(sources, subject);
      expect(sources.filter((source, at) => unmet[at] > 0 && compileRegex(source).test(subject))).toEqual([]);
    }),
    { numRuns: 300 },
  );
});

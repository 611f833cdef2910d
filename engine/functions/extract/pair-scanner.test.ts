import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileRegex, escapeRegex } from '../../python/regex/index.ts';
import { quotedPairFinder } from './key-value.ts';
import { pairScanner } from './pair-scanner.ts';

function expectSamePairs(separator, quote, texts) {
  const general = quotedPairFinder(compileRegex(escapeRegex(separator)), quote, false);
  const pairsOf = (find) =>
    texts.map((text) => {
      const pairs = [];
      find(text, (...pair) => pairs.push(pair));
      return pairs;
    });
  expect(pairsOf(pairScanner(separator, quote, general))).toEqual(pairsOf(general));
}

it('finds the pairs that the regex finds', async () => {
  const mark = fc.constantFrom('=', '=', ':', '"', '"', "'", '-', '%', ' ', '\0', '=:');
  const unit = fc.constantFrom('a', 'a', '7', '=', '=', ...':"\'-%~ \t\n\0\\é名\u3000😀𝒳');
  const text = fc.array(unit, { maxLength: 24, size: 'max' }).map((units) => units.join(''));
  await fc.assert(
    fc.property(mark, mark, fc.array(text, { minLength: 20 }), (separator, quote, texts) =>
      expectSamePairs(separator, quote[0], texts),
    ),
    { numRuns: 300 },
  );
});

it('agrees with the regex on each kind of blank, and on long text', () => {
  const all = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const blanks = all.filter((character) => compileRegex(String.raw`\s`).test(character));
  const texts = blanks.map((blank) => 'a_=_1_b_=_"_2_"_'.replaceAll('_', blank));
  expectSamePairs('=', '"', [...texts, `a=${'1'.repeat(70_000)} b=2`]);
});

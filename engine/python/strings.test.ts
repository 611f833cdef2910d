import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { countCodePoints, sliceCodePoints } from './code-points.ts';
import { swapCase, title } from './unicode.ts';

const text = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\ud800', '\udc00') }));

it('counts and slices text as a list of its code points', async () => {
  const property = fc.property(text, fc.nat(12), fc.nat(12), (value, from, to) => {
    const characters = Array.from(value);
    expect(countCodePoints(value)).toBe(characters.length);
    expect(sliceCodePoints(value, from, to)).toBe(characters.slice(from, to).join(''));
  });
  await fc.assert(property, { numRuns: 500 });
});

it.each(Object.entries({ title, swapCase }))('%s treats ASCII alike with and without other text', async (_, map) => {
  await fc.assert(fc.property(fc.string(), (ascii) => `${map(ascii)}€` === map(`${ascii}€`)));
});

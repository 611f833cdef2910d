import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { memoize, rememberLast } from './cache.ts';
import { attempt, PyError } from './errors.ts';

function shout(text) {
  if (text === 'bad') throw new PyError('bad text');
  return text.toUpperCase();
}

it.each([
  ['rememberLast', rememberLast(shout)],
  ['memoize', memoize(shout, 2)],
])('%s gives what the function gives, and fails where it fails', async (_, remembering) => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('', 'a', 'b', '7', '__proto__', 'bad')), (texts) => {
      const results = (compute) => texts.map((text) => attempt(() => compute(text)));
      expect(results(remembering)).toEqual(results(shout));
    }),
  );
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeBytes, ERROR_MODES } from '../../python/codecs.ts';
import { attempt } from '../../python/errors.ts';
import { quote, unquote, unquoteWith } from './percent.ts';

it('quotes as encodeURIComponent does, and five more characters', async () => {
  const strict = (text) =>
    encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${Buffer.from(mark).toString('hex').toUpperCase()}`);
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (text) => quote(text) === strict(text)),
  );
});

it('unquotes UTF-8 by the short cut as it does byte by byte', async () => {
  const unit = fc.constantFrom(
    ...'a + % é 😀 %41 %2b %C3 %A9 %C3%A9 %E4%B8%AD %ED%A0%80 %EF%BB%BF %C0%80 %zz'.split(' '),
  );
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 5 }), fc.constantFrom(...ERROR_MODES), (text, errors) => {
      const decode = (bytes) => decodeBytes(bytes, 'utf8', errors);
      expect(attempt(() => unquote(text, decode))).toBe(attempt(() => unquoteWith(text, decode)));
    }),
    { numRuns: 500 },
  );
});

import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { difference, divide, floorDivide, modulo, multiply, sum } from './arithmetic.ts';
import { attempt } from './errors.ts';
import { fixedText, nearestFloat, nearestInteger, ratioOf, scale, significantDigits } from './exact.ts';

const smallInt = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.integer(), fc.maxSafeInteger());
const size = fc.oneof(
  fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }),
  fc.nat(9999).map((value) => value / 32),
);

describe('the path for small ints', () => {
  it.each(Object.entries({ sum, difference, multiply, floorDivide, modulo, divide }))(
    'gives what the path for long ones gives in %s',
    async (_, operator) => {
      const property = fc.property(smallInt, smallInt, (a, b) => {
        expect(attempt(() => operator(a, b))).toEqual(attempt(() => operator(BigInt(a), BigInt(b))));
      });
      await fc.assert(property, { numRuns: 1000 });
    },
  );
});

describe('exact values of floats', () => {
  it('come back as the same float', async () => {
    await fc.assert(fc.property(size, (value) => nearestFloat(ratioOf(value)) === value));
  });

  it('give the digits of fixedText', async () => {
    const property = fc.property(size, fc.nat(6), (value, places) => {
      expect(BigInt(fixedText(value, places).replace('.', ''))).toBe(
        nearestInteger(scale(ratioOf(value), 10n, places)),
      );
    });
    await fc.assert(property, { numRuns: 1000 });
  });

  it('give the digits of significantDigits', async () => {
    const property = fc.property(size, fc.integer({ min: 1, max: 6 }), (value, count) => {
      const [digits, exponent] = significantDigits(value, count);
      expect(BigInt(digits)).toBe(nearestInteger(scale(ratioOf(value), 10n, count - 1 - exponent)));
    });
    await fc.assert(property, { numRuns: 1000 });
  });
});

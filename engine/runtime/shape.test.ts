import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Shape } from './shape.ts';

const NAMES = Array.from({ length: 120 }, (_, n) => `k${n}`);

it('is a list of names, whichever shapes it branched from and however wide it is', async () => {
  const branch = fc.tuple(fc.nat(), fc.subarray(NAMES));
  await fc.assert(
    fc.property(fc.array(branch, { minLength: 6 }), (branches) => {
      const made = [[Shape.EMPTY, []]];
      for (const [from, added] of branches) {
        let [shape, names] = made[from % made.length];
        for (const name of added.filter((each) => !names.includes(each))) {
          [shape, names] = [shape.with(name), [...names, name]];
          made.push([shape, names]);
        }
      }
      for (const [shape, names] of made) {
        expect(shape.names.join()).toBe(names.join());
        expect(NAMES.filter((name) => shape.positionOf(name) !== names.indexOf(name))).toEqual([]);
        expect(names.filter((name) => shape.successor(name))).toEqual([]);
      }
    }),
    { numRuns: 20 },
  );
});

it('comes to share one shape among wide events whose names stay the same', () => {
  const shapes = NAMES.map(() => Shape.of(NAMES.toReversed()));
  expect(shapes.at(-1)).toBe(shapes.at(-2));
});

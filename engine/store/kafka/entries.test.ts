import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { Entries, keyOf } from './entries.ts';

const ENTRY = { scope: 'records/shop/1', name: 'job/a b' };
type Written = Parameters<Entries['apply']>;

function replay(log: Written[]) {
  const entries = new Entries(() => {});
  for (const written of log) entries.apply(...written);
  return entries;
}

const write = (slot: string, revision: number, value: unknown): Written => [
  keyOf(ENTRY, slot),
  { revision, json: JSON.stringify(value), timestamp: 0 },
];

it('lets the first of two writes from one revision count', () => {
  const entries = replay([write('x', 1, 'first')]);
  expect(entries.apply(...write('y', 1, 'second'))).toBe(false);
  expect(entries.list(ENTRY.scope, z.unknown())).toEqual([[ENTRY.name, 'first']]);
  expect(entries.waste(() => true)).toEqual([keyOf(ENTRY, 'y')]);
});

it('gives the same, whichever superseded records compaction has removed', async () => {
  const step = fc.record({ slot: fc.constantFrom('x', 'y', 'z'), revision: fc.nat(4), removed: fc.boolean() });
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      const log = steps.map(
        ({ slot, revision }, n): Written => (revision ? write(slot, revision, n) : [keyOf(ENTRY, slot), undefined]),
      );
      const compacted = log.filter(
        ([key], n) => !steps[n].removed || log.findLastIndex(([other]) => other === key) === n,
      );
      expect(replay(compacted).list(ENTRY.scope, z.unknown())).toEqual(replay(log).list(ENTRY.scope, z.unknown()));
    }),
    { numRuns: 500 },
  );
});

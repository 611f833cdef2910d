import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { emptyLedger } from '../../runtime/ledger.ts';
import { groupOfPacked } from '../../store/packed-logs.ts';
import { transformAll } from './transform-slice.ts';

const timesIn = (groups) => groups.flatMap(({ logs }) => logs.map(({ time }) => time));

it('fails just the events that kill the process, and can resume after any part', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.property(sizes, fc.uniqueArray(fc.nat(100), { maxLength: 4 }), fc.nat(60), async (sizes, poison, most) => {
      let time = 0;
      const groups = sizes.map((size, at) => ({
        cursor: 10 * at,
        receiveTime: 0,
        topic: '',
        source: '',
        tags: [],
        logs: Array.from({ length: size }, () => ({ time: time++, names: ['id'], values: ['1'] })),
      }));
      const script = {
        async transform(pack) {
          const taken = timesIn(pack().map((input) => groupOfPacked(input, input.logs))).slice(0, most + 1);
          if (taken.some((one) => poison.includes(one))) return undefined;
          return { ledger: { ...emptyLedger(), read: taken.length }, failures: [] };
        },
      };
      const [seen, failed] = [[], []];
      const slice = { groups, end: { cursor: 10 * sizes.length, skip: 0 } };
      for await (const [part, { failures }] of transformAll(slice, script.transform)) {
        seen.push(...timesIn(part.groups));
        if (failures.length > 0) failed.push(...timesIn(part.groups));
        const before = timesIn(groups.filter(({ cursor }) => cursor < part.end.cursor));
        expect(before.length + part.end.skip).toBe(seen.length);
      }
      expect(seen).toEqual(timesIn(groups));
      expect(failed).toEqual(seen.filter((one) => poison.includes(one)));
    }),
  );
});

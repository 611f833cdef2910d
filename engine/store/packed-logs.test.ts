import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyGroup } from '../../tests/support/any-group.ts';
import { FULL_GROUP_BYTES, joinGroups } from './joining.ts';
import { groupOfPacked, joinPacked, LogPacker } from './packed-logs.ts';
import { evenShards, shardOfKey } from './rules.ts';

it('gives back the logs that were packed, wherever they were cut', async () => {
  await fc.assert(
    fc.property(anyGroup, fc.iterator(fc.boolean(), { minLength: Infinity }), (group, cuts) => {
      const packer = new LogPacker(Buffer.alloc(1));
      const parts = group.logs.flatMap((log) => {
        packer.add(log);
        return cuts.next().value ? [packer.cut()] : [];
      });
      expect(groupOfPacked(group, joinPacked([...parts, packer.cut()])).logs).toEqual(group.logs);
    }),
  );
});

it('joins no groups past the size of a full one', () => {
  const logs = [{ time: 0, names: ['a'], values: ['x'.repeat(0.4 * FULL_GROUP_BYTES)] }];
  const groups = Array(5).fill({ group: { topic: '', source: '', tags: [], logs } });
  expect(joinGroups(groups, evenShards(1)).map(({ group }) => group.logs.length)).toEqual([2, 2, 1]);
});

it('joins groups without changing the order, or the topics, within any shard', async () => {
  const part = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom('0', '3', '8', 'f'));
  await fc.assert(
    fc.property(fc.array(part), fc.integer({ min: 1, max: 3 }), (parts, count) => {
      const shards = evenShards(count);
      const groups = parts.map(([topic, hashKey], time) => ({
        hashKey,
        group: { topic, source: '', tags: [], logs: [{ time, names: ['id'], values: ['1'] }] },
      }));
      const byShard = (all) =>
        shards.map(({ id }) =>
          all
            .filter(({ hashKey }) => shardOfKey(shards, hashKey) === id)
            .flatMap(({ group }) => group.logs.map(({ time }) => [group.topic, time])),
        );
      expect(byShard(joinGroups(groups, shards))).toEqual(byShard(groups));
    }),
  );
});

import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyGroup } from '../any-group.ts';
import { groupOf, logOf, WEB } from '../store.ts';
import { FIRST, SECOND, type Trial, write } from './trial.ts';

export function logsBehaviour(trial: Trial): void {
  const { groupsIn, put, restart, valuesIn } = trial;

  describe('writing and reading', () => {
    it('gives any group back as it was written', () =>
      fc.assert(
        fc.property(fc.array(anyGroup, { maxLength: 8 }), async (groups) => {
          const from = await trial.store.logs.cursor(FIRST, 'end');
          await trial.store.logs.append(groups.map((group) => ({ ...WEB, hashKey: '0', group })));
          const page = await trial.store.logs.read(FIRST, from, { count: 100 });
          expect(page.groups.map(({ cursor, receiveTime, ...group }) => group)).toEqual(groups);
          expect(page.next).toBe(await trial.store.logs.cursor(FIRST, 'end'));
        }),
        { numRuns: 25 },
      ));

    it('keeps the order of a large group', async () => {
      const logs = Array.from({ length: 20_000 }, (_, n) => logOf({ n: `${n}`.padStart(60) }, n % 7));
      await trial.store.logs.append([{ ...WEB, hashKey: '0', group: groupOf(...logs) }]);
      await restart();
      expect(JSON.stringify((await groupsIn()).flatMap((group) => group.logs))).toBe(JSON.stringify(logs));
    });

    it('keeps the order of many groups in one call', async () => {
      const ns = Array.from({ length: 5000 }, (_, n) => `${n}`);
      await put(...ns);
      expect(await valuesIn()).toEqual(ns);
    });

    it('routes by the leading digits of a hash key', async () => {
      const keys = ['0', '7F', `7${'f'.repeat(31)}`, '8', 'f'.repeat(32)];
      await trial.store.logs.append(keys.map((key) => write(key, key)));
      expect([await valuesIn(FIRST), await valuesIn(SECOND)]).toEqual([keys.slice(0, 3), keys.slice(3)]);
    });

    it('spreads writes that have no key', async () => {
      await trial.store.logs.append([...'abcd'].map((n) => ({ ...write(n), hashKey: undefined })));
      expect([(await groupsIn(FIRST)).length, (await groupsIn(SECOND)).length]).toEqual([2, 2]);
    });

    it('stores calls in their order, and a refused one spoils no other', async () => {
      const ns = Array.from({ length: 200 }, (_, n) => `${n}`);
      const results = await Promise.allSettled(
        ns.map((n) => trial.store.logs.append([write(n, n === '50' ? 'bad key' : '0')])),
      );
      expect(results.filter(({ status }) => status === 'rejected')).toHaveLength(1);
      expect(await valuesIn()).toEqual(ns.filter((n) => n !== '50'));
    });

    it('reads either all or nothing of a logstore that is being deleted', async () => {
      await put('a');
      const deleted = trial.store.catalog.deleteLogstore(WEB);
      const outcomes = await Promise.all(Array.from({ length: 30 }, () => valuesIn().then(String, ({ code }) => code)));
      await deleted;
      expect(outcomes.filter((outcome) => outcome !== 'a' && outcome !== 'logstore-missing')).toEqual([]);
    });

    it('stores no empty group', async () => {
      await trial.store.logs.append([{ ...WEB, hashKey: '0', group: groupOf() }]);
      expect(await trial.store.logs.cursor(FIRST, 'end')).toBe(await trial.store.logs.cursor(FIRST, 'begin'));
    });

    it('reads by count, up to an end, and stays at the end of the shard', async () => {
      await put('a', 'b', 'c');
      const [a, b, c] = await groupsIn();
      const end = await trial.store.logs.cursor(FIRST, 'end');
      expect(await trial.store.logs.read(FIRST, a.cursor, { count: 2 })).toEqual({ groups: [a, b], next: c.cursor });
      expect(await trial.store.logs.read(FIRST, b.cursor, { count: 9, end: c.cursor })).toEqual({
        groups: [b],
        next: c.cursor,
      });
      expect(await trial.store.logs.read(FIRST, b.cursor, { count: 9, end: b.cursor })).toEqual({
        groups: [],
        next: b.cursor,
      });
      expect(await trial.store.logs.read(FIRST, end + 5, { count: 9 })).toEqual({ groups: [], next: end });
    });

    it('gives large groups over several pages', async () => {
      await put(...[...'abcd'].map((letter) => letter.repeat(5_000_000)));
      const first = await trial.store.logs.read(FIRST, 0, { count: 1000 });
      const second = await trial.store.logs.read(FIRST, first.next, { count: 1 });
      expect(first.groups.length).toBeLessThan(4);
      expect(second.groups[0]?.logs[0]?.values[0]?.[0]).toBe('abcd'[first.groups.length]);
    });

    it('finishes its writes when it is closed, and takes no more', async () => {
      await Promise.all([put('a'), trial.store.close(), expect(put('b')).rejects.toMatchObject({ code: 'closed' })]);
      await restart();
      expect(await valuesIn()).toEqual(['a']);
    });
  });

  it('keeps the last checkpoint of each consumer and shard, until deleted', async () => {
    const at = (consumer: string, shard: number, cursor: number) => ({ ...WEB, consumer, shard, cursor });
    await trial.store.logs.append(
      [write('a')],
      [at('b/job', 1, 1), at('b/job', 0, 1), at('gone', 0, 1), at('a', 0, 4)],
    );
    await Promise.all([2, 3].map((cursor) => trial.store.logs.append([], [at('b/job', 0, cursor)])));
    await trial.store.logs.deleteCheckpoints(WEB, 'gone');
    const expected = [at('a', 0, 4), at('b/job', 0, 3), at('b/job', 1, 1)].map((saved) => ({
      ...saved,
      updateTime: trial.start,
    }));
    expect(await trial.store.logs.checkpoints(WEB)).toEqual(expected);
    await restart();
    expect(await trial.store.logs.checkpoints(WEB)).toEqual(expected);
  });
}

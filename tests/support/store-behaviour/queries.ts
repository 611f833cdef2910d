import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runQuery } from '../../../engine/query/index.ts';
import { fieldSql, tagSql, unpack } from '../../../engine/store/index.ts';
import { getReplacementRef } from '../../../engine/store/replacements.ts';
import { anyLog, anyText } from '../any-group.ts';
import { ALL_TIME, groupOf, logOf, WEB } from '../store.ts';
import { OTHER, SECOND, type Trial } from './trial.ts';

export function queriesBehaviour(trial: Trial): void {
  const { createOther, groupsIn, put, restart, valuesIn } = trial;

  async function session(range = ALL_TIME) {
    const opened = await trial.store.logs.openQuery(WEB, range);
    onTestFinished(() => opened.close());
    const select = async (columns: string, rest = '') =>
      (await opened.connection.runAndReadAll(`SELECT ${columns} FROM (${opened.relation}) ${rest}`)).getRows();
    return { ...opened, select };
  }

  it("a query takes fields' types from the index", async () => {
    const logs = [
      logOf({ n: '007', d: '2', code: '9', body: '{"a":{"n":"9"}}' }),
      logOf({ n: '7', d: 'x', code: '10.0', body: '{"a":{"n":10}}' }),
      ...['8.5', 'x', 'y', 'z'].map((n) => logOf({ n, body: `{"a":{"n":"${n}"}}` })),
    ];
    await trial.store.logs.append([{ ...WEB, group: groupOf(...logs) }]);
    const body = { type: 'json', json_keys: { 'a.n': { type: 'long' }, invalid: null } };
    const keys = { n: { type: 'long' }, d: { type: 'double' }, code: { type: 'text' }, body };
    await trial.store.catalog.updateLogstore(WEB, { index: { keys } });
    const query = async (text: string) =>
      (await runQuery(trial.store.logs, { ...WEB, ...ALL_TIME, query: text })).rows
        .map((row) => Object.values(row).join(' '))
        .join('; ');

    expect(await query('select max(N), max(d), max(code), max("BODY.a.n")')).toBe('7 2.0 9 10');
    expect(await query('select n, count(*) group by n order by n')).toBe('7 2; null 4');
    expect(await query("select count_if(n = '7'), count_if(n like '7%'), count_if(code > '5')")).toBe('2 2 1');
    expect(await query('n > 1 | select count(*)')).toBe('2');
    expect(await query('body.a.n > 8 not code:10 | select code order by code')).toBe('10.0; 9');

    // With replaced rows, the query runs in a filtered session.
    const replacement = { revision: 1, lastRevision: 1, logTimes: ALL_TIME, hasUnknownRows: false, updateTime: 0 };
    await trial.store.records.update(getReplacementRef(WEB, '0123456789abcdef-60'), () => replacement);
    expect(await query('select max(code), count(n)')).toBe('9 2');

    await trial.store.catalog.updateLogstore(WEB, { index: null });
    expect(await query('select max(code), count(n)')).toBe('10.0 6');
  });

  describe('a query session', () => {
    const RUNAWAY = 'SELECT count(*) FROM range(1000000) a, range(1000000) b WHERE a.range + b.range = -1';

    it('has the documented columns', async () => {
      const logs = [logOf({}), { ...logOf({ k: 'v' }, 101), nanos: 7 }];
      await trial.store.logs.append([
        { ...WEB, hashKey: 'f', group: { topic: 't', source: 's', tags: [['host', 'h']], logs } },
      ]);
      const { select } = await session();
      const received = BigInt((await groupsIn(SECOND))[0].receiveTime);
      const columns = '__time__, __time_ns_part__, __topic__, __source__, __receive_time__, __shard__, __position__';
      expect(
        await select(`${columns}, ${fieldSql('k')}, ${tagSql('host')}`, 'ORDER BY __cursor__, __position__'),
      ).toEqual([
        [100n, null, 't', 's', received, 1, 0, null, 'h'],
        [101n, 7n, 't', 's', received, 1, 1, 'v', 'h'],
      ]);
    });

    it('finds the first value of any name', () =>
      fc.assert(
        fc.property(anyLog, anyText, async ({ names, values }, absent) => {
          const time = trial.now++;
          await trial.store.logs.append([{ ...WEB, group: groupOf({ time, names, values }) }]);
          const query = await session({ from: time, to: time + 1 });
          const asked = [...names, absent];
          const [[packed, ...found]] = await query.select(['__fields__', ...asked.map(fieldSql)].join());
          expect(found).toEqual(asked.map((name) => values[names.indexOf(name)] ?? null));
          expect(unpack(String(packed))).toEqual({ names, values });
          expect((await query.names()).fields).toEqual([...new Set(names)]);
          await query.close();
        }),
        { numRuns: 20 },
      ));

    it('holds the events and names of its logstore and range, as they were when it began', async () => {
      await createOther();
      const logs = [
        logOf({ z: '', a: '' }, 9),
        logOf({ early: '' }, 9),
        logOf({ z: '', a: '' }, 10),
        logOf({ m: '' }, 19),
        logOf({ late: '' }, 20),
      ];
      await trial.store.logs.append([
        { ...WEB, group: { ...groupOf(...logs), tags: [['host', 'h']] } },
        { ...OTHER, group: groupOf(logOf({ other: '' }, 10)) },
      ]);
      const query = await session({ from: 10, to: 20 });
      await trial.store.logs.append([{ ...WEB, group: groupOf(logOf({ after: '' }, 15)) }]);
      expect(await query.select('__time__', 'ORDER BY 1')).toEqual([[10n], [19n]]);
      expect(await query.names()).toEqual({ fields: ['z', 'a', 'm'], tags: ['host'] });
    });

    it.each([
      ['a change', 'CREATE TABLE made (a INTEGER)', /read-only/],
      ['a file', "FROM read_text('package.json')", /disabled by configuration/],
      ['a setting', 'SET enable_external_access = true', /locked/],
    ])('refuses %s', async (_, sql, message) => {
      await expect((await session()).connection.run(sql)).rejects.toThrow(message);
    });

    it('lets writes through while many queries run, each of which can be interrupted', async () => {
      const sessions = await Promise.all(Array.from({ length: 5 }, () => session()));
      const stopped = sessions.map(({ connection }) => expect(connection.run(RUNAWAY)).rejects.toThrow(/Interrupted/));
      await put('a');
      for (const { connection } of sessions.toReversed()) connection.interrupt();
      await Promise.all(stopped);
      expect(await valuesIn()).toEqual(['a']);
    });

    it('streams a result until its taker has had enough', async () => {
      const take = vi
        .fn()
        .mockReturnValueOnce(undefined)
        .mockImplementation(() => expect.fail('enough'));
      await expect((await session()).connection.stream('FROM range(10000000000)', take)).rejects.toThrow('enough');
      expect(take).toHaveBeenCalledTimes(2);
    });

    it('does not hold up the deletion of its logstore', async () => {
      await put('a');
      const query = await session();
      await trial.store.catalog.deleteLogstore(WEB);
      await createOther();
      expect(await query.select(fieldSql('n'))).toEqual([['a']]);
    });

    it('is interrupted when the store closes', async () => {
      const stopped = expect((await session()).connection.run(RUNAWAY)).rejects.toThrow(/Interrupted/);
      await restart();
      await stopped;
    });
  });
}

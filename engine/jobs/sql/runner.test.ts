import * as fc from 'fast-check';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { T0 } from '../../../tests/support/sql-jobs.ts';
import { createSimulation } from '../../../tests/support/sql-simulation.ts';
import { groupOf, logOf, openTestStore } from '../../../tests/support/store.ts';
import { consumerGroupOf } from '../../protocol/jobs.ts';
import { histogram } from '../../query/index.ts';
import type { Store } from '../../store/index.ts';
import { stateKey } from '../records.ts';
import { dismissInstances, retryInstance, retryInstances } from './instance-replies.ts';
import { instanceIdOf } from './instances.ts';
import { pruneReplacements } from './replacement.ts';

const DAY = 86_400;
const COUNTS = `* | select __time__ - ${T0}, n order by 1, 2`;
const ONE_WINDOW = { toTime: T0 + 120 };

let store: Store;

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: T0 * 1000 });
  store = await openTestStore();
  return () => vi.useRealTimers();
});

const advanceClock = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);

async function simulate(...logstores: string[]) {
  const simulation = await createSimulation(store, ['access', ...logstores]);
  return {
    ...simulation,
    async runAfter(seconds: number) {
      advanceClock(seconds);
      await simulation.runUntilIdle();
    },
    async retry(name: string, force = false) {
      const job = await simulation.getJob(name);
      await retryInstance(store.records, job, instanceIdOf(job, T0 + 60), force);
      await simulation.runUntilIdle();
    },
  };
}

/** The job `counts` has counted two events in its only window. */
async function simulateOneWindow(configuration = {}) {
  const simulation = await simulate('counts');
  await simulation.write('access', [T0, T0 + 59]);
  await simulation.addJob('counts', { ...ONE_WINDOW, ...configuration });
  await simulation.runAfter(90);
  return simulation;
}

describe('the delay', () => {
  it.each([
    [{}, 30],
    [{ delay: 0 }, 0],
  ])('of the schedule %j is %i s', async (schedule, delay) => {
    const { addJob, runAfter, getInstances } = await simulate('counts');
    await addJob('counts', {}, schedule);
    await runAfter(59 + delay);
    expect(await getInstances('counts')).toEqual([]);
    await runAfter(1);
    expect(await getInstances('counts')).toHaveLength(1);
  });
});

describe('a window that receives late events', () => {
  it('is replaced in searches, SQL, histograms and reads', async () => {
    const { project, write, runAfter, query, consume, getInstances } = await simulateOneWindow();
    await write('access', [T0 + 1, T0 + 60]);
    await runAfter(2);
    expect(await query('counts', COUNTS)).toEqual(['0 3']);
    expect(await query('counts', 'n: 2')).toEqual([]);
    const buckets = await histogram(store.logs, { project, logstore: 'counts', query: '*', from: T0, to: T0 + 1 });
    expect(buckets).toMatchObject([{ count: 1 }]);
    expect(await consume('counts')).toMatchObject([{ values: ['3'] }]);
    expect(await getInstances('counts')).toMatchObject([{ state: 'SUCCEEDED', processedRows: 3, reruns: 1 }]);
  });

  it('is replaced as metric samples', async () => {
    const metrics = { dataFormat: 'log2metric', parameters: { metricKeys: '["n"]' } };
    const { write, runAfter, query } = await simulateOneWindow(metrics);
    await write('access', [T0]);
    await runAfter(2);
    expect(await query('counts', '* | select __value__ from "counts.prom"')).toEqual(['3.0']);
  });

  it('loses its old rows in a time range that has none of the new', async () => {
    const { write, runAfter, query } = await simulateOneWindow({
      script: `select ${T0} + 1000 * count(*) as __time__, count(*) as n`,
    });
    await write('access', [T0]);
    await runAfter(2);
    expect(await query('counts', COUNTS, { from: T0 + 2000, to: T0 + 2001 })).toEqual([]);
    expect(await query('counts', COUNTS)).toEqual(['3000 3']);
  });

  it('changes a downstream job, even if its new result is empty', async () => {
    const { addJob, write, runAfter, query } = await simulate('counts', 'totals');
    await write('access', [T0]);
    await addJob('totals', { ...ONE_WINDOW, sourceLogstore: 'counts' });
    await addJob('counts', { ...ONE_WINDOW, script: 'select count(*) as n having count(*) < 2' });
    await runAfter(90);
    expect(await query('totals', COUNTS)).toEqual(['0 1']);
    await write('access', [T0]);
    await runAfter(2);
    await runAfter(2);
    expect(await query('totals', COUNTS)).toEqual(['0 0']);
  });

  it('is found after a restart, also for a job that has no scan record', async () => {
    const { write, restart, runAfter, query, getJob } = await simulateOneWindow();
    await write('access', [T0]);
    await restart('counts');
    await runAfter(2);
    await write('access', [T0]);
    await store.records.put([{ ...stateKey(await getJob('counts'), 'scan'), value: null }]);
    await restart('counts');
    await runAfter(2);
    expect(await query('counts', COUNTS)).toEqual(['0 4']);
  });

  it('does not count its own rows in a job that writes to its source', async () => {
    const { write, runAfter, query } = await simulateOneWindow({ destLogstore: 'access' });
    await write('access', [T0]);
    await runAfter(2);
    await runAfter(60);
    expect(await query('access', '* | select n where n is not null')).toEqual(['3']);
  });

  it("keeps the index's types in a job that writes to its source", async () => {
    const { project, write, addJob, runAfter, query } = await simulate();
    await store.catalog.updateLogstore(
      { project, logstore: 'access' },
      { index: { keys: { level: { type: 'text' } } } },
    );
    for (const level of ['9', '10']) await write('access', [T0], { level });
    await addJob('counts', { ...ONE_WINDOW, destLogstore: 'access', script: '* | select max(level) as n' });
    await runAfter(90);
    expect(await query('access', '* | select n where n is not null')).toEqual(['9']);
  });

  it('is not reported if the search finds none of them', async () => {
    const { write, consume, runAfter, describe } = await simulateOneWindow({ script: 'info | select count(*) as n' });
    await consume('counts');
    await write('access', [T0], { level: 'debug' });
    await runAfter(2);
    expect((await describe('counts')).health).toMatchObject({ lateWindows: 0 });
  });

  it('is reported once a consumer has its rows, until a forced retry', async () => {
    const { write, consume, runAfter, query, describe, getInstances, retry } = await simulateOneWindow();
    await consume('counts');
    for (const times of [[T0], [T0, T0]]) {
      await write('access', times);
      await runAfter(2);
    }
    expect(await getInstances('counts')).toMatchObject([{ lateEvents: 3, lateReason: 'consumed' }]);
    expect((await describe('counts')).health).toMatchObject({ lateWindows: 1, lateEvents: 3 });
    expect(await consume('counts')).toMatchObject([{ values: ['2'] }]);
    await expect(retry('counts')).rejects.toThrow('cannot be withdrawn');
    await retry('counts', true);
    expect(await query('counts', COUNTS)).toEqual(['0 5']);
    expect((await describe('counts')).health).toMatchObject({ lateWindows: 0 });
  });

  it('counts only later events after its report is dismissed', async () => {
    const { write, consume, runAfter, getInstances, getJob } = await simulateOneWindow();
    await consume('counts');
    await write('access', [T0, T0]);
    await runAfter(2);
    expect(await dismissInstances(store.records, await getJob('counts'), undefined)).toBe(1);
    await write('access', [T0]);
    await runAfter(2);
    expect(await getInstances('counts')).toMatchObject([{ lateEvents: 1 }]);
  });

  it.each([
    ['is still kept', DAY + 1],
    ['has expired', 8 * DAY],
  ])('is reported after the period if its instance %s, until a retry', async (_, seconds) => {
    const { write, runAfter, query, getInstances, getJob } = await simulateOneWindow();
    await runAfter(seconds);
    await write('access', [T0]);
    await runAfter(2);
    expect(await getInstances('counts')).toMatchObject([{ from: T0, lateEvents: 1, lateReason: 'period' }]);
    expect(await query('counts', COUNTS)).toEqual(['0 2']);
    expect(await retryInstances(store.records, await getJob('counts'), 'late', false)).toBe(1);
    await runAfter(0);
    expect(await query('counts', COUNTS)).toEqual(['0 3']);
  });

  it('keeps its rows if its earlier events have expired', async () => {
    const { project, write, runAfter, query, getInstances } = await simulateOneWindow();
    await store.catalog.updateLogstore({ project, logstore: 'access' }, { retentionDays: 1 });
    advanceClock(DAY - 60);
    await store.logs.expire();
    await write('access', [T0]);
    await runAfter(0);
    expect(await getInstances('counts')).toMatchObject([{ lateEvents: 1, lateReason: 'expired' }]);
    expect(await query('counts', COUNTS)).toEqual(['0 2']);
  });

  it('has its replacement record only while the destination has its rows', async () => {
    const { project, write, runAfter } = await simulateOneWindow();
    await write('access', [T0]);
    await runAfter(2);
    for (const expectedCount of [1, 0]) {
      advanceClock(20 * DAY);
      await store.logs.expire();
      await pruneReplacements(store, project);
      expect(await store.records.list(project, 'replacement/')).toHaveLength(expectedCount);
    }
  });
});

describe('a manual retry', () => {
  it('replaces every copy that an earlier release wrote', async () => {
    const { project, addJob, getJob, restart, write, retry, query } = await simulate('counts');
    await write('access', [T0, T0]);
    await addJob('counts', ONE_WINDOW);
    advanceClock(90);
    const job = await getJob('counts');
    const times = { createTime: Date.now(), beginTime: Date.now(), updateTime: Date.now() };
    const counts = { processedRows: 1, resultRows: 1, writtenRows: 1, attempts: 2 };
    const instance = { scheduleTime: T0 + 60, from: T0, to: T0 + 60, state: 'SUCCEEDED', ...times, ...counts };
    const group = { ...groupOf(logOf({ n: '1' }, T0 + DAY)), tags: [['__instance_id__', instanceIdOf(job, T0 + 60)]] };
    await store.logs.append(
      [group, group].map((copy) => ({ project, logstore: 'counts', group: copy })),
      [],
      [
        { ...stateKey(job, `instance/${T0 + 60}`), value: instance },
        { ...stateKey(job, 'progress'), value: { next: T0 + 61 } },
      ],
    );
    await restart('counts');
    await retry('counts');
    expect(await query('counts', COUNTS)).toEqual(['0 2']);
    expect(await query('counts', '*', { from: T0 + DAY, to: T0 + DAY + 1 })).toEqual([]);
  });

  it('fills a destination that was consumed, deleted and created again', async () => {
    const { project, consume, retry, query } = await simulateOneWindow();
    await consume('counts');
    const destination = { project, logstore: 'counts' };
    await store.catalog.deleteLogstore(destination);
    advanceClock(5);
    await store.catalog.createLogstore({ ...destination, retentionDays: 30, shardCount: 1 });
    await retry('counts');
    expect(await query('counts', COUNTS)).toEqual(['0 2']);
  });

  it('gives a consumer no second copy', async () => {
    const { consume, retry } = await simulateOneWindow();
    await consume('counts');
    await retry('counts');
    expect(await consume('counts')).toMatchObject([{ values: ['2'] }]);
  });

  it('never shows a concurrent query both results, or neither', async () => {
    const { retry, query } = await simulateOneWindow();
    let isRetrying = true;
    const results = new Set<string>();
    const polling = (async () => {
      while (isRetrying) results.add(String(await query('counts', COUNTS)));
    })();
    for (let count = 0; count < 10; count++) await retry('counts');
    isRetrying = false;
    await polling;
    expect([...results]).toEqual(['0 2']);
  });
});

describe('an instance', () => {
  const createTransformation = (project: string, name: string, logstore: string, target: string, script = '') => ({
    name,
    type: 'ETL' as const,
    configuration: { script, logstore, sinks: [{ name: 'out', project, logstore: target }] },
  });

  it.each([
    ['a target', 'access', '', true],
    ['a constant e_output', 'other', 'e_if(v("a"), e_output(logstore="access"))', true],
    ['a dynamic e_coutput', 'other', 'e_coutput("out", None, v("app"))', true],
    ['another logstore', 'other', 'e_output(logstore="elsewhere")', false],
  ])('with a lagging transformation that writes to %s waits or not', async (_, target, script, isWaiting) => {
    const { project, registry, addJob, write, runAfter, getInstances } = await simulate('raw', 'counts');
    await registry.create(project, createTransformation(project, 'clean', 'raw', target, script));
    await write('raw', [T0]);
    await addJob('counts', ONE_WINDOW);
    await runAfter(90);
    expect(await getInstances('counts')).toHaveLength(isWaiting ? 0 : 1);
  });

  it('waits for each transformation of a chain in turn, but not for later events or a stopped job', async () => {
    const { project, registry, addJob, getJob, write, runAfter, describe } = await simulate('raw', 'mid', 'counts');
    await registry.create(project, createTransformation(project, 'first', 'raw', 'mid'));
    await registry.create(project, createTransformation(project, 'second', 'mid', 'access'));
    await write('raw', [T0]);
    await addJob('counts', ONE_WINDOW);
    await runAfter(90);
    await runAfter(2);
    expect((await describe('counts')).waiting).toMatchObject({ message: expect.stringContaining('/first') });

    const consumer = consumerGroupOf((await getJob('first')).scheduleId);
    await write('mid', [T0]);
    await store.logs.append([], [{ project, logstore: 'raw', shard: 0, consumer, cursor: 1 }]);
    await write('raw', [T0 + 90]);
    await runAfter(1);
    expect((await describe('counts')).waiting).toMatchObject({ message: expect.stringContaining('/second') });

    await registry.setEnabled({ project, name: 'second' }, false);
    await runAfter(1);
    expect(await describe('counts')).toMatchObject({ finished: true });
    expect(await describe('counts')).not.toHaveProperty('waiting');
  });

  it('waits for a Scheduled SQL job with a longer delay', async () => {
    const { addJob, runAfter, getInstances } = await simulate('counts', 'totals');
    await addJob('totals', { ...ONE_WINDOW, sourceLogstore: 'counts' }, { delay: 0 });
    await addJob('counts', ONE_WINDOW, { delay: 120 });
    await runAfter(179);
    expect(await getInstances('totals')).toEqual([]);
    await runAfter(1);
    expect(await getInstances('totals')).toMatchObject([{ processedRows: 1, attempts: 1 }]);
  });

  it('does not wait for a job that it feeds', async () => {
    const { addJob, runAfter, describe } = await simulate('counts');
    await addJob('counts');
    await addJob('back', { sourceLogstore: 'counts', destLogstore: 'access' });
    await runAfter(300);
    for (const name of ['counts', 'back']) expect(await describe(name)).toMatchObject({ finished: true });
  });
});

it('gives each window its direct count or reports the difference, for any arrival order', async () => {
  const jobName = fc.constantFrom('counts', 'totals');
  const action = fc.oneof(
    { weight: 4, arbitrary: fc.record({ offsets: fc.array(fc.nat(179), { minLength: 1, maxLength: 3 }) }) },
    { weight: 4, arbitrary: fc.record({ seconds: fc.constantFrom(1, 45, 90, 90, 200, DAY / 2), step: jobName }) },
    { weight: 1, arbitrary: fc.record({ restart: jobName }) },
    { weight: 1, arbitrary: fc.record({ consume: fc.constant('counts') }) },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 8, maxLength: 24 }), async (actions) => {
      vi.setSystemTime(T0 * 1000);
      const simulation = await simulate('counts', 'totals');
      await simulation.addJob('counts');
      const total = { sourceLogstore: 'counts', script: 'select sum(n) as n', fromTimeExpr: '@m-3m' };
      await simulation.addJob('totals', { ...total, fromTime: T0 + 180, toTime: T0 + 181 }, { interval: '3m' });
      const expected = [0, 0, 0];
      for (const { offsets, seconds = 0, step, restart, consume } of actions) {
        advanceClock(seconds);
        for (const offset of offsets ?? []) expected[Math.floor(offset / 60)]++;
        if (offsets)
          await simulation.write(
            'access',
            offsets.map((offset) => T0 + offset),
          );
        if (step) await simulation.step(step);
        if (restart) await simulation.restart(restart);
        if (consume) await simulation.consume(consume);
      }
      for (const seconds of [300, 60, 60]) await simulation.runAfter(seconds);

      const rows = (await simulation.query('counts', '* | select n order by __time__')).map(Number);
      const instances = await simulation.getInstances('counts');
      expect(rows.map((count, index) => count + (instances[index].lateEvents ?? 0))).toEqual(expected);
      const wasConsumed = actions.some(({ consume }) => consume);
      const isPastPeriod = Date.now() > (T0 + DAY) * 1000;
      if (!wasConsumed && !isPastPeriod) expect(rows).toEqual(expected);
      const [totalInstance] = await simulation.getInstances('totals');
      const isTotalCurrent =
        String(await simulation.query('totals', '* | select n')) === `${rows[0] + rows[1] + rows[2]}`;
      expect(isTotalCurrent).toBe(totalInstance.lateReason === undefined);
      if (!isPastPeriod) expect(isTotalCurrent).toBe(true);
      simulation.close();
      await store.catalog.deleteProject(simulation.project);
    }),
    { numRuns: 15 },
  );
}, 120_000);

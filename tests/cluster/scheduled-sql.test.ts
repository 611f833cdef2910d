import { expect, it, onTestFinished } from 'vitest';
import { stateKey } from '../../engine/jobs/records.ts';
import { scheduledSqlBehaviour } from '../support/sql-behaviour.ts';
import { T0 } from '../support/sql-jobs.ts';
import { createSimulation } from '../support/sql-simulation.ts';
import { testCluster } from './support.ts';

scheduledSqlBehaviour(() => testCluster().node('a'));

it('counts a window once if a node stored its rows and then died', async () => {
  const store = await testCluster().open();
  const { addJob, getJob, write, restart, runUntilIdle, query, close } = await createSimulation(store, [
    'access',
    'counts',
  ]);
  onTestFinished(close);
  await write('access', [T0, T0]);
  await addJob('counts', { toTime: T0 + 120 });
  await runUntilIdle();
  const job = await getJob('counts');
  await store.records.put(['progress', `instance/${T0 + 60}`].map((part) => ({ ...stateKey(job, part), value: null })));
  await restart('counts');
  await runUntilIdle();
  expect(await query('counts', '* | select n')).toEqual(['2']);
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { nowInSeconds } from '../../engine/store/clock.ts';
import { checkCommands, commandsArbitrary } from '../jobs/outcome-model.ts';
import { group, idsFrom, newProject } from '../jobs/project.ts';
import { metrics } from '../service/http.ts';
import { sqlJob } from '../support/sql-jobs.ts';
import { testCluster, eventually as waitUntil } from './support.ts';

it('counts each event once, by its last outcome', async () => {
  const node = await testCluster().node('a');
  const sequences = await fc.sample(commandsArbitrary, { numRuns: 3 });
  await Promise.all(sequences.map((commands) => checkCommands(node, commands)));
});

it('counts and reports the events that Kafka deletes before a job reads them', async () => {
  const cluster = testCluster();
  const node = await cluster.node('a');
  const futureStore = await cluster.open({}, { now: () => nowInSeconds() + 2 * 86_400 });
  const project = await newProject(node);
  const getExpiredCounts = async () =>
    Object.fromEntries((await project.call('GET /jobs')).results.map((job) => [job.name, job.expired?.eventCount]));
  await project.write(group(['read']));
  await project.create();
  await project.holds(['read']);
  await project.call('PUT /etls/job?action=STOP');
  await project.create('e_sett()', {}, 'held');
  await project.becomes({ holds: [{ cause: 'rules' }] }, 'held');
  const configuration = { sourceLogstore: 'source', destProject: project.name, fromTime: 0, toTime: 0 };
  const windowed = { ...configuration, fromTimeExpr: '-2h', toTimeExpr: '@m' };
  await project.call('POST /jobs', sqlJob('rollup', windowed, { interval: '1h' }));
  await project.call('PUT /jobs/rollup?action=STOP');

  await project.write(group(idsFrom(0, 100)), group(idsFrom(100, 20)));
  await futureStore.logs.expire();
  await waitUntil(async () => expect(await getExpiredCounts()).toMatchObject({ job: 120, rollup: 121 }));

  await project.write(group(['new']));
  await project.call('PUT /etls/job?action=START');
  await project.call('PUT /jobs/rollup?action=START');
  await project.call('PUT /etls/held', project.definition('', {}, 'held'));
  await project.holds(['new', 'new']);
  await waitUntil(async () => expect(await getExpiredCounts()).toEqual({ held: 121, job: 120, rollup: 121 }));
  expect(await project.sums('count', '__tag__:__job_name__')).toEqual({ held: 121, job: 120 });
  await waitUntil(async () => expect(await metrics(node.url)).toMatch(/^sluice_job_expired_events_total 362$/m));
});

import { expect, it, vi } from 'vitest';
import { openStore } from '../../engine/store/index.ts';
import { metrics } from '../service/http.ts';
import { KEY_VARIABLES, ownService } from '../service/serve.ts';
import { folderWith, sluice } from '../support/cli.ts';
import { sqlJob } from '../support/sql-jobs.ts';
import { group, idsFrom, newProject, eventually as waitUntil } from './project.ts';

/** On a whole minute, 26 hours ago. The logstores keep one day. */
const PAST_TIME = Math.floor(Date.now() / 60_000) * 60 - 26 * 3600;

/** A project on a service that can be restarted, which runs the expiry before any job. */
async function createProject(shardCounts?: Record<string, number>) {
  const directory = folderWith();
  const service = await ownService(directory);
  const project = await newProject(service, shardCounts);
  return {
    ...project,
    getMetrics: () => metrics(service.url),
    runCommand(...args: string[]) {
      for (const [name, value] of Object.entries(KEY_VARIABLES)) vi.stubEnv(name, value);
      const result = sluice(folderWith(), [...args, '--endpoint', service.url]);
      vi.unstubAllEnvs();
      return result;
    },
    /** While the service is down, stores `pastGroups` in the source with the receive time `PAST_TIME`. */
    async restart(...pastGroups) {
      await service.stop();
      const store = await openStore(directory, { now: () => PAST_TIME });
      await store.logs.append(pastGroups.map((group) => ({ project: project.name, logstore: 'source', group })));
      await store.close();
      Object.assign(service, await ownService(directory));
    },
  };
}

const createTimedGroup = (...times: number[]) =>
  group([], { logs: times.map((time) => ({ time, names: ['id'], values: [String(time - PAST_TIME)] })) });

/** Counts the source by the minute, for the two minutes from `PAST_TIME`. */
const createSqlJob = (destProject: string, destLogstore: string) =>
  sqlJob('job', {
    sourceLogstore: 'source',
    destProject,
    destLogstore,
    fromTime: PAST_TIME + 60,
    toTime: PAST_TIME + 180,
  });

it('keeps the events of a held job past their retention, until it has read them', async () => {
  const project = await createProject();
  await project.create('', { sinks: [project.target('later')] });
  await project.restart(group(['1', '2']), group(['3']));
  await project.becomes({ holds: [{ cause: 'missing' }] });
  await project.addLogstore('later');
  await project.holds(['1', '2', '3'], 'later');
  expect((await project.job()).expired).toBeUndefined();
  await project.restart();
  expect(await project.ids('source')).toEqual([]);
});

it('keeps only what is unread, and nothing for a finished or deleted job', async () => {
  const project = await createProject();
  await project.create('', { fromTime: 1, toTime: 2 }, 'finished');
  await project.becomes({ status: 'SUCCEEDED' }, 'finished');
  await project.create('e_sett()', {}, 'broken');
  await project.restart(group(['1']));
  expect(await project.ids('source')).toEqual(['1']);

  await project.create('e_if(op_eq(v("id"), "2"), e_output(logstore="absent"))');
  await project.holds(['1']);
  await project.call('DELETE /etls/broken');
  await project.restart(group(['2']), group(['3']));
  expect(await project.ids('source')).toEqual(['2', '3']);
  await project.call('DELETE /etls/job');
  await project.restart();
  expect(await project.ids('source')).toEqual([]);
});

it('counts and reports the events that expire while a job is stopped', async () => {
  const project = await createProject({ source: 2 });
  const title = `${project.name}/job`;
  await project.create();
  await project.call('PUT /etls/job?action=STOP');
  await project.restart(group(idsFrom(0, 100)), group(idsFrom(100, 20)), group(['120']));
  await project.restart(group(['121', '122']));
  expect((await project.job()).expired).toMatchObject({ eventCount: 123 });

  await project.write(group(['new']));
  await project.call('PUT /etls/job?action=START');
  await project.holds(['new']);
  await project.restart();
  await project.call('PUT /etls/job?action=STOP');
  expect(await project.sums('count', 'event_id')).toEqual({ 'shard_worker:expired': 123 });
  expect(project.runCommand('status', title)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('123 events expired'),
  });
  expect(project.runCommand('jobs', project.name).stdout).toContain('123 events expired');

  await project.call('PUT /etls/job?action=RERUN');
  expect((await project.job()).expired).toBeUndefined();
});

it('keeps the events of the windows that a Scheduled SQL job can still run', async () => {
  const project = await createProject();
  const countInstances = async (state: string) =>
    (await project.call(`GET /jobs/job/jobinstances?start=0&end=${2 ** 32 - 1}&state=${state}`)).total;
  await project.call('POST /jobs', createSqlJob(project.name, 'absent'));
  await waitUntil(async () => expect(await countInstances('FAILED')).toBe(2));
  await project.restart(createTimedGroup(PAST_TIME - 1), createTimedGroup(PAST_TIME + 119));
  expect(await project.ids('source')).toEqual(['119']);
});

it('counts the events of the windows that a stopped Scheduled SQL job has not run', async () => {
  const project = await createProject();
  await project.call('POST /jobs', createSqlJob(project.name, 'absent'));
  await project.call('PUT /jobs/job?action=STOP');
  await project.restart(createTimedGroup(...[-1, 0, 61, 119, 120].map((seconds) => PAST_TIME + seconds)));
  expect(await project.ids('source')).toEqual([]);
  expect((await project.call('GET /jobs/job')).expired).toMatchObject({ eventCount: 3 });
  await project.call('PUT /jobs/job?action=START');
  await waitUntil(async () => expect(await project.getMetrics()).toMatch(/^sluice_job_expired_events_total 3$/m));
});

it.each([
  ['START', { health: { lateWindows: 1, lateEvents: 1 } }],
  ['STOP', { expired: { eventCount: 1 } }],
])('reports a late event that was past its retention before any scan, after %s', async (action, expected) => {
  const project = await createProject();
  await project.addLogstore('counts');
  await project.call('POST /jobs', createSqlJob(project.name, 'counts'));
  await waitUntil(async () => expect(await project.call('GET /jobs/job')).toMatchObject({ finished: true }));
  // A window whose rows have been read is reported, and not replaced.
  await project.call('GET /logstores/counts/shards/0?type=log&cursor=MA==');
  await project.call(`PUT /jobs/job?action=${action}`);
  await project.restart(createTimedGroup(PAST_TIME - 1, PAST_TIME + 61, PAST_TIME + 120));
  await waitUntil(async () => expect(await project.call('GET /jobs/job')).toMatchObject(expected));
});

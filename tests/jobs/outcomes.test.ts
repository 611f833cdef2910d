import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jobStatus } from '../../engine/publish/index.ts';
import { serviceAt } from '../publish/support.ts';
import { metrics } from '../service/http.ts';
import { ownService, sharedService } from '../service/serve.ts';
import { folderWith } from '../support/cli.ts';
import { checkCommands, commandsArbitrary } from './outcome-model.ts';
import { group, idsFrom, newProject, eventually as waitUntil } from './project.ts';

const service = sharedService();
const FRAGILE_SCRIPT = 'e_set("n", ct_int(v("n")))';

const sequences = await fc.sample(commandsArbitrary, { numRuns: 8 });

describe.concurrent('each event counts once, by its last outcome', () => {
  it.for(sequences.map((commands) => ({ commands, title: commands.map(({ type }) => type).join(' ') })))(
    'after $title',
    ({ commands }) => checkCommands(service, commands),
  );
});

it('shows 460 read and none failed after 450 events fail twice and are then replayed', async () => {
  const own = await ownService(folderWith());
  const project = await newProject(own);
  const getActivity = async () =>
    (await jobStatus(serviceAt(own.url), { project: project.name, name: 'job' })).activity;
  const replay = async (total: number) => {
    await project.call('PUT /jobs/job/failedevents?action=REPLAY');
    await waitUntil(async () => expect(await project.failed()).toMatchObject({ replaying: false, total }));
  };
  await project.write(group(idsFrom(0, 460).map((id) => ({ id, n: Number(id) < 450 ? `x${id}` : id }))));
  await project.create(FRAGILE_SCRIPT);
  await project.counts({ accept: 460, failed: 450 });
  await replay(450);
  expect(await getActivity()).toMatchObject({
    totals: { read: 460, delivered: 10, failed: 450 },
    failures: [{ level: 'error', line: 1, count: 450, example: expect.stringContaining('"x0"') }],
  });

  await project.update('');
  await replay(0);
  expect(await getActivity()).toMatchObject({
    totals: { read: 460, delivered: 460, dropped: 0, failed: 0 },
    deliveryRate: 1,
    failures: [],
  });
  expect((await metrics(own.url)).split('\n')).toEqual(
    expect.arrayContaining([
      'sluice_job_events_total{outcome="read"} 460',
      'sluice_job_events_total{outcome="delivered"} 460',
      'sluice_job_events_total{outcome="failed"} 450',
      'sluice_job_recovered_events_total 450',
    ]),
  );
});

it('keeps the failed events that a new range or source does not read again', async () => {
  const project = await newProject(service, { other: 1 });
  const listFailedIds = async () => (await project.failed()).results.map(({ fields }) => fields.id);
  await project.write(group([{ id: 'early', n: 'x' }]));
  await project.create(FRAGILE_SCRIPT);
  await project.counts({ failed: 1 });
  const fromTime = Math.floor(Date.now() / 1000) + 1;
  await waitUntil(() => expect(Date.now() / 1000).toBeGreaterThan(fromTime));
  await project.write(group([{ id: 'late', n: 'x' }]));
  await waitUntil(async () => expect(await listFailedIds()).toEqual(['early', 'late']));

  await project.update('', { fromTime });
  await project.holds(['late']);
  expect(await listFailedIds()).toEqual(['early']);
  await project.update('', { logstore: 'other' });
  await project.call('PUT /jobs/job/failedevents?action=REPLAY');
  await project.holds(['late', 'early']);
});

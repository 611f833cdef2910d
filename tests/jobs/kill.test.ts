import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { serve } from '../service/serve.ts';
import { folderWith } from '../support/cli.ts';
import { sqlJob } from '../support/sql-jobs.ts';
import { eventually, group, idsFrom, newProject } from './project.ts';

const KILLS = 20;
const GROUP_SIZE = 100;
const SCRIPT = `
e_if(str_endswith(v("id"), "00"), e_set("n", ct_int("x")))
e_coutput("copy")
e_if(str_endswith(v("id"), "7"), e_drop())`;

// One run of kills serves both kinds of job.
it(`loses and repeats nothing through ${KILLS} SIGKILLs under load`, { timeout: 600_000 }, async () => {
  const folder = folderWith();
  const service = await serve(folder);
  onTestFinished(async () => void (await service.stop('SIGKILL')));
  const project = await newProject(service, { source: 2, copy: 1, windows: 1 });
  await project.create(SCRIPT, { sinks: [project.target('out'), project.target('copy')] });
  // Decades behind, so it is at work on some window at every kill.
  const sql = { sourceLogstore: 'source', destProject: project.name, fromTime: 60, toTime: 0 };
  await project.call('POST /jobs', sqlJob('windows', sql));

  let groups = 0;
  const nextGroup = () => group(idsFrom(GROUP_SIZE * groups++, GROUP_SIZE));
  const endOf = async (logstore) =>
    (await project.call(`GET /logstores/${logstore}/shards/0?type=cursor&from=end`)).cursor;
  for (const extraWrites of await fc.sample(fc.nat(3), { numRuns: KILLS })) {
    // The kill comes while the job delivers, and while a write is on its way.
    const [copies, windows] = [await endOf('copy'), await endOf('windows')];
    do await project.write(nextGroup(), nextGroup());
    while ((await endOf('copy')) === copies);
    await eventually(async () => expect(await endOf('windows')).not.toBe(windows));
    for (let left = extraWrites; left > 0; left--) await project.write(nextGroup(), nextGroup());
    const unsure = project.write(nextGroup()).catch(() => {});
    await service.stop('SIGKILL');
    await unsure;
    Object.assign(service, await serve(folder));
  }

  await project.call('PUT /jobs/windows?action=DISABLE');
  const starts = (await project.read('windows')).map(({ __time__ }) => Number(__time__));
  expect(starts.length).toBeGreaterThanOrEqual(KILLS);
  const expectedStarts = starts.map((_, index) => 60 * index);
  expect(starts.toSorted((a, b) => a - b)).toEqual(expectedStarts);
  // Every event has the time 1000, so the window from 960 gets late events, and its row is replaced by a later one.
  const isWrittenOnce = (start: number) => start !== 960;
  expect(starts.filter(isWrittenOnce)).toEqual(expectedStarts.filter(isWrittenOnce));
  const succeeded = await project.call('GET /jobs/windows/jobinstances?state=SUCCEEDED&size=1');
  expect(succeeded.results).toMatchObject([{ scheduleTimeInMillis: 60_000 * starts.length }]);

  const shards = [await project.ids('source', 0), await project.ids('source', 1)];
  const sent = shards.flat();
  const good = sent.filter((id) => !id.endsWith('00'));
  const kept = good.filter((id) => !id.endsWith('7'));
  await eventually(async () => expect((await project.ledger()).accept).toBeGreaterThanOrEqual(sent.length));
  expect(await project.ledger()).toEqual({
    accept: sent.length,
    copies: good.length,
    delivered: good.length + kept.length,
    dropped: good.length - kept.length,
    failed: sent.length - good.length,
  });
  expect((await project.failed()).total).toBe(sent.length - good.length);
  for (const [logstore, expected] of [
    ['copy', good],
    ['out', kept],
  ]) {
    const stored = await project.ids(logstore);
    expect(stored.length).toBe(expected.length);
    const wanted = new Set(expected);
    for (const ids of shards) {
      const own = new Set(ids);
      expect(stored.filter((id) => own.has(id)).join()).toBe(ids.filter((id) => wanted.has(id)).join());
    }
  }
});

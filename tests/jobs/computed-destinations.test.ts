import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { leastTrust } from '../../engine/access/needs.ts';
import { allowing } from '../../engine/access/policy.ts';
import { FAILURE_STRATEGY } from '../../engine/protocol/index.ts';
import { KEY, ownService, sharedService } from '../service/serve.ts';
import { folderWith } from '../support/cli.ts';
import { group, idsFrom, newProject, eventually as waitUntil } from './project.ts';

const service = sharedService();
const BY_APP = 'e_output(logstore=v("app"))';

const createEvents = (...apps: string[]) => group(apps.map((app, index) => ({ id: String(index), app })));

function waitForFailures(project, expected: Record<string, string>) {
  const results = Object.entries(expected).map(([id, part]) => ({
    fields: { id },
    reason: expect.stringContaining(part),
  }));
  return waitUntil(async () => expect(await project.failed()).toMatchObject({ results, replaying: false }));
}

describe.concurrent('a destination that the event determines', () => {
  it('fails the whole event if it is missing or the source, and takes it in a replay once it exists', async () => {
    const project = await newProject(service, { cart: 1 });
    await project.write(createEvents('cart', 'cart,crat', 'source', 'cart,cart', 'crat'));
    await project.create(`e_coutput("out")\ne_split("app")\n${BY_APP}`);
    await project.holds(['0', '3', '3'], 'cart');
    expect(await project.ids()).toEqual(['0', '3']);
    await waitForFailures(project, { 1: 'There is no logstore "crat"', 2: 'own source', 4: '"crat"' });
    expect((await project.failed()).results[0].line).toBe(3);
    await project.counts({ accept: 5, copies: 3, delivered: 5, failed: 3 });
    expect((await project.job()).holds).toEqual([]);

    await project.addLogstore('crat');
    await project.call('PUT /jobs/job/failedevents?action=REPLAY');
    await waitForFailures(project, { 2: 'own source' });
    expect(await project.ids('crat')).toEqual(['1', '4']);
    expect(await project.ids()).toEqual(['0', '3', '1', '4']);
    await project.counts({ accept: 5, copies: 6, delivered: 10, failed: 1 });
  });

  it('fails the event if its project is missing', async () => {
    const project = await newProject(service);
    await project.write(createEvents('nowhere', project.name));
    await project.create('e_output(project=v("app"), logstore="out")');
    await project.holds(['1']);
    await waitForFailures(project, { 0: 'There is no project "nowhere"' });
  });

  it('fails thousands of events with as many missing logstores', async () => {
    const project = await newProject(service);
    await project.write(createEvents(...idsFrom(0, 3000).map((id) => `app-${id}`), 'out'));
    await project.create(BY_APP);
    await project.holds(['3000']);
    expect((await project.failed()).total).toBe(3000);
  });

  it('drops its output if it is missing and drop_when_not_exists is set', async () => {
    const project = await newProject(service);
    await project.write(createEvents('crat', 'source', 'out'));
    await project.create(BY_APP, { parameters: { [FAILURE_STRATEGY]: '{"drop_when_not_exists":"true"}' } });
    await project.counts({ accept: 3, delivered: 1, dropped: 1, failed: 1 });
    await waitForFailures(project, { 1: 'own source' });
  });

  it.for([
    ['a target that the event names', 'e_output(v("app"))', { logstore: 'absent' }],
    ["a target's logstore", BY_APP, { logstore: 'absent' }],
    ["a target's project", BY_APP, { project: 'absent' }],
    ['a constant project', 'e_output(project="absent", logstore=v("app"))', {}],
    ['a constant logstore of a target that the event names', 'e_output(v("app"), logstore="absent")', {}],
    ['a parameter', 'e_output(logstore=res_local("logstore"))', {}],
  ])('is not %s, which holds the job if it is missing', async ([, script, target]) => {
    const project = await newProject(service);
    await project.write(createEvents('absent'));
    const sinks = [project.target('out', { name: 'absent', ...target })];
    await project.create(script, { sinks, parameters: { logstore: 'absent' } });
    await project.becomes({ holds: [{ shard: 0, cause: 'missing' }] });
    expect((await project.failed()).total).toBe(0);
  });
});

it('fails an event whose logstore the role may not write to, and holds a job whose role is gone', async () => {
  const file = path.join(folderWith(), 'access.yml');
  const policies = [allowing(['log:Post*'], ['acs:log:*:*:project/*/logstore/out'])];
  const declareRole = (name: string) =>
    writeFileSync(
      file,
      JSON.stringify({ accounts: [{ id: '0', roles: [{ name, trust: leastTrust('0', '0'), policies }] }] }),
    );
  declareRole('writer');
  const service = await ownService(folderWith(), ['--access', file]);
  const project = await newProject(service, { audit: 1 });
  await project.write(createEvents('audit', 'out'));
  await project.create(BY_APP, { sinks: [project.target('out', { roleArn: 'acs:ram::0:role/writer' })] });
  await project.holds(['1']);
  await waitForFailures(project, { 0: 'role/writer may not' });

  declareRole('renamed');
  await waitUntil(() => expect(JSON.stringify(service.log())).toContain('read again'));
  await project.write(createEvents('audit'));
  await project.becomes({ holds: [{ cause: 'refused', message: expect.stringContaining('has no role') }] });
});

it('fails a whole event whose logstore on another service is missing, and holds a job whose key is wrong', async () => {
  const remote = await newProject(service, { cart: 1, shop: 1 });
  const project = await newProject(await ownService(folderWith(), ['--allow-host', service.address]));
  const script = 'e_coutput("out")\ne_coutput("remote")\ne_split("app")\ne_output("remote", logstore=v("app"))';
  const withSecret = (accessKeySecret: string) => {
    const target = { name: 'remote', endpoint: service.url, accessKeyId: KEY.id, accessKeySecret };
    return { sinks: [project.target('out'), remote.target('out', target)] };
  };
  await project.write(createEvents('cart', 'cart,crat', 'shop,cart'));
  await project.create(script, withSecret('not-the-secret'));
  await project.becomes({ holds: [{ cause: 'refused', message: expect.stringContaining('SignatureNotMatch') }] });
  await project.update(script, withSecret(KEY.secret));
  await project.holds(['0', '2']);
  await waitForFailures(project, { 1: 'LogStoreNotExist' });
  expect(await Promise.all(['out', 'cart', 'shop'].map((logstore) => remote.ids(logstore)))).toEqual([
    ['0', '2'],
    ['0', '2'],
    ['2'],
  ]);
});

describe.concurrent('a held job whose source is deleted and created again', () => {
  it.for([
    ['a missing destination', 'e_if(op_eq(v("id"), "old"), e_output(logstore="absent"))'],
    ['a refused destination', 'e_if(op_eq(v("id"), "old"), e_output(logstore="source"))'],
  ])('recovers from %s, also with fewer shards', async ([, script]) => {
    const project = await newProject(service, { source: 2 });
    await project.create(script);
    // Enough batches that the reader waits for the delivery.
    for (let count = 0; count < 40; count++) await project.write(group(['old']));
    await project.becomes({ holds: [{ shard: 0 }, { shard: 1 }] });
    await project.call('DELETE /logstores/source');
    await project.becomes({ holds: [{ message: expect.stringContaining('Cannot read') }] });
    await project.addLogstore('source');
    await project.write(group(['new']));
    await project.holds(['new']);
    await project.becomes({ status: 'RUNNING', holds: [] });
  });
});

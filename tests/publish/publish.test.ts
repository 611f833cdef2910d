import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { allowLocalHost } from '../../engine/access/local-hosts.ts';
import * as jobs from '../../engine/publish/index.ts';
import { saveKey, saveSecret } from '../../engine/workspace/secrets.ts';
import { clientAt, standIn } from '../remote/support.ts';
import { KEY, sharedService } from '../service/serve.ts';
import { folderWith, jsonLines } from '../support/cli.ts';
import { eventually, freshHome, jobFolder, SQL_JOB, serviceAt } from './support.ts';

const served = sharedService();
const service = () => serviceAt(served.url);
const newJob = (files = {}) => jobFolder(service(), files);
const scriptOf = async ({ ref }) => (await clientAt(served.url).jobs.find(ref))?.configuration.script;
const errorsIn = ({ findings }) =>
  findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);
const tag = (value) => `e_set("tag", "${value}")\n`;
const tagsIn = async (job) => (await job.rows()).map((row) => row.tag);

freshHome();

describe('a plan', () => {
  it('changes nothing, and offers to create what is missing', async () => {
    const job = newJob({
      'rules.sls': 'e_coutput(project="elsewhere", logstore="copies")\ne_output("all", logstore=v("app"))',
    });
    const plan = await jobs.planPublish(service(), await job.load());
    expect(plan).toMatchObject({ action: 'create', start: { from: 'oldest' } });
    expect(plan.places.map(({ logstore, state }) => `${logstore} ${state}`)).toEqual([
      'raw missing',
      'out missing',
      'copies missing',
    ]);
    expect(plan.findings.map(({ fix }) => fix?.kind)).toEqual(Array(3).fill('create-logstore'));
    const written = JSON.parse(plan.grants[0].policy).Statement[1].Resource.map((arn) => arn.split('project/')[1]);
    expect(written).toEqual([`${job.project}/logstore/out`, 'elsewhere/logstore/copies', `${job.project}/logstore/*`]);
    expect((await job.publish({ createLogstores: false })).outcome).toBe('blocked');
    expect((await clientAt(served.url).listProjects()).map(({ name }) => name)).not.toContain(job.project);
  });

  it.each([
    ['a lint error', { 'rules.sls': 'e_output("lost")' }, 'no target named "lost"'],
    ['SQL that cannot run', { 'job.yml': SQL_JOB, 'query.sql': '* | select a, count(*)' }, 'must be in GROUP BY'],
    ['a past end alone', { 'job.yml': `${SQL_JOB}range: { to: 2020-01-01 }`, 'query.sql': 'select 1' }, 'Give a start'],
    ['a loop', { 'rules.sls': 'e_output(logstore="raw")' }, 'would loop'],
    ['a failing test', { 'tests/a.yml': 'cases: [{ input: { a: b }, expect: [dropped] }]' }, 'The test a.yml fails'],
    ['a bad name', { more: '  - { name: b, project: a/b, logstore: out }' }, '"a/b" cannot name a project'],
    ['a bad role', { more: '  - { name: b, project: web, logstore: out, auth: { role: x } }' }, "not a role's ARN"],
    ['a bad time', { more: 'range: { from: 2026-02-30 }' }, 'range.from: Write a time'],
    ['a missing secret', { more: 'parameters: { a: { secret: db } }' }, 'There is no secret "db"'],
    [
      'a call that only the cloud has',
      { 'rules.sls': 'e_set("a", geo_parse(v("ip")))' },
      'cannot run in a job on Sluice',
    ],
    ['bad SQL', { 'job.yml': SQL_JOB, 'query.sql': '* | select from' }, 'from'],
    ['a bad delay', { 'job.yml': SQL_JOB.replace('30s', '3m'), 'query.sql': '* | select 1' }, 'schedule.delay'],
    ['too many retries', { 'job.yml': `${SQL_JOB}retry: { times: 900 }`, 'query.sql': '* | select 1' }, 'retry: '],
  ])('with %s blocks publishing, and creates no logstore', async (_, files, message) => {
    const job = newJob(files);
    const { outcome, plan, created } = await job.publish();
    expect([outcome, created]).toEqual(['blocked', []]);
    expect(errorsIn(plan)).toContainEqual(expect.stringContaining(message));
    expect(await scriptOf(job)).toBeUndefined();
  });

  it("checks a logstore that the rules read as a table, and grants it to the source's role", async () => {
    const table = 'res_log_logstore_pull("", "", "", "lookups", "owners", ["id", "owner"])';
    const job = newJob({ 'rules.sls': `e_table_map(${table}, "id", "owner")` });
    const { places, grants } = await jobs.planPublish(service(), await job.load());
    expect(places.at(-1)).toMatchObject({ project: 'lookups', logstore: 'owners', state: 'missing' });
    expect(JSON.parse(grants[0].policy).Statement[0]).toMatchObject({
      Action: expect.arrayContaining(['log:GetCursorOrData']),
      Resource: expect.arrayContaining(['acs:log:*:*:project/lookups/logstore/owners']),
    });
  });

  it.each([
    ['an earlier start', /$/, 'range: { from: 2020-01-01 }', 'fills nothing in'],
    ['another window', 'from: "@m-1m", to: "@m"', 'from: "@m-6m", to: "@m-5m"', 'may overlap'],
  ])('warns of %s for Scheduled SQL that is published', async (_, old, fresh, warning) => {
    const job = newJob({ 'job.yml': SQL_JOB, 'query.sql': '* | select count(*) as n limit 1' });
    await job.publish();
    job.edit('job.yml', old, fresh);
    const { findings } = await jobs.planPublish(service(), await job.load());
    expect(findings).toMatchObject([{ severity: 'warning', message: expect.stringContaining(warning) }]);
  });

  it('for Local refuses a custom role', async () => {
    const job = newJob({
      more: '  - { name: b, project: PROJECT, logstore: out, auth: { role: "acs:ram::42:role/writer" } }',
    });
    const plan = await jobs.planPublish(
      { ...service(), connection: { name: 'Local', kind: 'local' } },
      await job.load(),
    );
    expect(errorsIn(plan)).toContainEqual(expect.stringContaining('Local has only the default role'));
  });

  it('for Local names the hosts that are not allowed', async () => {
    const job = newJob({
      'rules.sls': 'e_table_map(res_rds_mysql("db.example.com", "user1", "", "crm", table="plans"), "id", "name")',
      more: '  - { name: far, endpoint: logs.example.com, project: web, logstore: out }',
    });
    const local = { ...service(), connection: { name: 'Local', kind: 'local' } };
    const hosts = async () =>
      (await jobs.planPublish(local, await job.load())).findings.flatMap(({ fix }) => fix?.host ?? []);
    expect(await hosts()).toEqual(['logs.example.com:443', 'db.example.com:3306']);
    await allowLocalHost('db.example.com');
    expect(await hosts()).toEqual(['logs.example.com:443']);
  });
});

describe('publishing', () => {
  it('updates a running job from its checkpoint, and rolls it back', async () => {
    const job = newJob({ 'rules.sls': tag('one') });
    const expectNext = async (...tags) => {
      await job.send([{ __time__: 1772409600 + tags.length, n: tags.length }]);
      await eventually(async () => expect(await tagsIn(job)).toEqual(tags));
    };
    expect((await job.publish()).outcome).toBe('published');
    expect((await job.publish()).outcome).toBe('unchanged');
    await expectNext('one');
    job.write('rules.sls', tag('two'));
    expect((await job.publish()).plan).toMatchObject({ action: 'update', start: { from: 'checkpoint' } });
    await expectNext('one', 'two');
    expect((await jobs.rollBack(service(), job.ref, { folder: job.folder })).outcome).toBe('published');
    await expectNext('one', 'two', 'one');
    await expect(jobs.rollBack(service(), job.ref)).rejects.toThrow('no version');
    expect((await job.publish()).outcome).toBe('published');
  });

  it('starts a stopped job from where it was, and reruns it from the start', async () => {
    const job = newJob();
    await job.publish();
    await job.send([{ tag: 'a' }]);
    await eventually(async () => expect(await tagsIn(job)).toEqual(['a']));
    expect((await jobs.stopJob(service(), job.ref)).state).toBe('stopped');
    await job.send([{ tag: 'b' }]);
    await jobs.startJob(service(), job.ref);
    await eventually(async () => expect(await tagsIn(job)).toEqual(['a', 'b']));
    await jobs.rerunJob(service(), job.ref);
    await eventually(async () => expect((await tagsIn(job)).sort()).toEqual(['a', 'a', 'b', 'b']));
  });

  it('leaves a stopped job stopped, and warns when a change starts it over', async () => {
    const job = newJob();
    await job.publish();
    await jobs.stopJob(service(), job.ref);
    job.edit('job.yml', /$/, 'range: { from: 2026-01-01 }');
    const { plan } = await job.publish();
    expect(plan.start).toMatchObject({ from: 'time', time: 1767225600, text: expect.stringContaining('stays so') });
    expect(plan.findings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('starts over') }]);
    expect(await jobs.listPublished(service(), job.project)).toMatchObject([{ name: 'job', state: 'stopped' }]);
  });

  it("refuses to overwrite a colleague's work, until that very version is overruled", async () => {
    const mine = newJob({ 'rules.sls': tag('one') });
    await mine.publish();
    const theirs = jobFolder(service(), { 'rules.sls': tag('theirs') }, mine.project);
    expect(await theirs.publish()).toMatchObject({
      outcome: 'conflict',
      plan: { conflict: { reason: 'never-pulled' } },
    });
    await theirs.publish({ overwrite: true });

    mine.write('rules.sls', tag('two'));
    const { outcome, plan } = await mine.publish();
    expect([outcome, plan.conflict.base.script, plan.published.script]).toEqual([
      'conflict',
      tag('one'),
      tag('theirs'),
    ]);
    theirs.write('rules.sls', tag('later'));
    await theirs.publish();
    const again = await mine.publish({ overwrite: plan.published.revision });
    expect([again.outcome, await scriptOf(mine)]).toEqual(['conflict', tag('later')]);
    await mine.publish({ overwrite: again.plan.published.revision });
    expect(await scriptOf(mine)).toBe(tag('two'));
  });

  /** Passes every call on, but for the one that changes a job. */
  async function throughProxy(onChange) {
    const { client, requests } = await standIn(async (call) => {
      const isChange = call.request.method !== 'GET' && call.request.url.startsWith('/jobs');
      await (isChange ? onChange(call) : (await call.relay(served.url))());
    });
    return {
      ...serviceAt(served.url, client),
      changes: () => requests.filter(({ url, method }) => method !== 'GET' && url.startsWith('/jobs')),
    };
  }

  it('refuses when a colleague publishes between the plan and the update', async () => {
    const mine = newJob();
    await mine.publish();
    const theirs = jobFolder(service(), { 'rules.sls': tag('theirs') }, mine.project);
    const proxy = await throughProxy(async ({ relay }) => {
      await theirs.publish({ overwrite: true });
      (await relay(served.url))();
    });
    mine.write('rules.sls', tag('mine'));
    expect([(await mine.publish({}, proxy)).outcome, await scriptOf(mine)]).toEqual(['conflict', tag('theirs')]);
  });

  it('asks the service when a reply is lost, and sends nothing twice', async () => {
    const proxy = await throughProxy(({ relay, response }) => relay(served.url).then(() => response.destroy()));
    const job = newJob();
    expect((await job.publish({}, proxy)).outcome).toBe('published');
    job.write('rules.sls', tag('two'));
    expect((await job.publish({}, proxy)).outcome).toBe('published');
    await jobs.deleteJob(proxy, job.ref);
    expect(proxy.changes().map(({ method }) => method)).toEqual(['POST', 'PUT', 'DELETE']);
  });

  it('does not say "published" when the request was lost', async () => {
    const proxy = await throughProxy(({ response }) => response.destroy());
    await expect(newJob().publish({}, proxy)).rejects.toThrow('does not show the change');
  });
});

describe('secrets', () => {
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== 'secrets.json')
      .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));

  it('reach the job, and survive a pull and a publish by someone who lacks them', async () => {
    const job = newJob({
      'rules.sls': 'e_output("keyed")',
      more: '  - { name: keyed, project: PROJECT, logstore: keyed, auth: { key: writer } }\nparameters: { zone: east, password: { secret: db } }',
    });
    await saveSecret('db', served.url, 'hush-hush');
    await saveKey('writer', served.url, KEY);
    const first = await job.publish();
    expect(first.plan.secrets).toEqual(['db', 'writer']);
    expect((await job.publish()).outcome).toBe('unchanged');
    const ownHome = process.env.SLUICE_HOME;

    vi.stubEnv('SLUICE_HOME', folderWith());
    const other = jobFolder(service(), {}, job.project);
    const pulled = await jobs.pull(service(), job.ref, other.folder, { overwrite: true });
    other.write('rules.sls', 'e_set("tag", "${zone} ${password}")\ne_output("keyed")');
    const second = await other.publish();
    expect([second.outcome, second.plan.secrets]).toEqual(['published', []]);
    await job.send([{ a: 1 }]);
    await eventually(async () => expect(await job.rows('keyed')).toMatchObject([{ tag: 'east hush-hush' }]));
    const seen = JSON.stringify([first, pulled, second, [other.folder, ownHome, process.env.SLUICE_HOME].map(filesIn)]);
    expect(seen).not.toMatch(new RegExp(`hush-hush|${KEY.secret}`));
  });

  it("include the key pair of a Scheduled SQL job's destination", async () => {
    const job = newJob({
      'job.yml': SQL_JOB.replace('out }', 'out, auth: { key: writer } }'),
      'query.sql': '* | select 1',
    });
    await saveKey('writer', served.url, KEY);
    expect((await job.publish()).plan.secrets).toEqual(['writer']);
    job.write('query.sql', '* | select 2');
    expect(await job.publish()).toMatchObject({ outcome: 'published', plan: { secrets: [] } });
    expect((await clientAt(served.url).jobs.find(job.ref)).configuration.destAccessKeyId).toBe(KEY.id);
  });

  it('are sent again once they change here, and are hidden when a plain parameter becomes one', async () => {
    const job = newJob({ 'rules.sls': tag('${password}'), more: 'parameters: { password: open }' });
    await job.publish();
    job.edit('job.yml', 'open', '{ secret: db }');
    for (const value of ['first-value', 'second-value']) {
      await saveSecret('db', served.url, value);
      expect(await job.publish()).toMatchObject({ outcome: 'published', plan: { secrets: ['db'] } });
      expect(JSON.stringify(await clientAt(served.url).jobs.find(job.ref))).not.toContain(value);
    }
    await job.send([{ a: 1 }]);
    await eventually(async () => expect(await tagsIn(job)).toEqual(['second-value']));
  });
});

describe('status', () => {
  it('shows counts, targets and failures, whose events can be saved and replayed once', async () => {
    const job = newJob({ 'rules.sls': 'e_drop(e_search("n == 0"))\ne_set("tag", ct_int(v("n")))' });
    await job.publish();
    await job.send([{ n: 0 }, { n: 1 }, { n: 2 }, { n: 'x' }]);
    await eventually(async () =>
      expect(await jobs.jobStatus(service(), job.ref)).toMatchObject({
        state: 'running',
        lag: 0,
        shards: [{ shard: 0, progress: 1, node: expect.any(String) }],
        failed: { count: 1 },
        gaps: [],
        activity: {
          totals: { read: 4, delivered: 2, dropped: 1, failed: 1 },
          deliveryRate: 0.5,
          targets: [{ name: 'all', logstore: 'out', delivered: 2 }],
          failures: [{ level: 'error', line: 2, count: 1 }],
        },
      }),
    );
    // What is asked of the cloud is a part of what a Sluice service answers.
    const asCloud = await jobs.jobStatus(
      serviceAt('https://cn-hangzhou.log.aliyuncs.com', clientAt(served.url)),
      job.ref,
    );
    expect(asCloud).toMatchObject({
      lag: 0,
      gaps: [],
      activity: { totals: { read: 4 }, targets: [], failures: [{ level: 'error', count: 1 }] },
    });

    let sample = '';
    await jobs.captureFailedEvents(service(), job.ref, (lines) => {
      sample += lines;
    });
    expect(jsonLines(sample)).toMatchObject([{ n: 'x' }]);

    job.write('rules.sls', tag('mended'));
    await job.publish();
    expect(await jobs.replayAndWait(service(), job.ref)).toMatchObject({ count: 0 });
    expect((await tagsIn(job)).sort()).toEqual(['1', '2', 'mended']);
  });

  it('says why a job is held, and how far it has got', async () => {
    const job = newJob();
    await job.publish();
    await job.send([{ n: 1 }]);
    await eventually(async () => expect(await job.rows()).toHaveLength(1));
    await clientAt(served.url).deleteLogstore({ project: job.project, logstore: 'out' });
    await job.send([{ n: 2 }]);
    await eventually(async () =>
      expect(await jobs.jobStatus(service(), job.ref)).toMatchObject({
        state: 'held',
        holds: [{ cause: 'missing', shards: [0] }],
        shards: [{ progress: 0.5 }],
      }),
    );
  });

  it('lists the instances of Scheduled SQL, which can be run again', async () => {
    const job = newJob({
      'job.yml': `${SQL_JOB}range: { from: 2026-03-02T00:01:00Z, to: 2026-03-02T00:02:00Z }`,
      'query.sql': '* | select count(*) as n',
    });
    await jobs.createMissing(service(), await jobs.planPublish(service(), await job.load()));
    await job.send([
      { __time__: 1772409600, a: 1 },
      { __time__: 1772409659, a: 1 },
    ]);
    await job.publish();
    const { instances } = await eventually(async () => {
      const status = await jobs.jobStatus(service(), job.ref);
      expect(status.instances).toMatchObject([
        { state: 'succeeded', window: { from: 1772409600, to: 1772409660 }, rowsWritten: 1 },
      ]);
      return status;
    });
    await jobs.retryInstance(service(), job.ref, instances[0].id);
    await eventually(async () =>
      expect((await jobs.jobStatus(service(), job.ref)).instances).toMatchObject([{ state: 'succeeded', attempts: 2 }]),
    );
    expect(await job.rows()).toMatchObject([{ n: '2' }]);
  });

  it('is finished once Scheduled SQL has run its range, until the end is moved', async () => {
    const job = newJob({
      'job.yml': `${SQL_JOB}range: { from: 2026-03-02T00:01:00Z, to: 2026-03-02T00:03:00Z }`,
      'query.sql': '* | select count(*) as n',
    });
    await jobs.createMissing(service(), await jobs.planPublish(service(), await job.load()));
    await job.publish();
    const status = () => jobs.jobStatus(service(), job.ref);
    await eventually(async () => expect((await status()).state).toBe('finished'));
    expect((await status()).instances).toMatchObject([{ state: 'succeeded' }, { state: 'succeeded' }]);
    await expect(jobs.startJob(service(), job.ref)).rejects.toThrow('Publish it with a later end');
    expect((await jobs.stopJob(service(), job.ref)).state).toBe('stopped');
    expect((await jobs.startJob(service(), job.ref)).state).toBe('finished');
    job.edit('job.yml', 'to: 2026-03-02', 'to: 2099-03-02');
    expect((await job.publish()).plan.start.text).toMatch(
      /first window is 2026-03-02T00:02:00Z to 2026-03-02T00:03:00Z, and its last is .*Then it follows the schedule/,
    );
    expect((await status()).state).toBe('running');
    await jobs.deleteJob(service(), job.ref);
  });
});

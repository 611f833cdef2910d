import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { publish, pull } from '../../engine/publish/index.ts';
import { loadAnyJob } from '../../engine/workspace/job.ts';
import { sharedService } from '../service/serve.ts';
import { folderWith } from '../support/cli.ts';
import { cloudStandIn, freshHome, serviceAt } from './support.ts';

freshHome();

const SECRET = 'hush-hush';
const ref = { project: 'web', name: 'job' };
const some = (required, optional) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const one = fc.constantFrom;
const odd = one('007', 'true', 'null', 'a: b', '# c', ' x ', '"', "it's\nlong", '*a', '名', '{ secret: x }', '~');
const unknown = { future: one(1, 'x', { deep: [true] }) };
const about = { displayName: odd, description: odd, ...unknown };

function anyJob(role) {
  const auth = fc.oneof(fc.constant({ roleArn: role }), fc.constant({ accessKeyId: 'user1', accessKeySecret: SECRET }));
  const withAuth = (members) => fc.tuple(members, auth).map(([a, b]) => ({ ...a, ...b }));
  const sink = withAuth(
    some({ name: odd, project: one('web'), logstore: one('out') }, { type: one('AliyunLOG'), ...unknown }),
  );
  const transformation = some(
    {
      type: one('ETL'),
      configuration: withAuth(
        some(
          {
            script: one('e_set("a", 1)', '# 名\r\ne_drop()\r\n'),
            logstore: one('raw'),
            sinks: fc.uniqueArray(sink, { selector: ({ name }) => name, minLength: 1, maxLength: 3 }),
          },
          {
            fromTime: one(0, 1767225601),
            toTime: one(0, 4102444800),
            parameters: fc.dictionary(fc.oneof(odd, one('7')), one(SECRET), { maxKeys: 3, noNullPrototype: true }),
            version: one(2),
            ...unknown,
          },
        ),
      ),
    },
    about,
  );
  const recurrence = one(
    { type: 'FixedRate', interval: '60s' },
    { type: 'Cron', cronExpression: '*/5 * * * *' },
    { type: 'Hourly' },
    { type: 'Daily', hour: 2 },
    { type: 'Weekly', hour: 3, dayOfWeek: 1 },
  );
  const timing = some({}, { timeZone: one('+0800'), delay: one(0, 60, 61), runImmediately: fc.boolean(), ...unknown });
  const writing = one(
    {},
    { dataFormat: 'log2log', parameters: {} },
    {
      dataFormat: 'log2metric',
      parameters: { metricKeys: '[ "n" ]', labelKeys: '[]', addLabels: '{"a":"1"}', timeKey: '', future: 'x' },
    },
    { dataFormat: 'metric2metric', parameters: { metricName: 'm' } },
  );
  const settings = some(
    {
      script: one('* | select 1 as n limit 1', 'select 1 as n from log limit 1'),
      sourceLogstore: one('raw'),
      destProject: one('web'),
      destLogstore: one('out'),
      roleArn: one(role),
      destRoleArn: one(role),
      fromTimeExpr: one('@m-1m'),
      toTimeExpr: one('@m'),
      fromTime: one(4000000000),
    },
    {
      sqlType: one('standard', 'searchQuery'),
      toTime: one(0, 4102444800),
      maxRetries: one(0, 5, 20),
      maxRunTimeInSeconds: one(600, 900),
      resourcePool: one('default', 'enhanced'),
      ...unknown,
    },
  );
  const joined = (...parts) => fc.tuple(...parts).map((all) => Object.assign({}, ...all));
  const sql = some(
    { type: one('ScheduledSQL'), schedule: joined(recurrence, timing), configuration: joined(settings, writing) },
    about,
  );
  return fc.oneof(transformation, sql).map((job) => structuredClone({ name: ref.name, ...job }));
}

/** Pulls the job, and publishes it as it is and then with a comment added. Gives the new script. */
async function roundTrip(service) {
  const folder = folderWith();
  await pull(service, ref, folder);
  expect(readFileSync(path.join(folder, 'job.yml'), 'utf8')).not.toContain(SECRET);
  const job = await loadAnyJob(folder);
  expect(await publish(service, job)).toMatchObject({ outcome: 'unchanged' });
  const script = job.query ? `${job.query} -- more` : `${job.rules.replaceAll('\r', '')}\n# more`;
  expect((await publish(service, { ...job, [job.query ? 'query' : 'rules']: script })).outcome).toBe('published');
  return script;
}

describe('pulling and republishing changes nothing but the edit', () => {
  const served = sharedService();

  it('on a service that shows its secrets, as the cloud may', async () => {
    const cloud = await cloudStandIn();
    await fc.assert(
      fc.property(one('acs:ram::42:role/aliyunlogetlrole', 'acs:ram::42:role/Writer').chain(anyJob), async (job) => {
        cloud.job = { ...job, status: 'RUNNING', scheduleId: 'a', createTime: 1, lastModifiedTime: 1 };
        const script = await roundTrip(cloud.service);
        expect(cloud.sent.at(-1).json).toEqual({ ...job, configuration: { ...job.configuration, script } });
      }),
      { numRuns: 16 },
    );
  });

  it('on a Sluice service', async () => {
    const service = serviceAt(served.url);
    const { client } = service;
    for (const logstore of ['raw', 'out']) await client.ensureLogstore({ project: 'web', logstore });
    const settingsNow = async () => {
      const { revision, lastModifiedTime, holds, shards, status, ...settings } = await client.jobs.find(ref);
      return settings;
    };
    await fc.assert(
      fc.property(anyJob('acs:ram::0:role/aliyunlogetlrole'), async (job) => {
        if (await client.jobs.find(ref)) await client.jobs.delete(ref);
        await client.jobs.create(ref, job);
        const before = await settingsNow();
        const script = await roundTrip(service);
        expect(await settingsNow()).toEqual({ ...before, configuration: { ...before.configuration, script } });
      }),
      { numRuns: 4 },
    );
  });
});

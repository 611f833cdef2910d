import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startService } from '../../app/service/server.ts';
import { servedHosts } from '../../engine/access/hosts.ts';
import { encodeLogGroup } from '../../engine/protocol/index.ts';
import { publish } from '../../engine/publish/index.ts';
import { loadAnyJob } from '../../engine/workspace/job.ts';
import { removeSecret, saveKey } from '../../engine/workspace/secrets.ts';
import { clientAt } from '../remote/support.ts';
import { folderWith } from '../support/cli.ts';
import { sqlJob, T0 } from '../support/sql-jobs.ts';
import { groupOf, logOf } from '../support/store.ts';
import { createLogstore, PUT_LOGS, SLOW_QUERY, send } from './http.ts';
import { sdkClient, sls } from './sdk.ts';
import { KEY } from './serve.ts';

const ACCESS = `accounts:
  - id: "0"
    roles:
      - name: idle
        policies: [{ Statement: [{ Effect: Allow, Action: "log:ListShards", Resource: "*" }] }]
`;
const IDLE = 'acs:ram::0:role/idle';
const PARTNER_KEY = { id: 'partner', secret: 'Zq81-partner-secret' };

let url: string;
let partner: string;

beforeAll(async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'sluice-test-'));
  const accessFile = path.join(folder, 'access.yml');
  writeFileSync(accessFile, ACCESS);
  const other = await startService({ dataFolder: path.join(folder, 'partner'), key: PARTNER_KEY });
  const hosts = servedHosts([new URL(other.url).host]);
  const service = await startService({ dataFolder: path.join(folder, 'own'), key: KEY, accessFile, hosts });
  [url, partner] = [service.url, other.url];
  await createLogstore(url);
  // 4,000 events in the first minute, none in the second, and 2 in the third.
  const times = [...Array.from({ length: 4000 }, (_, at) => T0 + (at % 60)), T0 + 120, T0 + 179];
  const logs = times.map((time, at) => logOf({ id: String(at), method: at % 4 ? 'GET' : 'PUT' }, time));
  await send(url, PUT_LOGS, { body: encodeLogGroup(groupOf(...logs)) });
  return async () => {
    await Promise.all([service.close(), other.close()]);
    rmSync(folder, { recursive: true });
  };
}, 60_000);

const until = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 50_000, interval: 25 });
const makeLogstore = (logstoreName: string, shardCount = 1) =>
  send(url, 'POST /logstores', { body: { logstoreName, ttl: 1, shardCount } });

async function create(job, to = url) {
  expect(await send(to, 'POST /jobs', { body: job })).toMatchObject({ status: 200 });
}

/** Oldest first. */
async function instancesOf(name: string, at = url) {
  const { body } = await send(at, `GET /jobs/${name}/jobinstances?jobType=ScheduledSQL&size=500`);
  return body.results.map((instance) => ({ ...instance, ...JSON.parse(instance.summary) })).reverse();
}

const ended = (name: string, count: number, at = url) =>
  until(async () => {
    const instances = await instancesOf(name, at);
    expect(instances.filter(({ state }) => state === 'SUCCEEDED' || state === 'FAILED')).toHaveLength(count);
    return instances;
  });

async function run(job, count = 3) {
  await makeLogstore(job.name, 2);
  await create(job);
  return ended(job.name, count);
}

async function rowsOf(logstore: string, query: string, { at = url, ...options } = {}) {
  const body = { from: 0, to: 2 ** 32 - 1, query };
  const reply = await send(at, `POST /logstores/${logstore}/logs`, { body, ...options });
  expect(reply).toMatchObject({ status: 200 });
  return reply.body.data;
}

const table = async (...args: Parameters<typeof rowsOf>) =>
  (await rowsOf(...args)).map((row) => Object.values(row).join(' '));

const COUNTS = `* | select __time__ - ${T0}, n order by 1, 2`;
const retry = (name: string, { instanceId }) => send(url, `PUT /jobs/${name}/jobinstances/${instanceId}?state=RUNNING`);

describe('a Scheduled SQL job', () => {
  it('back-fills its range, a window to an instance', async () => {
    const instances = await run(sqlJob('counts', { script: 'method: GET | select count(*) as n' }));
    expect(instances).toMatchObject(
      [3000, 0, 1].map((processedRows, at) => ({
        state: 'SUCCEEDED',
        scheduleTimeInMillis: (T0 + 60 * at + 60) * 1000,
        from: T0 + 60 * at,
        to: T0 + 60 * at + 60,
        processedRows,
        writtenRows: 1,
        attempts: 1,
      })),
    );
    expect(await table('counts', COUNTS)).toEqual(['0 3000', '60 0', '120 1']);
    expect((await rowsOf('counts', '*'))[0]).toMatchObject({
      '__tag__:__job__': 'counts',
      '__tag__:__instance_id__': instances[0].instanceId,
      '__tag__:__schedule_time__': String(T0 + 60),
    });
  });

  it.each([
    ['quiet', 'count(*) as n', ['-120 0', '-60 0', '0 4000', '60 0', '120 2', '180 0', '240 0']],
    [
      'quiet-series',
      "time_series(__time__, '1m', '%i', '0') as n, count(*) as c group by n order by n",
      ['-120 58', '-60 59', '0 00', '60 01', '120 02', '180 03', '240 04'],
    ],
  ])('gives each window of %s its own result, with events or without', async (name, columns, rows) => {
    await run(sqlJob(name, { script: `* | select ${columns}`, fromTime: T0 - 60, toTime: T0 + 360 }), 7);
    expect(await table(name, COUNTS)).toEqual(rows);
  });

  it('writes every row of SQL that has no LIMIT, at its own time', async () => {
    await run(sqlJob('copy', { script: 'select __time__, id from log', destEndpoint: url }));
    expect(await table('copy', '* | select count(distinct id), count(distinct __time__)')).toEqual(['4002 62']);
  });

  it('runs on by the clock, after its delay', async () => {
    const window = { fromTimeExpr: '-1s', toTimeExpr: '@s', fromTime: 0, toTime: 0 };
    await makeLogstore('live');
    await create(sqlJob('live', window, { interval: '1s', delay: 1 }));
    onTestFinished(async () => void (await send(url, 'DELETE /jobs/live')));
    const [first, second] = await until(async () => {
      const instances = await instancesOf('live');
      expect(instances[1]?.state).toBe('SUCCEEDED');
      return instances;
    });
    expect(second.from).toBe(first.to);
    expect(second.beginTimeInMillis).toBeGreaterThanOrEqual(second.scheduleTimeInMillis + 1000);
  });

  it('runs once at its making, if asked', async () => {
    const fromTime = Math.floor(Date.now() / 1000) + 86_400;
    const [instance] = await run(sqlJob('eager', { fromTime, toTime: 0 }, { runImmediately: true, delay: 0 }), 1);
    expect(instance.scheduleTimeInMillis).toBe((await send(url, 'GET /jobs/eager')).body.createTime * 1000);
  });

  it('follows a calendar in its zone', async () => {
    const range = { fromTime: T0, toTime: T0 + 14 * 86_400 };
    const instances = await run(
      sqlJob('weekly', range, { type: 'Weekly', dayOfWeek: 1, hour: 9, timeZone: '+0800' }),
      2,
    );
    expect(instances.map(({ to }) => new Date(to * 1000).toISOString())).toEqual([
      '2026-01-05T01:00:00.000Z',
      '2026-01-12T01:00:00.000Z',
    ]);
  });

  it('goes on from its last window after an update, but not while disabled', async () => {
    await run(sqlJob('edited', { toTime: T0 + 120 }), 1);
    await send(url, 'PUT /jobs/edited?action=DISABLE');
    await send(url, 'PUT /jobs/edited', { body: sqlJob('edited', { script: 'select -count(*) as n' }) });
    await run(sqlJob('meanwhile'));
    expect(await instancesOf('edited')).toHaveLength(1);
    await send(url, 'PUT /jobs/edited?action=ENABLE');
    await ended('edited', 3);
    expect(await table('edited', COUNTS)).toEqual(['0 4000', '60 0', '120 -2']);
  });

  it('lets others run during a back-fill of a year, and resumes it after a restart', async () => {
    const dataFolder = folderWith();
    let service = await startService({ dataFolder, key: KEY });
    onTestFinished(() => service.close());
    await createLogstore(service.url);
    await send(service.url, 'POST /logstores', { body: { logstoreName: 'year', ttl: 1, shardCount: 1 } });
    await create(sqlJob('year', { fromTime: T0 - 365 * 86_400 }), service.url);
    await create(sqlJob('short', { destLogstore: 'access', toTime: T0 + 180 }), service.url);
    await ended('short', 2, service.url);
    const progress = async () => {
      const span =
        '* | select count(*) as n, count(distinct __time__) as d, (max(__time__) - min(__time__)) / 60 + 1 as s';
      return (await rowsOf('year', span, { at: service.url }))[0];
    };
    const before = Number((await progress()).n);
    await service.close();
    service = await startService({ dataFolder, key: KEY });
    await until(async () => expect(Number((await progress()).n)).toBeGreaterThan(before + 5));
    const { n, d, s } = await progress();
    expect([d, s]).toEqual([n, n]);
  });
});

describe('an instance that fails', () => {
  const ONE = { toTime: T0 + 120 };

  it('is tried again by itself', async () => {
    await create(sqlJob('patient', { ...ONE, maxRetries: 20 }));
    const [waiting] = await until(async () => {
      const instances = await instancesOf('patient');
      expect(instances).toMatchObject([{ state: 'STARTING', errorCode: 'LogStoreNotExist' }]);
      return instances;
    });
    expect((await retry('patient', waiting)).body.errorMessage).toContain('has not ended');
    await makeLogstore('patient');
    expect(await ended('patient', 1)).toMatchObject([{ state: 'SUCCEEDED', errorMessage: '' }]);
    expect(await table('patient', COUNTS)).toEqual(['0 4000']);
  });

  it('gives way to the next, and can be retried by hand after a fix', async () => {
    const instances = await run(sqlJob('mended', { script: 'select 8000 / count(*) as n', maxRetries: 1 }));
    expect(instances.map(({ state, attempts }) => `${state} ${attempts}`)).toEqual([
      'SUCCEEDED 1',
      'FAILED 2',
      'SUCCEEDED 1',
    ]);
    const failed = await send(url, 'GET /jobs/mended/jobinstances?state=FAILED');
    expect(failed.body).toMatchObject({ total: 1, results: [{ errorMessage: 'Division by zero.' }] });
    await send(url, 'PUT /jobs/mended', { body: sqlJob('mended') });
    await retry('mended', instances[1]);
    await ended('mended', 3);
    expect(await table('mended', COUNTS)).toEqual(['0 2', '60 0', '120 4000']);
  });

  it.each([
    ['slow', { script: SLOW_QUERY, maxRunTimeInSeconds: 1, maxRetries: 9 }, 'Timeout', 'over 1 s'],
    ['typo', { script: 'select lowr(id)' }, 'InvalidQueryString', 'Did you mean lower?'],
    ['no-sql', { script: 'method: GET' }, 'InvalidQueryString', 'has no SQL'],
    ['bad-time', { script: 'select method as __time__, id' }, 'ParameterInvalid', '__time__ is not a number'],
    ['no-source', { sourceLogstore: 'gone' }, 'LogStoreNotExist', '"gone"'],
    ['no-read', { roleArn: IDLE }, 'Unauthorized', 'log:GetProjectQuery'],
    ['no-write', { destRoleArn: IDLE }, 'Unauthorized', 'log:PostLogStoreLogs'],
  ])('says why, and writes nothing: %s', async (name, change, errorCode, words) => {
    expect(await run(sqlJob(name, { ...ONE, ...change }), 1)).toMatchObject([
      { state: 'FAILED', errorCode, errorMessage: expect.stringContaining(words), attempts: 1 },
    ]);
    expect(await rowsOf(name, '*')).toEqual([]);
  });
});

it('writes metrics that SQL and another job can read', async () => {
  const parameters = {
    metricKeys: '["hits"]',
    labelKeys: '["method"]',
    hashLabels: '["method"]',
    addLabels: '{"app":"shop"}',
  };
  const script = 'select method, count(*) as hits group by method';
  await run(sqlJob('hits', { script, dataFormat: 'log2metric', parameters }));
  const samples = (logstore) =>
    table(
      logstore,
      `* | select __name__, __labels__, __time_nano__ / 1000000 - ${T0}, __value__ from "${logstore}.prom" order by 3, 4, element_at(__labels__, 'method')`,
    );
  expect(await samples('hits')).toEqual([
    'hits {"app":"shop","method":"PUT"} 0 1000.0',
    'hits {"app":"shop","method":"GET"} 0 3000.0',
    'hits {"app":"shop","method":"GET"} 120 1.0',
    'hits {"app":"shop","method":"PUT"} 120 1.0',
  ]);
  const puts = `select * from "hits.prom" where element_at(__labels__, 'method') = 'PUT'`;
  await run(
    sqlJob('puts', {
      script: puts,
      sourceLogstore: 'hits',
      dataFormat: 'metric2metric',
      parameters: { metricName: 'puts' },
    }),
  );
  expect(await samples('puts')).toEqual([
    'puts {"app":"shop","method":"PUT"} 0 1000.0',
    'puts {"app":"shop","method":"PUT"} 120 1.0',
  ]);
});

it("writes to another service with a key pair, and keeps the key's secret to itself", async () => {
  const there = { at: partner, key: PARTNER_KEY };
  await send(partner, 'POST /', { ...there, body: { projectName: 'shop' } });
  await send(partner, 'POST /logstores', { ...there, body: { logstoreName: 'abroad', ttl: 1, shardCount: 1 } });
  const key = { destEndpoint: partner, destAccessKeyId: PARTNER_KEY.id, destAccessKeySecret: PARTNER_KEY.secret };
  await create(sqlJob('abroad', { ...key, toTime: T0 + 120 }));
  const { body: pulled } = await send(url, 'GET /jobs/abroad');
  expect(JSON.stringify(pulled)).not.toContain(PARTNER_KEY.secret);
  const update = (change) =>
    send(url, 'PUT /jobs/abroad', { body: { ...pulled, configuration: { ...pulled.configuration, ...change } } });
  expect((await update({ destEndpoint: url })).body.errorMessage).toContain('needs its destAccessKeySecret');
  await ended('abroad', 1);
  await update({ toTime: T0 + 240 });
  const [first] = await ended('abroad', 3);
  expect(await table('abroad', COUNTS, there)).toEqual(['0 4000', '60 0', '120 2']);

  await update({ toTime: T0 + 240, script: 'select -count(*) as n' });
  await retry('abroad', first);
  expect((await ended('abroad', 3))[0]).toMatchObject({ lateReason: 'remote' });
  expect(await table('abroad', COUNTS, there)).toEqual(['0 4000', '60 0', '120 2']);
});

it("is published with its destination's key pair, which a later publish need not have", async () => {
  const there = { at: partner, key: PARTNER_KEY };
  await clientAt(partner, PARTNER_KEY).ensureLogstore({ project: 'shop', logstore: 'published' });
  const folder = folderWith({ 'query.sql': 'select count(*) as n' });
  const service = { connection: { name: 'own', kind: 'service', endpoint: url }, client: clientAt(url) };
  const publishUntil = async (to: string) => {
    const settings = `kind: scheduled-sql
name: published
source: { project: shop, logstore: access }
destination: { endpoint: "${partner}", project: shop, logstore: published, auth: { key: partner } }
schedule: { every: 1m }
window: { from: "@m-1m", to: "@m" }
range: { from: 2026-01-01T00:01:00Z, to: ${to} }`;
    writeFileSync(path.join(folder, 'job.yml'), settings);
    return (await publish(service, await loadAnyJob(folder), {})).outcome;
  };
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('SLUICE_HOME', path.join(folder, '.home'));
  expect(await publishUntil('2026-01-01T00:02:00Z')).toBe('blocked');
  await saveKey('partner', partner, PARTNER_KEY);
  expect(await publishUntil('2026-01-01T00:02:00Z')).toBe('published');
  await ended('published', 1);
  await removeSecret({ kind: 'key', name: 'partner', endpoint: partner });
  expect(await publishUntil('2026-01-01T00:04:00Z')).toBe('published');
  await ended('published', 3);
  expect(await table('published', COUNTS, there)).toEqual(['0 4000', '60 0', '120 2']);
  const kept = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = kept.map(({ parentPath, name }) => readFileSync(path.join(parentPath, name), 'utf8'));
  expect(texts.join()).not.toContain(PARTNER_KEY.secret);
});

it.each([
  [{}, { interval: 'often' }, 'not an interval'],
  [{}, { type: 'Daily', hour: 24 }, 'from 0 to 23'],
  [{ fromTimeExpr: '@m-9m' }, {}, 'at most 5 intervals'],
  [{ maxRunTimeInSeconds: 1e9 }, {}, 'at most 3600'],
  [{ dataFormat: 'log2metric' }, {}, 'needs metricKeys'],
  [{ destLogstore: 'internal-etl-log' }, {}, 'only the service writes there'],
  [{ destRoleArn: 'acs:ram::0:role/unknown' }, {}, 'has no role'],
])('refuses a job with %j %j', async (configuration, schedule, words) => {
  const { body } = await send(url, 'POST /jobs', { body: sqlJob('refused', configuration, schedule) });
  expect(body.errorMessage).toContain(words);
});

it("is managed by the vendor's Node SDK", async () => {
  const client = sdkClient(new URL(url).host, { project: 'shop' });
  const parts = (change) => {
    const { configuration, schedule } = sqlJob('by-sdk', change, {
      type: 'Cron',
      cronExpression: '0/1 * * * *',
      timeZone: '+0800',
    });
    return { configuration: new sls.ScheduledSQLConfiguration(configuration), schedule: new sls.Schedule(schedule) };
  };
  const get = async () => (await client.getScheduledSQL('shop', 'by-sdk')).body;
  // The SDK has no typed calls for instances.
  const instances = async (method, rest, query = {}) => {
    const call = {
      action: 'Instances',
      method,
      pathname: `/jobs/by-sdk/jobinstances${rest}`,
      bodyType: method === 'GET' ? 'json' : 'none',
    };
    return (await client.execute(call, { hostMap: { project: 'shop' }, query, headers: {} }, {})).body;
  };
  await makeLogstore('by-sdk');
  await client.createScheduledSQL(
    'shop',
    new sls.CreateScheduledSQLRequest({ name: 'by-sdk', displayName: 'One', ...parts({}) }),
  );
  expect(await get()).toMatchObject({ displayName: 'One', status: 'ENABLED', schedule: { timeZone: '+0800' } });
  await ended('by-sdk', 3);

  const page = await instances('GET', '', { start: `${T0}`, end: `${T0 + 120}`, size: '1' });
  expect(page).toMatchObject({ count: 1, total: 2, results: [{ scheduleTimeInMillis: (T0 + 120) * 1000 }] });
  const one = `/${page.results[0].instanceId}`;
  await instances('PUT', one, { state: 'RUNNING' });
  await until(async () => expect(await instances('GET', one)).toMatchObject({ state: 'SUCCEEDED' }));
  expect(await table('by-sdk', COUNTS)).toEqual(['0 4000', '60 0', '120 2']);

  await client.disableScheduledSQL('shop', 'by-sdk');
  await client.updateScheduledSQL('shop', 'by-sdk', new sls.UpdateScheduledSQLRequest(parts({ maxRetries: 3 })));
  expect(await get()).toMatchObject({ status: 'DISABLED', configuration: { maxRetries: 3 } });
  await client.enableScheduledSQL('shop', 'by-sdk');
  const list = await client.listScheduledSQLs('shop', new sls.ListScheduledSQLsRequest({ size: 100 }));
  expect(list.body.results.find(({ name }) => name === 'by-sdk').status).toBe('ENABLED');
  await client.deleteScheduledSQL('shop', 'by-sdk');
  await expect(get()).rejects.toMatchObject({ code: 'JobNotExist' });
  await create(sqlJob('by-sdk'));
  await expect(instances('GET', one)).rejects.toMatchObject({ code: 'JobInstanceNotExist' });
});

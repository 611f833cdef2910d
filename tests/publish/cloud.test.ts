import { createRequire } from 'node:module';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { rerunJob, standingOf, startJob, stopJob } from '../../engine/publish/index.ts';
import { saveKey, saveSecret } from '../../engine/workspace/secrets.ts';
import { cloudStandIn, freshHome, jobFolder, SQL_JOB } from './support.ts';

const fromSdk = createRequire(createRequire(import.meta.url).resolve('@alicloud/sls20201230'));
const [sdk, { cast }] = [fromSdk('./client.js'), fromSdk('@darabonba/typescript')];
const DEFAULT_ROLE = 'acs:ram::42:role/aliyunlogetlrole';
const LIMITED = '* | select count(*) as n limit 10';

freshHome();

/** A model drops the members that it does not know, and refuses one that lacks a required member or has a wrong type. */
function throughModel(Model, body) {
  const made = cast(body, new sdk[Model]());
  made.validate();
  return JSON.parse(JSON.stringify(made.toMap()));
}

describe('what is sent to the cloud', () => {
  it("fits the SDK's model of a transformation", async () => {
    const cloud = await cloudStandIn();
    await saveSecret('db', cloud.service.connection.endpoint, 'hush');
    await saveKey('partner', 'https://cn-chengdu.log.aliyuncs.com', { id: 'user1', secret: 'quiet' });
    const more = `  - { name: audit, project: audit, logstore: fail, auth: { role: "acs:ram::43:role/writer" } }
  - { name: partner, endpoint: cn-chengdu.log.aliyuncs.com, project: ext, logstore: all, auth: { key: partner } }
range: { from: 2026-01-01T00:00:00Z }
parameters: { region: cn, db_password: { secret: db } }`;
    const job = jobFolder(cloud.service, { more });
    await job.publish();
    const [{ call, json }] = cloud.sent;
    // These are what /jobs has beyond /etls, which is the route that the SDK models.
    const { type, schedule, ...body } = json;
    const { version, sinks, ...configuration } = body.configuration;
    expect([call, type, schedule, version, sinks[0].type]).toEqual([
      'POST /jobs',
      'ETL',
      { type: 'Resident' },
      2,
      'AliyunLOG',
    ]);
    expect(throughModel('CreateETLRequest', body)).not.toEqual(body);
    body.configuration = { ...configuration, sinks: sinks.map(({ type: _, ...sink }) => sink) };
    expect(throughModel('CreateETLRequest', body)).toEqual(body);
    expect(body.configuration).toMatchObject({
      roleArn: DEFAULT_ROLE,
      fromTime: 1767225600,
      parameters: { region: 'cn', db_password: 'hush' },
      sinks: [
        { endpoint: 'cn-hangzhou.log.aliyuncs.com', roleArn: DEFAULT_ROLE },
        { roleArn: 'acs:ram::43:role/writer' },
        { accessKeyId: 'user1', accessKeySecret: 'quiet' },
      ],
    });

    job.write('rules.sls', 'e_drop_fields("a")');
    await job.publish();
    expect(cloud.sent[1].call).toBe('PUT /jobs/job?action=RESTART');
    // There is no telling what the cloud would do with a hidden value that is sent back.
    cloud.job.configuration.parameters.db_password = '****';
    job.write('rules.sls', '');
    await job.publish();
    expect(cloud.job.configuration.parameters.db_password).toBe('hush');
  });

  it("fits the SDK's model of Scheduled SQL", async () => {
    const cloud = await cloudStandIn();
    const settings = `${SQL_JOB.replace('every: 1m', 'cron: "* * * * *", zone: Asia/Shanghai')}write: { mode: log2metric, metricKeys: [n], addLabels: { a: b } }`;
    await jobFolder(cloud.service, { 'job.yml': settings, 'query.sql': LIMITED }).publish();
    const { type, ...body } = cloud.sent[0].json;
    expect([type, throughModel('CreateScheduledSQLRequest', body)]).toEqual(['ScheduledSQL', body]);
    expect(body.schedule).toMatchObject({ type: 'Cron', timeZone: '+0800', delay: 30 });
    expect(body.configuration).toMatchObject({
      destRoleArn: DEFAULT_ROLE,
      parameters: { metricKeys: '["n"]', addLabels: '{"a":"b"}' },
    });
    expect(body.configuration.fromTime).toBeGreaterThan(1451577600);
  });

  it.each([
    ['has no LIMIT', SQL_JOB, '* | select count(*) as n', 'Add LIMIT'],
    ['has a zone whose clocks change', SQL_JOB.replace('delay: 30s', 'zone: Europe/Berlin'), LIMITED, 'fixed offset'],
    ['starts before 2016', `${SQL_JOB}range: { from: 2016-01-01T00:00:00+08:00 }`, LIMITED, 'must start after'],
    ['writes with a key pair', SQL_JOB.replace('out }', 'out, auth: { key: a } }'), LIMITED, 'takes no key pair'],
  ])('is never Scheduled SQL that %s', async (_, settings, query, message) => {
    const cloud = await cloudStandIn();
    const { outcome, plan } = await jobFolder(cloud.service, { 'job.yml': settings, 'query.sql': query }).publish();
    expect([outcome, plan.findings[0].message, cloud.sent]).toEqual(['blocked', expect.stringContaining(message), []]);
  });

  it("for a rerun is a stop, the deletion of the job's consumer group, and a start", async () => {
    const cloud = await cloudStandIn();
    const job = jobFolder(cloud.service);
    await job.publish();
    await rerunJob(cloud.service, job.ref);
    expect(cloud.sent.slice(1).map(({ call }) => call)).toEqual([
      'PUT /jobs/job?action=STOP',
      `DELETE /logstores/raw/consumergroups/etl-${cloud.job.scheduleId}`,
      'PUT /jobs/job?action=START',
    ]);
  });

  it("has Scheduled SQL's actions in lower case", async () => {
    const cloud = await cloudStandIn();
    const job = jobFolder(cloud.service, { 'job.yml': SQL_JOB, 'query.sql': LIMITED });
    await job.publish();
    expect((await stopJob(cloud.service, job.ref)).state).toBe('stopped');
    expect((await startJob(cloud.service, job.ref)).state).toBe('running');
  });

  const SQL_FILES = { 'job.yml': SQL_JOB, 'query.sql': LIMITED };
  it.each([
    ['source.logstore', {}, 'raw', 'other'],
    ['range.from', {}, /$/, 'range: { from: 2026-01-01 }'],
    ['range.to', {}, /$/, 'range: { to: 2099-01-01 }'],
    ['source.logstore', SQL_FILES, 'raw', 'other'],
    ['range.from', SQL_FILES, /$/, 'range: { from: 2026-01-01 }'],
    ['write.mode', SQL_FILES, /$/, 'write: { mode: log2metric, metricKeys: [n] }'],
  ])('never changes %s of an existing job (%#)', async (keyPath, files, pattern, replacement) => {
    const cloud = await cloudStandIn();
    const job = jobFolder(cloud.service, files);
    await job.publish();
    job.edit('job.yml', pattern, replacement);
    const { outcome, plan } = await job.publish({ overwrite: true });
    expect([outcome, plan.start, cloud.sent.length]).toEqual(['blocked', undefined, 1]);
    expect(plan.findings).toMatchObject([{ at: keyPath, message: expect.stringContaining('cannot be changed') }]);
  });

  it('has no temporary key pair, and no parameter that only Sluice has', async () => {
    const cloud = await cloudStandIn();
    await saveKey('writer', cloud.service.connection.endpoint, { id: 'STS.a', secret: 'b', securityToken: 'c' });
    const readObject = (extra) => `e_set("a", res_oss_file("oss.example.com", bucket="lists", file="a.txt"${extra}))\n`;
    const { plan } = await jobFolder(cloud.service, {
      'rules.sls': readObject('') + readObject(', region="cn-beijing"'),
      more: '  - { name: b, project: web, logstore: out, auth: { key: writer } }\nfixtures: { res_oss_file: { a.txt: a.txt } }',
      'a.txt': '',
    }).publish();
    expect(plan.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { line: 2, message: expect.stringContaining('no parameter region') },
      { message: expect.stringContaining('cannot hold temporary') },
    ]);
    expect(cloud.sent).toEqual([]);
  });
});

describe('a transformation on the cloud', () => {
  const CHECKPOINT = { shard: 0, checkpoint: btoa('5') };

  async function publishWithStatus(status: string) {
    const cloud = await cloudStandIn();
    const job = jobFolder(cloud.service);
    await job.publish();
    cloud.job.status = status;
    cloud.checkpoints = [CHECKPOINT];
    return { cloud, job };
  }

  it.each([
    ['SUCCEEDED', 'checkpoints are unchanged'],
    ['FAILED', 'checkpoints are unchanged'],
    ['STOPPED', 'checkpoints were restored'],
  ])('that is %s keeps its checkpoints when the START of a rerun is refused', async (status, expected) => {
    const { cloud, job } = await publishWithStatus(status);
    cloud.startableStates = [];
    await expect(rerunJob(cloud.service, job.ref)).rejects.toThrow(expected);
    expect(cloud.checkpoints).toEqual([CHECKPOINT]);
  });

  it('that has finished is rerun if it may start', async () => {
    const { cloud, job } = await publishWithStatus('SUCCEEDED');
    cloud.startableStates.push('SUCCEEDED');
    expect([(await rerunJob(cloud.service, job.ref)).state, cloud.checkpoints]).toEqual(['running', []]);
  });

  it.each([
    { status: 'RUNNING', checkpointAge: 50, eventAge: 51, unitsPerSecond: 1e6, lag: 1 },
    { status: 'RUNNING', checkpointAge: 50, eventAge: 350, unitsPerSecond: 1, lag: 300 },
    { status: 'RUNNING', checkpointAge: 9000, eventAge: 30, unitsPerSecond: 1e6, lag: 0 },
    { status: 'RUNNING', checkpointAge: 600, eventAge: 601, unitsPerSecond: 1e6, lag: 541 },
    { status: 'STOPPED', checkpointAge: 50, eventAge: 51, unitsPerSecond: 1e6, lag: 51 },
  ])(
    'that is $status, with a checkpoint $checkpointAge s old before an event $eventAge s old, lags $lag s',
    async ({ status, checkpointAge, eventAge, unitsPerSecond, lag }) => {
      const now = 1_800_000_000;
      vi.setSystemTime(now * 1000);
      onTestFinished(() => void vi.useRealTimers());
      const { cloud, job } = await publishWithStatus(status);
      cloud.checkpoints = [{ ...CHECKPOINT, updateTime: (now - checkpointAge) * unitsPerSecond }];
      cloud.receiveTime = now - eventAge;
      expect((await standingOf(cloud.service, await job.load())).lag).toBe(lag);
    },
  );
});

import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { Admin } from '@platformatic/kafka';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { encodeLogGroup, MOST_BODY_BYTES } from '../../engine/protocol/index.ts';
import { MOST_LOGS_IN_GROUP } from '../../engine/protocol/shapes.ts';
import { Brokers } from '../../engine/store/kafka/client/brokers.ts';
import { describeGroup } from '../../engine/store/kafka/client/group.ts';
import { group, newProject } from '../jobs/project.ts';
import { send } from '../service/http.ts';
import { KEY_VARIABLES, serve } from '../service/serve.ts';
import { folderWith, SLUICE } from '../support/cli.ts';
import { sqlJob, T0 } from '../support/sql-jobs.ts';
import { groupOf, logOf } from '../support/store.ts';
import { KAFKA_USER } from './broker.ts';
import { LONGEST_SESSION_SECONDS } from './setup.ts';
import { brokerAddresses, closing, eventually, ordinary, testCluster } from './support.ts';

function command(url: string, ...args: string[]) {
  const env = { ...process.env, ...KEY_VARIABLES, SLUICE_HOME: folderWith() };
  return spawnSync(process.execPath, [SLUICE, ...args, '--endpoint', url], { env, encoding: 'utf8' });
}

it('takes a PutLogs of the full size: many events, or one that JSON makes larger', async () => {
  const project = await newProject(await testCluster().node('a'));
  const many = Array.from({ length: MOST_LOGS_IN_GROUP }, (_, n) => logOf({ n: `${n}` }));
  const value = Buffer.from(randomBytes(MOST_BODY_BYTES - 32).map((byte) => byte & 0x7f)).toString();
  for (const logs of [many, [logOf({ value })]])
    await project.call('POST /logstores/source/shards/lb', encodeLogGroup({ ...groupOf(), logs }));
  const values = (await project.readShard('source', 0)).flatMap(({ logs }) => logs.map((log) => log.values[0]));
  expect(values.pop() === value).toBe(true);
  expect(values.join() === many.map((log) => log.values[0]).join()).toBe(true);
});

it('gives nodes with no key of their own one root key, and warns of a node that has another', async () => {
  const { node } = testCluster();
  const [a, b] = await Promise.all([node('a', [], {}), node('b', [], {})]);
  const key = JSON.parse(readFileSync(path.join(a.folder, 'root-key.json'), 'utf8'));
  expect((await send(b.url, 'GET /', { key, headers: { 'x-log-project': '' } })).status).toBe(200);
  const other = await node('c');
  await eventually(() => expect(other.log()).toMatchObject([{ msg: expect.stringContaining('differs') }]));
  expect([...a.log(), ...b.log()]).toEqual([]);
  await expect(serve(a.folder, ['--kafka', inject('kafka').address])).rejects.toThrow(/already open/);
  expect(await a.stop()).toBe(0);
});

it('lays a logstore over a topic by a command, for the operator alone', async () => {
  const { node, prefix } = testCluster();
  const key = { id: 'tenant', secret: 'tenant-secret-0123456789' };
  const accounts = {
    accounts: [
      { id: '42', keys: [{ ...key, policies: [{ Statement: [{ Effect: 'Allow', Action: '*', Resource: '*' }] }] }] },
    ],
  };
  const { url } = await node('a', ['--access', path.join(folderWith({ file: JSON.stringify(accounts) }), 'file')]);
  const kafkaTopic = `${prefix}clicks`;
  await closing(new Admin(ordinary())).createTopics({ topics: [kafkaTopic], partitions: 3 });
  await eventually(() => expect(command(url, 'attach', 'shop/clicks', kafkaTopic).status).toBe(0));
  expect((await send(url, 'GET /logstores/clicks')).body).toMatchObject({ kafkaTopic, shardCount: 3 });

  const asTenant = (route: string, body: object) =>
    send(url, route, { key, body, headers: { 'x-log-project': 'tenant' } });
  await asTenant('POST /', { projectName: 'tenant' });
  const refused = await asTenant('POST /logstores', { logstoreName: 'clicks', ttl: 1, shardCount: 1, kafkaTopic });
  expect(refused.body.errorMessage).toBe('Only account 0 may lay a logstore over a topic.');
});

it('runs a job that is published through one node on both, and tells of it through either', async () => {
  const { node } = testCluster();
  const [a, b] = await Promise.all([node('a'), node('b')]);
  const project = await newProject(a, { source: 2 });
  const place = (logstore: string) => ({ project: project.name, logstore });
  const job = {
    kind: 'transformation',
    name: 'job',
    source: place('source'),
    targets: [{ name: 'out', ...place('out') }],
  };
  const folder = folderWith({ 'job.yml': JSON.stringify(job), 'rules.sls': 'e_set("seen", "1")\n' });
  expect(command(b.url, 'publish', folder).status).toBe(0);
  await project.write(group(['1']), group(['2']));
  await eventually(async () => expect(new Set(await project.ids())).toEqual(new Set('12')));
  for (const { url } of [a, b]) {
    const shards = () => JSON.parse(command(url, 'status', folder, '--json').stdout).shards;
    await eventually(() =>
      expect(
        shards()
          .map((shard) => shard.node)
          .sort(),
      ).toEqual(['a', 'b']),
    );
  }
  expect(command(a.url, 'delete', folder).status).toBe(0);
  expect((await send(b.url, 'GET /etls/job', { headers: { 'x-log-project': project.name } })).status).toBe(404);
});

it.runIf(inject('kafka').secure)("shows a node's own hold for as long as that node runs", async () => {
  const { node, open } = testCluster();
  const project = await newProject(await node('a'));
  await project.create();
  await project.becomes({ shards: [{ node: 'a' }], holds: [] });
  const held = await node('b', ['--kafka-session', String(LONGEST_SESSION_SECONDS + 1)]);
  await project.becomes({ holds: [{ node: 'b' }] });
  // As a node does for which the step has worked.
  const { records } = await open();
  const [{ key }] = (await records.list(project.name, '')).filter(({ key }) => key.includes('/hold/'));
  await records.put([{ project: project.name, key, value: null }]);
  await project.becomes({ holds: [{ node: 'b' }] });
  expect(await held.stop()).toBe(0);
  expect((await project.job()).holds).toEqual([]);
});

it("has each SQL window run once, and a dead node's by the other", async () => {
  const { node, prefix } = testCluster();
  const nodes = await Promise.all([node('a'), node('b')]);
  const through = { url: nodes[0].url };
  const project = await newProject(through);
  await project.write(groupOf(...[0, 60, 61, 120, 121, 122].map((second) => logOf({ a: 'b' }, T0 + second))));
  // With no destination yet, the first window is under way for as long as need be.
  const places = { sourceLogstore: 'source', destProject: project.name, maxRetries: 100 };
  await project.call('POST /scheduledsqls', sqlJob('counts', places));
  const [admin, brokers] = [
    closing(new Admin(ordinary())),
    closing(new Brokers({ brokers: brokerAddresses() }, 'test')),
  ];
  const holder = await eventually(async () => {
    const { results } = await project.call(`GET /jobs/counts/jobinstances?start=0&end=${2 ** 32 - 1}`);
    expect(results).toMatchObject([{ errorCode: 'LogStoreNotExist' }]);
    const name = [...(await admin.listGroups()).keys()].find((id) => id.startsWith(prefix));
    const members = (await describeGroup(brokers, name)).sort((a, b) => b.partitions.length - a.partitions.length);
    expect(members.map(({ partitions }) => partitions)).toEqual([[0], []]);
    return members[0].clientId;
  });

  await nodes.find(({ name }) => name === holder).kill();
  through.url = nodes.find(({ name }) => name !== holder).url;
  await project.addLogstore('counts');
  await eventually(async () => expect((await project.read('counts')).map(({ n }) => n)).toEqual(['1', '2', '3']));
});

it('reads no further ahead of a slow target than a small heap holds', async () => {
  let puts = 0;
  const target = http.createServer((request, response) => {
    request.resume().on('end', () => setTimeout(() => response.end(void puts++), 250));
  });
  await once(target.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => target.close().closeAllConnections());
  const host = `127.0.0.1:${target.address().port}`;
  const cluster = testCluster();
  const node = await cluster.node('a', ['--allow-host', host], {
    ...KEY_VARIABLES,
    NODE_OPTIONS: '--max-old-space-size=192',
  });
  const project = await newProject(node, { source: 2 });
  // 500 MB.
  const { logs } = await cluster.open();
  const events = group(Array(100).fill('x'.repeat(100_000)));
  for (let n = 0; n < 50; n++) await logs.append([{ project: project.name, logstore: 'source', group: events }]);

  const sink = project.target('out', { endpoint: `http://${host}`, accessKeyId: 'id', accessKeySecret: 'secret' });
  await project.create('', { sinks: [sink] });
  let ending: unknown;
  void node.stop(0).then((status) => (ending = { status }));
  await eventually(() => expect(puts >= 30 || ending).toBeTruthy());
  expect(ending).toBeUndefined();
});

describe.runIf(inject('kafka').secure)('a Kafka that asks who is there', () => {
  const { secure } = inject('kafka');
  const signIn = (mechanism: string) => ['--kafka-sasl', mechanism, '--kafka-user', KAFKA_USER.username];
  const start = (address: string, args: string[], password = KAFKA_USER.password) =>
    testCluster().node('a', args, { ...KEY_VARIABLES, SLUICE_KAFKA_PASSWORD: password }, address);
  const trust = ['--kafka-ca', secure?.cert];

  it.each([
    ['a certificate', secure?.tls, ['--kafka-cert', secure?.cert, '--kafka-key', secure?.key]],
    ...['plain', 'scram-sha-256', 'scram-sha-512'].map((mechanism) => [mechanism, secure?.sasl, signIn(mechanism)]),
  ])('takes %s over TLS', async (_, address, args) => {
    const project = await newProject(await start(address, [...trust, ...args]));
    await project.write(group(['1']));
    expect(await project.ids('source')).toEqual(['1']);
  });

  it('refuses a wrong password, which is not repeated', async () => {
    const { message } = await start(secure.sasl, [...trust, ...signIn('scram-sha-512')], 'wrong-0123').catch(
      (error) => error,
    );
    expect(message).toMatch(/^2: sluice: Kafka could not be reached at .*[Aa]uthentication failed/);
    expect(message).not.toContain('wrong-0123');
  });

  it('tells a node that signs in where nobody asks', async () => {
    await expect(start(inject('kafka').address, signIn('plain'))).rejects.toThrow(/try without --kafka-sasl/);
  });

  it('tells a node without TLS what to check', async () => {
    await expect(start(secure.tls, [])).rejects.toThrow(/Broker requires TLS\. Add --kafka-tls/);
  });

  it('is not trusted without its authority', async () => {
    await expect(start(secure.sasl, ['--kafka-tls', ...signIn('plain')])).rejects.toThrow(/self.signed certificate/);
  });
});

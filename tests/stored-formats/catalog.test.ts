// Reads the catalog's records with no broker. tests/cluster/stored-formats.test.ts loads them into a real one.

import { expect, it, onTestFinished, vi } from 'vitest';
import { createKeyring } from '../../app/service/encryption-keys.ts';
import { createJobs } from '../../engine/jobs/index.ts';
import { listInstances } from '../../engine/jobs/sql/instance-replies.ts';
import { encodeCursor } from '../../engine/protocol/index.ts';
import { createCatalog } from '../../engine/store/kafka/catalog.ts';
import { Checkpoints } from '../../engine/store/kafka/checkpoints.ts';
import { fetchFrom, offsetAt } from '../../engine/store/kafka/client/reading.ts';
import { ClusterNode } from '../../engine/store/kafka/node.ts';
import { createRecords } from '../../engine/store/kafka/records.ts';
import { folderWith } from '../support/cli.ts';
import { listFixtures } from './fixture-files.ts';
import { readFixtureTopics } from './kafka-records.ts';
import { useFixtureEnvironment } from './service-checks.ts';

vi.mock('../../engine/store/kafka/client/reading.ts');

/** `damagedKey` matches the keys of the entries whose values are replaced. */
function openCatalog(fixture: string, damagedKey?: RegExp) {
  const damage = (value: Buffer) => Buffer.from(JSON.stringify({ ...JSON.parse(String(value)), value: 7 }));
  const records = readFixtureTopics(fixture)
    .find(({ name }) => name === '_sluice_catalog')
    .partitions[0].map(({ key, value }) => ({
      key,
      value: value && damagedKey?.test(String(key)) ? damage(value) : value,
    }));
  const end = records.length;
  const batch = { nextOffset: end, records: () => records.map((record, offset) => ({ ...record, offset })) };
  vi.mocked(offsetAt).mockResolvedValue(0);
  vi.mocked(fetchFrom).mockImplementation(async (_brokers, _partition, offset) => ({
    batches: offset < end ? [batch] : [],
    end,
  }));
  const node = new ClusterNode({ brokers: [{ host: '127.0.0.1', port: 9 }] }, {});
  onTestFinished(() => node.brokers.close());
  return { catalog: createCatalog(node, 1), records: createRecords(node), checkpoints: new Checkpoints(node) };
}

it.each(listFixtures('catalog'))('reads the projects and logstores of %s', async (fixture) => {
  const { snapshot } = useFixtureEnvironment(fixture);
  const { catalog } = openCatalog(fixture);
  expect(await catalog.listProjects()).toMatchObject([{ name: 'shop', description: 'A bookshop', owner: '1001' }]);
  for (const [logstore, { settings, shards }] of Object.entries(snapshot.logstores)) {
    expect(await catalog.getLogstore({ project: 'shop', logstore })).toMatchObject({
      retentionDays: settings.ttl,
      createTime: settings.createTime,
      shards: shards.map(({ shardID }) => ({ id: shardID })),
    });
  }
  const { index } = await catalog.getLogstore({ project: 'shop', logstore: 'raw' });
  expect(index).toMatchObject({ keys: { amount: { type: 'long' } } });
});

it.each(listFixtures('catalog'))('reads the jobs, checkpoints and instances of %s', async (fixture) => {
  const { snapshot } = useFixtureEnvironment(fixture);
  const store = openCatalog(fixture);
  const jobs = await createJobs({ store, keyring: createKeyring({ dataFolder: folderWith() }) }).registry.list('shop');
  expect(jobs.flatMap(({ secretsError }) => secretsError ?? [])).toEqual([]);
  expect(jobs.map(({ definition }) => definition.name)).toEqual(Object.keys(snapshot.jobs));
  for (const job of jobs) {
    const { job: expected, cursors, instances } = snapshot.jobs[job.definition.name];
    const { scheduleId, revision, createTime, status, configuration } = expected;
    expect(job).toMatchObject({ scheduleId, revision, createTime, enabled: status !== 'STOPPED' });
    expect(job.definition.configuration.script).toBe(configuration.script);
    if (instances) {
      const actual = await listInstances(store.records, job, {});
      expect(actual.map((one) => ({ ...one, summary: JSON.parse(one.summary) }))).toMatchObject(instances);
    } else {
      const saved = store.checkpoints.list({ project: 'shop', logstore: 'raw' });
      const own = saved.filter(({ consumer }) => consumer === `etl-${scheduleId}`);
      expect(own.map(({ cursor }) => encodeCursor(cursor))).toEqual(cursors.filter(Boolean));
    }
  }
});

it('fails only what needs a damaged entry, and names its key', async () => {
  const { snapshot } = useFixtureEnvironment('catalog-1');
  const consumer = `etl-${snapshot.jobs.copy.job.scheduleId}`;
  const store = openCatalog('catalog-1', new RegExp(` (large|job/held|0/${consumer}) `));
  const { registry } = createJobs({ store });
  expect(await registry.list('shop')).toHaveLength(Object.keys(snapshot.jobs).length - 1);
  await expect(registry.get({ project: 'shop', name: 'held' })).rejects.toThrow('"shop/job/held" is damaged');
  expect(await store.catalog.listLogstores('shop')).toContainEqual(expect.objectContaining({ logstore: 'raw' }));
  await expect(store.catalog.getLogstore({ project: 'shop', logstore: 'large' })).rejects.toThrow(' large" is damaged');
  const checkpoints = store.checkpoints.list({ project: 'shop', logstore: 'raw' });
  const {
    true: [damaged],
    false: others,
  } = Object.groupBy(checkpoints, (one) => String(one.consumer === consumer));
  expect(() => damaged.cursor).toThrow(`0/${consumer}" is damaged`);
  expect(others.map(({ cursor }) => cursor)).toContain(5);
});

import { expect, it, vi } from 'vitest';
import { Brokers } from '../../engine/store/kafka/client/brokers.ts';
import { Producer } from '../../engine/store/kafka/client/producer.ts';
import { fetchFrom } from '../../engine/store/kafka/client/reading.ts';
import { Topics } from '../../engine/store/kafka/client/topics.ts';
import { KEY } from '../service/serve.ts';
import { listFixtures, readFixtureJson } from '../stored-formats/fixture-files.ts';
import { readFixtureTopics } from '../stored-formats/kafka-records.ts';
import { FIXTURE_SECRETS } from '../stored-formats/plaintext.ts';
import {
  expectJobsResume,
  expectSnapshot,
  startShopService,
  useFixtureEnvironment,
  waitUntil,
} from '../stored-formats/service-checks.ts';
import { folderWith } from '../support/cli.ts';
import { brokerAddresses, closing, testCluster } from './support.ts';

/** Loads a fixture's topics under a new prefix. */
async function loadFixture(fixture: string) {
  const kafka = { brokers: brokerAddresses(), prefix: testCluster().prefix };
  const brokers = closing(new Brokers(kafka, 'test'));
  const topics = new Topics(brokers);
  const producer = new Producer(brokers, ['load']);
  const receiveTime = readFixtureJson(fixture, 'expected.json').time - 3_600_000;
  for (const { name, config, partitions } of readFixtureTopics(fixture)) {
    const topic = kafka.prefix + name;
    // Events that arrived today would be late for the windows that have run. A topic that expires keeps today's time.
    const isBackdated = config['retention.ms'] === '-1';
    await topics.create(topic, partitions.length, 1, {
      ...config,
      ...(isBackdated && { 'message.timestamp.type': 'CreateTime' }),
    });
    if (isBackdated) vi.useFakeTimers({ now: receiveTime, toFake: ['Date'] });
    for (const [index, records] of partitions.entries())
      if (records.length > 0) await producer.send({ topic, index }, records);
    vi.useRealTimers();
    if (isBackdated) await topics.configure(topic, config);
  }
  return { kafka, brokers, topics };
}

it.each(listFixtures('catalog'))('opens %s whole, and resumes its jobs', async (fixture) => {
  const { kafka } = await loadFixture(fixture);
  const { rootKey, snapshot } = useFixtureEnvironment(fixture);
  const { client, key } = await startShopService({ dataFolder: folderWith(), kafka });
  expect(key).toEqual(rootKey);
  await expectSnapshot(client, snapshot);
  await expectJobsResume(client);
});

it('leaves no plaintext secret of catalog-1 in the topic once Kafka has compacted it', async () => {
  const { kafka, brokers, topics } = await loadFixture('catalog-1');
  const topic = `${kafka.prefix}_sluice_catalog`;
  async function findPlaintext(): Promise<string[]> {
    let text = '';
    for (let offset = 0; ;) {
      const { batches } = await fetchFrom(brokers, { topic, index: 0 }, offset, 'read');
      if (batches.length === 0) return FIXTURE_SECRETS.filter((secret) => text.includes(secret));
      for (const batch of batches) for (const { value } of batch.records()) text += value;
      offset = batches.at(-1).nextOffset;
    }
  }
  expect(await findPlaintext()).toEqual(FIXTURE_SECRETS);

  const { snapshot } = useFixtureEnvironment('catalog-1');
  await (await startShopService({ dataFolder: folderWith(), kafka })).close();
  // A node removes superseded slots when it starts, and then every 30 s.
  const { client } = await startShopService({ dataFolder: folderWith(), kafka });
  await waitUntil(async () => expect(await topics.setting(topic, 'max.compaction.lag.ms')).toBe('3600000'));
  await expectSnapshot(client, snapshot);
  await topics.configure(topic, { 'min.compaction.lag.ms': 0, 'max.compaction.lag.ms': 100 });
  await waitUntil(async () => expect(await findPlaintext()).toEqual([]));
  await expectSnapshot(client, snapshot);
});

it('shares secrets between machines through the root key, also after that is changed', async () => {
  const { kafka } = await loadFixture('catalog-1');
  useFixtureEnvironment('catalog-1');
  const [firstHome, secondHome] = [folderWith(), folderWith()];
  const newKey = { id: KEY.id, secret: 'another-secret-0123456789' };
  async function readHolds(home: string, key?: typeof KEY) {
    vi.stubEnv('SLUICE_HOME', home);
    const { client, close } = await startShopService({ dataFolder: folderWith(), kafka, key });
    const { holds } = await client.call('GET /jobs/stopped').finally(close);
    return holds;
  }
  expect(await readHolds(firstHome, KEY)).toEqual([]);
  expect(await readHolds(secondHome, KEY)).toEqual([]);
  expect(await readHolds(folderWith())).toMatchObject([
    { cause: 'secrets', message: expect.stringContaining('Every node needs the same key') },
  ]);
  expect(await readHolds(secondHome, newKey)).toEqual([]);
  expect(await readHolds(folderWith(), newKey)).toEqual([]);
});

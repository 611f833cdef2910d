import { copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { Admin } from '@platformatic/kafka';
import { Brokers } from '../../../engine/store/kafka/client/brokers.ts';
import { fetchFrom } from '../../../engine/store/kafka/client/reading.ts';
import { Topics } from '../../../engine/store/kafka/client/topics.ts';
import { parseBrokers } from '../../../engine/store/kafka/settings.ts';
import { startKafka } from '../../cluster/broker.ts';
import { getFixturePath, saveFixture, writeFileWithParents } from '../fixture-files.ts';
import { ADMIN_KEY, createShopClient, readSnapshot } from '../shop.ts';
import { changeJobs, createJobs, createLogstores, createRecoveryJobs } from './populate.ts';
import { type Release, waitUntil } from './release.ts';

const ACCESS_ARGUMENTS = ['--access', getFixturePath('access-1/access.yml')];
const TOPIC_SETTINGS = [
  'cleanup.policy',
  'message.timestamp.type',
  'segment.ms',
  'retention.ms',
  'min.compaction.lag.ms',
];

const readRootKey = (dataDirectory: string) =>
  JSON.parse(readFileSync(path.join(dataDirectory, 'root-key.json'), 'utf8'));

/** Saves what the release's API shows, and the encryption key if the release made one. */
function saveExpected(fixture: string, { home }: Release, expected: object): void {
  writeFileWithParents(
    getFixturePath(fixture, 'expected.json'),
    `${JSON.stringify({ time: Date.now(), ...expected })}\n`,
  );
  const keyFile = path.join(home, 'encryption.key');
  if (existsSync(keyFile)) copyFileSync(keyFile, getFixturePath(fixture, 'encryption.key'));
}

/** Writes two events whose receive time is past the retention of `expiring`. The next start expires them. */
async function writeExpiringEvents(release: Release, args: string[]): Promise<void> {
  const clockOffsetMs = -26 * 3_600_000;
  const server = await release.startServer(args, clockOffsetMs);
  const date = new Date(Date.now() + clockOffsetMs).toUTCString();
  await createShopClient(server.url, ADMIN_KEY, { date }).writeEvents('expiring', [{ id: 'x' }, { id: 'y' }]);
  await server.stop();
}

/** The service is killed at the end, so the fixture has both a checkpointed database and a write-ahead log. */
export async function generateStore(release: Release, fixture: string, directory: string): Promise<void> {
  // Format 1 predates jobs and accounts.
  const hasJobs = fixture !== 'store-1';
  const hasRecovery = hasJobs && fixture !== 'store-2';
  const args = ['serve', '--data', directory, '--log-level', 'error', ...(hasJobs ? ACCESS_ARGUMENTS : [])];
  const connect = (url: string) => createShopClient(url, hasJobs ? undefined : readRootKey(directory));
  const first = await release.startServer(args);
  await createLogstores(connect(first.url));
  if (hasJobs) await createJobs(connect(first.url));
  if (hasRecovery) await createRecoveryJobs(connect(first.url));
  await first.stop();
  if (hasRecovery) await writeExpiringEvents(release, args);

  const second = await release.startServer(args);
  const client = connect(second.url);
  await client.writeEvents('sharded', [{ id: 'd' }]);
  if (hasJobs) await changeJobs(client);
  if (hasRecovery) await waitUntil(async () => (await client.call('GET /jobs/feeder')).holds.length > 0);
  if (hasRecovery) await waitUntil(async () => (await client.call('GET /jobs/rerun')).status === 'RUNNING');
  saveExpected(fixture, release, { rootKey: readRootKey(directory), snapshot: await readSnapshot(client, hasJobs) });
  await second.stop('SIGKILL');
  rmSync(path.join(directory, 'service.json'));
  saveFixture(directory, `${fixture}/data`);
}

async function readPartition(brokers: Brokers, topic: string, index: number) {
  const records = [];
  for (let offset = 0; ;) {
    const { batches } = await fetchFrom(brokers, { topic, index }, offset, 'read');
    if (batches.length === 0) return records;
    for (const { key, value, marks } of batches.flatMap((batch) => batch.records()))
      records.push({ key: key?.toString(), value: value?.toString() ?? null, marks });
    offset = batches.at(-1).nextOffset;
  }
}

async function readTopics(address: string) {
  const admin = new Admin({ clientId: 'fixture', bootstrapBrokers: [address] });
  const brokers = new Brokers({ brokers: parseBrokers(address) }, 'fixture');
  const topics = new Topics(brokers);
  const dumps = [];
  for (const name of (await admin.listTopics()).filter((topic) => !topic.startsWith('__')).sort()) {
    const config = {};
    for (const setting of TOPIC_SETTINGS) config[setting] = await topics.setting(name, setting);
    const { leaders } = await topics.layoutOf(name);
    const partitions = await Promise.all(leaders.map((_leader, index) => readPartition(brokers, name, index)));
    dumps.push({ name, config, partitions });
  }
  brokers.close();
  await admin.close();
  return dumps;
}

/** Saves every record of every topic, before compaction, so that offsets and checkpoints stay valid when it is loaded. */
export async function generateCatalog(release: Release, fixture: string, directory: string): Promise<void> {
  const kafka = await startKafka({ properties: { 'group.initial.rebalance.delay.ms': 0 } });
  try {
    const args = ['serve', '--data', directory, '--log-level', 'error', '--kafka', kafka.address, ...ACCESS_ARGUMENTS];
    const node = await release.startServer(args);
    const client = createShopClient(node.url);
    await createLogstores(client);
    await createJobs(client);
    await changeJobs(client);
    saveExpected(fixture, release, { rootKey: readRootKey(directory), snapshot: await readSnapshot(client, true) });
    await node.stop();
    writeFileWithParents(
      getFixturePath(fixture, 'topics.json'),
      `${JSON.stringify(await readTopics(kafka.address))}\n`,
    );
  } finally {
    await kafka.stop();
  }
}

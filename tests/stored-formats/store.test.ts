import { expect, it } from 'vitest';
import { folderWith } from '../support/cli.ts';
import { listFixtures, restoreFixture } from './fixture-files.ts';
import {
  expectJobsResume,
  expectSnapshot,
  startShopService,
  useFixtureEnvironment,
  waitUntil,
} from './service-checks.ts';
import { createShopClient, READER_KEY, WRITER_KEY } from './shop.ts';

it('opens store-1 whole, and appends to it', async () => {
  const { rootKey, snapshot } = useFixtureEnvironment('store-1');
  const { url } = await startShopService({ dataFolder: restoreFixture('store-1/data', folderWith()) });
  const client = createShopClient(url, rootKey);
  await expectSnapshot(client, snapshot);
  await client.writeEvents('raw', [{ id: '6' }]);
  const query = { from: 0, to: 2 ** 31, query: '* | SELECT count(*) AS n' };
  expect((await client.call('POST /logstores/raw/logs', query)).data).toMatchObject([{ n: '6' }]);
});

it.each(listFixtures('store').filter((name) => name !== 'store-1'))(
  'opens %s whole, also after a restart, and resumes its jobs',
  async (fixture) => {
    const { rootKey, snapshot } = useFixtureEnvironment(fixture);
    const dataFolder = restoreFixture(`${fixture}/data`, folderWith());
    const first = await startShopService({ dataFolder });
    expect(first.key).toEqual(rootKey);
    await expectSnapshot(first.client, snapshot);
    await first.close();

    const { client } = await startShopService({ dataFolder });
    await expectSnapshot(client, snapshot);
    await expectJobsResume(client);
  },
);

it("opens store-3's replaced rows, late window, superseded failure, loss and wait, and goes on from them", async () => {
  useFixtureEnvironment('store-3');
  const { client } = await startShopService({ dataFolder: restoreFixture('store-3/data', folderWith()) });
  const query = { from: 0, to: 2 ** 31, query: '* | SELECT sum(orders) AS total' };
  const getTotal = async () => (await client.call('POST /logstores/visit-totals/logs', query)).data[0].total;
  expect(await getTotal()).toBe('2');
  expect((await client.call('GET /jobs/revised')).health).toMatchObject({ lateWindows: 1, lateEvents: 1 });
  expect((await client.call('GET /jobs/rerun/failedevents')).total).toBe(1);
  expect((await client.call('GET /jobs/lossy')).expired).toMatchObject({ eventCount: 2 });
  expect((await client.call('GET /jobs/waiting')).waiting.message).toContain('shop/feeder');

  // `scan` finds only the new event, and `consumed` keeps it from replacing the rows.
  await client.writeEvents('visits', [{ id: '4' }]);
  await waitUntil(async () => expect((await client.call('GET /jobs/revised')).health.lateEvents).toBe(2));
  await client.call('PUT /jobs/revised/jobinstances?action=RETRY_LATE&force=true');
  await waitUntil(async () => expect(await getTotal()).toBe('4'));
});

it('enforces the policies of access-1', async () => {
  useFixtureEnvironment('store-2');
  const { url } = await startShopService({ dataFolder: restoreFixture('store-2/data', folderWith()) });
  const [reader, writer] = [createShopClient(url, READER_KEY), createShopClient(url, WRITER_KEY)];
  expect(await reader.readEvents('raw')).toHaveLength(5);
  await expect(reader.call('GET /logstores/large')).rejects.toThrow(/Unauthorized/);
  await expect(reader.writeEvents('sharded', [{ id: 'e' }])).rejects.toThrow(/Unauthorized/);
  await writer.writeEvents('sharded', [{ id: 'e' }]);
  await expect(writer.call('GET /logstores/raw')).rejects.toThrow(/Unauthorized/);
});

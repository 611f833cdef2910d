import { expect, it } from 'vitest';
import { eventually as waitUntil } from '../jobs/project.ts';
import { folderWith } from '../support/cli.ts';
import { restoreFixture } from './fixture-files.ts';
import { startShopService, useFixtureEnvironment } from './service-checks.ts';

async function openFixture() {
  useFixtureEnvironment('store-2');
  return (await startShopService({ dataFolder: restoreFixture('store-2/data', folderWith()) })).client;
}

it('withdraws the failure of a version 1 failed event that is replayed', async () => {
  const { call, readEvents } = await openFixture();
  const sumCounts = async () => {
    const records = (await readEvents('internal-etl-log')).filter(({ etl_context }) => etl_context.includes('"raw"'));
    return ['progress.accept', 'progress.failed'].map((field) =>
      records.reduce((sum, record) => sum + Number(record[field] ?? 0), 0),
    );
  };
  const { configuration, ...job } = await call('GET /jobs/orders');
  await call('PUT /jobs/orders', { ...job, configuration: { ...configuration, script: '' } });
  const [acceptCount, failedCount] = await sumCounts();
  await call('PUT /jobs/orders/failedevents?action=REPLAY');
  await waitUntil(async () => expect(await sumCounts()).toEqual([acceptCount, failedCount - 1]));
});

it('keeps a version 1 failed event once after a re-run', async () => {
  const { call, readEvents } = await openFixture();
  const deliveredCount = (await readEvents('orders')).length;
  await call('PUT /jobs/orders?action=RERUN');
  await waitUntil(async () => expect(await readEvents('orders')).toHaveLength(2 * deliveredCount));
  await waitUntil(async () =>
    expect(await call('GET /jobs/orders/failedevents')).toMatchObject({ total: 1, results: [{ fields: { id: '4' } }] }),
  );
});

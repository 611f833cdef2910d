import path from 'node:path';
import { openStore } from '../../engine/store/index.ts';
import { expect, test } from './ide.ts';
import { StoreScreen } from './store-screen.ts';

test("the job's page shows the events that expired while the job was stopped", async ({ ide, page }) => {
  const screen = new StoreScreen(ide);
  await page.getByRole('banner').getByRole('button', { name: 'Publish', exact: true }).click();
  await screen.submit('Create them');
  await screen.submit('Publish');
  await screen.submit('Open the job page');
  await screen.button('Stop the job').click();
  await expect(page.getByRole('banner')).toContainText('stopped');
  await ide.stop();

  const store = await openStore(path.join(ide.home, 'data'), { now: () => Math.floor(Date.now() / 1000) - 2 * 86_400 });
  const group = { topic: '', source: '', tags: [], logs: Array(1200).fill({ time: 1, names: ['id'], values: ['1'] }) };
  for (const logstore of await store.catalog.listLogstores('bookshop')) {
    await store.catalog.updateLogstore(logstore, { retentionDays: 1 });
    await store.logs.append([{ ...logstore, group }]);
  }
  await store.close();

  await ide.launch();
  await ide.button('Check status').click();
  await ide.button(/^Job page: stopped/).click();
  await expect(page.getByRole('region', { name: /^Job / })).toContainText('1,200 events expired unread');
});

import { expect, test } from './ide.ts';
import { StoreScreen } from './store-screen.ts';

test('SQL with no search runs, and an odd value changes no other value', async ({ ide, page }) => {
  const stores = new StoreScreen(ide);
  await stores.createLogstore();
  await stores.importFile('odd.csv', 'ms,id\n9,1234567890123456789\n1000,1234567890123456788\n"0.1, 0.2",-\n');
  await expect(stores.rows).toHaveCount(3);

  await stores.editor.click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.type('select max(ms) as slowest, max(id) as last from log');
  await page.keyboard.press('Enter');
  await expect(stores.rows).toHaveText([/1,?000\s*1234567890123456789/]);

  await stores.query('ms > 1 select count(*)');
  await expect(page.getByText('Put | between the search and the SQL')).toBeVisible();
});

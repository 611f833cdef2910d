import { readdir, rm } from 'node:fs/promises';
import { check } from './check-part.ts';
import { expect, pasteInto, test } from './ide.ts';
import { StoreScreen } from './store-screen.ts';

test('the palette filters as soon as it opens, and shortcuts work in the editor', async ({ ide, page }) => {
  await ide.typeRules('e_set( "a",1 )');
  await page.keyboard.press('F1');
  await page.keyboard.type('format the');
  await page.keyboard.press('Enter');
  await expect(ide.rules).toHaveText('e_set("a", 1)');
  await expect(page.getByText('Draft', { exact: true })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
});

test('a double-click opens a menu or the palette, and one more click closes it', async ({ ide, page }) => {
  await ide.button('Theme').dblclick();
  await expect(page.getByRole('menu')).toBeVisible();
  await ide.button('Theme').click();
  await expect(page.getByRole('menu')).toBeHidden();
  await ide.button('Commands').dblclick();
  await expect(page.getByRole('combobox', { name: 'Commands' })).toBeFocused();
  await page.mouse.click(20, 700);
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('a double-click on "Use as sample" adds one sample, and does not reach what is behind it', async ({
  ide,
  page,
}) => {
  await expect(ide.ledger).toContainText('400 read');
  await ide.button('Paste logs').click();
  await page.keyboard.insertText('one\ntwo');
  const bounds = await ide.button('Use as sample').boundingBox();
  await page.mouse.move(bounds.x + 10, bounds.y + 10);
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.evaluate(() => document.body.addEventListener('click', () => console.error('The second click landed')));
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(ide.ledger).toContainText('2 read');
  await expect(ide.button(/^pasted/)).toHaveCount(1);
});

test('a pending action ignores its button and its shortcut', async ({ ide, page }) => {
  const upload = Promise.withResolvers<void>();
  let uploadCount = 0;
  await page.route('**/samples?*', async (route) => {
    uploadCount++;
    await upload.promise;
    await route.continue();
  });
  await ide.button('Paste logs').click();
  await page.keyboard.type('one');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(ide.button('Use as sample')).toHaveAttribute('aria-busy', 'true');
  await ide.button('Use as sample').click();
  await page.keyboard.press('ControlOrMeta+Enter');
  upload.resolve();
  await expect(ide.ledger).toContainText('1 read');
  expect(uploadCount).toBe(1);
});

test('F4 makes one test, whether it is held or pressed again', async ({ ide, page }) => {
  await rm(ide.file('access-log', 'tests'), { recursive: true });
  await expect(ide.event).toContainText('Event 1');
  for (let count = 0; count < 4; count++) await page.keyboard.down('F4');
  await page.keyboard.up('F4');
  await page.keyboard.press('F4');
  const results = page.getByRole('region', { name: 'Test results' });
  await expect(results).toContainText('1 of 1 passed');
  await ide.tab('Trace').click();
  await page.keyboard.press('F4');
  await expect(results).toBeVisible();
  expect(await readdir(ide.file('access-log', 'tests'))).toHaveLength(1);
});

test('a held Enter runs one command, and types nothing in the editor afterwards', async ({ ide, page }) => {
  await pasteInto(ide.rules, 'e_drop()');
  await page.keyboard.press('F1');
  await page.keyboard.type('comment');
  for (let count = 0; count < 4; count++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expect(ide.rules.locator('.cm-line')).toHaveText(['# e_drop()']);
  await page.keyboard.press('End');
  for (let count = 0; count < 3; count++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expect(ide.rules.locator('.cm-line')).toHaveCount(4);
});

test('the sample is written to the source once, and deleting the source names the job', async ({ ide, page }) => {
  const stores = new StoreScreen(ide);
  await rm(ide.file('access-log', 'tests'), { recursive: true });
  await ide.pasteLogs('one\ntwo\nthree');
  await stores.button('Publish').click();
  await stores.submit('Create them');
  await stores.submit('Publish');
  await stores.submit('Open the job page');
  await stores.button('Write the sample to the source').dblclick({ delay: 60 });
  await expect(page.getByRole('region', { name: 'Shards', exact: true })).toContainText('100%');
  await expect(page.getByRole('region', { name: 'Events', exact: true })).toContainText(/read\s*3\D/);

  await stores.button('Local').click();
  await stores.button('bookshop').click();
  for (const [owner, action, expected] of [
    ['Local/bookshop', 'Delete the project', 'bookshop / access-log will be deleted'],
    ['Local/bookshop/access-5xx', 'Delete the logstore', 'bookshop / access-log writes to it, and will be blocked'],
    ['Local/bookshop/nginx-raw', 'Delete the logstore', 'bookshop / access-log reads from it, and will be blocked'],
  ] as const) {
    await stores.act(owner, action);
    await expect(page.getByRole('list', { name: 'Affected jobs' })).toContainText(expected);
    if (action === 'Delete the project') await check(ide, 'Delete a project', stores.dialog);
    await page.keyboard.press('Escape');
  }
});

import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, type Ide, pasteInto, test, typeInto } from './ide.ts';

async function choose(ide: Ide, format: string) {
  await ide.button('Export the listed events').click();
  await ide.page.getByRole('menuitem', { name: `Export as ${format}` }).click();
}

async function saved(ide: Ide, act: Promise<void>) {
  const [download] = await Promise.all([ide.page.waitForEvent('download'), act]);
  expect(download.url()).not.toContain(new URL(ide.page.url()).hash.slice(1));
  const name = download.suggestedFilename();
  const file = path.join(ide.home, name);
  await download.saveAs(file);
  return { name, file, text: await readFile(file, 'utf8') };
}

test('a filtered tab is exported as CSV, and as JSON Lines that open again', async ({ ide, page }) => {
  await ide.pasteEvents([{ city: '杭州' }, { city: '杭州', note: '=1+1' }, { city: '成都' }]);
  await typeInto(ide.rules, 'e_output("城市")');
  await ide.tab('城市 (3)').click();
  await typeInto(page.getByRole('textbox', { name: 'Filter events' }), '杭');

  expect(await saved(ide, choose(ide, 'CSV'))).toMatchObject({
    name: '城市-filtered.csv',
    text: "\ufeffcity,note\r\n杭州,\r\n杭州,'=1+1\r\n",
  });
  await expect(page.getByText('Exported 2 events as 城市-filtered.csv')).toBeVisible();

  await ide.openFile((await saved(ide, choose(ide, 'JSON Lines'))).file);
  await expect(ide.ledger).toHaveText(/^2 read/);
  await expect(ide.events.getByRole('gridcell', { name: '=1+1', exact: true })).toBeVisible();
});

test('an export of a stopped preview asks first, and is named partial', async ({ ide, page }) => {
  await pasteInto(ide.rules, 'e_regex("content", "^(?P<x>(a+)+)$")');
  const log = path.join(ide.home, 'slow.log');
  await writeFile(log, `${'fine\n'.repeat(200_000)}${`${'a'.repeat(60)}!\n`.repeat(300)}`);
  await ide.openFile(log);
  await ide.button(/^Stop$/).click();
  await expect(ide.button('Run again')).toBeVisible();
  await choose(ide, 'JSON Lines');
  await expect(page.getByRole('dialog')).toContainText('covered only the first');
  expect((await saved(ide, ide.button('Export this part').click())).name).toBe('all-partial.jsonl');
  await expect(page.getByText(/^Exported .* from only [\d,]+ events/)).toBeVisible();
});

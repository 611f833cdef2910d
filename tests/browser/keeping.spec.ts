import { readFile, writeFile } from 'node:fs/promises';
import { expect, Ide, test, typeInto } from './ide.ts';

const RULE = 'e_output("server-errors")';

test('Ctrl+S saves the rules to the workspace', async ({ ide, page }) => {
  await typeInto(ide.rules, RULE);
  await expect(page.getByText('Draft')).toBeVisible();
  await ide.rules.press('ControlOrMeta+s');
  await expect(page.getByText('Saved')).toBeVisible();
  expect(await readFile(ide.file('access-log', 'rules.sls'), 'utf8')).toBe(RULE);
});

test('a save asks before it replaces a change made outside', async ({ ide }) => {
  await typeInto(ide.rules, RULE);
  await writeFile(ide.file('access-log', 'rules.sls'), '# theirs');
  await ide.rules.press('ControlOrMeta+s');
  await ide.button('Load the file').click();
  await expect(ide.rules).toHaveText('# theirs');
});

test('each job keeps its own draft', async ({ ide }) => {
  await typeInto(ide.rules, RULE);
  await ide.button('by-status').click();
  await expect(ide.rules).toContainText('e_match');
  await ide.button('access-log').click();
  await expect(ide.rules).toHaveText(RULE);
});

test("a window that replaces another's draft says so, and can bring it back", async ({ ide, page, context }) => {
  const other = new Ide(await context.newPage(), ide.home);
  await other.page.goto(page.url());
  await typeInto(other.rules, 'e_output("theirs")');
  await expect(other.tab('theirs (400)')).toBeVisible();
  await typeInto(ide.rules, RULE);
  await expect(page.getByRole('alert')).toContainText('Another window');
  await ide.command('Bring back');
  await expect(ide.rules).toHaveText('e_output("theirs")');
});

test('the job, sample, draft, theme and layout outlast a reload and a restart', async ({ ide, page }) => {
  await ide.button('by-status').click();
  await expect(ide.rules).toContainText('e_match');
  await ide.button('Theme').click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  const divider = page.getByRole('separator', { name: 'Resize the work panes' });
  await divider.press('ArrowLeft');
  const share = await divider.getAttribute('aria-valuenow');
  await typeInto(ide.rules, 'e_output("outages")');
  await ide.pasteLogs('one\ntwo');
  await expect(ide.tab('outages (2)')).toBeVisible();

  for (const again of [() => page.reload(), () => ide.launch()]) {
    await again();
    await expect(ide.tab('outages (2)')).toBeVisible();
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
    await expect(divider).toHaveAttribute('aria-valuenow', share);
  }
});

test('a faulty job.yml is named with its line, and the other jobs still open', async ({ ide, page }) => {
  await writeFile(ide.file('by-status', 'job.yml'), 'kind: transformation\nname: [');
  await ide.button('by-status').click();
  await expect(page.getByText(/job\.yml:2/)).toBeVisible();
  await ide.button('access-log').click();
  await expect(ide.ledger).toContainText('400 read');
});

test('a folder without jobs says what a job is', async ({ ide, page }) => {
  await ide.launch(ide.file('access-log', 'samples'));
  await expect(page.getByText('No jobs in this folder')).toBeVisible();
});

test('an address without its token says so', async ({ ide, page }) => {
  await expect(ide.ledger).toBeVisible();
  await page.goto(new URL(page.url()).origin);
  await expect(page.getByText('Open the whole address')).toBeVisible();
});

test('the screen says when the studio has stopped', async ({ ide, page }) => {
  await expect(ide.ledger).toBeVisible();
  await ide.stop();
  await expect(page.getByText('Sluice has stopped')).toBeVisible();
});

import { appendFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { commitAll } from '../support/git.ts';
import { PIECES_INPUTS, PIECES_RULES } from '../support/pieces.ts';
import { expect, type Ide, test } from './ide.ts';

const SAMPLE = 'items.jsonl';
const toJsonLines = (events: object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const getTestResults = (page: Page) => page.getByRole('region', { name: 'Test results' });

/** Opens a job of its own, whose targets are `main`, `audit` and `big`. */
async function openJob(ide: Ide, { targets = ['main', 'audit', 'big'], files = {} } = {}) {
  const jobFiles = {
    'job.yml': `kind: transformation\nname: pieces\nsource: { project: shop, logstore: raw }\ntargets:\n${targets.map((name) => `  - { name: ${name}, project: shop, logstore: ${name} }\n`).join('')}`,
    'rules.sls': `${PIECES_RULES}\n`,
    [`samples/${SAMPLE}`]: toJsonLines(PIECES_INPUTS),
    ...files,
  };
  const directory = path.join(ide.home, 'pieces');
  for (const [name, text] of Object.entries(jobFiles)) {
    await mkdir(path.dirname(path.join(directory, name)), { recursive: true });
    await writeFile(path.join(directory, name), text);
  }
  await ide.launch(directory);
  await expect(ide.tab('failed (3)')).toBeVisible();
  return (...parts: string[]) => path.join(directory, ...parts);
}

async function selectPiece(ide: Ide, items: string) {
  await ide.tab('main (7)').click();
  await expect(ide.events).toHaveAttribute('aria-rowcount', '8');
  await ide.events.getByRole('gridcell', { name: items, exact: true }).first().click();
  await expect(ide.event.getByRole('row', { name: /items/ }).last()).toHaveText(new RegExp(`items${items}`));
}

async function typeAtTop(ide: Ide, text: string) {
  await ide.rules.press('ControlOrMeta+Home');
  await ide.page.keyboard.press('Enter');
  await ide.page.keyboard.press('ArrowUp');
  await ide.page.keyboard.type(text);
}

test('the trace of a failed event shows every piece, and what was undone', async ({ ide, page }) => {
  await openJob(ide);
  await ide.tab('failed (3)').click();
  await ide.events.getByText('10,x,20').click();
  await page.keyboard.press('F10');
  const steps = page.getByRole('treeitem');
  await expect(steps.filter({ hasText: 'e_split' })).toContainText('3 pieces');
  await expect(steps.last()).toHaveText(/piece 3.*"20".*not run/);
  await expect(steps.filter({ hasText: 'undone' })).toHaveText([/→ audit, undone/, /→ big, undone/, /→ main, undone/]);
});

test('a tab lists its own events after a band of Flow was picked', async ({ ide, page }) => {
  await openJob(ide);
  await ide.button(/^Flow$/).click();
  await page
    .getByRole('toolbar', { name: 'Flow' })
    .getByRole('button', { name: /e_coutput\("big"\)/ })
    .click();
  await ide.tab('failed (3)').click();
  await expect(ide.events).toHaveAttribute('aria-rowcount', '4');
});

test('a line filter and the selected piece stay put when lines are added above', async ({ ide, page }) => {
  await openJob(ide);
  await ide.rules.getByText('"inv"').click();
  await page.keyboard.press('Shift+F9');
  await expect(ide.button('reached at line 6')).toBeVisible();
  await selectPiece(ide, '2');

  await typeAtTop(ide, 'e_coutput("audit")');
  await expect(ide.tab('audit (10)')).toBeVisible();
  await expect(ide.button('reached at line 7')).toBeVisible();
  await expect(ide.events.getByRole('row', { selected: true }).getByRole('gridcell').first()).toHaveText('2');
  await expect(ide.event.getByRole('row', { name: /items/ }).last()).toHaveText(/items2/);
});

test('the commit chosen in Changes outlasts a change to job.yml', async ({ ide, page }) => {
  const getPath = await openJob(ide);
  commitAll(getPath(), 'First version');
  await writeFile(getPath('rules.sls'), PIECES_RULES.replace('>= 10', '>= 12'));
  await expect(ide.rules).toContainText('>= 12');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await ide.button(/saved file/i).click();
  await page.getByRole('menuitemradio', { name: /First version/ }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'loses an output to big' })).toContainText('line 5');

  await appendFile(getPath('job.yml'), '  - { name: extra, project: shop, logstore: extra }\n');
  await expect(ide.tab('extra (0)')).toBeVisible();
  await expect(ide.button(/^Compare with: [0-9a-f]{7}$/)).toBeVisible();
  await expect(ide.button(/loses an output to big/)).toBeVisible();
});

test('each piece has its own pin, which finds it after the sample is reordered', async ({ ide, page }) => {
  const getPath = await openJob(ide);
  await selectPiece(ide, '2');
  await page.keyboard.press('F2');
  await selectPiece(ide, '30');
  await page.keyboard.press('F2');
  await expect(ide.button(/^Event 1, piece/)).toHaveText([/piece 2/, /piece 3/]);

  await writeFile(getPath('samples', SAMPLE), toJsonLines(PIECES_INPUTS.toReversed()));
  await ide.launch(getPath());
  await ide.button(/^Event 1, piece 2/).click();
  await expect(ide.event.getByRole('heading')).toHaveText('Event 8');
  await expect(ide.event.getByRole('row', { name: /items/ }).last()).toHaveText(/items2/);
  await expect(ide.button('Pin this event')).toHaveAttribute('aria-pressed', 'true');

  await writeFile(getPath('samples', SAMPLE), toJsonLines(PIECES_INPUTS.with(0, { items: '1,2,31' })));
  await ide.launch(getPath());
  await ide.button(/^Event 1, piece 3/).click();
  await expect(page.getByRole('alert')).toContainText(`${SAMPLE} no longer has this event`);
  await page.keyboard.press('F4');
  await expect(getTestResults(page)).toContainText('1 of 1 passed');
  await expect(getTestResults(page)).toContainText('1 case');
});

test('a test for a target that job.yml lacks adds the target, and passes', async ({ ide, page }) => {
  const getPath = await openJob(ide, { targets: ['main', 'audit'] });
  await selectPiece(ide, '30');
  await page.keyboard.press('F4');
  await expect(page.getByRole('dialog')).toContainText('to big, which job.yml lacks');
  await ide.button('Add and make the test').dblclick();
  await expect(getTestResults(page)).toContainText('1 of 1 passed');
  expect(await readdir(getPath('tests'))).toHaveLength(1);
});

test('Accept takes one case, or those that are shown, and no others', async ({ ide, page }) => {
  const cases = Array.from(
    { length: 12 },
    (_, index) => `  - { input: { items: "${index + 100}" }, expect: [dropped] }\n`,
  );
  const getPath = await openJob(ide, { files: { 'tests/many.yml': `cases:\n${cases.join('')}` } });
  const countUnaccepted = async () => (await readFile(getPath('tests/many.yml'), 'utf8')).split('dropped').length - 1;
  await ide.tab('Tests 1').click();
  await expect(getTestResults(page).getByRole('table', { name: /^case 2 / })).toContainText('Inputitems: 101');
  await ide.button('Accept case 2').dblclick();
  await expect(ide.button('Accept case 2')).toBeHidden();
  expect(await countUnaccepted()).toBe(11);
  await ide.button('Accept the 7 shown').click();
  await expect(ide.button('Accept the 4 shown')).toBeVisible();
  expect(await countUnaccepted()).toBe(4);
});

test('an export says that its preview is outdated', async ({ ide, page }) => {
  await openJob(ide);
  await typeAtTop(ide, 'e_nope()');
  await expect(page.locator('.results.stale')).toBeVisible();
  await ide.command('Export as JSON Lines');
  await expect(page.getByRole('dialog')).toContainText('the last version that could');
  const [download] = await Promise.all([page.waitForEvent('download'), ide.button(/^Export$/).click()]);
  expect(download.suggestedFilename()).toBe('all-outdated.jsonl');
});

test('an export says that its replay was stopped', async ({ ide, page }) => {
  const events = PIECES_INPUTS.map((event, index) => ({ __time__: `${1_700_000_000 + index * 86_400}`, ...event }));
  await openJob(ide, { files: { [`samples/${SAMPLE}`]: toJsonLines(events) } });
  await ide.command('Replay at its own pace');
  await expect(ide.ledger).toContainText(/^1 read/);
  await ide.command('Stop the tail');
  await expect(page.getByRole('region', { name: 'Replay' })).toContainText('Stopped');
  await ide.command('Export as JSON Lines');
  await expect(page.getByRole('dialog')).toContainText('The replay was stopped');
  const [download] = await Promise.all([page.waitForEvent('download'), ide.button('Export this part').click()]);
  expect(download.suggestedFilename()).toBe('all-partial.jsonl');
});

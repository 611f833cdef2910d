import { appendFile, mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import Axe from '@axe-core/playwright';
import { expect, type Ide, test, typeInto } from './ide.ts';

const lines = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, at) => `line ${from + at}\n`).join('');
const cell = (ide: Ide, text: string) => ide.events.getByRole('gridcell', { name: text, exact: true });
const logIn = (ide: Ide, name: string) => path.join(ide.home, 'logs', name);

async function tail(ide: Ide, from?: 'end') {
  await ide.tail(logIn(ide, '*.log'), from);
  return ide.page.getByRole('region', { name: 'Tail' });
}

async function replay(ide: Ide, how: string) {
  await ide.button('Actions for pasted').press('Enter');
  await ide.page.getByRole('menuitem', { name: how }).click();
  return ide.page.getByRole('region', { name: 'Replay' });
}

test.beforeEach(async ({ ide }) => {
  await mkdir(logIn(ide, ''));
  await typeInto(ide.rules, 'e_set("seen", "yes")');
});

test('a glob is tailed through a rotation, a pause and an edit, and is kept', async ({ ide, page }) => {
  const bar = await tail(ide);
  await expect(page.getByText('Waiting for events')).toBeVisible();
  await writeFile(logIn(ide, 'a.log'), lines(1, 2));
  await expect(ide.ledger).toContainText('2 read');
  await writeFile(logIn(ide, 'b.log'), lines(3, 3));
  await expect(ide.ledger).toContainText('3 read');

  await ide.button('Pause').click();
  await expect(bar).toContainText('Paused');
  await appendFile(logIn(ide, 'a.log'), lines(4, 4));
  await rename(logIn(ide, 'a.log'), logIn(ide, 'a.log.1'));
  await writeFile(logIn(ide, 'a.log'), lines(5, 5));
  await typeInto(ide.rules, 'e_output("edited")');
  await expect(ide.tab('edited (3)')).toBeVisible();
  await ide.button('Resume').click();
  await expect(ide.tab('edited (5)')).toBeVisible();
  const all = lines(1, 5).trim().split('\n');
  await expect(ide.events.getByRole('gridcell')).toHaveText(all);
  expect((await new Axe({ page }).setLegacyMode().include('.live-bar').analyze()).violations).toEqual([]);

  await ide.button('Stop the tail').click();
  await expect(bar).toContainText('Stopped');
  await ide.button('Keep as a sample').click();
  await expect(ide.button('Sample: tail.jsonl')).toBeVisible();
  await expect(ide.events.getByRole('gridcell')).toHaveText(all);
});

test('a tail takes only new lines by default, and never starts by itself', async ({ ide, page }) => {
  await writeFile(logIn(ide, 'a.log'), lines(1, 2));
  const bar = await tail(ide, 'end');
  await expect(page.getByText('Waiting for events')).toBeVisible();
  // A line written before the file has been found is an old one.
  await expect(async () => {
    await appendFile(logIn(ide, 'a.log'), lines(3, 3));
    await expect(ide.events.getByRole('gridcell').first()).toHaveText('line 3', { timeout: 1000 });
  }).toPass();
  await ide.stop();
  await expect(bar).toContainText('connection to Sluice was lost');
  await ide.launch();
  await expect(ide.ledger).toContainText('400 read');
  await expect(bar).toBeHidden();
});

test('the table follows the newest events until the user scrolls or selects', async ({ ide, page }) => {
  const log = logIn(ide, 'a.log');
  await writeFile(log, lines(1, 200));
  await tail(ide);
  await expect(cell(ide, 'line 200')).toBeInViewport();
  await appendFile(log, lines(201, 400));
  await expect(cell(ide, 'line 400')).toBeInViewport();

  await ide.events.hover();
  await page.mouse.wheel(0, -26 * 100);
  await expect(cell(ide, 'line 298')).toBeInViewport();
  await appendFile(log, lines(401, 600));
  await expect(ide.events).toHaveAttribute('aria-rowcount', '601');
  await expect(cell(ide, 'line 298')).toBeInViewport();

  await ide.button('Follow the newest').click();
  await cell(ide, 'line 600').click();
  await appendFile(log, lines(601, 800));
  await expect(ide.events).toHaveAttribute('aria-rowcount', '801');
  await expect(cell(ide, 'line 600')).toBeInViewport();
  await expect(ide.event).toContainText('line 600');

  await page.getByRole('textbox', { name: 'Filter events' }).pressSequentially('line 7');
  await expect(cell(ide, 'line 799')).toBeInViewport();
  await typeInto(page.getByRole('textbox', { name: 'Filter events' }), 'line');
  await expect(cell(ide, 'line 800')).toBeInViewport();
  await appendFile(log, lines(801, 120_000));
  await expect(cell(ide, 'line 120000')).toBeInViewport();
});

test('a tail says what it no longer holds, and the rows in sight stay put', async ({ ide }) => {
  const log = logIn(ide, 'a.log');
  await writeFile(log, lines(1, 95_000));
  const bar = await tail(ide);
  await cell(ide, 'line 95000').click();
  await appendFile(log, lines(95_001, 105_000));
  await expect(bar).toContainText('no longer held or counted');
  await expect(bar).toContainText('105,000 received');
  const forgotten = Number(/first ([\d,]+)/.exec(await bar.innerText())[1].replace(',', ''));
  await expect(ide.ledger).toContainText(`${(105_000 - forgotten).toLocaleString('en-US')} read`);
  await expect(ide.events).toHaveAttribute('aria-rowcount', `${105_001 - forgotten}`);
  await expect(cell(ide, 'line 95000')).toBeInViewport();

  await ide.button('Stop the tail').click();
  await ide.command('Export as JSON Lines');
  await expect(ide.page.getByRole('dialog')).toContainText(`lack the first ${forgotten.toLocaleString('en-US')}`);
  await ide.button('Export this part').click();
  const held = (105_000 - forgotten).toLocaleString('en-US');
  await expect(ide.page.getByText(`Exported ${held} events as all-partial.jsonl`)).toBeVisible();
});

test('Changes and Fields keep up with a tail', async ({ ide, page }) => {
  const log = logIn(ide, 'a.log');
  await writeFile(log, lines(1, 2));
  await tail(ide);
  await ide.tab('Fields').click();
  await ide.button(/^Changes$/).click();
  await expect(ide.button(/^2 events move/)).toBeVisible();
  await appendFile(log, lines(3, 5));
  await expect(ide.button(/^5 events move/)).toBeVisible();
  await expect(page.getByRole('list', { name: 'Fields' })).toContainText('seen 100% 15 B');
});

test('a replay keeps to the times of its sample, and keeps them', async ({ ide, page }) => {
  await ide.pasteEvents([0, 1, 1801].map((second) => ({ __time__: `${1_700_000_000 + second}` })));
  const bar = await replay(ide, 'Replay at its own pace');
  await expect(bar).toContainText('The next event is due in 30 min');
  await expect(ide.ledger).toContainText('2 read');
  await ide.button('Pause').click();
  await ide.button('1× speed').click();
  await page.getByRole('menuitemradio', { name: '3,600× speed' }).click();
  await expect(bar).toContainText('Paused2 received');
  await ide.button('Resume').click();
  await expect(bar).toContainText('Replayed');
  await expect(cell(ide, '1700001801')).toBeVisible();
  await ide.button('Close the tail or replay').click();
  await expect(ide.button('Sample: pasted')).toBeVisible();
  await expect(bar).toBeHidden();
});

test('a replay of a sample without times says so', async ({ ide }) => {
  await ide.pasteLogs('one\ntwo');
  await expect(await replay(ide, 'Replay at its own pace')).toContainText('This sample has no __time__');
  await expect(ide.ledger).toContainText('2 read');
});

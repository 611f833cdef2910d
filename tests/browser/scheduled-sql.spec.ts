import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { check } from './check-part.ts';
import { expect, type Ide, test, typeInto } from './ide.ts';

const MINUTE = 1_772_442_000;
const MARKUP = '<img src=x>';
const SECRET = 'hunter2-5be1';

const partsOf = ({ page }: Ide) => ({
  sql: page.getByRole('textbox', { name: 'SQL', exact: true }),
  window: page.getByRole('region', { name: 'Window' }),
  rows: page.getByRole('table', { name: 'Results' }).locator('tbody tr'),
  runs: page.getByRole('region', { name: 'Next runs' }),
  problems: page.getByRole('tabpanel', { name: 'Problems' }),
});

test('a Scheduled SQL job is edited, and previewed a window at a time', async ({ ide, page }) => {
  const { sql, window, rows, runs, problems } = partsOf(ide);
  await ide.button('storage-rollup').click();
  await expect(window).toContainText('2026-03-02 09:00:00 to 09:01:00');
  await expect(rows.first()).toContainText(`${MINUTE}backups`);
  await expect(runs.locator('tbody tr').first()).toHaveText(/:00\d\d:\d\d:30.*:00 to .*:00$/);
  await ide.tab('Tests').click();
  await expect(page.getByRole('region', { name: 'Test results' })).toContainText('1 of 1 passed');
  await check(ide, 'Scheduled SQL', window);
  await ide.tab('Problems').click();

  await ide.pasteEvents([0, 59, 60, 600].map((second) => ({ __time__: MINUTE + second, path: MARKUP, size: second })));
  await expect(window).toContainText('1 of 3 in the sample');
  await typeInto(sql, '');
  await sql.pressSequentially("-- It's bare.\nSELECT pa");
  await page.getByRole('option', { name: /^path/ }).click();
  await page.keyboard.insertText(', sum(size) AS bytes GROUP BY 1');
  await expect(rows).toHaveText([new RegExp(`${MINUTE}${MARKUP}59$`)]);
  await ide.button('Next window').click();
  await expect(rows).toHaveText([new RegExp(`${MINUTE + 60}${MARKUP}60$`)]);
  await ide.button(/^Add LIMIT/).click();
  await expect(problems).toContainText('No problems');
  await ide.button(/^Bar$/).click();
  await expect(window.getByLabel(/^Bar chart of bytes/)).toBeVisible();
  await ide.button(/^Table$/).click();

  await typeInto(sql, '* | SELECT summ(size) LIMIT 1');
  await expect(problems).toContainText('summ');
  await expect(window).toContainText('Stale');
  await typeInto(sql, '* | SELECT cast(path AS bigint) AS n LIMIT 1');
  await expect(window).toContainText('This instance would fail');

  const query = '* | SELECT count(*) AS n LIMIT 1';
  await typeInto(sql, query);
  await expect(rows).toHaveText([/1$/]);
  await ide.button('by-status').click();
  await expect(ide.ledger).toContainText('120 read');
  await ide.button('storage-rollup').click();
  await expect(sql).toHaveText(query);
  await sql.press('ControlOrMeta+s');
  await expect.poll(() => readFile(ide.file('storage-rollup', 'query.sql'), 'utf8')).toBe(query);
});

test('the form covers a new Scheduled SQL job, and its key pair never comes back', async ({ ide, page }) => {
  const frames: string[] = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(String(payload))));
  await expect(ide.ledger).toContainText('400 read');
  await page.reload();
  const { rows, runs } = partsOf(ide);
  const form = page.getByRole('dialog', { name: 'Job settings' });
  const field = (name: string) => form.getByLabel(name, { exact: true });
  await ide.button('New job').click();
  await typeInto(page.getByLabel('Job name'), 'hourly');
  await page.getByRole('radio', { name: 'Scheduled SQL' }).check();
  await ide.button('Create').click();
  await ide.button('Edit the schedule').click();

  await field('Repeat').selectOption('By cron');
  await typeInto(field('Cron'), '20 * * *');
  await form.getByRole('button', { name: 'Save' }).click();
  await expect(field('Cron')).toHaveAccessibleDescription(/five fields/i);
  await typeInto(field('Cron'), '20 * * * *');
  await expect(form).toContainText('Windows leave gaps of up to 59m');
  await typeInto(field('Window from'), '@h-1h');
  await typeInto(field('Window to'), '@h');
  await expect(form).toContainText(/starts at .*:20:30 UTC, and reads .*:00:00 to .*:00:00\./);
  await field('Rows become').selectOption('log2metric');
  await typeInto(field('Metric columns'), 'events');
  await ide.button('Add a label').click();
  await page.keyboard.type('app');
  await typeInto(field('Value'), 'shop');
  await typeInto(field('Retries'), '101');
  await expect(field('Retries')).toHaveAccessibleDescription(/at most 100/);

  await form.getByRole('group', { name: 'Destination' }).getByLabel('Access').selectOption('Key pair');
  await typeInto(field('Key name'), 'partner');
  await typeInto(field('Endpoint'), 'logs.example.com');
  await ide.button('Enter the key pair').click();
  await typeInto(page.getByLabel('AccessKey ID'), 'id1');
  await typeInto(page.getByLabel('AccessKey secret'), SECRET);
  await check(ide, 'Key pair', page.getByRole('dialog', { name: 'Key pair' }));
  await page.keyboard.press('Enter');
  await expect(field('Key name')).toHaveAccessibleDescription('Stored for https://logs.example.com');
  await check(ide, 'Scheduled SQL settings', form);
  await typeInto(field('Retries'), '3');
  await page.keyboard.press('ControlOrMeta+Enter');

  await expect(runs.locator('tbody tr').first()).toContainText(':20:30');
  await ide.pasteEvents([0, 600].map((second) => ({ __time__: MINUTE + second, path: '/' })));
  await expect(rows).toHaveText([/eventsapp#\$#shop\d{19}2$/]);
  expect(await readFile(ide.file('hourly', 'job.yml'), 'utf8')).toMatch(
    /key: partner.*cron: 20 \* \* \* \*.*retry: \{ times: 3 \}\nwrite: \{ mode: log2metric, metricKeys: \[ events \]/s,
  );
  expect(await readFile(path.join(ide.home, 'secrets.json'), 'utf8')).toContain(SECRET);
  expect(frames.join()).toContain('partner');
  expect(frames.join()).not.toContain(SECRET);
});

test('a secret parameter is entered in the form, and has a stand-in offline', async ({ ide, page }) => {
  await ide.button('Job settings').click();
  await ide.button('Add a parameter').click();
  await page.keyboard.type('salt');
  await page.getByLabel('Kind').selectOption('Secret');
  await ide.button('Enter the secret').click();
  await typeInto(page.getByLabel('Value', { exact: true }), SECRET);
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Secret name')).toHaveAccessibleDescription('Stored for Local');
  await ide.button('Add a fixture').click();
  await page.keyboard.type('plans');
  const file = page.getByRole('textbox', { name: 'File' });
  await typeInto(file, 'plans.csv');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(file).toHaveAccessibleDescription('The workspace has no such file.');
  await check(ide, 'Transformation settings', page.getByRole('dialog'));
  await typeInto(file, 'samples/access.log');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(file).toBeHidden();

  await typeInto(ide.rules, `e_set("copy", "\${salt}")`);
  await expect(ide.event).toContainText('<secret salt>');
  await expect(partsOf(ide).problems).toContainText('The published job gets the real value.');
});

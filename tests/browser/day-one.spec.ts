import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, typeInto } from './ide.ts';

const FORMAT = `log_format main '$remote_addr [$time_local] "$request" $status $body_bytes_sent';`;
const JAVA = '2024-05-06 ERROR no stock\n\tat shop.Cart.add(Cart.java:7)\n2024-05-06 INFO sold';
/** Of 5,000 requests, 250 are errors, and 50 others have no status. */
const ACCESS = Array.from({ length: 5000 }, (_, n) => {
  const status = n % 100 === 7 ? 'aborted' : n % 20 ? 200 : 503;
  return `192.0.2.${n % 250} [06/May/2024:07:08:09 +0000] "GET /item/${n} HTTP/1.1" ${status} ${n}\n`;
}).join('');

test('a new log goes from an empty workspace to a tested job', async ({ ide, page }) => {
  const workspace = path.join(ide.home, 'shop');
  const inJob = (...parts: string[]) => path.join(workspace, 'nginx', ...parts);
  const dialog = page.getByRole('dialog');

  await test.step('make a workspace and a job', async () => {
    await expect(ide.ledger).toBeVisible();
    await ide.command('New workspace');
    await typeInto(page.getByRole('combobox', { name: 'Folder' }), workspace);
    await ide.button(/^Create$/).click();
    await ide.button('Create the first job').click();
    await page.keyboard.type('nginx\n');
    await expect(page.getByText('No sample yet')).toBeVisible();
  });

  await test.step('paste a Java log, tail a glob, and open a gzipped file', async () => {
    await ide.pasteLogs(JAVA);
    await expect(ide.ledger).toHaveText(/^3 read/);
    await ide.button('Format: lines').click();
    await typeInto(page.getByLabel('First-line pattern'), String.raw`\d{4}-`);
    await expect(page.getByRole('list', { name: 'First events' }).getByRole('listitem')).toHaveCount(2);
    await ide.button('Apply').click();
    await expect(ide.ledger).toHaveText(/^2 read/);

    await mkdir(path.join(ide.home, 'logs'));
    await ide.tail(path.join(ide.home, 'logs', '*.log'));
    await writeFile(path.join(ide.home, 'logs', 'app.log'), 'started\n');
    await expect(ide.events).toContainText('started');

    await writeFile(path.join(ide.home, 'access.log.gz'), gzipSync(ACCESS));
    await ide.openFile(path.join(ide.home, 'access.log.gz'));
    await expect(ide.ledger).toHaveText(/^5,000 read/);
    await expect(ide.button('Encoding: UTF-8')).toBeVisible();
  });

  await test.step('start the parser from its log_format', async () => {
    await ide.button('Start a parser').click();
    await typeInto(page.getByRole('textbox', { name: 'nginx log_format' }), FORMAT);
    await expect(page.getByRole('radio', { name: /main.*990 of 1,000 matched/ })).toBeChecked();
    await ide.button('Insert').click();
    await expect(ide.rules).toContainText('e_regex');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(ide.rules).not.toContainText('e_regex');
    await page.keyboard.press('ControlOrMeta+Shift+Z');
    await expect(ide.rules.getByText('4,950 of 5,000 matched')).toBeVisible();
  });

  await test.step('see the misses, and how far they matched', async () => {
    await page.getByTitle('50 events had a warning here').click();
    await expect(ide.events).toContainText('/item/107 HTTP');
    await ide.events.getByText('/item/7 HTTP').click();
    await ide.tab('Regex').click();
    await expect(page.getByRole('list', { name: 'Readings' })).toContainText(/stopped at .* in status/);
    await page.keyboard.press('F2');
    await ide.button(/^warned at line/).click();
  });

  await test.step('complete a field inside a search, while the last good preview stays', async () => {
    await ide.rules.press('ControlOrMeta+End');
    await page.keyboard.type('\ne_kee');
    await expect(page.getByRole('option', { name: /^e_keep/ }).first()).toBeVisible();
    await expect(page.getByText('Stale', { exact: true })).toBeVisible();
    await expect(ide.ledger).toHaveText(/^5,000 read/);
    await page.keyboard.type('p(e_search("stat');
    await page.getByRole('option', { name: /^status\s*99%/ }).click();
    await page.keyboard.type(' >= 200');
    await expect(ide.tab('dropped (50)')).toBeVisible();
  });

  await test.step('mask one field and route by another', async () => {
    await ide.tab('Fields').click();
    await ide.button('Actions for remote_addr').click();
    await page.getByRole('menuitem', { name: 'Mask' }).click();
    await dialog.getByRole('button', { name: 'Insert' }).click();
    await expect(ide.events.getByRole('gridcell', { name: '***' }).first()).toBeAttached();
    await ide.button('Actions for status').click();
    await page.getByRole('menuitem', { name: 'Route' }).click();
    await typeInto(page.getByLabel('Send to the target'), 'errors');
    await typeInto(page.getByLabel('When the value is'), '503');
    await page.keyboard.press('Enter');
    await expect(ide.tab('errors (250)')).toBeVisible();
  });

  await test.step('add the missing target, and make the pinned events a test', async () => {
    await page.getByRole('tab', { name: /^Problems/ }).click();
    await ide.button('Add "errors" to the job').click();
    await expect(ide.button('Add "errors" to the job')).toBeHidden();
    await ide.tab('errors (250)').click();
    await ide.events.getByText('/item/20 HTTP').first().click();
    await page.keyboard.press('F2');
    await page.keyboard.press('ControlOrMeta+s');
    await page.keyboard.press('F4');
    await expect(page.getByRole('region', { name: 'Test results' })).toContainText('1 of 1 passed');
  });

  expect(await readFile(inJob('job.yml'), 'utf8')).toContain('name: errors');
  expect(await readFile(inJob('rules.sls'), 'utf8')).toContain('e_output("errors")');
  const [written = ''] = await readdir(inJob('tests'));
  expect(await readFile(inJob('tests', written), 'utf8')).toMatch(/aborted.*dropped.*target: errors.*\*\*\*/s);
});

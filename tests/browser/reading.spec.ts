import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { expect, type Ide, test, typeInto } from './ide.ts';

const GBK = Buffer.concat([Buffer.from('ok\n'), Buffer.from('b4edcef30a', 'hex')]);
const JAVA = `2024-05-01 10:00:00 INFO started
2024-05-01 10:00:01 ERROR request failed
java.lang.IllegalStateException: no connection
\tat com.example.Pool.take(Pool.java:42)
\tat com.example.Handler.run(Handler.java:17)
2024-05-01 10:00:02 INFO retrying
`;

async function drop({ page }: Ide, name: string, bytes: Buffer) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
}

test.beforeEach(async ({ ide }) => {
  await typeInto(ide.rules, 'e_set("seen", 1)');
});

test('an undecodable file offers the encoding, which stays with the sample', async ({ ide, page }) => {
  await drop(ide, 'legacy.log', GBK);
  await expect(page.getByText(/not valid utf-8.*sample line 2/)).toBeVisible();
  await ide.button('Choose the encoding').click();
  await page.getByRole('combobox', { name: 'Encoding' }).selectOption('gbk');
  await expect(page.getByRole('list', { name: 'First events' })).toContainText('错误');
  await ide.button('Apply').click();
  await expect(ide.events).toContainText('错误');

  await ide.button('Actions for legacy.log').press('Enter');
  await page.getByRole('menuitem', { name: 'Keep in the job' }).click();
  await expect(page.getByTitle('a scratch copy')).toBeHidden();
  await ide.launch();
  await expect(ide.button('Encoding: GBK')).toBeVisible();
  await expect(ide.events).toContainText('错误');

  const run = ['run', ide.file('access-log'), ide.file('access-log', 'samples', 'legacy.log')];
  const { stdout, stderr } = spawnSync(process.execPath, [ide.program, ...run], { encoding: 'utf8' });
  expect(stdout + stderr).toContain('错误');
});

test('the first row of a table can be made an event', async ({ ide, page }) => {
  await drop(ide, 'roles.csv', Buffer.from('ann,admin\nbo,guest\n'));
  await expect(page.getByText('set First row to An event')).toBeVisible();
  await ide.button('Format: csv').click();
  await page.getByRole('combobox', { name: 'First row of a table' }).selectOption('An event');
  await expect(page.getByRole('list', { name: 'First events' })).toContainText('column_1: ann');
  await ide.button('Apply').click();
  await expect(ide.ledger).toContainText('2 read');
});

test('a first-line pattern shows the boundaries of events as it is typed', async ({ ide, page }) => {
  await drop(ide, 'app.log', Buffer.from(JAVA));
  await expect(ide.ledger).toContainText('6 read');
  await ide.button('Format: lines').click();
  const pattern = page.getByRole('textbox', { name: 'First-line pattern' });
  const events = page.getByRole('list', { name: 'First events' }).getByRole('listitem');
  await expect(events).toHaveCount(6);

  await typeInto(pattern, '(\\d{4}');
  await expect(page.getByText('The first-line pattern is not valid')).toBeVisible();
  await pattern.press('Enter');
  await expect(page.getByRole('alert')).toContainText('not valid');

  await pattern.pressSequentially(')-');
  await expect(events).toHaveCount(3);
  await expect(events.nth(1)).toContainText(/request failed.*Handler\.java:17/s);
  await pattern.press('Enter');
  await expect(ide.ledger).toContainText('3 read');
  await expect(ide.button('Format: lines, multi-line')).toBeVisible();
});

test('a dropped .gz is read, and its format can be overruled', async ({ ide, page }) => {
  await drop(ide, 'orders.jsonl.gz', gzipSync('{"id": 7}\nbroken\n'));
  await expect(ide.events.getByRole('columnheader', { name: 'id' })).toBeVisible();
  await expect(page.getByText(/not a JSON object.*sample line 2/)).toBeVisible();
  await ide.button('Format: jsonl').click();
  await page.getByRole('combobox', { name: 'Format' }).selectOption('lines');
  await ide.button('Apply').click();
  await expect(ide.events).toContainText('{"id": 7}');
});

test('a file that cannot be read at all says why, and can be mended', async ({ ide, page }) => {
  await drop(ide, 'windows.log', Buffer.from('first line\nsecond line\n', 'utf16le'));
  await expect(page.getByText('Read it with the encoding utf-16le').first()).toBeVisible();
  await ide.button('Change how it is read').first().click();
  await page.getByRole('combobox', { name: 'Encoding' }).selectOption('utf-16le');
  await ide.button('Apply').click();
  await expect(ide.events).toContainText('second line');
});

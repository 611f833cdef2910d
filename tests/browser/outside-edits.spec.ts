import { readFile, rename, writeFile } from 'node:fs/promises';
import { expect, pasteInto, test } from './ide.ts';

test.beforeEach(({ ide }) => expect(ide.ledger).toContainText('400 read'));

const SCRIPTS = [
  { file: 'rules.sls', editorName: 'Rules', lines: ['e_set("a", 1)', 'e_set("b", 2)'], comment: '#' },
  { file: 'query.sql', editorName: 'SQL', lines: ['* | SELECT 1', 'LIMIT 1'], comment: '--' },
];

for (const { file, editorName, lines, comment } of SCRIPTS) {
  test(`an outside edit of ${file} keeps the cursor, is announced, and survives Ctrl+Z and Ctrl+S`, async ({
    ide,
    page,
  }) => {
    const jobId = file === 'rules.sls' ? 'access-log' : 'totals';
    if (file === 'query.sql') {
      await ide.command('new job');
      await page.keyboard.type(jobId);
      await page.getByRole('radio', { name: /Scheduled SQL/ }).click();
      await page.keyboard.press('Enter');
    }
    const editor = page.getByRole('textbox', { name: editorName, exact: true });
    const readScript = () => readFile(ide.file(jobId, file), 'utf8');
    await expect(editor).toBeVisible();
    await expect(page.getByRole('dialog')).toBeHidden();
    await pasteInto(editor, lines.join('\n'));
    await page.keyboard.press('ControlOrMeta+s');
    await expect(page.getByText('Saved', { exact: true })).toBeVisible();

    const outsideText = `${comment} theirs\n${lines.join('\n').replace('1', '7')}`;
    await writeFile(ide.file(jobId, file), outsideText);
    await expect(page.getByText(`${file} changed on disk, and was reloaded.`)).toBeVisible();
    await expect(editor.locator('.cm-reloaded-line')).toHaveCount(2);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/reloaded-${file}.png` });
    await page.keyboard.press('ControlOrMeta+z');
    await page.keyboard.press('ControlOrMeta+z');
    await page.keyboard.press('ControlOrMeta+s');
    await page.keyboard.type(` ${comment} 42`);
    await page.keyboard.press('ControlOrMeta+s');
    await expect.poll(readScript).toBe(`${outsideText} ${comment} 42`);
    await expect(page.getByRole('dialog')).toBeHidden();

    if (file === 'query.sql') {
      await page.keyboard.press('Shift+Alt+F');
      await expect(page.getByRole('alert')).toContainText('not on query.sql');
    }
  });
}

test('Revert makes the previous text a draft, and leaves the file', async ({ ide, page }) => {
  await writeFile(ide.file('access-log', 'rules.sls'), '# theirs');
  await ide.button('Revert').click();
  await expect(ide.rules).toContainText('e_output');
  await expect(page.getByText('Draft', { exact: true })).toBeVisible();
  expect(await readFile(ide.file('access-log', 'rules.sls'), 'utf8')).toBe('# theirs');
});

test('undo does not reverse "Load the file"', async ({ ide, page }) => {
  await pasteInto(ide.rules, '# mine');
  await writeFile(ide.file('access-log', 'rules.sls'), '# theirs');
  await page.keyboard.press('ControlOrMeta+s');
  await ide.button('Load the file').click();
  await expect(ide.rules).toHaveText('# theirs');
  await ide.rules.press('ControlOrMeta+z');
  await page.keyboard.press('End');
  await page.keyboard.type('!');
  await expect(ide.rules).toHaveText('# theirs!');
});

test('Format keeps the cursor, and says why it changes nothing', async ({ ide, page }) => {
  await pasteInto(ide.rules, 'e_set(   "a"  ,1 )\ne_set( "b",23 )');
  for (let count = 0; count < 3; count++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Shift+Alt+F');
  await expect(page.getByText('Formatted', { exact: true })).toBeVisible();
  await page.keyboard.type('0');
  await expect(ide.rules.locator('.cm-line')).toHaveText(['e_set("a", 1)', 'e_set("b", 203)', '']);
  await page.keyboard.press('Shift+Alt+F');
  await expect(page.getByText('Already formatted')).toBeVisible();
  await page.keyboard.type(',,');
  await page.keyboard.press('Shift+Alt+F');
  await expect(page.getByRole('alert')).toContainText('Not formatted: line 2 has a syntax error');
});

test("renaming the open job's directory keeps its draft, cursor and scratch sample", async ({ ide, page }) => {
  await ide.pasteLogs('one\ntwo');
  await pasteInto(ide.rules, '# draft');
  await rename(ide.file('access-log'), ide.file('web-log'));
  await expect(ide.button('web-log')).toHaveAttribute('aria-current', 'true');
  await page.keyboard.type(' 2');
  await expect(ide.rules).toHaveText('# draft 2');
  await expect(ide.ledger).toContainText('2 read');
  await page.keyboard.press('ControlOrMeta+s');
  await expect.poll(() => readFile(ide.file('web-log', 'rules.sls'), 'utf8')).toBe('# draft 2');

  await pasteInto(ide.rules, 'e_output("unsaved")');
  await expect(ide.tab('unsaved (2)')).toBeVisible();
  await ide.stop();
  await rename(ide.file('web-log'), ide.file('site-log'));
  await ide.launch();
  await expect(ide.tab('unsaved (2)')).toBeVisible();
});

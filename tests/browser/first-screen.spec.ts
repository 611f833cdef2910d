import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, pasteInto, test, typeInto } from './ide.ts';

const REQUESTS = ['200', '200', '404', '500', '503', '200'].map((status, at) => ({ status, path: `/page/${at}` }));
const ROUTE = 'e_if(e_search("status >= 500"), e_output("errors"))';

test('the first start shows a sample job with its preview, all in sight', async ({ ide }) => {
  await expect(ide.ledger).toContainText('400 read');
  for (const part of [ide.ledger, ide.event, ide.events.getByRole('row').nth(5), ide.rules.getByText('e_switch')]) {
    await expect(part).toBeInViewport();
  }
});

test('pasted logs and a typed rule give the right count under each target', async ({ ide }) => {
  await ide.pasteEvents(REQUESTS);
  await ide.typeRules(`e_drop(e_search("status == 404"))\n${ROUTE}`);
  for (const name of ['default (3)', 'errors (2)', 'dropped (1)', 'failed (0)'])
    await expect(ide.tab(name)).toBeVisible();
  await expect(ide.ledger).toHaveText('6 read = 5 delivered + 1 dropped + 0 failed');
  await ide.tab('errors (2)').click();
  await expect(ide.events.getByRole('gridcell')).toHaveText(['500', '/page/3', '503', '/page/4']);
});

test('a mistake keeps the last preview, marked stale, and its fix mends it', async ({ ide, page }) => {
  await ide.pasteEvents(REQUESTS);
  await typeInto(ide.rules, ROUTE);
  await expect(ide.tab('errors (2)')).toBeVisible();
  await typeInto(ide.rules, ROUTE.replace('e_search', 'e_serch').replace('500', '400'));
  await expect(page.getByText('Stale')).toBeVisible();
  await expect(ide.tab('errors (2)')).toBeVisible();
  await ide.button('Change to e_search').click();
  await expect(ide.tab('errors (3)')).toBeVisible();
  await expect(page.getByText('Stale')).toBeHidden();
});

test('a failed event shows its reason, and a problem opens its events', async ({ ide }) => {
  await ide.pasteEvents([{ n: '1' }, { n: 'one' }, { n: '3' }]);
  await typeInto(ide.rules, 'e_set("seen", "yes")\ne_set("n", op_add(ct_int(v("n")), 1))');
  await expect(ide.tab('failed (1)')).toBeVisible();
  await expect(ide.event.getByRole('row')).toHaveText(['−n1', '+n2line 2', '+seenyesline 1']);
  await ide.button('1 event').click();
  await expect(ide.event).toContainText('Event 2');
  await expect(ide.event).toContainText("'one'");
});

test('a runaway regex freezes nothing, and the next edit replaces it', async ({ ide }) => {
  await ide.pasteLogs(`${'a'.repeat(60)}!\n`.repeat(50));
  await expect(ide.ledger).toHaveText(/^50 read/);
  await pasteInto(ide.rules, 'e_regex("content", r"^(?=a)(a+)+\\1$", "found")');
  await typeInto(ide.rules, 'e_output("next")');
  await expect(ide.tab('next (50)')).toBeVisible();
});

test("completion offers functions, then the job's targets", async ({ ide, page }) => {
  await ide.typeRules('e_outp');
  await page.getByRole('option', { name: 'e_output' }).click();
  await ide.rules.pressSequentially('"serv');
  await page.getByRole('option', { name: 'server-errors' }).click();
  await expect(ide.rules).toHaveText('e_output("server-errors")');
  await expect(ide.tab('server-errors (400)')).toBeVisible();
});

test('Shift+Alt+F formats the rules', async ({ ide }) => {
  await typeInto(ide.rules, 'e_set( "a",1 )');
  await ide.rules.press('Shift+Alt+KeyF');
  await expect(ide.rules).toHaveText('e_set("a", 1)');
});

test('missing, empty, "None", a trailing CR and HTML each show as what they are', async ({ ide }) => {
  await typeInto(ide.rules, '# nothing');
  await ide.pasteEvents([{ a: '' }, { a: 'None' }, { a: 'x\r' }, { a: '<img src=x>' }, { b: '1' }]);
  const cells = ide.events.locator('[role=gridcell]:nth-child(2)');
  await expect(cells).toHaveText(['empty', 'None', 'xCR', '<img src=x>', '·']);
});

test('the filter narrows the list, and Raw shows JSON', async ({ ide, page }) => {
  await typeInto(ide.rules, '# nothing');
  await ide.pasteEvents(REQUESTS);
  await typeInto(page.getByRole('textbox', { name: 'Filter events' }), 'PAGE/4');
  await ide.button('Raw').click();
  await expect(ide.events.getByRole('gridcell')).toHaveText(['{"status":"503","path":"/page/4"}']);
  await typeInto(page.getByRole('textbox', { name: 'Filter events' }), 'absent');
  await expect(page.getByText('No event matches the filter')).toBeVisible();
});

test('a million rows can be walked by keyboard, and stay put through an edit', async ({ ide, page }) => {
  const file = path.join(ide.home, 'big.log.gz');
  await writeFile(file, gzipSync(Array.from({ length: 1_000_000 }, (_, at) => `row ${at + 1}\n`).join('')));
  await typeInto(ide.rules, '# nothing');
  await ide.openFile(file);
  await expect(page.getByText('1,000,000 of 1,000,000 evaluated')).toBeVisible();
  await expect(ide.events).toHaveAttribute('aria-rowcount', '1000001');
  await ide.events.press('End');
  await expect(ide.event).toContainText('Event 1,000,000');
  await ide.events.press('ArrowUp');
  const selected = ide.events.getByRole('row', { selected: true });
  await expect(selected).toContainText('row 999999');
  const place = await selected.boundingBox();

  await typeInto(ide.rules, 'e_set("tag", "new")');
  await expect(selected).toContainText('row 999999new');
  await expect(selected).toBeInViewport({ ratio: 0.9 });
  // So many rows are scrolled to scale, which rounds their places.
  expect(Math.abs((await selected.boundingBox()).y - place.y)).toBeLessThanOrEqual(1);
});

for (const how of ['paste', 'drop']) {
  test(`a ${how} anywhere makes a sample, which can be kept in the job`, async ({ ide, page }) => {
    await expect(ide.ledger).toBeVisible();
    await page.evaluate((how) => {
      const data = new DataTransfer();
      if (how === 'paste') data.setData('text/plain', 'one\ntwo\n');
      else data.items.add(new File(['one\ntwo\n'], 'pasted'));
      const event =
        how === 'paste' ? new ClipboardEvent(how, { clipboardData: data }) : new DragEvent(how, { dataTransfer: data });
      document.body.dispatchEvent(event);
    }, how);
    await expect(ide.ledger).toHaveText(/^2 read/);
    await ide.button('Actions for pasted').click();
    await page.getByRole('menuitem', { name: 'Keep in the job' }).click();
    await expect(page.getByTitle('a scratch copy')).toBeHidden();
    expect(await readFile(ide.file('access-log', 'samples', 'pasted'), 'utf8')).toBe('one\ntwo\n');
  });
}

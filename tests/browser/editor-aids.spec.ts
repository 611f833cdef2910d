import { check } from './check-part.ts';
import { expect, pasteInto, test, typeInto } from './ide.ts';

test('completion offers e_set first for e_se, and the gutter labels its percentage', async ({ ide, page }) => {
  await expect(
    page
      .locator('.cm-time-shares')
      .getByText(/^\d+% time$/)
      .first(),
  ).toBeVisible();
  await ide.typeRules('e_se');
  await expect(page.getByRole('option').first()).toHaveText('e_set');
});

test('the filter takes regexes and searches, and counts its matches', async ({ ide, page }) => {
  await pasteInto(ide.rules, '# none');
  await ide.pasteEvents([{ status: '200' }, { status: '404' }, { status: '500' }, { status: '503' }]);
  const filter = page.getByRole('textbox', { name: 'Filter events' });
  for (const [text, expected] of [
    ['404', '1 match'],
    ['/^5\\d\\d$/', '2 regex matches'],
    ['status > 200', '3 search matches'],
  ] as const) {
    await typeInto(filter, text);
    await expect(page.locator('.filter-bar').getByRole('status')).toHaveText(expected);
  }
  await expect(ide.events.getByRole('gridcell')).toHaveText(['404', '500', '503']);
  await check(ide, 'Filter', page.locator('.results'));
  await typeInto(filter, '/(5/');
  await expect(page.getByText('not a valid regex')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.locator('.filter-bar').getByRole('status')).toBeHidden();
});

test('Rename refuses a name that another target has', async ({ ide, page }) => {
  const rules = 'e_if(e_has("code"), e_output("server-errors"))';
  await pasteInto(ide.rules, rules);
  await ide.pasteEvents([{ status: '200' }, { status: '500', code: 'E1' }]);
  await ide.tab('Fields').click();
  await ide.tab('default (1)').click();
  await expect(page.getByRole('list', { name: 'Fields' }).getByRole('listitem')).toHaveCount(1);
  await ide.button('Actions for status').click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(page.getByLabel('New name')).toBeFocused();
  await page.keyboard.type('code\n');
  await expect(page.getByRole('dialog')).toContainText('a field "code" already in the target server-errors');
  await expect(ide.button('Insert')).toBeDisabled();
  await page.keyboard.type('2\n');
  await expect(ide.rules).toContainText('e_rename("status", "code2")');
});

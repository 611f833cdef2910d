import { expect, test, typeInto } from './ide.ts';

test.beforeEach(({ ide }) => ide.button(/^Flow$/).click());

test('a click on a rule or band lists its events and lights its line, through edits', async ({ ide, page }) => {
  await ide.pasteEvents([{ n: '1' }, { n: '1' }, { n: '2' }, { n: 'x' }]);
  const rules = 'e_set("m", ct_int(v("n")))\ne_if(v("n") == "2", e_output("two"))';
  await typeInto(ide.rules, rules);
  const lit = page.locator('.cm-picked-route');
  const rows = ide.events.getByRole('row');

  await ide.button(/^1 event sent at line 2: v\("n"\) == "2", e_output\("two"\)/).click();
  await expect(rows).toHaveCount(2);
  await expect(lit).toContainText('e_output("two")');

  await typeInto(ide.rules, `e_coutput("<b>all</b>")\n${rules}`);
  await expect(ide.button(/^1 event sent at line 3/)).toHaveAttribute('aria-pressed', 'true');
  await expect(ide.button(/^<b>all<\/b>: 3 events/)).toContainText('<b>all</b>');

  await ide.button(/^1 event failed at line 2/).click();
  await expect(rows.nth(1)).toContainText('ct_int');
  await expect(lit).toContainText('ct_int');

  const bar = await ide.button(/^default: 2 events/).boundingBox();
  await page.mouse.click((bar?.x ?? 0) - 20, (bar?.y ?? 0) + 10);
  await expect(ide.tab('default (2)')).toHaveAttribute('aria-selected', 'true');
  await expect(ide.button(/^reached the end/)).toBeVisible();
  await expect(rows).toHaveCount(3);
  await expect(lit).toHaveCount(0);
});

test('the keyboard reaches the last of 200 rules and 60 targets', async ({ ide, page }) => {
  await ide.pasteEvents(Array.from({ length: 200 }, (_, n) => ({ n })));
  await typeInto(
    ide.rules,
    Array.from({ length: 200 }, (_, n) => `e_if(v("n") == "${n}", e_output("t${n % 60}"))`).join('\n'),
  );
  await expect(ide.button(/^1 event sent at line 1:/)).toBeVisible();
  await ide.button(/^200 events read/).focus();
  for (const key of ['End', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await expect(ide.button(/^1 event sent at line 200/)).toBeInViewport();
  await expect(ide.events.getByRole('gridcell', { name: '199', exact: true })).toBeVisible();

  await page.keyboard.press('ArrowRight');
  await expect(page.locator(':focus')).toHaveText('t19: 4 events, 2% of all. t191 of 4');
  await page.keyboard.press('Enter');
  await expect(ide.events.getByRole('row')).toHaveCount(5);
  await expect(page.locator('.cm-picked-route').first()).toContainText('"19"');
  await page.keyboard.press('Escape');
  await expect(ide.tab('All')).toHaveAttribute('aria-selected', 'true');
});

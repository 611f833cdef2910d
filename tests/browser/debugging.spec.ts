import { expect, type Ide, test, typeInto } from './ide.ts';

/** The newest release writes `status=` where the rules expect `code=`. */
const LOGS = Array.from({ length: 120 }, (_, n) =>
  n % 40 === 30 ? `GET /pay/${n} status=503` : `GET /page/${n} code=${n % 10 === 5 ? 500 : 200}`,
).join('\n');
const RULES = String.raw`e_regex("content", r"code=(?P<status>\d+)")
e_set("size", op_len(v("content")))
e_drop(v("size") == "0")
e_if(v("size") and e_search("status >= 500"),
  e_output("errors"))`;

const lit = ({ rules }: Ide) => rules.locator('.cm-current-step');
const lineOf = ({ rules }: Ide, line: number) => rules.locator('.cm-line').nth(line - 1);
const selection = ({ page }: Ide) => page.evaluate(() => getSelection()?.toString());
const stepOf = ({ page }: Ide) => page.getByRole('region', { name: 'Current step' });

test("the editor's rows stay put from one event's notes to another's", async ({ ide }) => {
  await ide.pasteEvents([{ n: '1' }, { n: '2' }]);
  await typeInto(ide.rules, 'e_if(v("n") == "2", e_output("a-long-name"))\ne_set("a", 1)');
  await expect(lineOf(ide, 1)).toHaveAttribute('data-effect', 'false');
  const place = await lineOf(ide, 2).boundingBox();
  await ide.events.press('ArrowDown');
  await expect(lineOf(ide, 1)).toHaveAttribute('data-effect', 'true → a-long-name');
  expect(await lineOf(ide, 2).boundingBox()).toEqual(place);
});

test('5xx are missing from errors: ask why, step through the event, and mend the rule', async ({ ide, page }) => {
  await ide.pasteLogs(LOGS);
  await typeInto(ide.rules, RULES);
  await expect(ide.tab('errors (12)')).toBeVisible();
  await expect(ide.rules.getByText('117 of 120 matched')).toBeVisible();
  await expect(page.getByTitle(/^About \d+% of the rules' time/).last()).toBeVisible();
  await ide.events.hover();
  await page.mouse.wheel(0, 600);
  const lost = ide.events.getByRole('row').filter({ hasText: '/pay/30' });
  await lost.click();
  await expect(ide.event).toContainText('Event 31');

  await page.keyboard.press('F9');
  await page.getByRole('menuitemradio', { name: 'errors', exact: true }).press('Enter');
  const answer = page.getByRole('region', { name: 'Why not' });
  await expect(answer).toContainText('Line 4 is false');
  await expect(answer).toContainText('status >= 500 is false: status is missing, because line 1 did not match');
  await expect(answer).toContainText("content is 'GET /pay/30 status=503'");
  await answer.getByRole('button', { name: 'status >= 500' }).click();
  await expect.poll(() => selection(ide)).toBe('status >= 500');

  await expect(lineOf(ide, 1)).toHaveAttribute('data-effect', 'the pattern did not match');
  await expect(lineOf(ide, 2)).toHaveAttribute('data-effect', 'size = "22"');
  await page.keyboard.press('F10');
  await expect(stepOf(ide)).toContainText('the pattern did not match');
  await page.keyboard.press('F10');
  await expect(lit(ide)).toHaveText('e_set("size", op_len(v("content")))');
  await expect(stepOf(ide).getByRole('row')).toContainText([
    'op_len(v("content"))22',
    `v("content")'GET /pay/30`,
    '+size22',
  ]);
  await page.keyboard.press('F10');
  await expect(lit(ide)).toHaveText('v("size") == "0"');
  await page.keyboard.press('Shift+F10');
  await expect(stepOf(ide)).toContainText('2 of 4');

  const top = await ide.events.evaluate(({ scrollTop }) => scrollTop);
  expect(top).toBeGreaterThan(0);
  await ide.rules.press('ControlOrMeta+Home');
  for (const _ of 'e_regex("content", r"code') await page.keyboard.press('ArrowRight');
  for (const _ of 'code') await page.keyboard.press('Backspace');
  await page.keyboard.type('[a-z]+');
  await expect(ide.tab('errors (15)')).toBeVisible();
  await expect(answer).toContainText('It did go there');
  await expect(lineOf(ide, 5)).toHaveAttribute('data-effect', '→ errors');
  await expect(lost).toHaveAttribute('aria-selected', 'true');
  await expect(stepOf(ide)).toContainText('2 of 5');
  expect(await ide.events.evaluate(({ scrollTop }) => scrollTop)).toBe(top);

  await ide.event.getByRole('row', { name: /size/ }).getByRole('button', { name: 'line 2' }).click();
  await expect(ide.rules.locator('.cm-activeLine')).toContainText('e_set("size"');
});

test('a split is a tree, and a failure is shown at its step', async ({ ide, page }) => {
  await ide.pasteEvents([{ n: '1,2' }, { n: '3,<b>x</b>' }, { n: Array(3000).fill(7).join() }]);
  await typeInto(ide.rules, 'e_split("n")\ne_set("m", ct_int(v("n")))');
  await expect(ide.tab('failed (1)')).toBeVisible();
  await ide.tab('Trace').click();
  await ide.events.getByRole('row').nth(2).click();
  const steps = page.getByRole('tree', { name: 'Steps' }).getByRole('treeitem');
  await expect(steps).toContainText(['2 pieces', 'piece 1', 'm = "1"', 'piece 2', 'm = "2"']);
  await expect(steps.nth(3)).toHaveAttribute('aria-level', '2');
  await expect(ide.event).toContainText('Result 2');
  await steps.first().click();
  await page.keyboard.press('F10');
  await expect(steps.nth(3)).toHaveAttribute('aria-selected', 'true');

  await ide.events.getByRole('row').nth(3).click();
  await expect(stepOf(ide)).toContainText(/ct_int: .*'<b>x<\/b>'/);
  await expect(lit(ide)).toHaveAttribute('data-failed', 'true');

  await ide.events.getByRole('row').nth(4).click();
  await expect(steps.first()).toContainText(/3,000 pieces, [\d,]+ not shown/);
});

test('the figures at a line, and each group of failures, open their events', async ({ ide, page }) => {
  await ide.pasteLogs(['n=1', 'n=0', 'n=x', 'none', 'n=y'].join('\n'));
  await typeInto(ide.rules, 'e_regex("content", "n=(?P<n>.)")\ne_if(v("n"), e_set("m", op_mod(6, ct_int(v("n")))))');
  const firstCells = ide.events.getByRole('gridcell').filter({ hasText: /^n(=|one)/ });
  await ide.rules.getByText('4 of 5 matched').click();
  await expect(firstCells).toHaveText(['n=1', 'n=0', 'n=x', 'n=y']);
  await page.getByTitle('1 event had a warning here').click();
  await expect(firstCells).toHaveText(['none']);
  await page.getByTitle('3 events failed here').click();
  await expect(firstCells).toHaveText(['n=0', 'n=x', 'n=y']);
  await ide.button('2 events').click();
  await expect(firstCells).toHaveText(['n=x', 'n=y']);
});

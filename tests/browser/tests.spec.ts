import { existsSync } from 'node:fs';
import { appendFile, readFile, rm, writeFile } from 'node:fs/promises';
import Axe from '@axe-core/playwright';
import { expect, type Ide, test } from './ide.ts';

const results = (ide: Ide) => ide.page.getByRole('region', { name: 'Test results' });
const testFile = (ide: Ide, name: string) => ide.file('access-log', 'tests', name);

async function saveWith(ide: Ide, added: string) {
  await ide.rules.press('ControlOrMeta+End');
  await ide.page.keyboard.insertText(added);
  await ide.rules.press('ControlOrMeta+s');
}

test('pinned events outlast a restart, and one key makes them a test', async ({ ide, page }) => {
  await rm(ide.file('access-log', 'tests'), { recursive: true });
  await ide.pasteEvents([{ n: '007\r' }, { n: 'usual' }, { n: '<b>odd</b>' }]);
  await ide.typeRules('e_drop(v("n") == "<b>odd</b>")');
  await expect(ide.tab('dropped (1)')).toBeVisible();
  await ide.events.getByText('007').click();
  await page.keyboard.press('F2');
  await ide.events.getByText('<b>odd</b>').click();
  await ide.button('Pin this event').click();
  await expect(ide.button('Pin this event')).toHaveAttribute('aria-pressed', 'true');
  await ide.rules.press('ControlOrMeta+s');
  await expect.poll(() => readFile(ide.file('access-log', 'rules.sls'), 'utf8')).toContain('odd');

  await ide.launch();
  await ide.tab('Tests').click();
  await expect(page.getByText('No tests yet')).toBeVisible();
  await ide.button(/^Event 3/).click();
  await expect(ide.event).toContainText('<b>odd</b>');
  await page.keyboard.press('F4');
  await expect(results(ide)).toContainText('1 of 1 passed');
  await expect(ide.button(/^Event 3/)).toBeHidden();
  const written = await readFile(testFile(ide, 'to-default-dropped.yml'), 'utf8');
  expect(written.match(/(?<="n": ).*/g)).toEqual(['"007\\r"', '"007\\r"', '"<b>odd</b>"']);
});

test('a click on a pin scrolls to its event', async ({ ide, page }) => {
  await expect(ide.event).toBeVisible();
  await expect(ide.events).toHaveAttribute('aria-rowcount', '401');
  await ide.events.press('End');
  await expect(ide.event).toContainText('Event 400');
  await page.keyboard.press('F2');
  await ide.events.press('Home');
  await expect(ide.event.getByRole('heading')).toHaveText('Event 1');
  await ide.button(/^Event 400/).click();
  await expect(ide.events.getByRole('rowheader', { name: '400' })).toBeInViewport();
});

test('a save shows what broke and what is untested, and Accept takes it', async ({ ide, page }) => {
  await appendFile(testFile(ide, 'routing.yml'), '\n# Mine\n');
  await ide.tab('Tests').click();
  await expect(results(ide)).toContainText('2 of 2 passed9 of 9 lines covered');
  await saveWith(ide, 'e_set("user", "<i>x</i> ")\ne_if(e_has("never"), DROP)');
  await expect(results(ide)).toContainText('1 of 2 passed10 of 11 lines covered');
  await expect(results(ide).getByRole('row')).toHaveText(['Resulttarget default', '−user-', '+user<i>x</i> ']);
  await expect(page.locator('.cm-untested')).toHaveText('e_if(e_has("never"), DROP)');
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new Axe({ page }).setLegacyMode().include('[aria-label="Test results"]').analyze();
    expect(violations.flatMap(({ nodes }) => nodes.map((node) => node.failureSummary))).toEqual([]);
  }

  await ide.rules.press('Space');
  await expect(ide.button(/^Accept/)).toBeDisabled();
  await page.keyboard.press('Shift+F4');
  await expect(ide.button(/^Accept/)).toBeEnabled();
  await appendFile(testFile(ide, 'routing.yml'), '# Meanwhile\n');
  await ide.button(/^Accept/).click();
  await expect(page.getByRole('alert')).toContainText('routing.yml has changed on disk');
  await ide.button(/^Accept/).click();
  await expect(results(ide)).toContainText('2 of 2 passed');
  expect(await readFile(testFile(ide, 'routing.yml'), 'utf8')).toMatch(/user: "<i>x<\/i> ".*# Mine\n# Meanwhile/s);
});

test('a faulty test names its line, and can be deleted', async ({ ide, page }) => {
  await expect(ide.event).toBeVisible();
  await writeFile(testFile(ide, 'bad.yml'), 'seed: a\ncases: []');
  await page.keyboard.press('Shift+F4');
  await expect(results(ide)).toContainText('tests/bad.yml:2: cases: a test needs at least one case');
  await ide.button('Delete bad.yml').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(results(ide)).toContainText('2 of 2 passed');
  expect(existsSync(testFile(ide, 'bad.yml'))).toBe(false);
});

test('the selected event becomes a test, but not while the rules have errors', async ({ ide, page }) => {
  await expect(ide.event).toBeVisible();
  await page.keyboard.press('F4');
  await expect(results(ide)).toContainText('3 of 3 passed');
  await saveWith(ide, 'e_nope()');
  await expect(results(ide)).toContainText('The rules have errors');
  await page.keyboard.press('F4');
  await expect(page.getByRole('alert')).toContainText('no test was made');
});

test('a runaway regex fails its test, and the editor goes on', async ({ ide }) => {
  const slow = `cases: [{ input: { slow: ${'a'.repeat(60)}! }, expect: [dropped] }]`;
  await writeFile(testFile(ide, 'slow.yml'), slow);
  await ide.tab('Tests').click();
  await ide.rules.press('ControlOrMeta+Home');
  await ide.page.keyboard.insertText('e_regex("slow", r"(a+)+\\1$", "x")\n');
  await ide.rules.press('ControlOrMeta+s');
  await ide.page.keyboard.insertText('# still typing\n');
  await expect(results(ide)).toContainText('stopped at the time limit');
  await expect(ide.rules).toContainText('still typing');
});

test("a pin opens its own event after the sample's multi-line setting changes", async ({ ide, page }) => {
  const getSamplePath = (name: string) => ide.file('access-log', 'samples', name);
  await writeFile(getSamplePath('a.log'), '2026 one\n  at x\n  at y\n2026 two\n2026 three\n2026 four\n');
  await ide.launch();
  await ide
    .button(/^a\.log/)
    .first()
    .click();
  await ide.events.getByText('2026 two').click();
  await page.keyboard.press('F2');
  await expect(ide.button(/^Event 4/)).toBeVisible();

  await writeFile(getSamplePath('.a.log.sluice.json'), '{"multiline": "^2026"}');
  await ide.launch();
  await ide.button(/^Event 4/).click();
  await expect(ide.event.getByRole('heading')).toHaveText('Event 2');
  await expect(ide.event).toContainText('2026 two');
});

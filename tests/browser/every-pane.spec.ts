import { writeFile } from 'node:fs/promises';
import { check, FIELD, TARGET, VALUE } from './check-part.ts';
import { expect, type Ide, pasteInto, test, typeInto } from './ide.ts';

const EVENTS = Array.from({ length: 60 }, (_, n) => ({
  [FIELD]: VALUE,
  content: `${VALUE} ${n % 5 === 4 ? 'none' : n % 3 ? 200 : 503}`,
  http_x_forwarded_for: n % 7 === 6 ? VALUE : `${n}`,
}));
const RULES = String.raw`e_regex("content", r"(?P<tag><img.*) (?P<status>\d+)")
e_set("hops", ct_int(v("http_x_forwarded_for")))
e_if(e_search("status >= 500"), e_output("${TARGET}"))`;

async function checkAndClose(ide: Ide, name: string, role: 'dialog' | 'menu', ...texts: string[]) {
  const part = ide.page.getByRole(role);
  await check(ide, name, part, ...texts);
  await ide.page.keyboard.press('Escape');
  await expect(part).toBeHidden();
}

test.describe.configure({ timeout: 400_000 });

test.beforeEach(async ({ ide }) => {
  await ide.pasteEvents(EVENTS);
  await typeInto(ide.rules, RULES);
  await ide.button(`Add "${TARGET}" to the job`).click();
  await expect(ide.button(`Add "${TARGET}" to the job`)).toBeHidden();
  await expect(ide.event).toContainText(TARGET);
});

test('every pane shows markup as text, and passes axe in both themes', async ({ ide, page }) => {
  const region = (name: string) => page.getByRole('region', { name });
  const tool = (name: string) => page.getByRole('tabpanel', { name });
  const results = page.locator('.results');

  await expect(page.getByRole('navigation')).toContainText(TARGET);
  await expect(tool('Problems')).toContainText('<img src=x>');
  await expect(ide.event).toContainText(FIELD + VALUE);
  await check(ide, 'Table and Problems', results, VALUE, FIELD, TARGET);

  await ide.button(/^Raw$/).click();
  await ide.tab('Trace').click();
  await page.keyboard.press('F9');
  await page.getByRole('menuitemradio', { name: TARGET }).click();
  await expect(region('Why not')).toContainText(TARGET);
  await expect(ide.events).toContainText(FIELD);
  await check(ide, 'Raw, Trace and Why not', tool('Trace'), VALUE, FIELD, TARGET);

  await ide.button(/^Flow$/).click();
  await ide.tab('Regex').click();
  await ide.button(/sent at line 3/).click();
  await expect(ide.button(new RegExp(`^${TARGET}: `))).toContainText(TARGET);
  await check(ide, 'Flow and Regex', tool('Regex'), VALUE);

  await ide.button(/^Changes$/).click();
  await ide.tab('Fields').click();
  await expect(results.getByRole('table')).toContainText(TARGET);
  await check(ide, 'Changes and Fields', tool('Fields'), VALUE, FIELD);

  await page.keyboard.press('F7');
  await ide.tab('Reference').click();
  await check(ide, 'Changed event and Reference', region('Changed event'), VALUE, FIELD);

  await ide.button(/^60 read/).click();
  await ide.button(/^Table$/).click();
  await ide.events.getByRole('gridcell').first().click();
  for (const key of ['F2', 'ControlOrMeta+s', 'F4']) await page.keyboard.press(key);
  await expect(region('Test results')).toContainText('passed');
  await typeInto(ide.rules, `e_set("${FIELD}", "new")`);
  await page.keyboard.press('ControlOrMeta+s');
  await ide.command('Replay all');
  await expect(region('Replay')).toContainText('Replayed');
  await check(ide, 'Tests and Replay', region('Test results'), VALUE, FIELD, TARGET);

  await pasteInto(ide.rules, 'e_set("a", v("');
  await page.keyboard.press('Control+Space');
  await check(ide, 'Completion', page.getByRole('listbox'), FIELD);
});

test('every dialog and menu shows markup as text, and passes axe in both themes', async ({ ide, page }) => {
  await ide.tab('Fields').click();
  for (const [button, ...texts] of [
    ['Why not…', TARGET],
    ['Actions for pasted'],
    ['Export the listed events'],
    ['Workspace: '],
    ['Theme'],
  ] as const) {
    await ide.button(button).press('Enter');
    await checkAndClose(ide, `Menu ${button.replace(/\W+$/, '')}`, 'menu', ...texts);
  }

  await ide.button(`Actions for ${FIELD}`).click();
  await page.getByRole('menuitem', { name: 'Route' }).click();
  await checkAndClose(ide, 'Route', 'dialog', FIELD, VALUE);

  await page.keyboard.press('F1');
  await checkAndClose(ide, 'Palette', 'dialog');
  for (const [command, ...texts] of [
    ['Paste logs'],
    ['Tail files'],
    ['Format, encoding', FIELD, VALUE],
    ['Start a parser', 'matched'],
    ['Job settings'],
    ['New job'],
    ['Turn on the Advanced preview'],
    ['Open a workspace'],
  ] as const) {
    await ide.command(command);
    await expect(page.getByRole('dialog', { name: 'Commands' })).toBeHidden();
    await checkAndClose(ide, command, 'dialog', ...texts);
  }

  await writeFile(ide.file('access-log', 'rules.sls'), `# ${VALUE}`);
  await ide.button('Compare').click();
  await checkAndClose(ide, 'Conflict', 'dialog', VALUE, TARGET);
});

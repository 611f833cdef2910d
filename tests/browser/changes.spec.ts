import { commitAll, HAS_GIT } from '../support/git.ts';
import { expect, test, typeInto } from './ide.ts';

const REQUESTS = [{ status: '200' }, { status: '500' }, { status: '503', note: '<img src=x>' }, { status: '504' }];
const OLD = 'e_set("os", "linux")\ne_if(e_search("status == 500"), e_output("errors"))';
const NEW = 'e_set("os", "gnu")\ne_if(e_search("status >= 500"), e_output("errors"))\ne_if(e_has("debug"), DROP)';

test.beforeEach(async ({ ide, page }) => {
  await ide.pasteEvents(REQUESTS);
  await typeInto(ide.rules, OLD);
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
});

test('Changes shows what an edit does to events, and why', async ({ ide, page }) => {
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(page.getByText('The two versions are the same')).toBeVisible();
  await typeInto(ide.rules, NEW);
  const groups = page.getByRole('list', { name: 'Changes by cause' }).getByRole('listitem');
  await expect(groups).toHaveText([
    /2 events move from default to errors\s*line 2/,
    /Field os changes in 4 events\s*line 1/,
  ]);
  await expect(page.getByRole('list', { name: 'Changed lines that no event reached' })).toContainText('line 3');
  await expect(page.getByRole('region', { name: 'Text diff' })).toContainText(/linux[\s\S]*gnu/);
  await expect(page.locator('.cm-edits').getByTitle('Changed line').filter({ visible: true })).toHaveCount(3);

  await ide.button('2 events from default to errors').click();
  const event = page.getByRole('region', { name: 'Changed event' });
  await expect(event).toContainText('Event 3');
  await expect(event.getByRole('row')).toHaveText(['−oslinux', '+osgnu', 'status503', 'note<img src=x>']);
  await page.keyboard.press('F7');
  await expect(event).toContainText(/Event 4\s*2 of 2/);

  await typeInto(ide.rules, NEW.replace('>=', '=='));
  await expect(groups).toHaveText([/Field os changes in 4 events/]);
  await ide.tab('errors (1)').click();
  await expect(ide.events).toBeVisible();
});

test('a job outside git says so', async ({ ide, page }) => {
  await page.getByRole('button', { name: 'Changes', exact: true }).click();
  await ide.button('Compare with: Saved file').click();
  await expect(page.getByRole('menuitem')).toHaveText(/not in a git repository|not installed/);
});

test('the saved rules can be compared with a commit', async ({ ide, page }) => {
  test.skip(!HAS_GIT, 'git is not installed');
  commitAll(ide.file(), 'Route 500');
  await typeInto(ide.rules, NEW);
  await page.keyboard.press('ControlOrMeta+s');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await ide.button('Compare with: Saved file').click();
  await page.getByRole('menuitemradio', { name: /Route 500/ }).click();
  await expect(ide.button('2 events move from default to errors')).toBeVisible();
  await expect(page.locator('.cm-edits').getByTitle('Changed line').filter({ visible: true })).toHaveCount(3);
});

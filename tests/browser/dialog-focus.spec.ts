import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, type Ide, pasteInto, test } from './ide.ts';
import { StoreScreen } from './store-screen.ts';

const getTopDialog = ({ page }: Ide) => page.getByRole('dialog').last();

/** Types without a click, and expects the text in the field named `label`. Leaves the dialog open. */
async function expectTypingInField(ide: Ide, label: string | RegExp) {
  const dialog = getTopDialog(ide);
  const field = dialog
    .getByRole('textbox', { name: label })
    .or(dialog.getByRole('combobox', { name: label }))
    .first();
  await expect(field).toBeFocused();
  if (await field.evaluate((element) => element.matches('select'))) return;
  await ide.page.keyboard.type('zq');
  await expect(field).toHaveValue(/zq/);
}

async function closeWithEscape({ page }: Ide) {
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

async function expectEnterToDismiss(ide: Ide, button: string) {
  await expect(getTopDialog(ide).getByRole('button', { name: button, exact: true })).toBeFocused();
  await ide.page.keyboard.press('Enter');
  await expect(ide.page.getByRole('dialog')).toHaveCount(0);
}

test.beforeEach(({ ide }) => expect(ide.ledger).toContainText('400 read'));

test("each of the workspace's dialogs takes typing in its first field", async ({ ide, page }) => {
  await ide.tab('Fields').click();
  await expect(page.getByRole('list', { name: 'Fields' })).toContainText('status');
  for (const [command, label] of [
    ['New workspace', 'Folder'],
    ['Open a workspace', 'Folder'],
    ['New job', 'Job name'],
    ['Paste logs', 'Raw logs'],
    ['Tail files', 'File or glob'],
    ['Format, enc', 'Format'],
    ['Start a parser', 'nginx log_format'],
    ['Turn on the Adv', 'Connection'],
    ['Choose where', 'Connection'],
    ['Browse pub', 'Connection'],
    ['Add a conn', 'Name'],
    ['Rename the chosen', 'New name'],
    ['Mask the chosen', 'Replace each value with'],
    ['Route by the chosen', 'Send to the target'],
  ] as const) {
    await test.step(command, async () => {
      await ide.command(command);
      await expectTypingInField(ide, label);
      await closeWithEscape(ide);
    });
  }
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
});

test('keys typed while a dialog loads never reach the editor', async ({ ide, page }) => {
  for (const command of ['Job settings', 'Format, enc', 'New workspace']) {
    await ide.rules.click();
    await page.keyboard.press('F1');
    await page.keyboard.type(`${command}\n7`);
    await expect(getTopDialog(ide).locator('input:focus, select:focus')).toBeVisible();
    await getTopDialog(ide).getByRole('button', { name: 'Cancel' }).click();
    await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  }
});

test('in a dialog without fields, Enter does nothing destructive', async ({ ide, page }) => {
  await ide.command('Job settings');
  await expectTypingInField(ide, 'Job name');
  await page.keyboard.press('Escape');
  await expect(ide.button('Keep editing')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Job name')).toHaveValue(/zq/);
  await ide.button('Cancel').click();

  await ide.tab('Tests').click();
  await ide.button(/^Delete .*\.yml/).click();
  await expectEnterToDismiss(ide, 'Cancel');

  await pasteInto(ide.rules, '# mine');
  await ide.command('Pull the pub');
  await expectEnterToDismiss(ide, 'Cancel');
  await writeFile(ide.file('access-log', 'rules.sls'), '# theirs');
  await page.keyboard.press('ControlOrMeta+s');
  await expectEnterToDismiss(ide, 'Decide later');
  await expect(ide.rules).toHaveText('# mine');
});

test("each of the stores' dialogs takes typing in its first field", async ({ ide, page }) => {
  const stores = new StoreScreen(ide);
  await stores.createLogstore();
  for (const [owner, action, label] of [
    ['Local', 'New project', 'Project'],
    ['Local', 'New logstore', 'Project'],
    ['Local/web', 'New logstore', 'Logstore'],
    ['Local/web', 'Delete the project', 'Type web'],
    ['Local/web/access', 'Delete the logstore', 'Type access'],
    ['Local/web/access', 'Import a tail', 'File or glob'],
    ['Local/web/access', 'Capture a sample', 'Search'],
  ] as const) {
    await test.step(`${owner}: ${action}`, async () => {
      await stores.act(owner, action);
      await expectTypingInField(ide, label);
      await closeWithEscape(ide);
    });
  }
  await ide.command('Set the time range');
  await expectTypingInField(ide, 'From');
  await closeWithEscape(ide);

  const file = path.join(ide.home, 'one.log');
  await writeFile(file, 'one\n');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), stores.button('Import a file').click()]);
  await chooser.setFiles(file);
  await expectTypingInField(ide, 'Format');
});

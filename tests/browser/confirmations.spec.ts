import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test, typeInto } from './ide.ts';

test('discarding a scratch sample asks first, and Enter cancels', async ({ ide, page }) => {
  await ide.pasteLogs('one\ntwo');
  async function chooseDiscard() {
    await ide.button(/^pasted/).hover();
    await ide.button('Actions for pasted').click();
    await page.getByRole('menuitem', { name: 'Discard' }).dblclick();
    await expect(ide.button('Cancel')).toBeFocused();
  }
  await chooseDiscard();
  await page.keyboard.press('Enter');
  await expect(ide.ledger).toContainText('2 read');
  await chooseDiscard();
  await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click();
  await expect(ide.ledger).toContainText('400 read');
});

test("leaving the workspace, the page or the tail asks while no sample holds the tail's events", async ({
  ide,
  page,
}) => {
  const logFile = path.join(ide.home, 'app.log');
  await writeFile(logFile, 'one\ntwo\n');
  await ide.tail(logFile);
  await expect(page.getByText('2 received')).toBeVisible();

  await ide.command('new workspace');
  await typeInto(page.getByRole('combobox', { name: 'Folder' }), path.join(ide.home, 'next'));
  await page.keyboard.press('Enter');
  const question = page.getByRole('dialog', { name: 'Leave this workspace?' });
  await expect(question).toContainText('The tail has 2 events that no sample holds');
  await page.keyboard.press('Escape');
  await expect(question).toBeHidden();
  await ide.button('Cancel').click();

  const unloadPrompt = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  await (await unloadPrompt).dismiss();

  await ide.button('Stop the tail').click();
  await ide.button('Close the tail').click();
  await expect(page.getByRole('dialog', { name: 'Close the tail?' })).toBeVisible();
  await page.keyboard.press('Escape');
  await ide.button('Keep as a sample').dblclick();
  await expect(ide.button('Sample: tail.jsonl')).toBeVisible();

  await ide.command('new workspace');
  await typeInto(page.getByRole('combobox', { name: 'Folder' }), path.join(ide.home, 'next'));
  await page.keyboard.press('Enter');
  await expect(ide.button('Workspace: next')).toBeVisible();
  await ide.launch();
  await expect(ide.button('Workspace: next')).toBeVisible();
});

test('unpinning an event whose sample is gone asks first', async ({ ide, page }) => {
  await expect(ide.event).toContainText('Event 1');
  await page.keyboard.press('F2');
  const pin = ide.button(/^Event 1\b/);
  await expect(pin).toBeVisible();
  await rm(ide.file('access-log', 'samples', 'access.log'));
  await expect(page.getByText('No sample yet')).toBeVisible();
  await ide.command('unpin all');
  await expect(page.getByRole('dialog')).toContainText('the pin may be the only copy');
  await page.getByRole('dialog').getByRole('button', { name: 'Unpin' }).click();
  await expect(pin).toBeHidden();
});

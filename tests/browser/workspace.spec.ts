import { execFileSync } from 'node:child_process';
import { mkdir, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, pasteInto, test, typeInto } from './ide.ts';

const RULE = 'e_output("server-errors")';

const read = (ide, name) => readFile(ide.file('access-log', name), 'utf8');

/** As most editors save: a new file takes the old one's name. */
async function replace(ide, name, text) {
  await writeFile(ide.file('.new'), text);
  await rename(ide.file('.new'), ide.file('access-log', name));
}

test.beforeEach(({ ide }) => expect(ide.ledger).toContainText('400 read'));

test('the palette runs commands and jumps to jobs', async ({ ide, page }) => {
  await typeInto(ide.rules, RULE);
  await ide.command('comment');
  await expect(ide.rules).toHaveText(`# ${RULE}`);
  await expect(ide.rules).toBeFocused();
  await ide.command('by-stat');
  await expect(ide.rules).toContainText('e_match');
  await page.keyboard.press('F1');
  await expect(page.getByRole('option', { name: 'Format the rules' })).toContainText('Shift+Alt+F');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('keys do nothing while an input method composes', async ({ ide, page }) => {
  const palette = page.getByRole('dialog', { name: 'Commands' });
  const press = (target, key, isComposing) => target.dispatchEvent('keydown', { key, code: key, isComposing });
  await press(ide.rules, 'F1', true);
  await expect(palette).toBeHidden();
  await press(ide.rules, 'F1', false);
  await press(palette.getByRole('combobox'), 'Enter', true);
  await expect(palette).toBeVisible();
});

test('on a Mac, Command stands for Ctrl', async ({ ide, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  await page.reload();
  await typeInto(ide.rules, 'e_set( "a",1 )');
  await ide.rules.press('Meta+Shift+I');
  await expect(ide.rules).toHaveText('e_set("a", 1)');
  await ide.rules.press('Meta+a');
  await ide.rules.press('Meta+/');
  await ide.rules.press('Meta+s');
  await expect.poll(() => read(ide, 'rules.sls')).toContain('# e_set("a", 1)');
  await page.keyboard.press('Meta+Shift+P');
  await expect(page.getByRole('option', { name: 'Format the rules' })).toContainText('⌘⇧I');
  const keys = await page.getByRole('option').locator('kbd').allTextContents();
  expect(keys, 'no two commands share a key').toEqual([...new Set(keys)]);
  expect(
    keys.filter((key) => key.includes('⌥') && !key.includes('⌘')),
    'Option is left for typing',
  ).toEqual([]);
});

test('the form shows faults at their fields, and saves around comments and other settings', async ({ ide, page }) => {
  await ide.button('Job settings').click();
  await page.getByRole('group', { name: 'Target 3' }).getByRole('button', { name: 'Make it the default' }).click();
  await replace(
    ide,
    'job.yml',
    `# ours\n${await read(ide, 'job.yml')}range: { from: 2026-01-01T00:00:00Z }\n`.replaceAll('\n', '\r\n'),
  );
  await ide.button('Add a target').click();
  await page.keyboard.type('default');
  const added = page.getByRole('group', { name: 'Target 4' });
  await added.getByLabel('Access').selectOption('Role');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(added.getByLabel('Name')).toHaveAccessibleDescription('This name is taken.');
  await expect(added.getByLabel('Role ARN')).toHaveAccessibleDescription(/acs:ram/);
  await typeInto(added.getByLabel('Name'), 'audit');
  await typeInto(added.getByLabel('Logstore'), 'trail');
  await typeInto(added.getByLabel('Role ARN'), 'acs:ram::42:role/writer');
  await ide.button('Add a parameter').click();
  await page.keyboard.type('zone');
  await typeInto(page.getByLabel('Value', { exact: true }), '007');
  await ide.button('Save').click();
  await expect(ide.tab('audit (0)')).toBeVisible();
  expect(await read(ide, 'job.yml')).toMatch(
    /^# ours\r\n.*targets:\r\n {2}- \{ name: server-errors.*role\/writer.*range: .*zone: 007/s,
  );
});

test('Escape asks before it discards what was typed in the form', async ({ ide, page }) => {
  await ide.button('Job settings').click();
  await typeInto(page.getByLabel('Job name'), 'mine');
  await page.keyboard.press('Escape');
  await ide.button('Keep editing').click();
  await expect(page.getByLabel('Job name')).toHaveValue('mine');
  await page.keyboard.press('Escape');
  await ide.button('Discard').click();
  await ide.button('Job settings').click();
  await expect(page.getByLabel('Job name')).toHaveValue('access-log');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('the form shows both versions if the same setting changed in job.yml under it', async ({ ide, page }) => {
  await ide.button('Job settings').click();
  await typeInto(page.getByLabel('Job name'), 'mine');
  await replace(ide, 'job.yml', (await read(ide, 'job.yml')).replace('name: access-log', 'name: theirs'));
  await ide.button('Save').click();
  await expect(page.getByRole('textbox', { name: 'On disk' })).toContainText('theirs');
  await expect(page.getByRole('textbox', { name: 'Yours' })).toContainText('mine');
  await ide.button('Overwrite it').click();
  await expect.poll(() => read(ide, 'job.yml')).toContain('name: mine');
});

for (const [way, add] of Object.entries({
  'its problem': (ide) => ide.button('Add "audit" to the job').click(),
  'the cursor': (ide) => ide.rules.press('ControlOrMeta+.'),
  'its tab': (ide) => ide.button('Add the target').click(),
})) {
  test(`a target that the job lacks is added from ${way}, and the draft and the selection stay`, async ({ ide }) => {
    await typeInto(ide.rules, 'e_output("audit")');
    await expect(ide.button('Add "audit" to the job')).toBeVisible();
    await ide.tab('audit (400)').click();
    await ide.events.getByRole('rowheader', { name: '3', exact: true }).click();
    await add(ide);
    await expect(ide.button('Add "audit" to the job')).toBeHidden();
    await expect.poll(() => read(ide, 'job.yml')).toContain('- { name: audit, project: bookshop, logstore: audit }');
    await expect(ide.rules).toHaveText('e_output("audit")');
    await expect(ide.tab('audit (400)')).toHaveAttribute('aria-selected', 'true');
    await expect(ide.event).toContainText('Event 3');
  });
}

test('a job.yml that breaks can be mended as text, and the draft returns', async ({ ide, page }) => {
  const sound = await read(ide, 'job.yml');
  await typeInto(ide.rules, RULE);
  await replace(ide, 'job.yml', sound.replace('targets', 'target'));
  await ide.button('Edit job.yml').click();
  await typeInto(page.getByRole('textbox', { name: 'job.yml' }), 'name: [');
  await ide.button('Save').click();
  await expect(page.getByRole('alert')).toContainText('job.yml:1');
  await typeInto(page.getByRole('textbox', { name: 'job.yml' }), sound);
  await ide.button('Save').click();
  await expect(ide.rules).toHaveText(RULE);
});

test('a new workspace gets a job and a sample, and the last one is among the recent', async ({ ide, page }) => {
  await typeInto(ide.rules, RULE);
  await ide.command('new workspace');
  await typeInto(page.getByRole('combobox', { name: 'Folder' }), path.join(ide.home, 'fresh'));
  await page.keyboard.press('Enter');
  await ide.button('Create the first job').click();
  await typeInto(page.getByLabel('Job name'), 'a/b');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Job name')).toHaveAccessibleDescription(/letters, digits/);
  await typeInto(page.getByLabel('Job name'), 'orders');
  await page.keyboard.press('Enter');
  await ide.pasteLogs('one\ntwo');
  await expect(ide.tab('default (2)')).toBeVisible();
  await page.reload();
  await ide.button('Workspace: fresh').click();
  await page.getByRole('menuitem', { name: /[/\\]workspace$/ }).click();
  await expect(ide.rules).toHaveText(RULE);
});

test('Open completes a path, names a missing folder, and reads nothing outside the one it opens', async ({
  ide,
  page,
}) => {
  await mkdir(path.join(ide.home, 'linked'));
  await symlink(ide.file('by-status'), path.join(ide.home, 'linked', 'job'));
  await ide.command('open a workspace');
  const folder = page.getByRole('combobox', { name: 'Folder' });
  await typeInto(folder, path.join(ide.home, 'lin'));
  await folder.press('Enter');
  await expect(page.getByRole('alert')).toContainText('no such file or folder');
  await folder.press('Tab');
  await expect(folder).toHaveValue(path.join(ide.home, 'linked', path.sep));
  await folder.press('Enter');
  await expect(page.getByText('is outside the workspace')).toBeVisible();
});

test('a draft survives SIGKILL as soon as the preview shows its last key', async ({ ide }) => {
  await ide.typeRules('e_output("unsaved")');
  await ide.tab('unsaved (400)').waitFor();
  await ide.stop('SIGKILL');
  await ide.launch();
  await expect(ide.rules).toHaveText('e_output("unsaved")');
});

test('the window says when it holds edits that a dead studio did not get', async ({ ide, page }) => {
  const notice = page.getByText('only in this window');
  await ide.stop('SIGKILL');
  await expect(page.getByText('Sluice has stopped')).toBeVisible();
  await expect(notice).toBeHidden();
  await typeInto(ide.rules, RULE);
  await expect(notice).toBeVisible();
});

test('git checkout reloads the rules, the targets, the sample and the list of jobs', async ({ ide }) => {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=user1', '-c', 'user.email=user1@example.com', ...args], { cwd: ide.file() });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'First');
  await replace(ide, 'rules.sls', 'e_output("theirs")');
  await replace(ide, 'job.yml', `${await read(ide, 'job.yml')}  - { name: spare, project: p, logstore: l }\n`);
  await expect(ide.tab('spare (0)')).toBeVisible();
  await replace(ide, 'samples/access.log', 'one\n');
  await rm(ide.file('by-status'), { recursive: true });
  await expect(ide.tab('theirs (1)')).toBeVisible();
  await expect(ide.button('by-status')).toBeHidden();
  git('checkout', '-q', '.');
  await expect(ide.ledger).toContainText('400 read');
  await expect(ide.rules).not.toContainText('theirs');
  await expect(ide.tab('spare (0)')).toBeHidden();
  await expect(ide.button('by-status')).toBeVisible();
});

test('a fixture is read when it appears and when it changes', async ({ ide, page }) => {
  await replace(ide, 'rules.sls', 'e_set("got", res_oss_file("e", "id", "key", "b", "note"))\ne_keep_fields("got")');
  await replace(ide, 'job.yml', `${await read(ide, 'job.yml')}fixtures: { res_oss_file: { note: note.txt } }\n`);
  await expect(page.getByText(/Cannot read .*note\.txt/)).toBeVisible();
  for (const text of ['first', 'second']) {
    await replace(ide, 'note.txt', text);
    await expect(ide.events).toContainText(text);
  }
});

for (const [choice, kept, other] of [
  ['Load the file', '# theirs', '# mine'],
  ['Overwrite it', '# mine', '# theirs'],
]) {
  test(`a conflict shows both versions, and "${choice}" loses neither`, async ({ ide, page }) => {
    await typeInto(ide.rules, '# mine');
    await replace(ide, 'rules.sls', '# theirs');
    await expect(page.getByText('The file changed on disk')).toBeVisible();
    await ide.launch();
    await page.getByRole('button', { name: 'Compare', exact: true }).click();
    await expect(page.getByRole('textbox', { name: 'On disk' })).toHaveText('# theirs');
    await expect(page.getByRole('textbox', { name: 'Yours' })).toHaveText('# mine');
    await ide.button(choice).click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(ide.rules).toHaveText(kept);
    expect(await read(ide, 'rules.sls')).toBe(kept);
    await ide.command('bring back');
    await expect(ide.rules).toHaveText(other);
  });
}

test('the reference finds a function, and inserts its example where it fits', async ({ ide, page }) => {
  await pasteInto(ide.rules, 'e_set("a", )');
  await page.keyboard.press('ArrowLeft');
  for (const [words, name] of [
    ['str upper', 'str_upper'],
    ['e_rename', 'e_rename'],
    ['str_lower', 'str_lower'],
  ]) {
    await page.keyboard.press('Shift+F1');
    await page.keyboard.type(words);
    await expect(page.getByRole('article', { name })).toBeVisible();
    await page.keyboard.press('Enter');
  }
  await expect(ide.rules).toHaveText(/^e_set\("a", str_upper\(.*\)\)e_rename\(.*\)e_set\("result", str_lower\(/);
});

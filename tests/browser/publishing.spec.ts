import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { readServiceAddress } from '../../engine/access/address.ts';
import { Client } from '../../engine/remote/index.ts';
import { KEY, KEY_VARIABLES, serve } from '../service/serve.ts';
import { check, VALUE } from './check-part.ts';
import { expect, type Ide, pasteInto, test, typeInto } from './ide.ts';
import { StoreScreen } from './store-screen.ts';

const EVENTS = ['200', '503', '200', VALUE, '500'].map((status, id) => ({ id: `r${id}`, status }));
const ROUTE = 'e_if(op_ge(ct_int(v("status")), 500), e_output("server-errors"))';
const FIX = 'e_if(e_not_has("id"), DROP)\ne_if(e_search("id == r3"), e_set("status", "599"))';

class PublishScreen extends StoreScreen {
  get bar() {
    return this.page.getByRole('banner');
  }
  get jobPage() {
    return this.page.getByRole('region', { name: /^Job / });
  }

  card(name: string) {
    return this.page.getByRole('region', { name, exact: true });
  }

  openSheet() {
    return this.bar.getByRole('button', { name: 'Publish', exact: true }).click();
  }

  /** Presses the sheet's button, waits for the service's confirmation, and then presses `then`. */
  async confirm(button: string, then: string) {
    await this.submit(button);
    await expect(this.dialog).toContainText('has confirmed');
    await expect(this.dialog.locator('button:focus')).toHaveCount(0);
    await this.submit(then);
  }
}

/** Runs a command with `home` as its per-user folder. */
function sluice({ program }: Ide, home: string, ...args: string[]) {
  const env = { ...process.env, ...KEY_VARIABLES, SLUICE_HOME: home };
  return promisify(execFile)(process.execPath, [program, ...args], { env });
}

test('pasted logs are published, mended, replayed and queried, and the job goes on at the next start', async ({
  ide,
  page,
}) => {
  const screen = new PublishScreen(ide);
  const { bar, dialog, jobPage } = screen;
  await ide.pasteEvents(EVENTS);
  await typeInto(ide.rules, ROUTE);
  await expect(ide.tab('failed (1)')).toBeVisible();
  await expect(bar).toContainText('Check status');
  expect(existsSync(path.join(ide.home, 'data'))).toBe(false);

  await screen.openSheet();
  await expect(dialog).toContainText(/Tests\s*0 passed, \d+ failed/);
  await screen.submit('Cancel');
  await rm(ide.file('access-log', 'tests'), { recursive: true });
  await screen.openSheet();
  await expect(dialog).toContainText('your unsaved draft, which is saved first');
  await expect(screen.button('Save and publish')).toBeDisabled();
  await dialog.getByText('default role', { exact: true }).last().click();
  await check(ide, 'Publish sheet', dialog, 'Local lacks 4 logstores', 'log:ListShards', 'the oldest event');
  await screen.submit('Create them');
  await screen.confirm('Save and publish', 'Open the job page');
  expect(await readFile(ide.file('access-log', 'rules.sls'), 'utf8')).toBe(ROUTE);

  await screen.button('Write the sample to the source').click();
  await expect(screen.card('Events')).toContainText(/read\s*5\s*delivered\s*4\s*dropped\s*0\s*failed\s*1.*80%/);
  await expect(screen.card('Logstores')).toContainText(/access-5xx\s*2/);
  await expect(screen.card('Shards')).toContainText('100%');
  await check(ide, 'Job page', jobPage, '1 failed event is kept', '<img src=x>');
  await screen.button('Open as a sample').click();
  await expect(ide.ledger).toContainText(/^1 read/);

  await typeInto(ide.rules, `${FIX}\n${ROUTE}`);
  await expect(bar).toContainText('draft, differs from Local');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(bar).not.toContainText('draft');
  await expect(page.locator('.cm-edits').getByTitle('Added line')).toHaveCount(2);
  await ide.button(/^Job page: running/).click();
  await expect(jobPage).toContainText('Your edits are not published yet');
  await screen.card('Failures and warnings').getByRole('button', { name: 'line 1' }).click();
  await expect(page.locator('.cm-activeLine')).toContainText('op_ge');

  await screen.openSheet();
  await expect(screen.card('Behaviour')).toContainText('1 event moves from failed to server-errors');
  await expect(dialog).toContainText('Reading goes on from the checkpoints');
  await screen.confirm('Publish', 'Open the job page');
  await expect(bar).not.toContainText('differs');
  await screen.button('Replay').click();
  await expect(jobPage).toContainText('No failed event is left');
  await screen.button('bookshop / access-5xx').click();
  await screen.query('* | SELECT id, status ORDER BY id');
  await expect(screen.rows).toHaveText([/r1\s*503/, /r3\s*599/, /r4\s*500/]);

  await ide.launch();
  await ide.button(/^Job page: running/).click();
  await screen.button('Stop the job').click();
  await expect(bar).toContainText('stopped');
  await expect.poll(() => readdir(path.join(ide.home, 'data', 'enabled'))).toEqual([]);
});

test("a colleague's version is shown, pulled, and brought back by a rollback", async ({ ide, page }) => {
  const screen = new PublishScreen(ide);
  const { bar, dialog } = screen;
  const service = await serve(path.join(ide.home, 'service'));
  const theirs = path.join(ide.home, 'theirs');
  const colleague = (...args: string[]) =>
    sluice(ide, path.join(ide.home, 'colleague-home'), ...args, theirs, '--endpoint', service.url);
  async function colleaguePublishes(rules: string) {
    await writeFile(path.join(theirs, 'rules.sls'), rules);
    await colleague('publish', '--create');
  }
  try {
    await mkdir(theirs);
    await writeFile(
      path.join(theirs, 'job.yml'),
      `{ kind: transformation, name: shared, source: { project: web, logstore: raw },
         targets: [{ name: all, project: web, logstore: clean }] }`,
    );
    await colleaguePublishes('e_set("a", 1)\n\n\ne_set("b", 1)');
    await screen.button('Add a connection').click();
    await screen.submit('Add', {
      Name: 'Prod',
      Endpoint: service.url,
      'AccessKey ID': KEY.id,
      'AccessKey secret': KEY.secret,
    });
    await ide.button('Connection: Local').click();
    await page.getByRole('menuitemradio', { name: 'Prod' }).click();
    await expect(bar).toContainText('not published');
    await ide.command('Browse published jobs');
    await check(ide, 'Published jobs', dialog, 'shared', 'running');
    await colleague('stop');
    await expect(dialog).toContainText('stopped');
    await colleague('start');
    await expect(dialog).toContainText('running');
    await screen.submit('Pull shared');
    await screen.submit('Pull');
    await expect(dialog).toBeHidden();
    await expect(ide.rules).toContainText('e_set("b", 1)');

    await typeInto(ide.rules, 'e_set("a", "mine")\n\n\ne_set("b", 1)');
    await screen.openSheet();
    await expect(screen.button('Save and publish')).toBeEnabled();
    await colleaguePublishes(`e_set("a", 1)\n\n\ne_set("b", "${VALUE}")`);
    await screen.submit('Save and publish');
    await check(ide, 'Conflict', dialog, 'Someone changed this job', VALUE);
    await screen.submit('Pull their version');
    await check(ide, 'Pull', dialog, 'will be merged with yours', VALUE);
    await screen.submit('Pull');
    await expect(dialog).toContainText('Pulled.');
    await screen.submit('Close');
    await expect(ide.rules).toContainText(/mine.*<img src=x>/);

    await screen.openSheet();
    await screen.confirm('Publish', 'Roll back');
    await expect(dialog).toContainText('Rolled back');
    await screen.submit('Close');
    await screen.button('differs from Prod').click();
    await expect(screen.card('Text diff')).toContainText(/Published job.*e_set\("a", 1\).*mine/);
    await ide.command('Pull the published job');
    await dialog.getByLabel('Your own edits').selectOption('replace');
    await screen.submit('Pull');
    await expect(ide.rules).not.toContainText('mine');
    await expect(bar).not.toContainText('differs');
  } finally {
    await service.stop();
  }
});

test("the job page frees, discards, rolls back and starts, and the sheet replaces another's version", async ({
  ide,
}) => {
  const screen = new PublishScreen(ide);
  const { bar, dialog, jobPage } = screen;
  const theirs = path.join(ide.home, 'theirs');
  const settings = (name: string) =>
    `{ kind: transformation, name: ${name}, source: { project: web, logstore: raw },
       targets: [{ name: all, project: web, logstore: clean }] }`;
  await mkdir(theirs);
  await writeFile(path.join(theirs, 'job.yml'), settings('shared'));
  await writeFile(path.join(theirs, 'rules.sls'), 'e_set("by", "them")');
  await sluice(ide, ide.home, 'publish', theirs);
  await rm(ide.file('access-log', 'tests'), { recursive: true });
  await writeFile(ide.file('access-log', 'job.yml'), settings('shared'));
  await expect(bar).toContainText('shared');
  await ide.pasteEvents([{ n: '1', app: 'clean' }, { n: 'x' }]);
  await typeInto(ide.rules, 'e_set("n", ct_int(v("n")))\ne_output(logstore=v("app"))');

  await screen.openSheet();
  await expect(dialog).toContainText(/never pulled.*fail on 1 event.*take logstores from the events/);
  await screen.confirm('Replace their version', 'Open the job page');
  const { url, key } = await readServiceAddress(path.join(ide.home, 'data'));
  await new Client(async () => ({ endpoint: url, key })).deleteLogstore({ project: 'web', logstore: 'clean' });
  await screen.button('Write the sample to the source').click();
  await screen.button('Create web / clean').click();
  await expect(jobPage).toContainText('1 failed event is kept');

  await screen.button('Stop the job').click();
  await expect(jobPage).toContainText('Start the job first');
  await screen.button('Write the sample to the source').click();
  await screen.button('Discard').click();
  await screen.submit('Discard');
  await expect(jobPage).not.toContainText('is kept');
  await screen.button('Roll back').click();
  await expect(dialog).toContainText(/stays so until you start it.*Earlier.*"them"/);
  await screen.confirm('Roll back', 'Close');
  await expect(screen.card('Shards')).toContainText('50%');
  await expect(screen.imports.getByRole('listitem')).toHaveCount(1);
  await screen.button('Start the job').click();
  await expect(screen.card('Shards')).toContainText('100%');
  await screen.button('web / clean').click();
  await expect(screen.rows).toHaveCount(3);
  await expect(screen.rows.filter({ hasText: 'them' })).toHaveCount(2);

  await writeFile(ide.file('access-log', 'job.yml'), settings('renamed'));
  await expect(bar).toContainText('renamed');
  await screen.openSheet();
  await expect(dialog).toContainText('already published as web/shared, which goes on running');
});

test('the sheet takes a key, a secret and a host, and the page says why the job is held', async ({ ide }) => {
  const screen = new PublishScreen(ide);
  const { dialog, jobPage } = screen;
  const service = await serve(path.join(ide.home, 'service'));
  try {
    await rm(ide.file('access-log', 'tests'), { recursive: true });
    await writeFile(ide.file('access-log', 'rules.sls'), '');
    await writeFile(
      ide.file('access-log', 'job.yml'),
      `{ kind: transformation, name: outward, source: { project: web, logstore: raw },
         targets: [{ name: partner, endpoint: "${service.url}", project: ext, logstore: all, auth: { key: partner } }],
         parameters: { token: { secret: token } } }`,
    );
    await expect(screen.bar).toContainText('outward');
    await screen.openSheet();
    await check(ide, 'Sheet with fixes', dialog, 'Mend the errors first');
    for (const [button, fields] of [
      ['Enter the key pair', { 'AccessKey ID': KEY.id, 'AccessKey secret': KEY.secret }],
      ['Enter the secret', { Value: 'hidden-value' }],
    ] as const) {
      await screen.submit(button);
      await screen.submit('Save', fields);
      await expect(screen.button(button)).toBeHidden();
    }
    await screen.submit(`Allow ${service.address}`);
    await screen.submit('Create it');
    await expect(dialog).toContainText(/Secrets sent\s*token, partner/);
    await screen.confirm('Publish', 'Open the job page');

    await screen.button('Write the sample to the source').click();
    await expect(jobPage).toContainText(/Held since.*ext.*loses nothing/);
    await ide.command('Re-run the job');
    await expect(dialog).toContainText('will be there twice');
    await screen.submit('Re-run');
    await expect(dialog).toBeHidden();
    await ide.command('Delete the published job');
    await screen.submit('Delete', { 'Type outward to confirm': 'outward' });
    await expect(screen.bar).toContainText('not published');
  } finally {
    await service.stop();
  }
});

test("a Scheduled SQL job's instances are listed, and one is run again", async ({ ide }) => {
  const screen = new PublishScreen(ide);
  const { dialog, jobPage } = screen;
  const range = 'range: { from: 2026-03-02T09:01:00Z, to: 2026-03-02T09:03:00Z }\n';
  await appendFile(ide.file('storage-rollup', 'job.yml'), range);
  await ide.button(/^storage-rollup/).click();
  await expect(screen.bar).toContainText('storage-rollup');
  await ide.pasteEvents([1, 2, 3].map((second) => ({ __time__: `${1772442000 + second}`, bucket: 'covers' })));
  await screen.openSheet();
  await expect(dialog).toContainText(/1 passed, 0 failed.*The schedule starts at 2026-03-02/);
  await screen.submit('Create them');
  await screen.confirm('Publish', 'Open the job page');

  const instances = screen.card('Instances').locator('tbody tr');
  await expect(instances).toHaveText([/09:01:00 to 09:02:00\s*succeeded/, /09:00:00 to 09:01:00\s*succeeded\s*0\s*0/]);
  await screen.button('Write the sample to the source').click();
  await expect(screen.imports).toContainText('Imported pasted');
  await screen.button('Retry 2026-03-02 09:00:00 to 09:01:00').click();
  await screen.submit('Run again');
  await expect(instances.last()).toContainText(/succeeded.*3\s*1\s*Retry/);
  await check(ide, 'SQL job page', jobPage, 'bookshop / storage-minutes');
});

const SHARED_JOB = `{ kind: transformation, name: shared, source: { project: web, logstore: raw },
  targets: [{ name: all, project: web, logstore: clean }] }`;

/** Writes the job `shared` into a directory outside the workspace, and returns a function that publishes rules from it. */
async function createOtherWorkspace(ide: Ide, ...publishArguments: string[]) {
  const directory = path.join(ide.home, 'other-workspace');
  await mkdir(directory);
  await writeFile(path.join(directory, 'job.yml'), SHARED_JOB);
  return async (rules: string) => {
    await writeFile(path.join(directory, 'rules.sls'), rules);
    await sluice(ide, ide.home, 'publish', directory, '--force', ...publishArguments);
  };
}

async function launchEmptyWorkspace(ide: Ide) {
  await mkdir(path.join(ide.home, 'empty'));
  await ide.launch(path.join(ide.home, 'empty'));
}

test("a rollback spares another workspace's version, and a pull's conflicts are resolved one by one", async ({
  ide,
}) => {
  const screen = new PublishScreen(ide);
  const { dialog } = screen;
  const formatRules = (...values: string[]) =>
    values.map((value, index) => `e_set("f${index}", "${value}")\n`).join('\n');
  const publishOther = await createOtherWorkspace(ide);
  await publishOther(formatRules('v1', 'v1', 'v1'));
  await launchEmptyWorkspace(ide);
  await screen.button('Pull a published job').click();
  await screen.submit('Pull shared');
  await screen.submit('Pull');
  await expect(ide.rules).toContainText('v1');

  await pasteInto(ide.rules, formatRules('v2', 'v1', 'v1'));
  await screen.openSheet();
  await screen.submit('Save and publish');
  await expect(dialog).toContainText('has confirmed');
  await publishOther(formatRules('v3', 'v1', VALUE));
  await screen.submit('Roll back');
  await expect(dialog).toContainText('Someone changed this job');
  await screen.submit('Cancel');

  await pasteInto(ide.rules, formatRules('mine', 'unrelated', 'mine'));
  await ide.command('Pull the published job');
  await screen.submit('Save the draft');
  await check(ide, 'Pull conflicts', dialog, 'Conflict in rules.sls, line 1', VALUE);
  await expect(dialog).not.toContainText('unrelated');
  await screen.card('Conflict in rules.sls, line 1').getByText('Take theirs').dblclick();
  await expect(screen.button('Pull')).toBeDisabled();
  await screen.card('Conflict in rules.sls, line 5').getByText('Keep yours').click();
  await check(ide, 'Pull resolved', dialog, 'will be merged with yours');
  await screen.submit('Pull');
  await expect(dialog).toContainText('Pulled.');
  await screen.submit('Close');
  expect(await readFile(path.join(ide.home, 'empty/shared/rules.sls'), 'utf8')).toBe(
    formatRules('v3', 'unrelated', 'mine'),
  );

  await ide.command('Roll back');
  await expect(screen.card('rules.sls')).toContainText(/Earlier.*v2/);
  await screen.confirm('Roll back', 'Close');
});

test('an empty workspace pulls from a new connection, whose job has no state while it is down', async ({
  ide,
  page,
}) => {
  const screen = new PublishScreen(ide);
  const { bar, dialog, jobPage } = screen;
  const service = await serve(path.join(ide.home, 'service'));
  try {
    const publishOther = await createOtherWorkspace(ide, '--endpoint', service.url, '--create');
    await publishOther('e_set("n", ct_int(v("content")))');
    await writeFile(path.join(ide.home, 'input.log'), 'not a number\n');
    await sluice(ide, ide.home, 'import', 'web/raw', path.join(ide.home, 'input.log'), '--endpoint', service.url);
    await launchEmptyWorkspace(ide);
    await check(ide, 'Empty workspace', screen.button('Pull a published job'));
    await screen.button('Pull a published job').click();
    await screen.submit('New connection');
    await dialog.getByLabel('Kind').selectOption('region');
    await check(ide, 'Region connection', dialog.last(), 'Security token');
    await dialog.getByLabel('Credentials').selectOption('profile');
    await expect(dialog.getByLabel('Profile', { exact: true })).toHaveValue('default');
    await dialog.getByLabel('Kind').selectOption('service');
    await screen.submit('Add', {
      Name: 'Prod',
      Endpoint: service.url,
      'AccessKey ID': KEY.id,
      'AccessKey secret': KEY.secret,
    });
    await check(ide, 'Job list', screen.card('Jobs of web'), 'running', '0 s', '1 event');
    await screen.submit('Pull shared');
    await screen.submit('Pull');
    await expect(ide.rules).toContainText('ct_int');

    await writeFile(
      path.join(ide.home, 'empty/shared/job.yml'),
      SHARED_JOB.replace('{', '{ parameters: { a: { secret: db } },'),
    );
    await expect(bar).toContainText('differs from Prod');
    await ide.command('Job settings');
    await screen.button('Enter the secret').click();
    await expect(dialog.getByLabel('For jobs on')).toHaveValue('Prod');
    await page.keyboard.press('Escape');
    await screen.submit('Cancel');

    await ide.button(/^Job page: running/).click();
    await expect(jobPage.locator('.job-state').first()).toHaveText('running');
  } finally {
    await service.stop();
  }
  await expect(jobPage.locator('.job-state').first()).toHaveText('state unknown');
  await check(ide, 'Service down', bar, 'state unknown');
});

test("a region's temporary credentials are saved and replaced", async ({ ide }) => {
  const screen = new PublishScreen(ide);
  const createFields = (suffix: string) => ({
    'AccessKey ID': `STS.${suffix}`,
    'AccessKey secret': 'secret',
    'Security token': `token-${suffix}`,
  });
  const readSavedKeys = async () => JSON.parse(await readFile(path.join(ide.home, 'secrets.json'), 'utf8')).keys;
  await screen.button('Add a connection').click();
  await screen.dialog.getByLabel('Kind').selectOption('region');
  await screen.submit('Add', { Name: 'Cloud', Region: 'cn-hangzhou', ...createFields('old') });
  await screen.act('Cloud', 'Replace the key');
  expect(await readSavedKeys()).toMatchObject([{ id: 'STS.old', securityToken: 'token-old' }]);
  await screen.submit('Save', createFields('new'));
  await expect(screen.dialog).toBeHidden();
  expect(await readSavedKeys()).toMatchObject([{ id: 'STS.new', securityToken: 'token-new' }]);
});

test('failed instances are shown, filtered, retried together and dismissed', async ({ ide }) => {
  const screen = new PublishScreen(ide);
  const { jobPage } = screen;
  const settingsFile = ide.file('storage-rollup', 'job.yml');
  const settings = (await readFile(settingsFile, 'utf8')).replace('times: 20', 'times: 0');
  await writeFile(settingsFile, `${settings}range: { from: 2026-03-02T09:01:00Z, to: 2026-03-02T09:03:00Z }\n`);
  await writeFile(ide.file('storage-rollup', 'query.sql'), '* | SELECT 1 / count(*) AS n');
  await rm(ide.file('storage-rollup', 'tests'), { recursive: true });
  await ide.button(/^storage-rollup/).click();
  await expect(screen.bar).toContainText('storage-rollup');
  await ide.pasteEvents([{ __time__: '1772442001', bucket: 'covers' }]);
  await screen.openSheet();
  await screen.submit('Create them');
  await screen.confirm('Publish', 'Open the job page');
  await expect(screen.bar).toContainText('failing');
  await check(ide, 'Failing SQL job', jobPage, '2 instances failed. Division by zero.');

  await screen.button('Write the sample to the source').click();
  await expect(screen.imports).toContainText('Imported pasted');
  await screen.button('Retry all failed').dblclick();
  const instances = screen.card('Instances').locator('tbody tr');
  await expect(instances).toHaveText([/failed, 2 attempts/, /succeeded/]);
  await screen.button('Filter: All states').click();
  await ide.page.getByRole('menuitemradio', { name: 'Failed' }).click();
  await expect(instances).toHaveText([/09:01:00 to 09:02:00\s*failed/]);

  await screen.button('Dismiss').click();
  await screen.submit('Dismiss');
  await expect(screen.bar).toContainText('finished');
});

import { expect, pasteInto, test, typeInto } from './ide.ts';

const USERS = ['200', '200', '500', '200'].map((status, at) => ({
  status,
  'card.no': `4111-${at}`,
  ...(at ? {} : { note: 'a "b"*' }),
}));
const ROUTE = 'e_if(e_search("status >= 500"), e_output("errors"))';
const LINES = ['200', '404', 'oops'].map(
  (status, at) => `192.0.2.${at} [06/May/2024:07:08:09 +0000] "GET /${at} HTTP/1.1" ${status} 0.01s`,
);
const FORMAT = `log_format timed '$remote_addr [$time_local] '\n    '"$request" $status \${request_time}s';`;

test('Fields follows the tab, and a value filters the events', async ({ ide, page }) => {
  await ide.pasteEvents(USERS);
  await typeInto(ide.rules, ROUTE);
  await ide.tab('Fields').click();
  const fields = page.getByRole('list', { name: 'Fields' }).getByRole('listitem');
  await expect(fields).toHaveText(['status 100% 12 B', 'card.no 100% 24 B', 'note 25% 6 B']);
  await ide.button('200 75% 3').click();
  await expect(ide.events.getByRole('gridcell', { name: '4111-' })).toHaveText(['4111-0', '4111-1', '4111-3']);
  await ide.button('status = 200').click();
  await ide.tab('errors (1)').click();
  await expect(fields).toHaveText(['status 100% 3 B', 'card.no 100% 6 B']);
});

test("a field's menu masks, drops, renames and routes, and undo takes it back", async ({ ide, page }) => {
  const act = async (field: string, item: string, text = '') => {
    await ide.button(`Actions for ${field}`).click();
    await page.getByRole('menuitem', { name: item }).click();
    await expect(page.getByRole('dialog')).toContainText('Goes');
    await page.keyboard.type(text);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
  };
  await ide.pasteEvents(USERS);
  await typeInto(ide.rules, ROUTE);
  await ide.tab('Fields').click();
  await ide.tab('errors (1)').click();
  await act('card.no', 'Mask');
  await expect(ide.events.getByRole('gridcell')).toHaveText(['500', '***']);
  await act('status', 'Drop');
  await expect(ide.events.getByRole('gridcell')).toHaveText(['***']);
  await page.keyboard.press('ControlOrMeta+z');
  await expect(ide.events.getByRole('gridcell')).toHaveText(['500', '***']);
  await act('status', 'Rename', 'code');
  await expect(ide.events.getByRole('columnheader', { name: 'code' })).toBeVisible();
  await ide.tab('default (3)').click();
  await act('note', 'Route', 'noted');
  await ide.tab('noted (1)').click();
  await expect(ide.events.getByRole('gridcell')).toHaveText(['200', '***', 'a "b"*']);
});

test('completion offers the fields at that line, with their fill rate', async ({ ide, page }) => {
  await ide.pasteEvents(USERS);
  await typeInto(ide.rules, 'e_rename("note", "notice")\n');
  await expect(ide.events.getByRole('columnheader', { name: 'notice' })).toBeVisible();
  await ide.rules.pressSequentially('e_keep(v("no');
  await expect(page.getByRole('option', { name: /^not/ })).toHaveText([/notice\s*25%/]);
});

test('raw text gets a parser from its log_format, and the Regex pane explains the miss', async ({ ide, page }) => {
  await ide.pasteLogs(LINES.join('\n'));
  await typeInto(ide.rules, '');
  await ide.button('Start a parser').click();
  await typeInto(page.getByRole('textbox', { name: 'nginx log_format' }), FORMAT);
  await expect(page.getByRole('radio', { name: /timed.*2 of 3 matched/ })).toBeChecked();
  await ide.button('Insert').click();
  await expect(ide.events.getByRole('columnheader', { name: 'request_time' })).toBeVisible();

  const readings = page.getByRole('list', { name: 'Readings' });
  await expect(page.getByRole('list', { name: 'Groups' })).toContainText('time_local');
  await expect(readings.getByTitle('status', { exact: true })).toHaveText('200');
  await ide.button('Misses (1)').click();
  await expect(readings).toContainText(String.raw`Matched up to character 57, then stopped at \d+ in status`);
  await readings.getByRole('button').click();
  await expect(ide.event).toContainText('oops');

  await ide.rules.press('ControlOrMeta+z');
  await expect(page.getByText('This sample is raw text.')).toBeVisible();
});

test('the best grok pattern is offered first', async ({ ide, page }) => {
  await ide.pasteLogs('May  6 07:08:09 web1 sshd[71]: Accepted key');
  await typeInto(ide.rules, '');
  await ide.button('Start a parser').click();
  await expect(page.getByRole('radio', { name: /Syslog.*1 of 1 matched/ })).toBeChecked();
  await page.keyboard.press('Control+Enter');
  await expect(ide.events.getByRole('gridcell', { name: 'sshd', exact: true })).toBeVisible();
});

test('a pattern that runs away on every line is called too slow, and can be mended', async ({ ide, page }) => {
  await ide.pasteLogs(`${'a'.repeat(60)}!\n`.repeat(500));
  await typeInto(ide.rules, 'e_regex("content", "(?P<x>a)")');
  await ide.tab('Regex').click();
  await expect(ide.button('Matches (500)')).toBeVisible();
  await pasteInto(ide.rules, 'e_regex("content", "(?P<x>(a+)+)$")');
  await expect(page.getByText('Stopped before it had an answer')).toBeVisible();
  await typeInto(ide.rules, 'e_regex("content", "^(?P<x>a+)$")');
  await expect(ide.button('Misses (500)')).toBeVisible();
});

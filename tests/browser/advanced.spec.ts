import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { signedHeaders } from '../../engine/resources/oss.ts';
import { serveObject } from '../support/object-server.ts';
import { expect, test, typeInto } from './ide.ts';
import { StoreScreen } from './store-screen.ts';

const SECRET = 'hunter2-5be1';
const JOB = `kind: transformation
name: enrich
source: { project: web, logstore: access }
targets: [{ name: out, project: web, logstore: enriched }]
parameters: { oss_key: { secret: lists } }
`;

const rulesFor = ({ endpoint }, more = '') => `e_table_map(
  tab_parse_csv(res_oss_file("${endpoint}", "id1", "\${oss_key}", "lists", "verbs.csv")),
  "method", "verb")
e_table_map(
  res_log_logstore_pull("", "", "", "web", "access", ["method", ("id", "last")], primary_keys="method"),
  "method", "last")
e_set("copy", "\${oss_key}")
e_keep_fields("method", "verb", "last", "copy")${more}`;

test('the Advanced preview reads real resources, only when asked, and shows no secret', async ({ ide, page }) => {
  const [lists, other] = await Promise.all([
    serveObject('method,verb\nGET,reads'),
    serveObject('method,verb\nGET,gets'),
  ]);
  try {
    const frames: string[] = [];
    page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(String(payload))));
    const folder = path.join(ide.home, 'enrich');
    await mkdir(folder);
    await writeFile(path.join(folder, 'job.yml'), JOB);
    await writeFile(path.join(folder, 'rules.sls'), rulesFor(lists));
    const secrets = { secrets: [{ name: 'lists', endpoint: 'Local', value: SECRET }] };
    await writeFile(path.join(ide.home, 'secrets.json'), JSON.stringify(secrets), { mode: 0o600 });
    await ide.launch(folder);
    const stores = new StoreScreen(ide);
    await stores.fill();
    await page.getByRole('navigation').getByRole('button', { name: 'enrich' }).first().click();

    await ide.button('Advanced preview: off').click();
    await expect(stores.dialog.getByRole('listitem')).toHaveText([new RegExp(lists.endpoint.slice(7)), /web\/access/]);
    expect(lists.requests).toEqual([]);
    await stores.submit('Turn on');
    const bar = page.getByRole('region', { name: 'Advanced preview' });
    await expect(bar.getByRole('listitem')).toHaveText([/verbs.csv.*21 B/, /3 rows/]);
    await expect(ide.tab('out (1,500)')).toBeVisible();
    await expect(ide.events.getByRole('row').nth(1)).toHaveText(/GET\s*reads\s*r1495\s*<secret lists>/);
    await expect(page.getByText('no file stands in')).toHaveCount(0);
    const { headers } = lists.requests[0];
    const signedAt = new Date(Temporal.Instant.from(headers['x-oss-date']).epochMilliseconds);
    const request = { endpoint: lists.endpoint, user: 'id1', secret: SECRET, bucket: 'lists', file: 'verbs.csv' };
    expect(headers.authorization).toBe(signedHeaders(request, signedAt).authorization);

    await typeInto(ide.rules, rulesFor(lists, '\ne_keep(e_search("method==PUT"))'));
    await expect(ide.tab('out (150)')).toBeVisible();
    expect(lists.requests).toHaveLength(1);

    await typeInto(ide.rules, rulesFor(other));
    await expect(bar.getByRole('listitem').first()).toHaveText(new RegExp(`${other.endpoint.slice(7)}Not contacted`));
    expect(other.requests).toEqual([]);
    other.status = 403;
    await bar.getByRole('button', { name: 'Connect' }).click();
    await expect(bar.getByRole('alert')).toContainText('status 403');
    await expect(page.getByText('A resource has not been read')).toBeVisible();
    other.status = 200;
    await bar.getByRole('button', { name: 'Connect' }).click();
    await expect(ide.events.getByRole('row').nth(1)).toContainText('gets');

    await page.reload();
    await expect(ide.button('Advanced preview: off')).toBeVisible();
    await expect(ide.tab('failed (1,500)')).toBeVisible();
    expect(other.requests).toHaveLength(2);
    expect(frames.join()).toContain('secret lists');
    expect(frames.join()).not.toContain(SECRET);
  } finally {
    lists.close();
    other.close();
  }
});

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { batchesOfEvents, clientAt } from '../remote/support.ts';
import { KEY_VARIABLES, sharedService } from '../service/serve.ts';
import { folderWith, jsonLines, sluice } from '../support/cli.ts';
import { eventually } from './support.ts';

const served = sharedService();
afterEach(() => void vi.unstubAllEnvs());

const SETTINGS = `kind: transformation
name: routing
source: { project: web, logstore: raw }
targets: [{ name: all, project: web, logstore: out }]
parameters: { password: { secret: db } }
`;

it('the job commands take a job from its folder to a service, through a conflict and a replay, and away', async () => {
  for (const [name, value] of Object.entries(KEY_VARIABLES)) vi.stubEnv(name, value);
  const folder = folderWith({ 'mine/job.yml': SETTINGS, 'mine/rules.sls': 'e_set("n", ct_int(v("n")))\n' });
  const run = (command, input = '') => sluice(folder, [...command.split(' '), '--endpoint', served.url], input);
  const client = clientAt(served.url);
  const has = (text) => expect.stringContaining(text);

  const refused = run('publish mine');
  expect(refused).toMatchObject({ status: 2, stderr: has('sluice secret set db --endpoint') });
  expect(refused.stderr).toContain('Add --create');
  expect(run('secret set db', 'hush-hush\n').status).toBe(0);
  expect(run('publish mine --create')).toMatchObject({ status: 0, stdout: has('Published web/routing') });

  await client.import({ project: 'web', logstore: 'raw' }, batchesOfEvents([{ n: 'x' }]));
  await eventually(async () =>
    expect((await client.jobs.failedEvents({ project: 'web', name: 'routing' }, 1)).total).toBe(1),
  );
  expect(run('status mine').stdout).toContain('Failed events kept: 1.');
  expect(run('jobs web').stdout).toMatch(/lag +failures[\s\S]*routing.* 0 s +1 event/);
  const failed = run('failed mine').stdout;
  expect(jsonLines(failed)).toMatchObject([{ n: 'x' }]);
  expect(run('delete mine')).toMatchObject({ status: 2, stderr: has('keeps 1 event that failed') });

  expect(run('pull web/routing theirs').status).toBe(0);
  expect(readFileSync(path.join(folder, 'theirs/job.yml'), 'utf8')).toContain('secret: routing-password');
  writeFileSync(path.join(folder, 'theirs/rules.sls'), 'e_set("by", "user1")\n');
  expect(JSON.parse(run('diff :published theirs --json', failed).stdout).moves).toEqual([
    { from: 'failed', to: 'default', count: 1 },
  ]);
  expect(JSON.parse(run('publish theirs --json').stdout)).toMatchObject({
    outcome: 'published',
    plan: { secrets: [] },
  });
  expect(run('publish mine --dry-run')).toMatchObject({ status: 1, stderr: has('+e_set("by", "user1")') });

  writeFileSync(path.join(folder, 'mine/rules.sls'), 'e_set("by", "user2")\n\n# unrelated\n');
  expect(run('pull mine')).toMatchObject({
    status: 2,
    stdout: has('rules.sls:1\n<<<<<<< ours\ne_set("by", "user2")\n=======\ne_set("by", "user1")\n>>>>>>> theirs'),
  });
  expect(run('pull mine --theirs').status).toBe(0);
  expect(readFileSync(path.join(folder, 'mine/rules.sls'), 'utf8')).toBe('e_set("by", "user1")\n\n# unrelated\n');

  expect(run('pull mine').stdout).toContain('Nothing new to pull');
  expect(run('replay web/routing')).toMatchObject({ status: 0, stdout: 'Replayed 1 event.\n' });
  expect(run('delete mine').stdout).toBe('Deleted web/routing.\n');
  expect(await client.jobs.list('web')).toEqual([]);
}, 180_000);

it('a command that alone has Local open says that its jobs will pause', () => {
  const folder = folderWith({ 'mine/job.yml': SETTINGS.replace(/^parameters.*/m, ''), 'mine/rules.sls': '' });
  const note = `sluice serve --data "${path.join(folder, '.home', 'data')}"`;
  expect(sluice(folder, ['publish', 'mine'])).toMatchObject({ status: 0, stderr: expect.stringContaining(note) });
  expect(sluice(folder, ['import', 'web/raw'], 'a line\n').stderr).toMatch(/^note: .*\n1 read = 1 stored\n$/);
  expect(sluice(folder, ['stop', 'mine'])).toMatchObject({ status: 0, stderr: '' });
});

it('replay of a Scheduled SQL job names the command that retries it', () => {
  const directory = folderWith({
    'counts/job.yml': `kind: scheduled-sql
name: counts
source: { project: web, logstore: access }
destination: { project: web, logstore: counts }
schedule: { every: 1m }
window: { from: "@m-1m", to: "@m" }
`,
    'counts/query.sql': '* | SELECT count(*) AS n',
  });
  expect(sluice(directory, ['publish', 'counts']).status).toBe(0);
  expect(sluice(directory, ['replay', 'counts'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('sluice rerun --failed'),
  });
});

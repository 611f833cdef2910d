import { appendFileSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startStudio } from '../../app/studio/server.ts';
import { readKey, readSecret } from '../../engine/workspace/secrets.ts';
import { folderWith, sluice } from '../support/cli.ts';
import { listFiles, listFixtures, restoreFixture } from './fixture-files.ts';
import { connectToIde } from './ide-client.ts';
import { ADMIN_KEY, PARAMETER_SECRETS, SECURITY_TOKEN, WRITER_KEY } from './shop.ts';

const job = 'orders';

function restoreHome(fixture: string) {
  const root = realpathSync(folderWith());
  const workspace = restoreFixture('workspace-1', path.join(root, 'workspace'));
  vi.stubEnv('SLUICE_HOME', restoreFixture(fixture, path.join(root, '.home'), workspace));
  onTestFinished(() => void vi.unstubAllEnvs());
  function runCommand(...args: string[]): string {
    const { status, stdout, stderr } = sluice(root, args);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }
  return { workspace, runCommand };
}

async function openIde(workspace: string) {
  const studio = await startStudio({ folder: workspace, built: path.resolve('dist') });
  onTestFinished(studio.close);
  const { ide, close } = connectToIde(studio.url);
  onTestFinished(close);
  return ide;
}

describe.each(listFixtures('home'))('%s', (fixture) => {
  it('has its connections, secrets and allowed hosts', async () => {
    const { runCommand } = restoreHome(fixture);
    expect(JSON.parse(runCommand('connection', 'list', '--json')).slice(0, 3)).toMatchObject([
      { name: 'Local' },
      { name: 'staging', kind: 'service', endpoint: 'http://127.0.0.1:7420' },
      { name: 'cloud', kind: 'region', endpoint: 'https://cn-hangzhou.log.aliyuncs.com' },
    ]);
    expect(runCommand('hosts', 'list')).toBe('127.0.0.1:9\n');
    expect(await readKey('staging', 'http://127.0.0.1:7420')).toEqual(ADMIN_KEY);
    expect(await readKey('partner', 'https://cn-chengdu.log.aliyuncs.com')).toEqual(WRITER_KEY);
    expect(await readSecret('db', 'Local')).toBe(PARAMETER_SECRETS.current);
  });

  it('has its publish history, and the jobs on Local', () => {
    const { runCommand, workspace } = restoreHome(fixture);
    runCommand('rollback', 'workspace/signed');
    runCommand('pull', 'shop/signed', 'pulled');
    expect(readFileSync(path.join(workspace, '../pulled/rules.sls'), 'utf8')).toContain('# first version');
    // Without the history, an update of a job that this directory never pulled is refused as a conflict.
    runCommand('publish', 'workspace/signed');
  });

  it("has the IDE's settings, draft, scratch sample and pin", async () => {
    const { workspace } = restoreHome(fixture);
    const ide = await openIde(workspace);
    const sample = { name: 'pasted.log', scratch: true };
    expect(await ide.settings.read.query()).toMatchObject({
      appearance: { theme: 'dark', layout: { main: { editor: 60, results: 40 } } },
      place: { job, connection: 'staging', samples: { [job]: sample } },
    });
    const { rules, draft, samples } = await ide.jobs.open.query({ job });
    expect(draft).toMatchObject({ base: rules, rules: `${rules}# draft\n` });
    expect(await ide.rules.lastReplaced.query({ job })).toBe('# replaced\n');
    expect(samples).toContainEqual(expect.objectContaining({ ...sample, bytes: 23 }));
    expect(await ide.samples.options.query({ job, sample })).toEqual({ encoding: 'gbk' });
    expect(await ide.tests.pins.query({ job })).toMatchObject([
      { sample: 'orders.jsonl', version: '1', input: 1, glimpse: 'user: u2\namount: 500' },
    ]);
  });
});

describe("home-2's additions", () => {
  it('has its temporary key and its profile connection', async () => {
    const { runCommand } = restoreHome('home-2');
    expect(JSON.parse(runCommand('connection', 'list', '--json')).slice(3)).toMatchObject([
      { name: 'temporary', kind: 'service', endpoint: 'http://127.0.0.1:7421' },
      { name: 'operations', kind: 'region', endpoint: 'https://cn-chengdu.log.aliyuncs.com', profile: 'shop' },
    ]);
    expect(await readKey('temporary', 'http://127.0.0.1:7421')).toEqual({
      ...ADMIN_KEY,
      securityToken: SECURITY_TOKEN,
    });
  });

  it('has the pin of a copy', async () => {
    const ide = await openIde(restoreHome('home-2').workspace);
    expect(await ide.tests.pins.query({ job })).toMatchObject([{ identity: ['copy to target:large'] }]);
  });

  it("finds a renamed job's draft by the name in identities.json", async () => {
    const { workspace } = restoreHome('home-2');
    renameSync(path.join(workspace, job), path.join(workspace, 'sales'));
    // Changed rules cannot be matched by the draft's base text, which is the fallback without identities.
    appendFileSync(path.join(workspace, 'sales/rules.sls'), '# changed\n');
    const ide = await openIde(workspace);
    await ide.jobs.list.query();
    expect((await ide.jobs.open.query({ job: 'sales' })).draft?.rules).toContain('# draft');
  });
});

describe('workspace-1', () => {
  it('passes its rule tests, and is not rewritten', () => {
    const workspace = restoreFixture('workspace-1', folderWith());
    const readFiles = () => listFiles(workspace).map((file) => readFileSync(path.join(workspace, file), 'utf8'));
    const before = readFiles();
    const { status, stdout } = sluice(folderWith(), ['test', workspace]);
    expect(stdout).toContain('2 tests: 2 passed');
    expect(status).toBe(0);
    expect(readFiles()).toEqual(before);
  });

  it('has every setting of both kinds of job.yml', async () => {
    const ide = await openIde(restoreHome('home-1').workspace);
    expect((await ide.jobs.open.query({ job })).definition).toMatchObject({
      displayName: 'Orders',
      source: { project: 'shop', logstore: 'raw' },
      targets: [
        { name: 'all', logstore: 'orders' },
        { name: 'large', auth: { role: 'acs:ram::1001:role/pipeline' } },
        { name: 'partner', endpoint: 'cn-chengdu.log.aliyuncs.com', auth: { key: 'partner' } },
      ],
      range: { from: '2026-01-01T00:00:00Z' },
      parameters: { zone: '007', password: { secret: 'db' } },
      fixtures: { res_rds_mysql: { plans: 'fixtures/plans.csv' } },
    });
    expect((await ide.jobs.open.query({ job: 'totals' })).definition).toMatchObject({
      destination: { project: 'shop', logstore: 'totals' },
      schedule: { cron: '0 * * * *', zone: '+0800', delay: '30s', immediately: 'false' },
      window: { from: '@h-1h', to: '@h' },
      range: { from: '2026-01-01T01:00:00Z', to: '2026-01-01T02:00:00Z' },
      retry: { times: '3', timeout: '60s' },
      resourcePool: 'enhanced',
    });
  });
});

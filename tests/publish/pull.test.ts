import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { publish, pull } from '../../engine/publish/index.ts';
import { loadAnyJob } from '../../engine/workspace/job.ts';
import { readSecret, saveSecret } from '../../engine/workspace/secrets.ts';
import { folderWith } from '../support/cli.ts';
import { cloudStandIn, freshHome, jobFolder } from './support.ts';

freshHome();

const SETTINGS = `# Owned by the web team.
kind: transformation
name: job
source: { project: PROJECT, logstore: raw } # the raw log
targets:
  # The default.
  - { name: all, project: PROJECT, logstore: out }
  - { name: rare, project: PROJECT, logstore: rare } # seldom used
range: { from: 2026-01-01T08:00:00+08:00 }
fixtures:
  res_oss_file: { a.txt: a.txt }
`;
const RULES = 'e_set("a", 1)\n\ne_set("b", 2)\n\ne_set("c", 3)\n';

async function published() {
  const cloud = await cloudStandIn();
  const job = jobFolder(cloud.service, { 'job.yml': SETTINGS, 'rules.sls': RULES, 'a.txt': '' });
  await job.publish();
  return {
    cloud,
    job,
    theirs: cloud.job.configuration,
    pull: (options = {}) => pull(cloud.service, job.ref, job.folder, options),
  };
}

describe('pulling', () => {
  it("keeps comments, fixtures, spellings and local edits, beside the service's", async () => {
    const { job, theirs, pull } = await published();
    expect((await pull()).outcome).toBe('unchanged');
    job.edit('rules.sls', '1', '10');
    job.edit('job.yml', 'logstore: out', 'logstore: mine');
    const before = job.read('job.yml');
    theirs.script = RULES.replace('3', '30');
    theirs.sinks[1].logstore = 'theirs';

    expect((await pull({ dryRun: true })).files).toHaveLength(2);
    expect(job.read('job.yml')).toBe(before);
    expect((await pull()).outcome).toBe('merged');
    expect(job.read('rules.sls')).toBe(RULES.replace('1', '10').replace('3', '30'));
    expect(job.read('job.yml')).toBe(before.replace('logstore: rare', 'logstore: theirs'));
    expect((await job.publish()).outcome).toBe('published');
  });

  it.each([
    ['rules.sls', '2', '20', (theirs) => Object.assign(theirs, { script: RULES.replace('2', '22') })],
    ['job.yml', 'logstore: out', 'logstore: mine', (theirs) => Object.assign(theirs.sinks[0], { logstore: 'theirs' })],
  ])(
    'writes nothing when both changed the same part of %s, and keeps a copy if told to',
    async (file, old, mine, change) => {
      const { job, theirs, pull } = await published();
      job.edit(file, old, mine);
      const edited = job.read(file);
      change(theirs);
      expect([(await pull()).outcome, job.read(file)]).toEqual(['conflict', edited]);
      const { backup } = await pull({ overwrite: true });
      expect(readFileSync(path.join(backup, file), 'utf8')).toBe(edited);
      expect((await job.publish()).outcome).toBe('unchanged');
    },
  );

  describe('with conflicts in both files', () => {
    async function createConflicts() {
      const { job, theirs, pull } = await published();
      job.write('rules.sls', RULES.replace('1', '10').replace('2', '20'));
      job.edit('job.yml', 'logstore: out', 'logstore: mine');
      job.edit('job.yml', 'name: job', 'name: job\ndescription: unrelated');
      theirs.script = RULES.replace('2', '22').replace('3', '33');
      theirs.sinks[0].logstore = 'theirs';
      return { job, pull };
    }

    it('lists only the conflicting hunks and settings', async () => {
      const { pull } = await createConflicts();
      expect(await pull()).toMatchObject({
        outcome: 'conflict',
        conflicts: [
          { file: 'rules.sls', line: 3, ours: ['e_set("b", 20)'], theirs: ['e_set("b", 22)'] },
          { file: 'job.yml', keyPath: 'targets.all.logstore', ours: ['mine'], theirs: ['theirs'] },
        ],
      });
    });

    it.each([
      ['ours', '20', 'mine'],
      ['theirs', '22', 'theirs'],
    ])("resolved as %s, keeps both sides' other edits", async (resolutions, value, logstore) => {
      const { job, pull } = await createConflicts();
      expect((await pull({ resolutions })).outcome).toBe('merged');
      expect(job.read('rules.sls')).toBe(`e_set("a", 10)\n\ne_set("b", ${value})\n\ne_set("c", 33)\n`);
      expect((await job.load()).definition).toMatchObject({ description: 'unrelated', targets: [{ logstore }, {}] });
      expect((await job.publish()).outcome).toBe('published');
    });

    it('does not apply a resolution to a conflict that has changed since', async () => {
      const { job, pull } = await createConflicts();
      const resolutions = Object.fromEntries((await pull()).conflicts.map(({ id }) => [id, 'theirs']));
      expect((await pull({ resolutions, dryRun: true })).outcome).toBe('merged');
      job.edit('rules.sls', '20', '21');
      expect((await pull({ resolutions })).outcome).toBe('conflict');
    });
  });

  it('does not overwrite a folder that was never published', async () => {
    const { cloud, job } = await published();
    const other = jobFolder(cloud.service, { 'rules.sls': '# mine' }, job.project);
    expect((await pull(cloud.service, job.ref, other.folder)).outcome).toBe('conflict');
    await expect(pull(cloud.service, job.ref, jobFolder(cloud.service).folder)).rejects.toThrow('holds another job');
  });

  it('lets nothing that the service sends pick a path', async () => {
    const { cloud, job, theirs } = await published();
    cloud.job.name = theirs.sinks[0].name = '../../escape';
    const root = folderWith();
    await pull(cloud.service, job.ref, path.join(root, 'a/b'), { root });
    expect(readdirSync(root, { recursive: true }).sort()).toEqual(
      ['a', 'a/b', 'a/b/job.yml', 'a/b/rules.sls'].map(path.normalize),
    );
    await expect(pull(cloud.service, job.ref, path.join(root, 'c'), { root: path.join(root, 'a') })).rejects.toThrow(
      'outside',
    );
    expect(existsSync(path.join(root, 'c'))).toBe(false);
  });

  it('moves a password out of the rules, and publishes it as a parameter', async () => {
    const { cloud, job, theirs, pull } = await published();
    const script = (password) => `e_redis_map("a", "b", host="cache.example.com", password='${password}')`;
    theirs.script = script(String.raw`hush\'hush`);
    await pull();
    expect(job.read('rules.sls')).toBe(script('${password}'));
    const { secret } = (await job.load()).definition.parameters.password;
    expect(await readSecret(secret, cloud.service.connection.endpoint)).toBe(String.raw`hush\'hush`);
    expect((await pull()).outcome).toBe('unchanged');
    await job.publish();
    expect(cloud.job.configuration.parameters).toEqual({ password: String.raw`hush\'hush` });
  });

  it("does not replace a job's secret with another that happens to have its name here", async () => {
    const { cloud, job, theirs } = await published();
    theirs.parameters = { password: 'of-this-job' };
    await saveSecret('job-password', cloud.service.connection.endpoint, 'of-another-job');
    const folder = folderWith();
    await pull(cloud.service, job.ref, folder);
    await publish(cloud.service, { ...(await loadAnyJob(folder)), rules: '' });
    expect(cloud.job.configuration).toMatchObject({ script: '', parameters: { password: 'of-this-job' } });
  });

  it('refuses a job in SPL', async () => {
    const { theirs, pull } = await published();
    theirs.lang = 'SPL';
    await expect(pull()).rejects.toThrow('written in SPL');
  });
});

import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { type ServiceOptions, startService } from '../../app/service/server.ts';
import { HIDDEN_VALUE } from '../../engine/protocol/jobs.ts';
import { KEY } from '../service/serve.ts';
import { findPlaintext } from '../stored-formats/plaintext.ts';
import { folderWith, sluice } from '../support/cli.ts';
import { group, newProject } from './project.ts';

const SECRET = 'Zk4pQ9vLx2Wm7Rt5Hc8N';
const SCRIPT = 'e_set("id", op_len(res_local("password")))';
const [FIRST_KEY, SECOND_KEY] = ['1', '2'].map((digit) => digit.repeat(32));
const BLOCKED = { holds: [{ cause: 'secrets' }] };

const getDefaultKeyFile = () => path.join(process.env.SLUICE_HOME, 'encryption.key');
const useNewHome = () => vi.stubEnv('SLUICE_HOME', folderWith());

beforeEach(() => {
  useNewHome();
  return () => void vi.unstubAllEnvs();
});

/** A service with the job `job`, which has a secret parameter and a key pair. */
async function startWithJob(options: Partial<ServiceOptions> = {}) {
  const dataFolder = folderWith();
  const service = { url: '', close: async () => {} };
  async function restart(overrides: Partial<ServiceOptions> = {}) {
    await service.close();
    Object.assign(service, await startService({ dataFolder, key: KEY, ...options, ...overrides }));
  }
  onTestFinished(() => service.close());
  await restart();
  const project = await newProject(service, { copies: 1 });
  const sinks = [project.target('out', { accessKeyId: KEY.id, accessKeySecret: KEY.secret })];
  const configuration = { sinks, parameters: { password: SECRET } };
  await project.create(SCRIPT, configuration);

  async function expectJobRuns() {
    const before = await project.ids();
    await project.write(group(['1']));
    await project.holds([...before, String(SECRET.length)]);
  }
  return { dataFolder, service, project, configuration, restart, expectJobRuns };
}

it('stores no secret in plain text, and makes a private key file outside the data directory', async () => {
  const { dataFolder, service, restart, expectJobRuns } = await startWithJob();
  await restart();
  await expectJobRuns();
  await service.close();
  expect(findPlaintext(dataFolder, [SECRET, KEY.secret, readFileSync(getDefaultKeyFile(), 'utf8').trim()])).toEqual([]);
  if (process.platform !== 'win32') expect(statSync(getDefaultKeyFile()).mode & 0o777).toBe(0o600);
});

it('without the key, blocks only the jobs that have secrets, and resumes them when it is back', async () => {
  const { project, restart } = await startWithJob();
  await project.create('', { sinks: [project.target('copies')] }, 'copy');
  const keyFile = getDefaultKeyFile();
  useNewHome();
  await restart();
  await project.write(group(['1']));
  await project.holds(['1'], 'copies');
  const { holds } = await project.becomes(BLOCKED);
  expect(holds[0].message).toContain(`Put that key in ${getDefaultKeyFile()}.`);
  await project.call('PUT /etls/job?action=STOP');
  await project.call('PUT /etls/job?action=START');
  expect(await project.ids()).toEqual([]);

  renameSync(keyFile, getDefaultKeyFile());
  await project.holds([String(SECRET.length)]);
  await project.becomes({ holds: [] });
});

it('with a wrong key, takes only an update that has every secret', async () => {
  const { project, configuration, restart, expectJobRuns } = await startWithJob();
  writeFileSync(getDefaultKeyFile(), FIRST_KEY);
  await restart();
  const { configuration: hidden } = await project.becomes(BLOCKED);
  const { body } = await project.request('PUT /etls/job', project.definition(SCRIPT, hidden));
  expect(body.errorMessage).toMatch(/^Cannot decrypt .* no value for sink\/out, parameter\/password\.$/);
  await project.update(SCRIPT, configuration);
  await expectJobRuns();
});

it('re-encrypts with a key that is named later, and with one that replaces it', async () => {
  const { project, restart, expectJobRuns } = await startWithJob();
  vi.stubEnv('SLUICE_ENCRYPTION_KEY', FIRST_KEY);
  await restart();
  vi.stubEnv('SLUICE_ENCRYPTION_KEY', '');
  await restart();
  await project.becomes(BLOCKED);

  const encryptionKeyFile = path.join(folderWith({ key: `${SECOND_KEY}\r\n${FIRST_KEY}\r\n` }), 'key');
  await restart({ encryptionKeyFile });
  writeFileSync(encryptionKeyFile, SECOND_KEY);
  await restart({ encryptionKeyFile });
  await expectJobRuns();
});

it('with no key file, as in a container, uses the root key of the environment', async () => {
  const { restart, expectJobRuns } = await startWithJob({ encryptionKeyFile: false });
  expect(existsSync(getDefaultKeyFile())).toBe(false);
  useNewHome();
  await restart();
  await expectJobRuns();
});

it('with no key at all, refuses only a job that has secrets', async () => {
  const dataFolder = folderWith({ 'root-key.json': JSON.stringify(KEY) });
  const service = await startService({ dataFolder, encryptionKeyFile: false });
  onTestFinished(service.close);
  const project = await newProject(service);
  const { body } = await project.request('POST /etls', project.definition('', { parameters: { password: SECRET } }));
  expect(body.errorMessage).toMatch(/no key to encrypt secrets with.*SLUICE_ENCRYPTION_KEY/);
  await project.create();
});

it.each([
  ['data/key', /is inside the data directory/],
  ['short', /has 3 characters; expected at least 32/],
])('does not start with --encryption-key-file %s', (file, message) => {
  const args = ['serve', '--data', 'data', '--encryption-key-file', file];
  const { status, stderr } = sluice(folderWith({ short: 'abc\n' }), args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

it('mends a job on Local whose key is lost by publishing it again, also while it is stopped', () => {
  const directory = folderWith({
    'job/job.yml': `kind: transformation
name: job
source: { project: shop, logstore: raw }
targets: [{ name: out, project: shop, logstore: out }]
parameters: { password: { secret: db } }`,
    'job/rules.sls': SCRIPT,
  });
  sluice(directory, ['secret', 'set', 'db'], SECRET);
  expect(sluice(directory, ['publish', 'job']).status).toBe(0);
  writeFileSync(path.join(directory, '.home/encryption.key'), FIRST_KEY);
  expect(sluice(directory, ['status', 'job'])).toMatchObject({ status: 1, stdout: expect.stringContaining('decrypt') });
  sluice(directory, ['stop', 'job']);
  expect(sluice(directory, ['publish', 'job']).status).toBe(0);
  expect(JSON.parse(sluice(directory, ['status', 'job', '--json']).stdout)).toMatchObject({
    state: 'stopped',
    holds: [],
  });
}, 120_000);

it('names a logstore that a parameter chose, and masks a declared secret after an update through an SDK', async () => {
  const { project } = await startWithJob();
  const sinks = [project.target('tenant-logs')];
  await project.create('', { sinks, parameters: { prefix: 'tenant-logs' } }, 'plain');
  await project.create('', { sinks, parameters: { prefix: 'tenant-logs' }, openParameters: [] }, 'declared');
  await project.call(
    'PUT /etls/declared',
    project.definition('', { sinks, parameters: { prefix: HIDDEN_VALUE } }, 'declared'),
  );
  await project.write(group(['1']));
  await project.becomes({ holds: [{ message: expect.stringContaining('"tenant-logs"') }] }, 'plain');
  const { holds } = await project.becomes({ holds: [{ message: expect.stringContaining(HIDDEN_VALUE) }] }, 'declared');
  expect(holds[0].message).not.toContain('tenant');
});

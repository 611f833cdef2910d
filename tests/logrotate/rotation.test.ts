import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, SLUICE, sluice } from '../support/cli.ts';
import { it } from '../support/tail.ts';

const MODES = [
  'copytruncate',
  'copytruncate\ncompress',
  'copytruncate\ncompress\ndelaycompress',
  'create',
  'create\ncompress',
];
const WAIT = { timeout: 30_000 };

/** Runs the real logrotate on `logFile`, with `directives`. */
async function rotateLog(logFile: string, directives: string): Promise<void> {
  const configFile = path.join(path.dirname(logFile), 'rotation.conf');
  writeFileSync(configFile, `"${logFile}" {\nrotate 9\n${directives}\n}\n`, { mode: 0o600 });
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  await promisify(execFile)('logrotate', ['--force', '--state', `${configFile}.state`, configFile], { env });
}

describe.concurrent.for(MODES)('logrotate with %j', (mode) => {
  /** Writes three generations of the log, each after `banner`. Returns their lines. */
  async function rotateTwice(tail, banner = '') {
    tail.append('app.log', 'one\n');
    await rotateLog(tail.path('app.log'), mode);
    tail.append('app.log', `${banner}two\n`);
    await rotateLog(tail.path('app.log'), mode);
    tail.append('app.log', `${banner}three\n`);
    return `one\n${banner}two\n${banner}three`.split('\n');
  }

  /** Ends the log with a last line, which shows that no line comes twice before it. */
  async function expectLines(tail, expected: string[]) {
    await tail.take(expected.length);
    tail.append('app.log', 'end\n');
    await tail.until(() => tail.contents.includes('end'));
    expect(tail.contents).toEqual([...expected, 'end']);
    expect(tail.codes.filter((code) => code !== 'file-missing')).toEqual([]);
  }

  it('a paused tail reads a file that was empty, and not its older rotations', async ({ tail }) => {
    tail.append('app.log', 'old\n');
    await rotateLog(tail.path('app.log'), mode);
    await tail.startAtEnd('app.log');
    await expectLines(tail, await rotateTwice(tail));
  });

  it('a paused tail reads a file that is new', async ({ tail }) => {
    await tail.startAtEnd('app.log');
    await expectLines(tail, await rotateTwice(tail));
  });

  it.for(['', 'zero\n'])(
    'a paused tail reads on through two rotations, with the banner %j',
    async (banner, { tail }) => {
      tail.append('app.log', 'zero\n');
      tail.start(['app.log']);
      await tail.take(1);
      await expectLines(tail, ['zero', ...(await rotateTwice(tail, banner))]);
    },
  );

  it.for(['', 'zero\n'])(
    'a tail that stopped after %j resumes through two rotations, twice',
    async (text, { tail }) => {
      tail.append('app.log', text);
      tail.resume(['app.log']);
      await tail.kill();
      const expected = [...text.split('\n').filter(Boolean), ...(await rotateTwice(tail))];
      tail.resume(['app.log']);
      await tail.take(expected.length);
      await tail.stop();
      expected.push(...(await rotateTwice(tail)));
      tail.resume(['app.log']);
      await expectLines(tail, expected);
    },
  );

  it('a running tail reads each line once', async ({ tail }) => {
    tail.append('app.log', '');
    await tail.startAtEnd('app.log');
    const reading = tail.take(3);
    const expected = await rotateTwice(tail);
    await reading;
    await expectLines(tail, expected);
  });
});

test('sluice import --follow resumes after a stop, a kill and a rotation', async () => {
  const directory = folderWith({ 'app.log': 'one\n' });
  const logFile = path.join(directory, 'app.log');
  const home = path.join(directory, '.home');
  const hasCheckpointAtEnd = () =>
    readdirSync(path.join(home, 'imports'), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => JSON.parse(readFileSync(path.join(home, 'imports', name), 'utf8')).files)
      .some(
        ({ offset, firstBytes }) =>
          offset === statSync(logFile).size && atob(firstBytes) === readFileSync(logFile, 'utf8'),
      );
  async function importUntil(signal: NodeJS.Signals) {
    const env = { ...process.env, SLUICE_HOME: home };
    const child = spawn(process.execPath, [SLUICE, 'import', 'web/app', '--follow', logFile], { env, stdio: 'ignore' });
    onTestFinished(() => void child.kill('SIGKILL'));
    await vi.waitFor(() => expect(hasCheckpointAtEnd()).toBe(true), WAIT);
    child.kill(signal);
    await once(child, 'exit');
  }

  await importUntil('SIGINT');
  appendFileSync(logFile, 'two\n');
  await importUntil('SIGKILL');
  appendFileSync(logFile, 'three\n');
  await rotateLog(logFile, 'copytruncate\ncompress\ndateext');
  appendFileSync(logFile, 'four\n');
  await importUntil('SIGTERM');

  const { rows } = JSON.parse(sluice(directory, ['query', 'web/app', '--json']).stdout);
  expect(rows.map(({ content }) => content)).toEqual(['one', 'two', 'three', 'four']);
});

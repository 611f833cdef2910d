import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { folderWith, jsonLines, SLUICE, sluice } from './support/cli.ts';

const GBK_TEXT = Buffer.from('\xc8\xd5\xd6\xbe\n', 'latin1');
const parseFields = (stdout: string) => jsonLines(stdout).map(({ fields }) => fields);

describe('globs', () => {
  const FILES = {
    'rules.sls': 'e_set("n", ct_int(v("content")))',
    'x (86)/a.log': '1\n',
    'x (86)/b.log': '2\n',
    'c.log': 'x',
  };

  it('are expanded by run, diff, check and import', () => {
    const directory = folderWith(FILES);
    const pattern = 'x (86)/*.log';
    expect(parseFields(sluice(directory, ['run', 'rules.sls', pattern]).stdout).map(({ n }) => n)).toEqual(['1', '2']);
    expect(JSON.parse(sluice(directory, ['diff', 'rules.sls', 'rules.sls', pattern, '--json']).stdout).unchanged).toBe(
      2,
    );
    expect(sluice(directory, ['check', 'rules.sls', '--sample', '**/*.log']).stdout).toContain(
      '1 event of the sample fails',
    );
    expect(sluice(directory, ['import', 'web/app', pattern]).stderr).toContain('2 read = 2 stored');
  });

  it('with no match are an error', () => {
    const result = sluice(folderWith(FILES), ['run', 'rules.sls', '*.txt']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('*.txt') });
  });
});

describe('sluice import', () => {
  const lateBytes = Buffer.concat([Buffer.from('ok\n'.repeat(200_000)), GBK_TEXT]);

  it.each([
    ['undecodable bytes', lateBytes, 200_001],
    ['a lone surrogate', '{"a":"\\\\ud800 \\ud83d\\ude00"}\n{"a":"\\ud83d"}\n', 2],
  ])('stores no file if a later one has %s', (_title, contents, line) => {
    const directory = folderWith({ 'a.log': 'ok\n', 'b.log': contents });
    const { status, stderr } = sluice(directory, ['import', 'web/app', 'a.log', 'b.log']);
    expect(stderr).toMatch(new RegExp(`b\\.log: Nothing was stored\\. Line ${line} .*--encoding`));
    expect(status).toBe(2);
    expect(existsSync(path.join(directory, '.home'))).toBe(false);
  });

  it('checks a file on standard input too, and then reads all of it', () => {
    const directory = folderWith({ 'a.log': GBK_TEXT });
    const importRedirected = (...options: string[]) => {
      const descriptor = openSync(path.join(directory, 'a.log'), 'r');
      const env = { ...process.env, SLUICE_HOME: path.join(directory, '.home') };
      const args = [SLUICE, 'import', 'web/app', ...options];
      const { stderr } = spawnSync(process.execPath, args, { env, stdio: [descriptor], encoding: 'utf8' });
      closeSync(descriptor);
      return stderr;
    };
    expect(importRedirected()).toContain('Nothing was stored');
    expect(importRedirected('--encoding', 'gbk')).toContain('1 read = 1 stored');
  });

  it('stops a pipe before undecodable bytes', () => {
    const { status, stderr } = sluice(folderWith(), ['import', 'web/app'], GBK_TEXT);
    expect(stderr).toMatch(/Line 1 .*--encoding.*\n0 read = 0 stored/);
    expect(status).toBe(2);
  });

  it('stores a U+FFFD that the input itself has', () => {
    const directory = folderWith({ 'a.log': 'x\ufffd\n', 'b.log': Buffer.from('\ufeffx\ufffd\n', 'utf16le') });
    expect(sluice(directory, ['import', 'web/app', 'a.log', 'b.log']).stderr).toContain('2 read = 2 stored');
  });
});

it('reads a gzipped fixture in the encoding that is named beside it', () => {
  const directory = folderWith({
    'job.yml': `kind: transformation
name: plans
source: { project: web, logstore: raw }
targets: [{ name: clean, project: web, logstore: clean }]
fixtures: { res_rds_mysql: { plans: plans.csv.gz } }`,
    'rules.sls': 'e_table_map(res_rds_mysql("h", "u", "", "d", table="plans"), "id", "plan")',
    'plans.csv.gz': gzipSync(Buffer.concat([Buffer.from('sep=;\nid;plan\n2;'), GBK_TEXT])),
    '.plans.csv.gz.sluice.json': '{"encoding": "gbk"}',
  });
  expect(parseFields(sluice(directory, ['run', '.'], '{"id":2}').stdout)).toEqual([{ id: '2', plan: '日志' }]);
});

describe('--header and --no-header', () => {
  const FILES = { 'rules.sls': '', 'a.csv': 'ann,30\nbo,25\n' };
  const WITH_HEADER = [{ ann: 'bo', 30: '25' }];

  it('are named by the warning, and overrule the inference', () => {
    const directory = folderWith(FILES);
    expect(sluice(directory, ['run', 'rules.sls', 'a.csv']).stderr).toContain('pass --header');
    const { stdout, stderr } = sluice(directory, ['run', 'rules.sls', 'a.csv', '--header']);
    expect(parseFields(stdout)).toEqual(WITH_HEADER);
    expect(stderr).not.toContain('warning');
  });

  it('overrule the options file, which applies without them', () => {
    const directory = folderWith({ ...FILES, '.a.csv.sluice.json': '{"header": true}' });
    expect(parseFields(sluice(directory, ['run', 'rules.sls', 'a.csv']).stdout)).toEqual(WITH_HEADER);
    expect(parseFields(sluice(directory, ['run', 'rules.sls', 'a.csv', '--no-header']).stdout)).toEqual([
      { column_1: 'ann', column_2: '30' },
      { column_1: 'bo', column_2: '25' },
    ]);
  });
});

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { folderWith } from '../../tests/support/cli.ts';
import { writeAtomicallySync } from './atomic-file.ts';
import { saveFile } from './files.ts';

const createFile = () => path.join(folderWith({ 'rules.sls': 'old' }), 'rules.sls');
const createRenameError = (code: string) => Object.assign(new Error(code), { code, syscall: 'rename' });
const failRename = (code: string) => (_from, _to, callback) => callback(createRenameError(code));
const readDirectory = (file: string) => [fs.readdirSync(path.dirname(file)), fs.readFileSync(file, 'utf8')];

afterEach(() => vi.restoreAllMocks());

it.each(['EPERM', 'EACCES', 'EBUSY'])('saves once a rename no longer fails with %s', async (code) => {
  const file = createFile();
  const rename = vi
    .spyOn(fs, 'rename')
    .mockImplementationOnce(failRename(code))
    .mockImplementationOnce(failRename(code));
  await saveFile(file, 'new');
  expect(rename).toHaveBeenCalledTimes(3);
  expect(readDirectory(file)).toEqual([['rules.sls'], 'new']);
});

it('does not let a retried save overwrite a later one', async () => {
  const file = createFile();
  vi.spyOn(fs, 'rename').mockImplementationOnce(failRename('EPERM'));
  await Promise.all([saveFile(file, 'first'), saveFile(file, 'second')]);
  expect(readDirectory(file)).toEqual([['rules.sls'], 'second']);
});

it('retries a synchronous write too', () => {
  const file = createFile();
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
    throw createRenameError('EPERM');
  });
  writeAtomicallySync(file, 'new');
  expect(readDirectory(file)).toEqual([['rules.sls'], 'new']);
});

it('reports a file that stays locked, and keeps its contents', async () => {
  const file = createFile();
  vi.spyOn(fs, 'rename').mockImplementation(failRename('EPERM'));
  await expect(saveFile(file, 'new')).rejects.toThrow(/Cannot save .*rules\.sls: .*another program has it open/);
  expect(readDirectory(file)).toEqual([['rules.sls'], 'old']);
});

it.skipIf(process.platform === 'win32').each(['writeAtomically', 'writeAtomicallySync'])(
  '%s keeps the old contents when only a part of the new ones fits',
  (name) => {
    const file = createFile();
    const script = `process.on('SIGXFSZ', () => {}); await (await import('./engine/workspace/atomic-file.ts')).${name}(process.argv[1], 'x'.repeat(1e5))`;
    const { stderr } = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, '-e', script, file]);
    expect(String(stderr)).toContain('EFBIG');
    expect(readDirectory(file)).toEqual([['rules.sls'], 'old']);
  },
);

import path from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../tests/support/cli.ts';
import { expandPattern, expandPatternSync, splitPattern } from './glob.ts';

const FILES = ['Program Files (x86)/a.log', 'Program Files (x86)/b.log', '[x]{1,2}/c/d.log', 'e[1].log', 'e1.log'];

it.each([
  ['Program Files (x86)/*.log', FILES.slice(0, 2)],
  ['[x]{1,2}/**/*.log', [FILES[2]]],
  ['e[1].log', ['e[1].log']],
  ['e[12].log', ['e1.log']],
  ['*', ['e1.log', 'e[1].log']],
  ['absent/*.log', []],
])('expands %s, relative or absolute', async (pattern, expected) => {
  const cwd = folderWith(Object.fromEntries(FILES.map((file) => [file, ''])));
  expect(expandPatternSync(pattern, cwd)).toEqual(expected);
  expect(await expandPattern(path.join(cwd, pattern), '/')).toEqual(expected.map((file) => path.join(cwd, file)));
});

it.each([
  ['C:\\Program Files (x86)\\App', '\\logs*\\*.log', 'logs*/*.log'],
  ['\\\\host\\share\\[old]', '\\**\\*.log', '**/*.log'],
])('takes the Windows directory %s literally', (directory, rest, relativeGlob) => {
  const exists = (candidate) => directory.startsWith(candidate);
  expect(splitPattern(directory + rest, 'D:\\', path.win32, exists)).toEqual({ directory, relativeGlob });
});

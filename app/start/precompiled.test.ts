import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../tests/support/cli.ts';

/** Reports whether V8 accepted a code cache for the precompiled script. */
const REPORT_CACHE = `import vm from 'node:vm';
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (options?.filename?.endsWith('precompiled.js')) process.send({ isCached: this.cachedDataRejected === false });
  }
};`;

async function startPreview(program: string, cacheDirectory: string) {
  const child = fork(program, [String(process.pid), folderWith({})], {
    env: { ...process.env, SLUICE_CODE_CACHE_DIRECTORY: cacheDirectory },
    execArgv: ['--import', `data:text/javascript,${encodeURIComponent(REPORT_CACHE)}`],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [{ isCached }] = await once(child, 'message');
  return isCached;
}

it("gives previews the build's code cache", async () => {
  expect(await startPreview('dist/preview-child.js', folderWith({}))).toBe(true);
});

it("keeps a code cache for previews on a runtime that the build has none for, such as Electron's", async () => {
  const app = folderWith({ 'package.json': '{"type": "module"}' });
  cpSync('dist', path.join(app, 'dist'), {
    recursive: true,
    filter: (file) => !/\.cache$|types$|renderer$/.test(file),
  });
  symlinkSync(path.resolve('node_modules'), path.join(app, 'node_modules'), 'junction');
  const program = path.join(app, 'dist/preview-child.js');
  const cacheDirectory = folderWith({ 'precompiled-earlier.cache': '' });

  expect(await startPreview(program, cacheDirectory)).toBe(false);
  const builtCaches = readdirSync('dist').filter((name) => name.endsWith('.cache'));
  await vi.waitFor(() => expect(readdirSync(cacheDirectory)).toEqual(builtCaches), { timeout: 50_000 });
  expect(await startPreview(program, cacheDirectory)).toBe(true);
});

it('requires the major version of Node that Electron embeds', () => {
  // Electron depends on the type declarations of its own Node.
  const { dependencies } = JSON.parse(readFileSync('node_modules/electron/package.json', 'utf8'));
  const { engines } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(`>=${/\d+/.exec(dependencies['@types/node'])}`).toBe(engines.node);
});

import { once } from 'node:events';
import path from 'node:path';
import { expect, it, vi } from 'vitest';
import { underNode } from '../../tests/desktop/utility-process.ts';
import { folderWith } from '../../tests/support/cli.ts';
import { BackEnd } from './back-end.ts';

function start(program: string) {
  const home = folderWith({
    'stuck.js':
      'process.on("SIGTERM", () => {}); process.parentPort.postMessage({ url: "x" }); setInterval(() => {}, 1000);',
  });
  const { fork, started } = underNode(path.resolve(home, program), home);
  const listener = { ready: vi.fn(), failed: vi.fn() };
  return { backEnd: new BackEnd(fork, undefined, listener), child: started[0], ...listener };
}

it('stops a studio that is still starting, and reports nothing', async () => {
  const { backEnd, child, ready, failed } = start(path.resolve('dist/desktop-studio.js'));
  await backEnd.stop();
  expect([child.exitCode === 0 || child.signalCode === 'SIGKILL', ready.mock.calls, failed.mock.calls]).toEqual([
    true,
    [],
    [],
  ]);
});

it('kills a studio that does not stop when asked', async () => {
  const { backEnd, child, failed } = start('stuck.js');
  await once(child, 'message');
  await backEnd.stop();
  expect([child.signalCode, failed.mock.calls]).toEqual(['SIGKILL', []]);
});

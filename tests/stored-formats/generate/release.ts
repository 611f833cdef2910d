import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { READER_KEY } from '../shop.ts';

/** Keeps the machine's host name out of holds and diagnostics. */
const SET_HOSTNAME = `data:text/javascript,${encodeURIComponent(
  "import os from 'node:os'; import module from 'node:module'; os.hostname = () => 'node1'; module.syncBuiltinESMExports();",
)}`;
const createClockShift = (offsetMs: number) =>
  `data:text/javascript,${encodeURIComponent(`const { now } = Date; Date.now = () => now() + ${offsetMs};`)}`;
const WAIT_TIMEOUT_MS = 120_000;

/** Runs the built `sluice` of the checkout in `directory`, with `home` as SLUICE_HOME. */
export function createRelease(directory: string, home: string) {
  const nodeArguments = ['--import', SET_HOSTNAME, path.resolve(directory, 'dist/sluice.js')];
  const env = {
    PATH: process.env.PATH,
    HOME: path.dirname(home),
    SLUICE_HOME: home,
    SHOP_READER_SECRET: READER_KEY.secret,
  };
  return {
    home,
    runCommand(args: string[], input = '', variables = {}): void {
      const result = spawnSync(process.execPath, [...nodeArguments, ...args], { input, env: { ...env, ...variables } });
      if (result.status !== 0) throw new Error(`sluice ${args.join(' ')}: ${result.stdout}${result.stderr}`);
    },

    /** Starts a command that prints its URL. `clockOffsetMs` is added to its `Date.now`. */
    async startServer(args: string[], clockOffsetMs = 0) {
      const child = spawn(process.execPath, ['--import', createClockShift(clockOffsetMs), ...nodeArguments, ...args], {
        env,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      process.once('exit', () => child.kill('SIGKILL'));
      const [url] = await once(createInterface(child.stdout), 'line');
      return { url, stop: (signal: NodeJS.Signals = 'SIGTERM') => child.kill(signal) && once(child, 'close') };
    },
  };
}

export type Release = ReturnType<typeof createRelease>;

export async function waitUntil(condition: () => Promise<unknown>): Promise<void> {
  for (const deadline = Date.now() + WAIT_TIMEOUT_MS; !(await condition()); await sleep(100))
    if (Date.now() > deadline) throw new Error(`Timed out after ${WAIT_TIMEOUT_MS} ms waiting for ${condition}`);
}

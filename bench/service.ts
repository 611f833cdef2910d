import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { SLUICE } from './measure.ts';

/** Starts the built `sluice serve` on a data folder. `stop` gives its exit status. */
export async function launchService(data: string, env: NodeJS.ProcessEnv, args: readonly string[] = []) {
  const service = spawn(process.execPath, [SLUICE, 'serve', '--data', data, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const closed = once(service, 'close').then(([status]) => status as number | null);
  const stop = (signal?: NodeJS.Signals) => {
    service.kill(signal);
    return closed;
  };
  for await (const url of createInterface(service.stdout)) return { url, stop, pid: service.pid };
  throw new Error(`sluice serve ended with status ${await closed}.`);
}

/** Runs the service while `use` works with its URL. */
export async function withService(data: string, env: NodeJS.ProcessEnv, use: (url: string) => unknown): Promise<void> {
  const { url, stop } = await launchService(data, env);
  try {
    await use(url);
  } finally {
    if ((await stop()) !== 0) process.exitCode = 1;
  }
}

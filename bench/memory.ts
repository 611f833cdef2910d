// `npm run bench:memory`: the peak memory of `sluice run` on a long input that comes through a pipe.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Command } from 'commander';
import { PRINT_PEAK, peakIn, positive, printTable, SLUICE } from './measure.ts';
import { OWN_WORKLOADS, type Workload, workloadsIn } from './workload.ts';

const program = new Command('npm run bench:memory --')
  .argument('[folder]', 'scripts, with a make-logs.ts or .mjs there or in ../tools', OWN_WORKLOADS)
  .option('--gigabytes <size>', 'input for each workload', positive, 10)
  .option('--only <names...>', 'the workloads to run')
  .parse();
const { gigabytes, only } = program.opts<{ gigabytes: number; only?: string[] }>();

/** Fresh lines throughout: repeated ones would hide a cache that grows. */
async function* inputFor({ generator, name }: Workload): AsyncGenerator<Buffer> {
  const maker = spawn(process.execPath, [generator, name, '1000000000000'], { stdio: ['ignore', 'pipe', 'inherit'] });
  let left = gigabytes * 1e9;
  for await (const chunk of maker.stdout as AsyncIterable<Buffer>) {
    left -= chunk.length;
    if (left <= 0 && chunk.includes('\n')) {
      maker.kill();
      return yield chunk.subarray(0, chunk.lastIndexOf('\n') + 1);
    }
    yield chunk;
  }
  throw new Error(`${generator} ended early.`);
}

async function measure(workload: Workload): Promise<string[]> {
  const start = performance.now();
  const sluice = spawn(process.execPath, [...PRINT_PEAK, SLUICE, 'run', workload.rules], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  let ending: Buffer = Buffer.alloc(0);
  sluice.stdout.on('data', (chunk: Buffer) => {
    ending = Buffer.concat([ending, chunk.subarray(-100)]).subarray(-100);
  });
  const [[status]] = await Promise.all([
    once(sluice, 'close'),
    pipeline(Readable.from(inputFor(workload)), sluice.stdin),
  ]);
  if (status !== 0) throw new Error(`sluice run ended with status ${status}.`);
  const seconds = (performance.now() - start) / 1000;
  return [workload.name, `${peakIn(ending.toString()).toFixed(0)} MB`, `${seconds.toFixed(0)} s`];
}

const rows = [[`${gigabytes} GB through a pipe`, 'Peak memory', 'Time, with making the input']];
for (const workload of workloadsIn(program.processedArgs[0], only)) rows.push(await measure(workload));
printTable(rows);

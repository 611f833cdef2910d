// `npm run bench`: Sluice beside Vector's VRL and plain JavaScript, file to files, as whole processes.
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { cpus } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { median, positive, printTable, SLUICE, scratchFolder, type Timed, timeProcess } from './measure.ts';
import { requireSameEvents } from './same-events.ts';
import { OWN_WORKLOADS, type Workload, workloadsIn, writeInput } from './workload.ts';

const CONTENDERS = ['Sluice', 'Two threads', 'VRL', 'JavaScript'] as const;
type Contender = (typeof CONTENDERS)[number];
type Clock = 'wall' | 'cpu';
type Runs = ReadonlyMap<Contender, readonly Timed[]>;

/** How many times as fast the first is as the second. */
const RATIOS: readonly (readonly [heading: string, Contender, Contender])[] = [
  ['Against VRL', 'Sluice', 'VRL'],
  ['Against JavaScript', 'Sluice', 'JavaScript'],
  ['Two against one', 'Two threads', 'Sluice'],
];

const program = new Command('npm run bench --')
  .argument('[folder]', 'scripts, with a make-logs.ts or .mjs there or in ../tools', OWN_WORKLOADS)
  .option('--lines <count>', 'lines of input for each workload', positive, 1_000_000)
  .option('--runs <count>', 'timed runs of each program', positive, 5)
  .option('--only <names...>', 'the workloads to run')
  .option('--no-vrl', 'leave VRL out')
  .parse();
const options = program.opts<{ lines: number; runs: number; only?: string[]; vrl: boolean }>();
const scratch = scratchFolder();
const input = path.join(scratch, 'input.log');
const outputOf = (contender: Contender): string => path.join(scratch, contender);

function buildHarness(): string | undefined {
  const target = path.resolve(process.env.CARGO_TARGET_DIR ?? 'bench/vrl/target');
  const build = ['build', '--release', '--manifest-path', 'bench/vrl/Cargo.toml', '--target-dir', target];
  const { error, status } = spawnSync('cargo', build, { stdio: 'inherit' });
  if (error) return void console.log('VRL is skipped: cargo is not installed.');
  if (status !== 0) throw new Error('The VRL harness did not build. Pass --no-vrl to go on without it.');
  return path.join(target, 'release', 'vrl-harness');
}

async function formatOfInput(): Promise<string> {
  const file = await open(input);
  const { buffer } = await file.read(Buffer.alloc(1)).finally(() => file.close());
  return buffer.toString() === '{' ? 'jsonl' : 'lines';
}

/** Each command takes its output folder last. */
async function commandsFor({ rules, vrl, javascript }: Workload, harness?: string): Promise<Map<Contender, string[]>> {
  const sluice = (threads: string) => [process.execPath, SLUICE, 'run', rules, input, '--threads', threads, '--out'];
  const commands = new Map<Contender, string[]>().set('Sluice', sluice('1')).set('Two threads', sluice('2'));
  if (harness && vrl) commands.set('VRL', [harness, vrl, await formatOfInput(), input]);
  if (javascript) commands.set('JavaScript', [process.execPath, javascript, input]);
  return commands;
}

function timeRound(commands: ReadonlyMap<Contender, readonly string[]>): Timed[] {
  return [...commands].map(([contender, command]) => {
    rmSync(outputOf(contender), { recursive: true, force: true });
    mkdirSync(outputOf(contender));
    return timeProcess([...command, outputOf(contender)]);
  });
}

async function race(workload: Workload, harness?: string): Promise<Runs> {
  writeInput(workload, options.lines, input);
  const commands = await commandsFor(workload, harness);
  const contenders = [...commands.keys()];
  const rounds = [timeRound(commands)];
  await requireSameEvents(outputOf('Sluice'), contenders.slice(1).map(outputOf));
  const megabytes = (statSync(input).size / 1e6).toFixed(0);
  console.log(`${workload.name}, ${megabytes} MB: the same events from ${contenders.join(', ')}`);
  while (rounds.length < options.runs) rounds.push(timeRound(commands));
  return new Map(contenders.map((contender, n) => [contender, rounds.flatMap((round) => round[n] ?? [])]));
}

function report(results: ReadonlyMap<string, Runs>, clock: Clock): void {
  const seconds = (runs: Runs, who: Contender) => median(runs.get(who)?.map((run) => run[clock]) ?? []);
  const show = (value: number, unit: string) => (Number.isNaN(value) ? '' : value.toFixed(2) + unit);
  const geometricMean = (values: readonly number[]) =>
    Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
  const row = (name: string, timeOf: (who: Contender) => number) => [
    name,
    ...CONTENDERS.map((who) => show(timeOf(who), ' s')),
    ...RATIOS.map(([, faster, slower]) => show(timeOf(slower) / timeOf(faster), 'x')),
  ];
  printTable([
    [clock === 'wall' ? 'Wall time' : 'CPU time', ...CONTENDERS, ...RATIOS.map(([heading]) => heading)],
    ...[...results].map(([name, runs]) => row(name, (who) => seconds(runs, who))),
    row('Geometric mean', (who) => geometricMean([...results.values()].map((runs) => seconds(runs, who)))),
  ]);
}

const workloads = workloadsIn(program.processedArgs[0], options.only);
const harness = options.vrl ? buildHarness() : undefined;
const results = new Map<string, Runs>();
for (const workload of workloads) results.set(workload.name, await race(workload, harness));
console.log(`\n${options.lines.toLocaleString('en')} lines, medians of ${options.runs}; Sluice is on one thread.`);
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
report(results, 'wall');
report(results, 'cpu');

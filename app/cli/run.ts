import { availableParallelism } from 'node:os';
import { type Command, InvalidArgumentError } from 'commander';
import type { InputOptions } from '../../engine/input/index.ts';
import { addInputArgument, expandInputs } from './input.ts';
import { addRulesArgument, loadSqlJob, type RulesOptions } from './rules.ts';

export interface RunOptions extends RulesOptions, InputOptions {
  readonly out?: string;
  readonly force?: boolean;
  readonly follow?: boolean;
  readonly fromEnd?: boolean;
  readonly threads: number;
}

/** One thread reads and writes for all, so more than this gain nothing. */
const USEFUL_THREADS = 8;
const MOST_THREADS = 64;

const EXAMPLES = `
Each output is printed as {"target", "fields"}. Failed events, problems and the ledger go to standard error.

Examples:
  sluice run rules.sls access.log
  zcat old/*.gz | sluice run rules.sls --out routed
  sluice run rules.sls --follow '/var/log/app/*.log'
  sluice run my-job export.csv --encoding gbk -p region=east
  sluice run rules.sls app.log --multiline '^\\d{4}-\\d\\d-\\d\\d '`;

function threadCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MOST_THREADS)
    throw new InvalidArgumentError(`Give a number from 1 to ${MOST_THREADS}.`);
  return Number(text);
}

export function addRunCommand(program: Command): void {
  addInputArgument(addRulesArgument(program.command('run')))
    .description("run rules, or a Scheduled SQL job's windows, on log files")
    .option('--out <dir>', 'write <target>.jsonl for each target, and _failed.jsonl')
    .option('--force', 'write to a folder that is not empty')
    .option(
      '--threads <count>',
      'threads for large input; the order is kept',
      threadCount,
      Math.min(availableParallelism(), USEFUL_THREADS),
    )
    .addHelpText('after', EXAMPLES)
    .action(async (rules: string, patterns: string[], options: RunOptions) => {
      const inputs = expandInputs(patterns, options);
      const sqlJob = await loadSqlJob(rules);
      if (sqlJob) {
        process.exitCode = await (await import('./sql-job.ts')).runSqlJob(sqlJob, inputs, options);
        return;
      }
      const { runRules } = await import('./run-rules.ts');
      process.exitCode = await runRules(rules, inputs, options);
    });
}

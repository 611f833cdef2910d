import type { Command } from 'commander';
import type { InputOptions } from '../../engine/input/index.ts';
import { addConnectionOptions, type ConnectionOptions } from './connection-options.ts';
import { addInputOptions, expandInputs } from './input.ts';
import { addParameterOption, type RulesOptions } from './rules.ts';

export interface DiffOptions extends RulesOptions, ConnectionOptions, InputOptions {
  readonly json?: boolean;
}

export const PUBLISHED = ':published';

const EXAMPLES = `
Both versions run on the same events, with the clock and randomness frozen. The report is Markdown.
A script that is compared with a job runs with that job's targets, parameters and resources.

Examples:
  sluice diff old.sls new.sls access.log
  sluice diff <(git show main:my-job/rules.sls) my-job my-job/samples/* > report.md
  sluice diff :published my-job my-job/samples/* --to production
  zcat old/*.gz | sluice diff old.sls new.sls --json | jq .moves

Exit status: 0 done, changes or not; 1 done, but events fail under the new rules; 2 could not run.`;

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('show what a change of rules does to events')
    .argument('<old>', `a script, a job folder, or ${PUBLISHED} for the new job's published version`)
    .argument('<new>', 'a script, or a job folder')
    .argument('[input...]', 'log files or globs, plain or gzipped; standard input if there are none, or for -')
    .option('--json', 'print {unchanged, changed, moves: [{from, to, count}], groups, unreached, …}');
  addInputOptions(addConnectionOptions(addParameterOption(command)))
    .addHelpText('after', EXAMPLES)
    .action(async (before: string, after: string, inputs: string[], options: DiffOptions) => {
      const { diffRules } = await import('./diff-rules.ts');
      process.exitCode = await diffRules({ before, after }, expandInputs(inputs), options);
    });
}

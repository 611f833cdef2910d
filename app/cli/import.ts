import type { Command } from 'commander';
import type { InputOptions } from '../../engine/input/index.ts';
import type { LogstoreRef } from '../../engine/remote/index.ts';
import { addLogstoreArgument, type ConnectionOptions } from './connection-options.ts';
import { addInputArgument, expandInputs } from './input.ts';

export interface ImportOptions extends ConnectionOptions, InputOptions {
  readonly create?: boolean;
  readonly follow?: boolean;
  readonly fromEnd?: boolean;
}

const EXAMPLES = `
An event keeps its __time__, __topic__, __source__ and __tag__:* fields. One with no __time__ gets the present time.
With --follow, a restart resumes where the last import of the same files into the same logstore stopped.

Examples:
  sluice import web/access access.log
  zcat old/*.gz | sluice import web/access
  sluice import web/app --follow '/var/log/app/*.log'
  sluice import web/orders export.csv --encoding gbk --to staging --create`;

export function addImportCommand(program: Command): void {
  addInputArgument(addLogstoreArgument(program.command('import')))
    .description('write log files into a logstore')
    .option('--create', 'make the project and the logstore if they are missing, as is always done on Local')
    .addHelpText('after', EXAMPLES)
    .action(async (ref: LogstoreRef, inputs: string[], options: ImportOptions) => {
      const { importFiles } = await import('./import-files.ts');
      process.exitCode = await importFiles(ref, expandInputs(inputs, options), options);
    });
}

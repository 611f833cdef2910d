import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addAttachCommand } from './attach.ts';
import { addCaptureCommand } from './capture.ts';
import { addCheckCommand } from './check.ts';
import { addConnectionCommand } from './connection.ts';
import { addDiffCommand } from './diff.ts';
import { addFormatCommand } from './fmt.ts';
import { addHostsCommand } from './hosts.ts';
import { addIdeCommand } from './ide.ts';
import { addImportCommand } from './import.ts';
import { addJobCommands } from './jobs.ts';
import { addQueryCommand } from './query.ts';
import { addRunCommand } from './run.ts';
import { addSecretCommand } from './secret.ts';
import { addServeCommand } from './serve.ts';
import { addTestCommand } from './test.ts';

const EXAMPLES = `
Examples:
  sluice ide                                  open the IDE on the sample jobs
  sluice run rules.sls access.log             print each output as a JSON line
  sluice run my-job access.log --out routed   write a file for each target
  sluice check rules.sls                      find mistakes
  sluice test my-job                          run the job's rule tests
  sluice diff old.sls new.sls access.log      show what an edit does to events
  sluice import web/access access.log         store a log in Local
  sluice query web/access 'status >= 500'     search it
  sluice publish my-job --to production       create or update the job there
  sluice status my-job --to production        see how it is doing

Exit status: 0 done; 1 done, but events failed or errors were found; 2 could not run.`;

export function createProgram(): Command {
  const program = new Command('sluice')
    .description('Write, check and run Simple Log Service transformation rules offline.')
    .version(manifest.version)
    .addHelpText('after', EXAMPLES)
    .exitOverride();

  addIdeCommand(program);
  addRunCommand(program);
  addCheckCommand(program);
  addTestCommand(program);
  addDiffCommand(program);
  addFormatCommand(program);
  addImportCommand(program);
  addQueryCommand(program);
  addCaptureCommand(program);
  addJobCommands(program);
  addConnectionCommand(program);
  addSecretCommand(program);
  addHostsCommand(program);
  addServeCommand(program);
  addAttachCommand(program);

  return program;
}

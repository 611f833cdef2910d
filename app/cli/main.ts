import { CommanderError } from 'commander';
import { messageOf } from '../../engine/python/errors.ts';
import { EXIT } from './exit.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`sluice: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.couldNotRun);
});

// Losing the messages must not end the run.
process.stderr.on('error', () => {});

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) console.error(`sluice: ${messageOf(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
  });

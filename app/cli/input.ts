import { accessSync, closeSync, constants, createReadStream, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { FORMATS } from '../../engine/input/batch.ts';
import { expandPatternSync } from '../../engine/input/glob.ts';
import type { Batch, InputOptions } from '../../engine/input/index.ts';
import { messageOf } from '../../engine/python/errors.ts';
import { fileFault } from '../../engine/workspace/files.ts';
import { readSampleOptions } from '../../engine/workspace/sample-options.ts';

export const STANDARD_INPUT = '-';

export function addInputOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--format <name>', "the input's format; its ending and first lines decide otherwise").choices(FORMATS),
    )
    .option('--encoding <name>', "the input's encoding, such as gbk (default: utf-8)")
    .option('--multiline <regex>', "matches an event's first line; the lines after it join that event")
    .option('--header', "read a table's first row as its column names (default: inferred from the first rows)")
    .option('--no-header', "read a table's first row as an event; the fields are column_1, column_2 and so on");
}

/** For a command that reads files, a pipe or a tail. */
export function addInputArgument(command: Command): Command {
  return addInputOptions(command)
    .argument('[input...]', 'log files or globs, plain or gzipped; standard input if there are none, or for -')
    .option('-f, --follow', 'keep reading as the files grow and rotate, until Ctrl+C')
    .addOption(new Option('--from-end', 'follow, but skip what the files hold already').implies({ follow: true }));
}

export function nameOfInput(input: string): string {
  return input === STANDARD_INPUT ? 'standard input' : input;
}

/**
 * Replaces each glob by the files that it matches, as Windows shells and quoted arguments leave globs unexpanded. A
 * tail expands its own. A glob with no match stays, so that it is reported as a missing file.
 */
export function expandInputs(inputs: readonly string[], options: { follow?: boolean } = {}): string[] {
  if (options.follow) return [...inputs];
  return inputs.flatMap((input) => {
    const matches = input === STANDARD_INPUT ? [] : expandPatternSync(input, process.cwd());
    return matches.length > 0 ? matches : [input];
  });
}

/** Finds an unreadable input before any output is written. */
export function checkReadable(input: string): void {
  try {
    accessSync(input, constants.R_OK);
  } catch (error) {
    throw fileFault('read', input, error);
  }
  if (statSync(input).isDirectory()) throw fileFault('read', input, { code: 'EISDIR' });
}

/** Refuses the file that standard output goes to, whose outputs would be read again without end. */
export function checkNotOutput(input: string): void {
  const output = fstatSync(process.stdout.fd, { bigint: true });
  const file = output.isFile() ? statSync(input, { bigint: true, throwIfNoEntry: false }) : undefined;
  if (file?.ino === output.ino && file.dev === output.dev)
    throw new Error(`${input} is both an input and the output. Send the output to another file.`);
}

/** Gives the inputs that are files. */
export function checkInputs(inputs: readonly string[], options: { follow?: boolean }): string[] {
  const files = inputs.filter((input) => input !== STANDARD_INPUT);
  if (!options.follow) files.forEach(checkReadable);
  else if (!files.length || files.length < inputs.length)
    throw new Error('--follow takes files or globs, not standard input.');
  return files;
}

const READ_BYTES = 512 * 1024;

/** Each chunk overwrites the last: a stream spends more on fresh memory and on waking threads than on reading. */
async function* chunksOfFile(file: string): AsyncGenerator<Uint8Array> {
  const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
  const descriptor = file === STANDARD_INPUT ? 0 : openSync(file, 'r');
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, size);
      await setImmediate();
    }
  } finally {
    if (file !== STANDARD_INPUT) closeSync(descriptor);
  }
}

function chunksOf(input: string): AsyncIterable<Uint8Array> {
  if (input === STANDARD_INPUT) return fstatSync(0).isFile() ? chunksOfFile(input) : process.stdin;
  return statSync(input).isFile() ? chunksOfFile(input) : createReadStream(input);
}

export async function* batchesOf(input: string, options: InputOptions): AsyncGenerator<Batch> {
  for await (const batches of batchGroupsOf(input, options)) yield* batches;
}

/** Returns the command's options, over those that are saved beside the file. */
export async function getInputOptions(
  input: string,
  { format, encoding, multiline, header }: InputOptions,
): Promise<InputOptions> {
  const saved = input === STANDARD_INPUT ? {} : await readSampleOptions(input);
  return {
    format: format ?? saved.format,
    encoding: encoding ?? saved.encoding,
    multiline: multiline ?? saved.multiline,
    header: header ?? saved.header,
  };
}

export async function* batchGroupsOf(input: string, commandOptions: InputOptions): AsyncGenerator<Batch[]> {
  const { readBatchGroups } = await import('../../engine/input/read.ts');
  const isFile = input !== STANDARD_INPUT;
  const options = await getInputOptions(input, commandOptions);
  try {
    yield* readBatchGroups(chunksOf(input), isFile ? input : undefined, options);
  } catch (error) {
    throw new Error(`${nameOfInput(input)}: ${messageOf(error)}`, { cause: error });
  }
}

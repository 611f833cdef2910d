import { createReadStream, fstatSync, statSync } from 'node:fs';
import { checkEncoding, follow, readBatches } from '../../engine/input/index.ts';
import { eventCount } from '../../engine/preview/diff/sentence.ts';
import { messageOf } from '../../engine/python/errors.ts';
import {
  type Client,
  type ImportProgress,
  type ImportResult,
  type LogstoreRef,
  RemoteError,
} from '../../engine/remote/index.ts';
import { figure } from '../../engine/runner/figure.ts';
import { ImportCheckpoints } from '../../engine/workspace/import-checkpoints.ts';
import { meansLocal, showProgress, withService } from './connection-client.ts';
import { EXIT } from './exit.ts';
import type { ImportOptions } from './import.ts';
import { batchesOf, checkInputs, getInputOptions, nameOfInput, STANDARD_INPUT } from './input.ts';
import { noticeLine } from './run-report.ts';

function sumLine({ read, sent, refused, unsure }: ImportProgress): string {
  const rest = { refused, 'perhaps stored': unsure, 'not sent': read - sent - refused - unsure };
  const parts = Object.entries(rest).flatMap(([fate, count]) => (count ? [` + ${figure(count)} ${fate}`] : []));
  return `${figure(read)} read = ${figure(sent)} stored${parts.join('')}`;
}

/** Gives the exit status. */
function report(input: string, { notices, refusals, failure, unsure, cancelled }: ImportResult): number {
  for (const notice of notices)
    console.error(noticeLine(input, notice) + (notice.count > 1 ? ` (${figure(notice.count)} times in all)` : ''));
  for (const { message, count, firstEvent } of refusals)
    console.error(`${input}: error: event ${figure(firstEvent)} was not sent. ${message} (${eventCount(count)})`);
  if (failure !== undefined || cancelled) {
    const reason = failure?.replace(`${input}: `, '') ?? 'It was interrupted.';
    console.error(`sluice: stopped in ${input}. ${reason}`);
    if (unsure)
      console.error(`No answer came for ${eventCount(unsure)}. Query the logstore before sending them again.`);
    return EXIT.couldNotRun;
  }
  return refusals.length > 0 || notices.some(({ level }) => level === 'error') ? EXIT.faults : EXIT.done;
}

/** Refuses text that cannot be stored, in every input that can be read twice. */
async function checkFileEncodings(inputs: readonly string[], options: ImportOptions): Promise<void> {
  for (const input of inputs.length ? inputs : [STANDARD_INPUT]) {
    const isStandardInput = input === STANDARD_INPUT;
    if (!(isStandardInput ? fstatSync(0) : statSync(input)).isFile()) continue;
    // A read at an explicit offset leaves the descriptor's own offset for the import.
    const batches = isStandardInput
      ? readBatches(
          createReadStream('', { fd: 0, start: 0, autoClose: false }).iterator({ destroyOnReturn: false }),
          undefined,
          options,
        )
      : batchesOf(input, await getInputOptions(input, options));
    await checkEncoding(batches).catch((error: unknown) => {
      throw new Error(`${nameOfInput(input)}: ${messageOf(error)}`, { cause: error });
    });
  }
}

/** Returns whether it created the logstore. */
async function prepare(client: Client, ref: LogstoreRef, options: ImportOptions): Promise<boolean> {
  if (options.create || meansLocal(options)) {
    const isCreated = await client.ensureLogstore(ref);
    if (isCreated) console.error(`Created ${ref.project}/${ref.logstore}.`);
    return isCreated;
  }
  await client.getLogstore(ref).catch((error: unknown) => {
    if (error instanceof RemoteError && error.code.endsWith('NotExist')) error.message += ' Add --create to make it.';
    throw error;
  });
  return false;
}

/** Does `sluice import`, and gives its exit status. */
export async function importFiles(
  ref: LogstoreRef,
  inputs: readonly string[],
  options: ImportOptions,
): Promise<number> {
  const files = checkInputs(inputs, options);
  if (!options.follow) await checkFileEncodings(inputs, options);
  const total: ImportProgress = { read: 0, sent: 0, refused: 0, unsure: 0 };

  const exit = await withService(options, async ({ client, connection }, signal) => {
    const savedCheckpoints = new ImportCheckpoints(connection.kind === 'local' ? 'local' : connection.endpoint, ref);
    if (await prepare(client, ref, options)) await savedCheckpoints.clear();
    if (!inputs.length && process.stdin.isTTY) console.error('Reading standard input; end it with Ctrl+D.');
    const onProgress = ({ sent }: ImportProgress) => showProgress(`${figure(total.sent + sent)} stored`);
    const send = async (input: string) => {
      if (!options.follow) return client.import(ref, batchesOf(input, options), { onProgress, signal });
      const checkpoints = await savedCheckpoints.load();
      const batches = follow(files, { ...options, from: options.fromEnd ? 'end' : 'start', checkpoints }, signal);
      // Ctrl+C is how a tail ends, so what it has read is still sent.
      return client.import(ref, batches, {
        onProgress,
        onCheckpoint: (checkpoint) => savedCheckpoints.save(checkpoint),
        onTailProblem: (path, message) => console.error(`${path}: ${message}`),
      });
    };

    let status: number = EXIT.done;
    for (const input of options.follow ? [files.join(', ')] : inputs.length ? inputs : [STANDARD_INPUT]) {
      const result = await send(input);
      showProgress('');
      for (const count of ['read', 'sent', 'refused', 'unsure'] as const) total[count] += result[count];
      status = Math.max(status, report(nameOfInput(input), result));
      if (status === EXIT.couldNotRun) break;
    }
    // An open pipe would keep the process waiting.
    if (status === EXIT.couldNotRun) process.stdin.destroy();
    return status;
  });
  console.error(sumLine(total));
  return exit;
}

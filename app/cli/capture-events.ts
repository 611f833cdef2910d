import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import path from 'node:path';
import { eventCount } from '../../engine/preview/diff/sentence.ts';
import type { CaptureResult, LogstoreRef } from '../../engine/remote/index.ts';
import { renameWithRetry } from '../../engine/workspace/atomic-file.ts';
import { fileFault } from '../../engine/workspace/files.ts';
import type { CaptureOptions } from './capture.ts';
import { showProgress, withClient } from './connection-client.ts';
import { rangeOf } from './connection-options.ts';

type Capture = (write: (lines: string) => unknown) => Promise<CaptureResult>;

/** The file appears only once it is whole. */
async function intoFile(file: string, capture: Capture): Promise<CaptureResult> {
  const fail = (error: unknown) => Promise.reject(fileFault('save', file, error));
  const draft = path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}`);
  await mkdir(path.dirname(file), { recursive: true }).catch(fail);
  const handle = await open(draft, 'wx').catch(fail);
  try {
    const result = await capture((lines) => handle.appendFile(lines).catch(fail)).finally(() => handle.close());
    await renameWithRetry(draft, file).catch(fail);
    return result;
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes to `out` or to standard output, and says how many events that was. */
export async function captureInto(
  { out, force }: Pick<CaptureOptions, 'out' | 'force'>,
  signal: AbortSignal,
  capture: Capture,
): Promise<void> {
  if (out !== undefined && !force && existsSync(out)) throw new Error(`${out} exists. Add --force to replace it.`);
  const print = (lines: string) => process.stdout.write(lines) || once(process.stdout, 'drain', { signal });
  const { events, cut } = await (out === undefined
    ? capture(print)
    : intoFile(out, capture).finally(() => showProgress('')));
  console.error(cut ? `Stopped at the limit of ${eventCount(events)}; more match.` : `${eventCount(events)} captured`);
}

/** Does `sluice capture`. */
export async function captureTo(ref: LogstoreRef, query: string, options: CaptureOptions): Promise<void> {
  const request = { ...ref, ...rangeOf(options), query, limit: options.limit };
  const onProgress =
    options.out === undefined ? undefined : ({ events }: { events: number }) => showProgress(eventCount(events));
  await withClient(options, (client, signal) =>
    captureInto(options, signal, (write) => client.capture(request, write, { signal, onProgress })),
  );
}

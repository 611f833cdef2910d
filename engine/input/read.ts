import type { Batch, InputOptions } from './batch.ts';
import { gunzipped } from './gunzip.ts';
import { prepareOptions, Reader } from './reader.ts';

function settlesWithin(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    // After a busy spell timers run first; the immediate lets input that has already come go ahead.
    const timer = setTimeout(() => setImmediate(resolve, false), milliseconds);
    const done = () => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(done, done);
  });
}

/** Reads only as fast as its batches are taken. `name` is the file's, if there is one, for its ending. */
export async function* readBatches(
  bytes: AsyncIterable<Uint8Array>,
  name: string | undefined,
  options: InputOptions = {},
): AsyncGenerator<Batch> {
  for await (const batches of readBatchGroups(bytes, name, options)) yield* batches;
}

/** As `readBatches`, with those that are ready at once together. Each chunk is done with before the next is asked for. */
export async function* readBatchGroups(
  bytes: AsyncIterable<Uint8Array>,
  name: string | undefined,
  options: InputOptions,
): AsyncGenerator<Batch[]> {
  await prepareOptions(options);
  const reader = new Reader(name, options);
  const source = bytes[Symbol.asyncIterator]();
  const chunks = gunzipped(source);
  try {
    for (;;) {
      const coming = chunks.next();
      while (reader.idleTimeout !== undefined && !(await settlesWithin(coming, reader.idleTimeout))) {
        yield [...reader.idle()];
      }
      let next: IteratorResult<Uint8Array>;
      try {
        next = await coming;
      } catch (error) {
        yield [...reader.end()];
        throw error;
      }
      if (next.done) return yield [...reader.end()];
      yield [...reader.write(next.value)];
    }
  } finally {
    // Not awaited: on a silent pipe these wait for the read that is under way.
    void Promise.allSettled([chunks.return(undefined), source.return?.()]);
  }
}

import { appendFileSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test } from 'vitest';
import { follow, parseBatch } from '../../engine/input/index.ts';

/** Batches are pulled only inside `until`, so whatever a test does in between happens during a pause. */
function createTail(directory) {
  let stop = new AbortController();
  let batches: AsyncGenerator;
  const tail = {
    events: [],
    contents: [],
    files: [],
    codes: [],
    checkpoints: new Map(),
    path: (name) => join(directory, name),
    append: (name, text) => appendFileSync(tail.path(name), text),
    rename: (from, to) => renameSync(tail.path(from), tail.path(to)),
    start(patterns, options = {}) {
      stop = new AbortController();
      batches = follow(patterns, { cwd: directory, ...options }, stop.signal);
    },
    /** Starts from the checkpoints that earlier tails gave. */
    resume(patterns, options = {}) {
      tail.start(patterns, { ...options, checkpoints: [...tail.checkpoints.values()] });
    },
    /** Ends the tail after its next checkpoint, without what its readers hold. */
    async kill() {
      const previous = JSON.stringify([...tail.checkpoints]);
      await tail.until(() => JSON.stringify([...tail.checkpoints]) !== previous);
      await batches.return(undefined);
    },
    /** The notice of a missing file shows that the others have been opened. */
    async startAtEnd(name) {
      tail.start([name, 'absent'], { from: 'end' });
      await tail.until(() => tail.codes.includes('file-missing'));
    },
    async until(isDone) {
      while (!isDone()) {
        const { done, value } = await batches.next();
        if (done) return;
        const { events, notices } = parseBatch(value);
        tail.events.push(...events.map((event) => event.toFields()));
        tail.contents.push(...events.map((event) => event.getNamed('content')));
        tail.files.push(...events.map(() => basename(value.path)));
        for (const checkpoint of value.checkpoints ?? []) tail.checkpoints.set(checkpoint.path, checkpoint);
        tail.codes.push(...notices.map(({ code }) => code));
      }
    },
    async take(count) {
      await tail.until(() => tail.events.length >= count);
      return tail.contents;
    },
    stop() {
      stop.abort();
      return tail.until(() => false);
    },
  };
  return tail;
}

export const it = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  tail: async ({}, use) => {
    const directory = mkdtempSync(join(tmpdir(), 'sluice-tail-'));
    const tail = createTail(directory);
    await use(tail);
    await tail.stop();
    rmSync(directory, { recursive: true });
  },
});

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../python/errors.ts';
import type { Batch } from './batch.ts';
import type { PathCheckpoint } from './checkpoint.ts';
import { prepareOptions } from './reader.ts';
import type { TailedFile } from './tailed-file.ts';
import { type FollowOptions, TailedSet } from './tailed-set.ts';

/** Polling works alike on every system, network drives and container mounts included. */
const READ_MILLISECONDS = 50;
const SCAN_MILLISECONDS = 200;
/** How long a new file that begins like a known one waits, in case it is a rotation's copy. */
const COPY_MILLISECONDS = 1000;
/** A renamed or deleted file's unfinished last line is given after this much silence. */
const DRAIN_MILLISECONDS = 2000;
/** A renamed file stays open for this much silence, as its writer may not have reopened yet. */
const LINGER_MILLISECONDS = 300_000;

export interface FileBatch extends Batch {
  /** Absolute; or the pattern, in the notice that nothing matches it. */
  readonly path: string;
  /** With the option `checkpoints`: those that have changed. They are valid once this batch and all before it are stored. */
  readonly checkpoints?: readonly PathCheckpoint[];
}

function* from(file: TailedFile, batches: Iterable<Batch>): Generator<FileBatch> {
  for (const batch of batches) yield { ...batch, path: file.path };
}

class Follower {
  readonly #failed = new WeakSet<TailedFile>();
  readonly #drained = new WeakSet<TailedFile>();
  readonly #readableAt = new WeakMap<TailedFile, number>();
  /** The last checkpoint given for each path, as JSON. */
  readonly #lastCheckpoints = new Map<string, string>();
  private readonly set: TailedSet;
  private readonly options: FollowOptions;

  constructor(set: TailedSet, options: FollowOptions) {
    this.set = set;
    this.options = options;
  }

  /** Reads a chunk of each file, so that a busy one cannot starve the rest. Returns whether any had one. */
  async *round(): AsyncGenerator<FileBatch, boolean> {
    const busy = new Set<string>();
    for (const file of [...this.set.files.values()]) {
      // A rotated file is drained before its successor is read.
      if (busy.has(file.origin) || !this.set.files.has(file.identity)) continue;
      try {
        if (this.#failed.has(file)) {
          if (!file.isMatched) await this.set.drop(file);
          else if (!(await file.read())) this.#retry(file);
        } else if (!(await this.#mayBeCopy(file)) && (yield* this.#step(file))) {
          busy.add(file.origin);
        }
      } catch (error) {
        this.#fail(file, error);
      }
    }
    yield* this.#reports();
    yield* this.#emitCheckpoints();
    return busy.size > 0;
  }

  /** Gives what every reader still holds, but for half-written lines. */
  *settle(): Generator<FileBatch> {
    for (const file of this.set.files.values()) {
      try {
        if (!this.#failed.has(file)) yield* from(file, file.reader.flush());
      } catch (error) {
        this.#fail(file, error);
      }
    }
    yield* this.#reports();
    yield* this.#emitCheckpoints();
  }

  *#emitCheckpoints(): Generator<FileBatch> {
    if (!this.options.checkpoints) return;
    // The bytes of a failed file are discarded, so its checkpoint must not advance.
    const failedOrigins = new Set(
      this.set.files.values().flatMap((file) => (this.#failed.has(file) ? [file.origin] : [])),
    );
    const checkpoints = this.set.checkpoints.filter((checkpoint) => {
      if (failedOrigins.has(checkpoint.path)) return false;
      const json = JSON.stringify(checkpoint);
      const isChanged = this.#lastCheckpoints.get(checkpoint.path) !== json;
      this.#lastCheckpoints.set(checkpoint.path, json);
      return isChanged;
    });
    if (checkpoints[0]) yield { ...this.#createEmptyBatch(checkpoints[0].path), checkpoints };
  }

  #createEmptyBatch(path: string): FileBatch {
    const { format = 'lines', encoding = 'utf-8' } = this.options;
    return { path, text: '', line: 1, format, encoding, notices: [] };
  }

  #fail(file: TailedFile, error: unknown): void {
    if (!this.#failed.has(file)) this.set.report(file.path, 'error', 'file-unreadable', messageOf(error));
    this.#failed.add(file);
  }

  *#reports(): Generator<FileBatch> {
    for (const { path, notice } of this.set.reports.splice(0))
      yield { ...this.#createEmptyBatch(path), notices: [notice] };
  }

  #retry(file: TailedFile): void {
    this.#failed.delete(file);
    file.restart();
  }

  async #mayBeCopy(file: TailedFile): Promise<boolean> {
    if (!file.isUnread) return false;
    if (!this.#readableAt.has(file)) {
      // An empty file cannot be told from a copy that has only just been created.
      if ((await file.getStatus()).size === 0) return false;
      let wait = 0;
      for (const other of this.set.files.values())
        if (other.isMatched && file.isNamedAfter(other) && (await file.beginsLike(other))) wait = COPY_MILLISECONDS;
      this.#readableAt.set(file, performance.now() + wait);
    }
    return performance.now() < (this.#readableAt.get(file) ?? 0);
  }

  async *#step(file: TailedFile): AsyncGenerator<FileBatch, boolean> {
    const rotation = await this.#detectRotation(file);
    if (rotation === 'copying') return false;
    // A file that was empty a moment ago has yet to be compared with the files that it may be a copy of.
    if (rotation === 'none' && file.isUnread && file.isMatched && !this.#readableAt.has(file)) return false;
    const bytes = rotation === 'rotated' ? undefined : await file.read();
    if (!bytes) {
      yield* this.#readRotatedFile(file);
      return true;
    }
    if (bytes.length > 0) {
      this.#drained.delete(file);
      yield* from(file, file.reader.write(bytes));
      return true;
    }
    const silence = performance.now() - file.activeAt;
    if (silence >= (file.reader.idleTimeout ?? Infinity)) yield* from(file, file.reader.idle());
    if (!file.isMatched && silence >= DRAIN_MILLISECONDS) {
      if (!this.#drained.has(file)) yield* from(file, file.finish());
      this.#drained.add(file);
      if (silence >= LINGER_MILLISECONDS || (await file.getStatus()).isDeleted) await this.set.drop(file);
    }
    return false;
  }

  /** Detects the rotations that `TailedFile.read` cannot: nothing was read before them, or only a repeated banner. */
  async #detectRotation(file: TailedFile): Promise<'rotated' | 'copying' | 'none'> {
    const [copy] = await this.set.listRotatedFiles(file, false);
    if (!copy || !(await this.#decompress(copy))) return 'none';
    const [{ modifiedAt: copiedAt, size }, { modifiedAt }] = [await copy.getStatus(), await file.getStatus()];
    const isRecent = Date.now() - copiedAt < COPY_MILLISECONDS;
    const isPrefix = await copy.isPrefixOf(file);
    if (file.isUnread) {
      // Equal text is either not truncated yet, or was written again after the truncation.
      if (isPrefix && isRecent) return 'copying';
      return !isPrefix || modifiedAt >= copiedAt ? 'rotated' : 'none';
    }
    const { checkpoint } = file;
    if (!isPrefix && (await copy.hasCheckpoint(checkpoint))) return 'rotated';
    if (isPrefix && !isRecent && checkpoint.offset >= size && (await file.hasCheckpoint(checkpoint)))
      await this.set.releaseRotatedFile(copy);
    return 'none';
  }

  /** Reports and releases a rotated file that cannot be decompressed. Returns whether it can be read. */
  async #decompress(copy: TailedFile): Promise<boolean> {
    try {
      await copy.decompress();
      return true;
    } catch (error) {
      this.#fail(copy, error);
      await this.set.releaseRotatedFile(copy);
      return false;
    }
  }

  /** Reads the rest of what `file` held from its copy, or the oldest rotated file if nothing was read. Restarts `file`. */
  async *#readRotatedFile(file: TailedFile): AsyncGenerator<FileBatch> {
    await this.set.scan();
    let copy: TailedFile | undefined;
    for (const candidate of await this.set.listRotatedFiles(file, true)) {
      if (!(await this.#decompress(candidate))) continue;
      if (file.isUnread || (await candidate.takeOver(file))) {
        copy = candidate;
        break;
      }
      const isOlder = (await candidate.getStatus()).modifiedAt < file.checkpoint.modifiedAt;
      if (isOlder || (await candidate.isShorterCopyOf(file))) await this.set.releaseRotatedFile(candidate);
    }
    if (!file.isUnread) copy = await this.set.findCopy(file);
    if (copy) {
      try {
        for (let bytes = await copy.read(); bytes?.length; bytes = await copy.read())
          yield* from(file, copy.reader.write(bytes));
        yield* from(file, copy.finish());
      } catch (error) {
        this.#fail(copy, error);
      } finally {
        await this.set.releaseRotatedFile(copy);
      }
    } else if (!file.isUnread) {
      const message = 'The file was truncated, so it is read again from its start. Lines not read by then are gone.';
      this.set.report(file.path, 'warning', 'file-truncated', message);
      yield* from(file, file.finish());
    }
    yield* this.#reports();
    file.restart();
  }
}

/**
 * Follows files and globs until `signal` aborts. Nothing is read ahead, so not asking for the next batch is a pause;
 * files that appear meanwhile are held open, so that rotation takes none away. A file that cannot be read gives a
 * batch with only a notice, and the others go on. The files are closed when the loop over it ends or is left.
 */
export async function* follow(
  patterns: readonly string[],
  options: FollowOptions,
  signal: AbortSignal,
): AsyncGenerator<FileBatch> {
  await prepareOptions(options);
  const set = new TailedSet(patterns, options);
  const follower = new Follower(set, options);
  const left = new AbortController();
  const stop = AbortSignal.any([signal, left.signal]);
  const wait = (milliseconds: number) => sleep(milliseconds, true, { signal: stop }).catch(() => false);
  const keepScanning = async () => {
    while (await wait(SCAN_MILLISECONDS)) await set.scan();
  };
  try {
    await set.start();
    keepScanning().catch((error: unknown) => left.abort(error));
    while (!stop.aborted) if (!(yield* follower.round())) await wait(READ_MILLISECONDS);
    left.signal.throwIfAborted();
    yield* follower.settle();
  } finally {
    left.abort();
    await set.close();
  }
}

import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf } from '../python/errors.ts';
import type { InputOptions, Notice } from './batch.ts';
import type { FileCheckpoint, PathCheckpoint } from './checkpoint.ts';
import { expandPattern, matchesPattern } from './glob.ts';
import { listSiblings, Rotations } from './rotations.ts';
import { identityOf, TailedFile } from './tailed-file.ts';

/** A file's timestamps lag the clock by up to one kernel tick. */
const CLOCK_TICK_MS = 10;

export interface FollowOptions extends InputOptions {
  /** Where to begin in files that exist at the outset; `start` if omitted. Later files are read from their start. */
  readonly from?: 'start' | 'end' | undefined;
  /** What relative patterns start from. */
  readonly cwd?: string | undefined;
  /** Where an earlier tail stopped, which overrules `from`. With this option, batches carry new checkpoints. */
  readonly checkpoints?: readonly PathCheckpoint[] | undefined;
}

function statOf(path: string) {
  return stat(path, { bigint: true }).catch(() => undefined);
}

/** The files that patterns match, and those that they matched before and that are still open. */
export class TailedSet {
  /** By identity, oldest first. */
  readonly files = new Map<string, TailedFile>();
  /** About whole files or patterns, for the caller to take. */
  readonly reports: { path: string; notice: Notice }[] = [];
  /** By origin. */
  readonly #rotations = new Map<string, Rotations>();
  /** Each file's modification time when its rotations were last listed. */
  readonly #listedAt = new WeakMap<TailedFile, number>();
  /** Files that could not be opened, so that each is reported once. */
  #refused = new Set<string>();
  #turn: Promise<unknown> = Promise.resolve();
  #startedAt = Date.now() - CLOCK_TICK_MS;
  readonly #patterns: readonly string[];
  readonly #options: FollowOptions;
  readonly #cwd: string;

  constructor(patterns: readonly string[], options: FollowOptions) {
    this.#patterns = patterns;
    this.#options = options;
    this.#cwd = resolve(options.cwd ?? '.');
  }

  get checkpoints(): PathCheckpoint[] {
    const filesByOrigin = Map.groupBy(this.files.values(), ({ origin }) => origin);
    return Array.from(this.#rotations, ([path, { rotatedUntil }]) => ({
      path,
      startedAt: this.#startedAt,
      rotatedUntil,
      files: (filesByOrigin.get(path) ?? []).filter((file) => !file.isUnread).map((file) => file.checkpoint),
    }));
  }

  report(path: string, level: Notice['level'], code: Notice['code'], message: string): void {
    this.reports.push({ path, notice: { level, code, message, line: 1, count: 1 } });
  }

  /** Opens the files that match, each at its checkpoint or else where `from` says. */
  async start(): Promise<void> {
    const checkpoints = (this.#options.checkpoints ?? []).filter(({ path }) =>
      this.#patterns.some((pattern) => matchesPattern(path, pattern, this.#cwd)),
    );
    for (const { path, startedAt, rotatedUntil } of checkpoints) {
      this.#startedAt = Math.min(this.#startedAt, startedAt);
      this.#rotations.set(path, new Rotations(path, rotatedUntil, this.#options));
    }
    await this.#openMatches(true);
    const resumedFiles = new Set<TailedFile>();
    for (const { path, files } of checkpoints)
      for (const checkpoint of files) await this.#resumeFile(path, checkpoint, resumedFiles);

    for (const file of [...this.files.values()].filter((candidate) => !resumedFiles.has(candidate))) {
      // A resumed file precedes the files that replaced it.
      this.files.delete(file.identity);
      this.files.set(file.identity, file);
      const birthTime = Number((await statOf(file.path))?.birthtimeMs ?? 0);
      if (this.#rotations.has(file.origin) || (checkpoints.length > 0 && birthTime >= this.#startedAt)) continue;
      const rotatedUntil = (await listSiblings(file.origin, true)).at(-1)?.modifiedAt ?? 0;
      this.#rotations.set(file.origin, new Rotations(file.origin, rotatedUntil, this.#options));
      // Reading from the start meets the same error, and reports it.
      if (this.#options.from === 'end') await file.skipToEnd().catch(() => undefined);
    }
  }

  /** Opens new files and new rotations, and notes which of the old files have another name or none. */
  scan(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#openMatches(false);
      for (const file of this.files.values()) await this.#refreshRotations(file, false);
    });
  }

  /** Returns the unread files that rotation has made from `file`'s path, oldest first. */
  listRotatedFiles(file: TailedFile, isForced: boolean): Promise<TailedFile[]> {
    return this.#inTurn(async () => {
      await this.#refreshRotations(file, isForced);
      const { unreadFiles } = this.#getRotations(file.origin);
      // The last scan may not have seen that `file` was renamed. Its successor then reads the rotated files.
      const stats = unreadFiles.length > 0 && file.isMatched ? await statOf(file.origin) : undefined;
      return stats && identityOf(stats) === file.identity ? [...unreadFiles] : [];
    });
  }

  /** Closes a result of `listRotatedFiles` or `findCopy` that has been read, unless it is followed itself. */
  releaseRotatedFile(file: TailedFile): Promise<void> {
    return this.#inTurn(async () => {
      if (this.files.get(file.identity) !== file) await this.#getRotations(file.origin).release(file);
    });
  }

  /** Finds a copy of `original` that is followed itself or is not named as a rotation, and lets it take over. */
  findCopy(original: TailedFile): Promise<TailedFile | undefined> {
    return this.#inTurn(async () => {
      for (const { path, identity, modifiedAt } of await listSiblings(original.path, false)) {
        if (modifiedAt < original.checkpoint.modifiedAt) continue;
        const followed = this.files.get(identity);
        const file = followed?.isCompressed === false ? followed : await this.#openSibling(path, original.origin);
        if (!file || file === original) continue;
        if (await file.takeOver(original)) return file;
        if (file !== followed) await file.close();
        // The original was read further than it was copied, so the copy holds nothing new.
        else if (file.isUnread && (await file.beginsLike(original)) && (await file.isShorterCopyOf(original)))
          await file.skipToEnd();
      }
      return undefined;
    });
  }

  drop(file: TailedFile): Promise<void> {
    return this.#inTurn(async () => {
      this.files.delete(file.identity);
      for (const [origin, rotations] of this.#rotations)
        if (file.origin.startsWith(origin) && !file.isUnread) await rotations.markAsRead(file);
      await file.close();
    });
  }

  close(): Promise<unknown> {
    return this.#inTurn(() => {
      const resources = [...this.files.values(), ...this.#rotations.values()];
      this.files.clear();
      return Promise.all(resources.map((resource) => resource.close()));
    });
  }

  /** Scans run on a timer, beside the reading, and must not open a file twice or after `close`. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  /** Every rotation of a path that appeared after the tail began is unread. */
  #getRotations(origin: string): Rotations {
    const rotations = this.#rotations.get(origin) ?? new Rotations(origin, this.#startedAt, this.#options);
    this.#rotations.set(origin, rotations);
    return rotations;
  }

  /** A rotation that takes lines away also changes the modification time at the followed path. */
  async #refreshRotations(file: TailedFile, isForced: boolean): Promise<void> {
    if (file.path !== file.origin || !file.isMatched) return;
    const rotations = this.#getRotations(file.origin);
    const { modifiedAt } = await file.getStatus();
    if (!isForced && this.#listedAt.get(file) === modifiedAt && rotations.unreadFiles.length === 0) return;
    this.#listedAt.set(file, modifiedAt);
    await rotations.refresh(this.files, isForced || file.isUnread);
  }

  async #openMatches(reportsMissing: boolean): Promise<void> {
    const matched = new Map<string, string>();
    const refused = new Set<string>();
    for (const pattern of this.#patterns) {
      const paths = (await expandPattern(pattern, this.#cwd)).map((path) => resolve(this.#cwd, path));
      if (reportsMissing && paths.length === 0)
        this.report(pattern, 'warning', 'file-missing', 'No file matches yet; waiting for one.');
      for (const path of paths) {
        const stats = await statOf(path);
        if (!stats) continue;
        const identity = identityOf(stats);
        const key = `${identity}:${stats.mode}:${path}`;
        try {
          if (!stats.isFile()) throw new Error('It is not a regular file. For the files in a folder, use a glob.');
          const file = this.files.get(identity) ?? (await this.#openFile(path));
          if (!matched.has(file.identity)) matched.set(file.identity, path);
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code === 'ENOENT') continue;
          if (!this.#refused.has(key)) this.report(path, 'error', 'file-unreadable', messageOf(error));
          refused.add(key);
        }
      }
    }
    this.#refused = refused;
    for (const file of this.files.values()) {
      if (file.isMatched && !matched.has(file.identity)) file.activeAt = performance.now();
      file.isMatched = matched.has(file.identity);
      file.path = matched.get(file.identity) ?? file.path;
    }
  }

  async #openFile(path: string): Promise<TailedFile> {
    const file = await TailedFile.open(path, this.#options);
    // The name may have passed to a known file since it was looked at.
    const known = this.files.get(file.identity);
    if (known) return file.close().then(() => known);
    this.files.set(file.identity, file);
    return file;
  }

  /** Returns undefined if the file cannot be opened or decompressed. */
  async #openSibling(path: string, origin: string): Promise<TailedFile | undefined> {
    const file = await TailedFile.open(path, this.#options, origin).catch(() => undefined);
    return file?.decompress().then(
      () => file,
      () => file.close().then(() => undefined),
    );
  }

  /** Finds the file of `checkpoint`, under any name, or else its oldest copy, and goes to the checkpoint in it. */
  async #resumeFile(origin: string, checkpoint: FileCheckpoint, resumedFiles: Set<TailedFile>): Promise<void> {
    const siblings = (await listSiblings(origin, false)).filter(
      ({ modifiedAt }) => modifiedAt >= checkpoint.modifiedAt,
    );
    const candidates = [
      ...[...this.files.values(), ...siblings].filter(({ identity }) => identity === checkpoint.identity),
      ...siblings,
      // A device's number can change at a reboot.
      ...[...this.files.values()].filter(({ path }) => path === origin),
    ];
    for (const { identity, path } of candidates) {
      const followed = this.files.get(identity);
      if (followed && resumedFiles.has(followed)) continue;
      const file = followed?.isCompressed === false ? followed : await this.#openSibling(path, origin);
      if (!file) continue;
      if (await file.hasCheckpoint(checkpoint)) {
        if (file !== followed) await followed?.close();
        file.origin = origin;
        file.isMatched = followed !== undefined;
        // With other options the text may not be readable. Reading from the start then reports that.
        await file.seek(checkpoint).catch(() => undefined);
        this.files.delete(file.identity);
        this.files.set(file.identity, file);
        resumedFiles.add(file);
        return;
      }
      if (file !== followed) await file.close();
    }
    const message = 'The file that was read before the restart is gone, with any lines that were added to it since.';
    this.report(origin, 'warning', 'file-truncated', message);
  }
}

import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import type { Batch, InputOptions } from './batch.ts';
import type { FileCheckpoint } from './checkpoint.ts';
import { gunzipped } from './gunzip.ts';
import { CHUNK_BYTES, Reader } from './reader.ts';

/** This much of what was read is kept from its start and from its end, to tell that the file is still the same. */
const MARK_BYTES = 1024;
const NOTHING: Buffer = Buffer.alloc(0);

/** How far a file has been read, with the reader that took it. */
interface Progress {
  readonly reader: Reader;
  readonly offset: number;
  readonly first: Buffer;
  readonly last: Buffer;
}

export function identityOf({ dev, ino }: { dev: bigint; ino: bigint }): string {
  return `${dev}:${ino}`;
}

/** Returns the path without its extension. */
export function getStem(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

/** An open file, which stays the same file under any name or none. */
export class TailedFile {
  /** The followed path that it had before any rotation. */
  origin: string;
  /** When it last gave bytes, or lost its name. */
  activeAt = performance.now();
  /** Whether a pattern matches it now. */
  isMatched = true;
  path: string;
  readonly identity: string;
  #progress: Progress;
  /** The file's modification time when it last gave bytes. */
  #modifiedAt = 0;
  /** Set once `#handle` is a decompressed temporary file: the compressed file's modification time. */
  #archiveModifiedAt: number | undefined;
  #handle: FileHandle;
  readonly #options: InputOptions;

  private constructor(path: string, origin: string, identity: string, handle: FileHandle, options: InputOptions) {
    this.path = path;
    this.origin = origin;
    this.identity = identity;
    this.#handle = handle;
    this.#options = options;
    this.#progress = this.#createProgress();
  }

  static async open(path: string, options: InputOptions, origin = path): Promise<TailedFile> {
    const handle = await open(path);
    return new TailedFile(path, origin, identityOf(await handle.stat({ bigint: true })), handle, options);
  }

  get isUnread(): boolean {
    return this.#progress.offset === 0;
  }

  get isCompressed(): boolean {
    return this.path.endsWith('.gz') && this.#archiveModifiedAt === undefined;
  }

  get reader(): Reader {
    return this.#progress.reader;
  }

  /** Valid only while every batch of the bytes read so far has been given. */
  get checkpoint(): FileCheckpoint {
    const { reader, offset, first, last } = this.#progress;
    return {
      identity: this.identity,
      offset,
      pendingLineCount: reader.pendingLineCount,
      firstBytes: first.toString('base64'),
      lastBytes: last.toString('base64'),
      modifiedAt: this.#modifiedAt,
    };
  }

  async getStatus(): Promise<{ size: number; modifiedAt: number; isDeleted: boolean }> {
    const { size, mtimeMs, nlink } = await this.#handle.stat();
    return { size, modifiedAt: this.#archiveModifiedAt ?? mtimeMs, isDeleted: nlink === 0 };
  }

  /** Replaces a gzipped rotation by an unnamed temporary file with its text, which can be read at any offset. */
  async decompress(): Promise<void> {
    if (!this.isCompressed) return;
    const { modifiedAt } = await this.getStatus();
    const temporaryPath = join(tmpdir(), `sluice-${randomUUID()}`);
    const temporary = await open(temporaryPath, 'wx+', 0o600);
    try {
      await rm(temporaryPath);
      for await (const chunk of gunzipped(this.#readChunks(Infinity))) await temporary.writeFile(chunk);
    } catch (error) {
      await temporary.close();
      throw error;
    }
    const archive = this.#handle;
    this.#handle = temporary;
    this.#archiveModifiedAt = modifiedAt;
    await archive.close();
  }

  /** Goes to the start of the last line, if that is half written, or else to the end. */
  async skipToEnd(): Promise<void> {
    const { size, modifiedAt } = await this.getStatus();
    await this.seek({ offset: size, pendingLineCount: 1, modifiedAt });
  }

  /** Goes to the start of the pending lines before `offset`, with the format that the text before them has. */
  async seek({
    offset: end,
    pendingLineCount,
    modifiedAt,
  }: Pick<FileCheckpoint, 'offset' | 'pendingLineCount' | 'modifiedAt'>): Promise<void> {
    const probe = new Reader(this.origin, this.#options);
    Array.from(probe.write(await this.#readAt(0, Math.min(end, MARK_BYTES))));
    const offset = await this.#findLineStart(end, pendingLineCount, probe.encoding);

    const reader = new Reader(this.origin, this.#options);
    for await (const chunk of this.#readChunks(offset)) {
      Array.from(reader.write(chunk));
      // Directives can change the columns anywhere in the file.
      if (reader.layout && !reader.layout.table?.syntax) break;
    }
    Array.from(reader.flush());
    this.#modifiedAt = modifiedAt;
    const markLength = Math.min(offset, MARK_BYTES);
    this.#progress = {
      reader: reader.layout ? new Reader(this.origin, this.#options, reader.layout) : reader,
      offset,
      first: await this.#readAt(0, markLength),
      last: await this.#readAt(offset - markLength, markLength),
    };
  }

  /** The next bytes, if any. Undefined if what was read before is no longer there, however long the file is now. */
  async read(): Promise<Buffer | undefined> {
    const { reader, offset, first, last } = this.#progress;
    const { size, modifiedAt } = await this.getStatus();
    // One read takes the mark and what follows it, so no truncation can fall between them.
    const length = last.length + Math.min(Math.max(size - offset, 0), CHUNK_BYTES);
    const bytes = await this.#readAt(offset - last.length, length);
    if (!bytes.subarray(0, last.length).equals(last) || !(await this.#hasBytes(first, 0))) return undefined;
    const added = bytes.subarray(last.length);
    if (added.length === 0) return added;
    this.activeAt = performance.now();
    this.#modifiedAt = modifiedAt;
    this.#progress = {
      reader,
      offset: offset + added.length,
      first: Buffer.concat([first, added], Math.min(first.length + added.length, MARK_BYTES)),
      last: Buffer.from(bytes.subarray(-MARK_BYTES)),
    };
    return added;
  }

  /** Gives what the reader holds. Bytes that still come are read in the same format. */
  *finish(): Generator<Batch> {
    const { reader } = this;
    yield* reader.end();
    const layout = this.isUnread ? undefined : reader.layout;
    this.#progress = { ...this.#progress, reader: new Reader(this.origin, this.#options, layout) };
  }

  restart(): void {
    this.#progress = this.#createProgress();
  }

  /** As `app.log.1` and `app-2026.log` are after `app.log`. */
  isNamedAfter(other: TailedFile): boolean {
    return this !== other && this.path.startsWith(getStem(other.path));
  }

  async beginsLike(other: TailedFile): Promise<boolean> {
    return !other.isUnread && (await this.#hasBytes(other.#progress.first, 0));
  }

  /** Whether `other` now has this file's first and last bytes at the same offsets. */
  async isPrefixOf(other: TailedFile): Promise<boolean> {
    const { size } = await this.getStatus();
    const length = Math.min(size, MARK_BYTES);
    for (const position of [0, size - length])
      if (!(await other.#hasBytes(await this.#readAt(position, length), position))) return false;
    return true;
  }

  /** Whether this file holds the bytes that were read up to `checkpoint`. */
  async hasCheckpoint({ offset, firstBytes, lastBytes }: FileCheckpoint): Promise<boolean> {
    const last = Buffer.from(lastBytes, 'base64');
    return (await this.#hasBytes(Buffer.from(firstBytes, 'base64'), 0)) && this.#hasBytes(last, offset - last.length);
  }

  /** Whether this file is a copy that ends before the offset to which `original` was read. */
  async isShorterCopyOf(original: TailedFile): Promise<boolean> {
    const { size } = await this.getStatus();
    const { offset, first } = original.#progress;
    return size < offset && this.#hasBytes(first.subarray(0, size), 0);
  }

  /** If this is a copy of what `original` held, carries on from where that was read to. */
  async takeOver(original: TailedFile): Promise<boolean> {
    if (!this.isUnread || original.isUnread) return false;
    const { modifiedAt } = await this.getStatus();
    if (modifiedAt < original.#modifiedAt || !(await this.hasCheckpoint(original.checkpoint))) return false;
    this.#progress = original.#progress;
    original.restart();
    return true;
  }

  close(): Promise<void> {
    return this.#handle.close();
  }

  #createProgress(): Progress {
    return { reader: new Reader(this.origin, this.#options), offset: 0, first: NOTHING, last: NOTHING };
  }

  /** Returns the offset after the `lineCount`th line break before `end`; 0 if there are fewer. */
  async #findLineStart(end: number, lineCount: number, encoding: string): Promise<number> {
    if (lineCount === 0) return end;
    const newline = Buffer.from('\n', encoding.startsWith('utf-16') ? 'utf16le' : 'latin1');
    if (encoding === 'utf-16be') newline.swap16();
    let remainingCount = lineCount;
    for (let start = end - (end % CHUNK_BYTES); start >= 0; start -= CHUNK_BYTES) {
      const chunk = await this.#readAt(start, Math.min(end - start, CHUNK_BYTES));
      for (
        let index = chunk.lastIndexOf(newline);
        index >= 0;
        index = chunk.subarray(0, index + newline.length - 1).lastIndexOf(newline)
      ) {
        if (index % newline.length === 0 && --remainingCount === 0) return start + index + newline.length;
      }
    }
    return 0;
  }

  async *#readChunks(end: number): AsyncGenerator<Buffer> {
    for (let position = 0; position < end;) {
      const chunk = await this.#readAt(position, Math.min(end - position, CHUNK_BYTES));
      if (chunk.length === 0) return;
      position += chunk.length;
      yield chunk;
    }
  }

  async #hasBytes(expected: Buffer, position: number): Promise<boolean> {
    return (await this.#readAt(position, expected.length)).equals(expected);
  }

  async #readAt(position: number, length: number): Promise<Buffer> {
    if (length === 0) return NOTHING;
    const { buffer, bytesRead } = await this.#handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}

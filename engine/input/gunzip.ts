import { messageOf } from '../python/errors.ts';
import { InputError } from './batch.ts';
import { CHUNK_BYTES } from './reader.ts';

/** The two identification bytes of RFC 1952, and the deflate method. */
const MEMBER_MAGIC = [0x1f, 0x8b, 0x08];
const FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 };

const createGzipError = (reason: string) => new InputError(`The gzip data ${reason}, so only its start was read.`);

/** A byte source that takes back the unused end of a chunk. The source may reuse a chunk's memory for the next. */
class ByteCursor {
  #unread: Uint8Array;
  readonly #source: AsyncIterator<Uint8Array>;

  constructor(head: Uint8Array, source: AsyncIterator<Uint8Array>) {
    this.#unread = head;
    this.#source = source;
  }

  /** Returns the next bytes without consuming them; undefined at the end of the source. */
  async peekChunk(): Promise<Uint8Array | undefined> {
    while (this.#unread.length === 0) {
      const next = await this.#source.next();
      if (next.done) return undefined;
      this.#unread = next.value;
    }
    return this.#unread;
  }

  consumeBytes(byteCount: number): void {
    this.#unread = this.#unread.subarray(byteCount);
  }

  async readBytes(byteCount: number): Promise<Buffer> {
    const bytes = Buffer.alloc(byteCount);
    for (let offset = 0; offset < byteCount;) {
      const part = (await this.peekChunk())?.subarray(0, byteCount - offset);
      if (!part) throw createGzipError('is truncated');
      bytes.set(part, offset);
      offset += part.length;
      this.consumeBytes(part.length);
    }
    return bytes;
  }
}

/** Consumes bytes through the next member's magic. `garbageCount` counts the skipped bytes other than NUL padding. */
async function findMember(cursor: ByteCursor): Promise<{ isFound: boolean; garbageCount: number }> {
  let matchLength = 0;
  let nonNulCount = 0;
  for (let chunk = await cursor.peekChunk(); chunk; chunk = await cursor.peekChunk()) {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (byte !== 0) nonNulCount++;
      matchLength = byte === MEMBER_MAGIC[matchLength] ? matchLength + 1 : Number(byte === MEMBER_MAGIC[0]);
      if (matchLength < MEMBER_MAGIC.length) continue;
      cursor.consumeBytes(index + 1);
      return { isFound: true, garbageCount: nonNulCount - matchLength };
    }
    cursor.consumeBytes(chunk.length);
  }
  if (matchLength > 0 && matchLength === nonNulCount) throw createGzipError('is truncated');
  return { isFound: false, garbageCount: nonNulCount };
}

async function skipMemberHeader(cursor: ByteCursor): Promise<void> {
  const flags = (await cursor.readBytes(7)).readUInt8();
  if (flags & FLAGS.extra) await cursor.readBytes((await cursor.readBytes(2)).readUInt16LE());
  for (const flag of [FLAGS.name, FLAGS.comment]) {
    if (flags & flag) while ((await cursor.readBytes(1)).readUInt8() !== 0);
  }
  if (flags & FLAGS.headerCrc) await cursor.readBytes(2);
}

/** Inflates raw deflate data, because zlib's gunzip stops at NUL padding and discards output before garbage. */
async function* inflateMember(cursor: ByteCursor): AsyncGenerator<Uint8Array> {
  const { crc32, createInflateRaw } = await import('node:zlib');
  await skipMemberHeader(cursor);
  const inflater = createInflateRaw({ chunkSize: CHUNK_BYTES });
  // Each write is awaited: zlib discards the output of a last chunk that it finds truncated.
  const writeChunks = async () => {
    for (let chunk = await cursor.peekChunk(); chunk && !inflater.destroyed; chunk = await cursor.peekChunk()) {
      const previousCount = inflater.bytesWritten;
      await new Promise((resolve) => inflater.write(chunk, resolve));
      const consumedCount = inflater.bytesWritten - previousCount;
      cursor.consumeBytes(consumedCount);
      if (consumedCount < chunk.length) return;
    }
    inflater.end();
  };
  const writing = writeChunks().catch((error: Error) => inflater.destroy(error));
  let checksum = 0;
  try {
    for await (const output of inflater as AsyncIterable<Buffer>) {
      checksum = crc32(output, checksum);
      yield output;
    }
  } catch (error) {
    const unread: Buffer | null = inflater.read();
    if (unread) yield unread;
    const { code } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    throw createGzipError(code === 'Z_BUF_ERROR' ? 'is truncated' : `is damaged (${messageOf(error)})`);
  }
  await writing;
  if ((await cursor.readBytes(8)).readUInt32LE() !== checksum) throw createGzipError('is damaged (CRC-32 mismatch)');
}

async function* inflateMembers(cursor: ByteCursor): AsyncGenerator<Uint8Array> {
  let totalGarbageCount = 0;
  for (;;) {
    const { isFound, garbageCount } = await findMember(cursor);
    totalGarbageCount += garbageCount;
    if (!isFound) break;
    yield* inflateMember(cursor);
  }
  if (totalGarbageCount > 0)
    throw new InputError(
      `The gzip data is damaged: every member was read, but ${totalGarbageCount} bytes outside the members were skipped.`,
    );
}

/** The bytes themselves, or what they unpack to if they are gzip. It leaves closing `source` to the caller. */
export async function* gunzipped(source: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  let head: Uint8Array = Buffer.alloc(0);
  while (head.length === 0 || (head.length === 1 && head[0] === 0x1f)) {
    const previous = Buffer.from(head);
    const next = await source.next();
    if (next.done) return yield previous;
    head = previous.length === 0 ? next.value : Buffer.concat([previous, next.value]);
  }
  if (head[0] === 0x1f && head[1] === 0x8b) return yield* inflateMembers(new ByteCursor(head, source));
  yield head;
  for (let next = await source.next(); !next.done; next = await source.next()) yield next.value;
}

import { type Batch, type InputOptions, parseBatch, readBatches } from '../input/index.ts';
import { NoticeTally } from '../runner/notices.ts';
import type { LogEvent } from '../runtime/event.ts';
import { faultOf, noticesOf } from './input-faults.ts';
import { Spool } from './spool.ts';
import type { SampleState } from './types.ts';

export interface SampleSource {
  readonly bytes: AsyncIterable<Uint8Array>;
  /** The file's name, whose ending helps to choose the format. */
  readonly name?: string | undefined;
  readonly size?: number | undefined;
  readonly options?: InputOptions | undefined;
}

/** A run of a sample's events that is read and evaluated together. */
export interface Chunk {
  /** The place in the sample of its first event. */
  readonly first: number;
  readonly count: number;
  /** How far into the source it ends. */
  readonly bytesRead: number;
  events(): LogEvent[];
}

export interface Sample {
  readonly state: SampleState;
  /** Undefined past the end, or past what a tail has so far. The first chunk of a tail need not begin at place 0. */
  chunk(index: number): Promise<Chunk | undefined>;
  /** Waits for more chunks or a new state. False if there will be none. */
  grows?(signal: AbortSignal): Promise<boolean>;
}

/** Reads its source once, as far as evaluations ask, and can then give any part again. */
export class SpooledSample implements Sample {
  readonly #chunks: Chunk[] = [];
  readonly #spool: Spool;
  readonly #batches: AsyncIterator<Batch>;
  readonly #notices = new NoticeTally();
  #latest: { readonly chunk: Chunk; readonly batch: Batch; readonly events: LogEvent[] } | undefined;
  #reading: Promise<void> | undefined;
  #bytesRead = 0;
  #complete = false;
  #error: string | undefined;
  private readonly source: SampleSource;

  constructor(source: SampleSource, spoolFolder: string) {
    this.source = source;
    this.#spool = new Spool(spoolFolder);
    this.#batches = readBatches(this.#counted(source.bytes), source.name, source.options ?? {})[Symbol.asyncIterator]();
  }

  get state(): SampleState {
    const { format, encoding } = this.#latest?.batch ?? {};
    return {
      format,
      encoding,
      multiline: Boolean(this.source.options?.multiline),
      bytesRead: this.#bytesRead,
      bytesTotal: this.source.size,
      complete: this.#complete,
      error: this.#error,
      notices: noticesOf(this.#notices),
      forgotten: 0,
    };
  }

  async chunk(index: number): Promise<Chunk | undefined> {
    while (index >= this.#chunks.length && !this.#complete) {
      this.#reading ??= this.#readChunk().finally(() => {
        this.#reading = undefined;
      });
      await this.#reading;
    }
    return this.#chunks[index];
  }

  close(): void {
    this.#complete = true;
    this.#batches.return?.().catch(() => {});
    this.#spool.close();
  }

  async *#counted(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const part of bytes) {
      this.#bytesRead += part.length;
      yield part;
    }
  }

  async #readChunk(): Promise<void> {
    try {
      const next = await this.#batches.next();
      if (next.done) this.#complete = true;
      else if (!this.#complete) this.#add(next.value);
    } catch (error) {
      this.#error = faultOf(error);
      this.#complete = true;
    }
  }

  #add(batch: Batch): void {
    const { events, notices } = parseBatch(batch);
    const last = this.#chunks.at(-1);
    const chunk = this.#chunkOf(last ? last.first + last.count : 0, events.length, this.#spool.keep(batch));
    this.#notices.add(notices);
    this.#chunks.push(chunk);
    this.#latest = { chunk, batch, events };
  }

  #chunkOf(first: number, count: number, readBack: () => Batch): Chunk {
    const events = (): LogEvent[] =>
      this.#latest?.chunk === chunk ? this.#latest.events : parseBatch(readBack()).events;
    const chunk: Chunk = { first, count, bytesRead: this.#bytesRead, events };
    return chunk;
  }
}

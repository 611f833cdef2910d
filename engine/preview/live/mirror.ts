import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { parseBatch } from '../../input/index.ts';
import type { Chunk, Sample } from '../sample.ts';
import type { SampleState } from '../types.ts';
import type { FeedNews, ReadFeed } from './types.ts';

const POLL_MILLISECONDS = 100;
/** An outdated window asks for no more once the feed is this full again, so that its successor can catch up. */
const OUTDATED_FILL = 0.75;

/** The preview's copy of a feed. */
export class Mirror {
  /** By the feed's numbers. `bytesRead` counts from the first that this copy got. */
  readonly chunks = new Map<number, Chunk & { readonly bytesBefore: number }>();
  news: Omit<FeedNews, 'batches'> | undefined;
  /** Grows whenever there is something new to show. */
  version = 0;
  bytes = 0;
  #next = 0;
  #pulling: Promise<void> | undefined;
  private readonly read: ReadFeed;

  constructor(read: ReadFeed) {
    this.read = read;
  }

  pull(): Promise<void> {
    this.#pulling ??= this.#pull().finally(() => {
      this.#pulling = undefined;
    });
    return this.#pulling;
  }

  async #pull(): Promise<void> {
    const { batches, ...news } = await this.read(this.#next);
    if (batches.length || !isDeepStrictEqual(news, this.news)) this.version++;
    this.news = news;
    this.#next = Math.max(this.#next, news.oldest);
    for (const { batch, first, count } of batches) {
      const bytesBefore = this.bytes;
      this.bytes += Buffer.byteLength(batch.text);
      const events = () => parseBatch(batch).events;
      this.chunks.set(this.#next++, { first, count, bytesBefore, bytesRead: this.bytes, events });
    }
  }
}

/**
 * A feed from one batch on, as the sample of one evaluation. It only ever grows, so every count made of it agrees
 * with its rows. When the feed lets go of its start, a new window and evaluation take its place.
 */
export class FeedWindow implements Sample {
  /** The number of its first batch, once that is known. */
  #start: number | undefined;
  #seen = 0;
  private readonly mirror: Mirror;

  constructor(mirror: Mirror) {
    this.mirror = mirror;
  }

  get isOutdated(): boolean {
    return this.#start !== undefined && this.#start < (this.mirror.news?.oldest ?? 0);
  }

  get state(): SampleState {
    const { format, encoding, multiline = false, complete = false, error, notices = [] } = this.mirror.news ?? {};
    const { first = 0, bytesBefore = 0 } = this.#firstChunk ?? {};
    const bytes = this.mirror.bytes - bytesBefore;
    return {
      format,
      encoding,
      multiline,
      bytesRead: bytes,
      bytesTotal: bytes,
      complete,
      error,
      notices,
      forgotten: first,
    };
  }

  async chunk(index: number): Promise<Chunk | undefined> {
    const { mirror } = this;
    if (!mirror.news) await mirror.pull();
    this.#start ??= mirror.news?.oldest ?? 0;
    const chunk = mirror.chunks.get(this.#start + index);
    return chunk && { ...chunk, bytesRead: chunk.bytesRead - (this.#firstChunk?.bytesBefore ?? 0) };
  }

  async grows(signal: AbortSignal): Promise<boolean> {
    const { mirror } = this;
    while (mirror.version === this.#seen) {
      if (signal.aborted || mirror.news?.complete) return false;
      const waits = this.isOutdated && (mirror.news?.fill ?? 0) >= OUTDATED_FILL;
      if (waits || !mirror.news?.isBusy) await sleep(POLL_MILLISECONDS);
      if (!waits && !signal.aborted) await mirror.pull();
    }
    this.#seen = mirror.version;
    return !signal.aborted;
  }

  /** Call this once no earlier window is in use. */
  forgetEarlier(): void {
    for (const number of this.mirror.chunks.keys()) {
      if (number >= (this.#start ?? 0)) break;
      this.mirror.chunks.delete(number);
    }
  }

  get #firstChunk() {
    return this.mirror.chunks.get(this.#start ?? 0);
  }
}

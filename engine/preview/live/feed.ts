import { type Batch, type InputOptions, parseBatch } from '../../input/index.ts';
import { NoticeTally } from '../../runner/notices.ts';
import { faultOf, noticesOf } from '../input-faults.ts';
import type { FeedNews, FeedState, HeldBatch } from './types.ts';

/** A feed is full at whichever of these it meets first. */
const CAPACITY = { events: 100_000, characters: 32 * 2 ** 20, batches: 10_000 };
/** The share of its capacity that a feed may be ahead of its reader. */
const MOST_AHEAD = 0.1;

/** A tail's batches name their file. A replay's are rewritten, and name the format that they were read in. */
export type FeedBatch = Batch & { readonly path?: string; readonly readAs?: Batch['format'] };

interface FeedSource {
  readonly options: InputOptions;
  batches(stopped: AbortSignal): AsyncIterable<FeedBatch>;
}

/**
 * Holds the newest events of a tail or a replay. It lives outside the preview's process, so a restart of that loses
 * nothing; and it waits for its reader, so no event is let go before it has been handed over.
 */
export class Feed {
  readonly #held: HeldBatch[] = [];
  readonly #notices = new NoticeTally();
  readonly #stop = new AbortController();
  #readAs: Pick<FeedNews, 'format' | 'encoding'> = { format: undefined, encoding: undefined };
  #oldest = 0;
  #fill = 0;
  #ahead = 0;
  #received = 0;
  #status: FeedState['status'] = 'flowing';
  #complete = false;
  #error: string | undefined;
  #wake = (): void => {};
  private readonly source: FeedSource;
  private readonly capacity: typeof CAPACITY;

  constructor(source: FeedSource, capacity = CAPACITY) {
    this.source = source;
    this.capacity = capacity;
    void this.#take();
  }

  get state(): FeedState {
    return { status: this.#status, received: this.#received, error: this.#error };
  }

  pause(paused: boolean): void {
    if (this.#status === 'flowing' || this.#status === 'paused') this.#status = paused ? 'paused' : 'flowing';
    this.#wake();
  }

  /** What is held stays. */
  stop(): void {
    // Stopped in a pause, it adds nothing to what the user is looking at.
    this.#complete ||= this.#status === 'paused';
    if (this.#status !== 'ended') this.#status = 'stopped';
    this.#stop.abort();
    this.#wake();
  }

  /** The reader has the batches before `from`. */
  read(from: number): FeedNews {
    if (this.#fill > 1) this.#letGo(from);
    const isBusy = this.#ahead >= MOST_AHEAD;
    this.#ahead = 0;
    this.#wake();
    return {
      oldest: this.#oldest,
      batches: this.#held.slice(Math.max(0, from - this.#oldest)),
      fill: this.#fill,
      isBusy,
      ...this.#readAs,
      multiline: Boolean(this.source.options.multiline),
      complete: this.#complete,
      error: this.#error,
      notices: noticesOf(this.#notices).filter(({ code }) => code !== 'file-missing' || !this.#received),
    };
  }

  /** The events that are held when it is called, as JSON Lines. */
  jsonLines(): Iterable<string> {
    const held = [...this.#held];
    return (function* () {
      for (const { batch } of held) yield parseBatch(batch).events.reduce((text, e) => `${text}${e.toJson()}\n`, '');
    })();
  }

  async #take(): Promise<void> {
    try {
      for await (const batch of this.source.batches(this.#stop.signal)) {
        while (this.#status === 'paused' || (this.#status === 'flowing' && this.#ahead >= MOST_AHEAD)) {
          await new Promise<void>((resolve) => {
            this.#wake = resolve;
          });
        }
        if (this.#complete) break;
        this.#add(batch);
      }
    } catch (error) {
      this.#error = faultOf(error);
    }
    this.#complete = true;
    if (this.#status !== 'stopped') this.#status = 'ended';
  }

  #add({ path: file, readAs, ...batch }: FeedBatch): void {
    const { events, notices } = parseBatch(batch);
    this.#notices.add(notices.map((notice) => ({ ...notice, file })));
    if (!events.length) return;
    this.#readAs = { format: readAs ?? batch.format, encoding: batch.encoding };
    const held = { batch, first: this.#received, count: events.length };
    this.#held.push(held);
    this.#received += events.length;
    this.#fill += this.#shareOf(held);
    this.#ahead += this.#shareOf(held);
  }

  #letGo(before: number): void {
    let count = 0;
    for (const held of this.#held.slice(0, -1)) {
      if (this.#oldest + count >= before || this.#fill - this.#shareOf(held) < 0.5) break;
      this.#fill -= this.#shareOf(held);
      count++;
    }
    this.#held.splice(0, count);
    this.#oldest += count;
  }

  #shareOf({ batch, count }: HeldBatch): number {
    const { events, characters, batches } = this.capacity;
    return Math.max(count / events, batch.text.length / characters, 1 / batches);
  }
}

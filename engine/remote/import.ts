import { addAbortListener } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import {
  assertStorable,
  getUndecodableReason,
  hasLoneSurrogate,
  LONE_SURROGATE_REASON,
  mayHaveLoneSurrogate,
} from '../input/encoding-errors.ts';
import { type Batch, type FileBatch, type PathCheckpoint, parseBatch } from '../input/index.ts';
import { messageOf } from '../python/errors.ts';
import { NoticeTally } from '../runner/notices.ts';
import type { LogEvent } from '../runtime/event.ts';
import { nowInSeconds } from '../store/clock.ts';
import type { Channel } from './channel.ts';
import { RemoteError } from './errors.ts';
import { CLOUD_LIMITS, Grouper, type Parcel, SLUICE_LIMITS } from './groups.ts';
import { logstorePlace } from './names.ts';
import type { Call } from './sdk.ts';
import type { ImportProgress, ImportResult, LogstoreRef, Refusal, Watch } from './types.ts';
import { putCall } from './writes.ts';

/** A load's parcels differ in topic, source or tags, so they can go side by side. Loads go one by one, to keep order. */
const PARCELS_AT_ONCE = 8;
const LOADS_WAITING = 2;

export interface ImportWatch extends Watch<ImportProgress> {
  /** Receives a tail's checkpoint once the service has confirmed every event before it. */
  onCheckpoint?: ((checkpoint: PathCheckpoint) => Promise<void>) | undefined;
  /** Receives a tail's first notice or refusal of each kind at once, as the result may never come. */
  onTailProblem?: ((path: string, message: string) => void) | undefined;
}

type ImportBatch = Batch & Partial<FileBatch>;

interface Put {
  count: number;
  call: Promise<Call>;
}

/** Reads and sends at once. What has been read goes as soon as the line is free, so a tail's events do not wait. */
export class Import {
  readonly #counts: ImportProgress = { read: 0, sent: 0, refused: 0, unsure: 0 };
  readonly #refusals = new Map<string, Refusal>();
  readonly #notices = new NoticeTally();
  readonly #stop = new AbortController();
  readonly #waiting: Put[][] = [];
  /** Oldest first, each with the number of events that must be confirmed before it is valid. */
  readonly #pendingCheckpoints: { eventCount: number; checkpoints: readonly PathCheckpoint[] }[] = [];
  /** Followed files that have had undecodable bytes. An event may come in a later batch than its notice. */
  readonly #undecodablePaths = new Set<string>();
  #toCloud = false;
  #failure: string | undefined;
  #sending: Promise<void> | undefined;
  /** Ends the reader's wait, for input or for room. */
  #wake = () => {};
  private readonly channel: Channel;
  private readonly ref: LogstoreRef;
  private readonly watch: ImportWatch;

  constructor(channel: Channel, ref: LogstoreRef, watch: ImportWatch) {
    this.channel = channel;
    this.ref = ref;
    this.watch = watch;
  }

  async run(batches: AsyncIterable<Batch>): Promise<ImportResult> {
    const { signal } = this.watch;
    const listener = signal && addAbortListener(signal, () => this.#halt());
    try {
      await this.#read(batches[Symbol.asyncIterator]());
    } catch (error) {
      // What was read before the fault is still sent.
      this.#failure ??= messageOf(error);
    }
    await this.#sending;
    listener?.[Symbol.dispose]();
    return {
      ...this.#counts,
      refusals: [...this.#refusals.values()],
      notices: this.#notices.all,
      cancelled: signal?.aborted ?? false,
      ...(this.#failure !== undefined && { failure: this.#failure }),
    };
  }

  async #read(batches: AsyncIterator<Batch>): Promise<void> {
    // A bad name is refused before any request is prepared.
    logstorePlace(this.ref);
    this.#toCloud = await this.channel.isCloud();
    const grouper = new Grouper(this.#toCloud ? CLOUD_LIMITS : SLUICE_LIMITS);
    const stopped = this.#stop.signal;
    let coming: Promise<IteratorResult<Batch>> | undefined;
    while (!stopped.aborted) {
      if (this.#waiting.length < LOADS_WAITING) coming ??= batches.next();
      const next = await new Promise<IteratorResult<Batch> | undefined>((resolve, reject) => {
        this.#wake = () => resolve(undefined);
        coming?.then(resolve, reject);
      });
      if (next?.done) return;
      if (!next) continue;
      coming = undefined;
      this.#add(next.value, grouper);
      while (grouper.hasFullLoad) this.#pack(grouper.take());
      this.#sending ??= this.#send(grouper);
      // A write takes many turns of the event loop, and on Local so does storing it. Short turns let it get on.
      await setImmediate();
    }
    // Not awaited: a silent pipe would hold it up.
    void Promise.allSettled([batches.return?.()]);
  }

  /**
   * Returns a function that gives the reason why an event's text cannot be stored. Any other input than a tail stops at
   * such text instead: it can be imported again with other options, while a tail would stop there at every restart.
   */
  #createTextCheck(batch: ImportBatch): ((event: LogEvent) => string | undefined) | undefined {
    if (batch.path === undefined) return void assertStorable(batch);
    if (batch.notices.some(({ code }) => code === 'undecodable-bytes')) this.#undecodablePaths.add(batch.path);
    const checksBytes = this.#undecodablePaths.has(batch.path);
    if (!checksBytes && !mayHaveLoneSurrogate(batch)) return undefined;
    return (event) => {
      if (checksBytes && event.entries().some((field) => field.join().includes('\ufffd')))
        return `It ${getUndecodableReason(batch)}`;
      return hasLoneSurrogate(event) ? `It ${LONE_SURROGATE_REASON}` : undefined;
    };
  }

  #add(batch: ImportBatch, grouper: Grouper): void {
    const checkText = this.#createTextCheck(batch);
    const { events, notices } = parseBatch(batch);
    for (const { level, message } of this.#notices.add(notices.filter(({ code }) => code !== 'undecodable-bytes')))
      if (batch.path !== undefined) this.watch.onTailProblem?.(batch.path, `${level}: ${message}`);
    const now = nowInSeconds();
    for (const event of events) {
      this.#counts.read++;
      const message = checkText?.(event) ?? grouper.add(event, now);
      if (message === undefined) continue;
      const refusal = this.#refusals.get(message) ?? { message, count: 0, firstEvent: this.#counts.read };
      this.#refusals.set(message, refusal);
      if (refusal.count++ === 0 && batch.path !== undefined)
        this.watch.onTailProblem?.(batch.path, `error: An event was not sent. ${message}`);
      this.#counts.refused++;
    }
    const { checkpoints } = batch;
    if (checkpoints)
      this.#pendingCheckpoints.push({ eventCount: this.#counts.read - this.#counts.refused, checkpoints });
  }

  /** Compressing a load while the one before is on its way keeps the service from waiting for it. */
  #pack(load: readonly Parcel[]): void {
    const puts = load.length <= 1 || this.#toCloud ? load.map((parcel) => [parcel]) : [load];
    this.#waiting.push(
      puts.map((parcels) => ({
        count: parcels.reduce((sum, parcel) => sum + parcel.count, 0),
        call: putCall(this.ref, { groups: parcels.map(({ body }) => body) }),
      })),
    );
  }

  async #send(grouper: Grouper): Promise<void> {
    do {
      if (this.#waiting.length === 0) this.#pack(grouper.take());
      const puts = (this.#waiting.shift() ?? []).values();
      this.#wake();
      const sendEach = async () => {
        for (const put of puts) await this.#put(put);
      };
      await Promise.all(Array.from({ length: PARCELS_AT_ONCE }, sendEach));
      this.watch.onProgress?.({ ...this.#counts });
      await this.#saveCheckpoints();
    } while (this.#waiting.length > 0 || !grouper.isEmpty || this.#hasConfirmedCheckpoint);
    this.#sending = undefined;
  }

  /** Loads are confirmed in order, and none is sent after a failure, so a count identifies the confirmed events. */
  get #hasConfirmedCheckpoint(): boolean {
    return !this.#stop.signal.aborted && (this.#pendingCheckpoints[0]?.eventCount ?? Infinity) <= this.#counts.sent;
  }

  async #saveCheckpoints(): Promise<void> {
    const newestByPath = new Map<string, PathCheckpoint>();
    while (this.#hasConfirmedCheckpoint) {
      for (const checkpoint of this.#pendingCheckpoints.shift()?.checkpoints ?? [])
        newestByPath.set(checkpoint.path, checkpoint);
    }
    try {
      for (const checkpoint of newestByPath.values()) await this.watch.onCheckpoint?.(checkpoint);
    } catch (error) {
      this.#failure ??= messageOf(error);
      this.#halt();
    }
  }

  async #put({ count, call }: Put): Promise<void> {
    const { signal } = this.#stop;
    if (signal.aborted) return;
    try {
      await this.channel.change({ ...(await call), signal });
      this.#counts.sent += count;
    } catch (error) {
      if (error instanceof RemoteError && error.outcome === 'unknown') this.#counts.unsure += count;
      if (error instanceof RemoteError || !signal.aborted) this.#failure ??= messageOf(error);
      this.#halt();
    }
  }

  #halt(): void {
    this.#stop.abort();
    this.#wake();
  }
}

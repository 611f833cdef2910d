import { MOST_GROUPS_IN_PULL } from '../../protocol/shapes.ts';
import { logCountOf, textBytesOf } from '../../store/packed-logs.ts';
import type { Cursor, LogStore, ShardRef, StoredGroup } from '../../store/types.ts';
import { nowInSeconds } from '../clock.ts';
import { type ExpiredSpan, type Position, type Slice, sizeOf, split } from './slice.ts';

/** The longest wait for events. After it, the source, the job's rights and its range are looked at again. */
const IDLE_MILLISECONDS = 1000;
/** How far the clocks of nodes and brokers may differ, in seconds. */
const CLOCK_SLACK = 2;
const LOG_BYTES = 100;

/** What is to be read of a shard. Times are receive times, and ends are left out. */
export interface Bounds {
  fromTime?: number | undefined;
  toTime?: number | undefined;
  /** Where the range began when the run did. Its events may have expired since. */
  fromCursor?: Cursor | undefined;
  toCursor?: Cursor | undefined;
}

function bytesOf(groups: readonly StoredGroup[]): number {
  return groups.reduce((sum, group) => sum + LOG_BYTES * logCountOf(group) + textBytesOf(group), 0);
}

/** Reads a shard in slices of about `sliceBytes`. */
export class Reader {
  /** Whether the last slice was the last within the bounds. */
  finished = false;
  #position: Position;
  #count = 1;
  private readonly logs: LogStore;
  private readonly shard: ShardRef;
  private readonly bounds: Bounds;
  private readonly sliceBytes: number;

  constructor(logs: LogStore, shard: ShardRef, start: Position, bounds: Bounds, sliceBytes: number) {
    this.logs = logs;
    this.shard = shard;
    this.bounds = bounds;
    this.sliceBytes = sliceBytes;
    this.#position = start;
  }

  /** Ends when there may be more to read, or after a moment. */
  async wait(signal: AbortSignal): Promise<void> {
    const waiting = new AbortController();
    const stop = () => waiting.abort();
    const timer = setTimeout(stop, IDLE_MILLISECONDS);
    signal.addEventListener('abort', stop);
    // The read that follows meets the same fault.
    if (!signal.aborted) await this.logs.waitFor(this.shard, this.#position.cursor, waiting.signal).catch(() => {});
    signal.removeEventListener('abort', stop);
    clearTimeout(timer);
  }

  /** It may be empty. If it rejects, the reader has not moved. `barrier` resolves once earlier writes are stored. */
  async next(barrier: () => Promise<void>): Promise<Slice> {
    const { fromTime = 0, toTime, toCursor } = this.bounds;
    const { cursor, skip } = this.#position;
    const read = () => this.logs.read(this.shard, cursor, { count: this.#count, end: toCursor });
    let page = await read();
    // An event that was received in time may still be on its way to the disk.
    const isOver = page.groups.length === 0 && Boolean(toTime && nowInSeconds() >= toTime + CLOCK_SLACK);
    if (isOver) page = await barrier().then(read);

    const expired = await this.#findExpired(page.groups[0]?.cursor ?? page.next);
    const late = page.groups.find(({ receiveTime }) => toTime && receiveTime >= toTime);
    const end = { cursor: late?.cursor ?? page.next, skip: 0 };
    const groups = page.groups.filter((group) => group.cursor < end.cursor && group.receiveTime >= fromTime);
    let slice: Slice = { groups, end };
    if (skip > 0 && groups[0]?.cursor === cursor) {
      // A store that makes its groups as it reads may have cut them elsewhere this time.
      if (sizeOf(slice) < skip) slice = { groups, end: { ...end, skip: skip - sizeOf(slice) } };
      [, slice] = split(slice, skip);
    }
    this.#position = slice.end;
    this.finished = Boolean(late) || (isOver && page.groups.length === 0) || end.cursor >= (toCursor ?? Infinity);
    this.#pace(page.groups);
    return { ...slice, expired };
  }

  /** `firstCursor` is where a read began. A gap before it may also be records that hold no event. */
  async #findExpired(firstCursor: Cursor): Promise<ExpiredSpan | undefined> {
    const unreadCursor = this.#position.cursor + this.#position.skip;
    if (!this.logs.isExpiredByBroker || firstCursor <= unreadCursor) return undefined;
    const cursor = Math.min(firstCursor, await this.logs.cursor(this.shard, 'begin'));
    return cursor > unreadCursor ? { eventCount: cursor - unreadCursor, end: { cursor, skip: 0 } } : undefined;
  }

  #pace(groups: readonly StoredGroup[]): void {
    if (groups.length === 0) return;
    const fitting = Math.floor((this.sliceBytes * groups.length) / bytesOf(groups));
    this.#count = Math.max(1, Math.min(fitting, 8 * this.#count, MOST_GROUPS_IN_PULL));
  }
}

import { createReadStream } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { follow, type InputOptions, readBatches } from '../../engine/input/index.ts';
import { prepareOptions } from '../../engine/input/reader.ts';
import { faultOf } from '../../engine/preview/input-faults.ts';
import { Feed } from '../../engine/preview/live/feed.ts';
import { Pacer } from '../../engine/preview/live/pacer.ts';
import type { FeedState, ReplayState } from '../../engine/preview/live/types.ts';

export interface LiveState extends FeedState {
  readonly id: number;
  readonly replay: ReplayState | undefined;
}

export interface TailRequest {
  /** A file or a glob. The user typed it, so it may lead outside the workspace. */
  readonly pattern: string;
  readonly from: 'start' | 'end';
  readonly options: InputOptions;
}

/** Refuses options with which nothing could be read. */
export function checkOptions(options: InputOptions): Promise<void> {
  return prepareOptions(options).catch((error: unknown) => Promise.reject(new Error(faultOf(error))));
}

export function followTyped({ pattern, from, options }: TailRequest, cwd: string, stopped: AbortSignal) {
  return follow([pattern.replace(/^~(?=[/\\])/, homedir)], { ...options, from, cwd }, stopped);
}

/** A page that reconnects must not take a new feed for its old one. */
let lastId = 0;

/** A window's one tail or replay. Starting another replaces it. */
export class Live {
  #current: { readonly id: number; readonly feed: Feed; readonly pacer: Pacer | undefined } | undefined;
  private readonly closed: AbortSignal;

  constructor(closed: AbortSignal) {
    this.closed = closed;
    closed.addEventListener('abort', () => this.close());
  }

  get state(): LiveState | undefined {
    if (!this.#current) return undefined;
    const { id, feed, pacer } = this.#current;
    return { id, ...feed.state, replay: pacer?.state };
  }

  feed(id: number): Feed {
    if (this.#current?.id !== id) throw new Error('This tail or replay has been closed, and its events are gone.');
    return this.#current.feed;
  }

  async tail(request: TailRequest, cwd: string): Promise<number> {
    const { options } = request;
    await checkOptions(options);
    return this.#start(new Feed({ options, batches: (stopped) => followTyped(request, cwd, stopped) }));
  }

  replay(file: string, options: InputOptions, speed: number | undefined): number {
    const pacer = new Pacer(speed);
    async function* bytes(): AsyncGenerator<Uint8Array> {
      yield* createReadStream(file);
    }
    const batches = readBatches(bytes(), path.basename(file), options);
    return this.#start(new Feed({ options, batches: (stopped) => pacer.pace(batches, stopped) }), pacer);
  }

  pause(paused: boolean): void {
    this.#current?.feed.pause(paused);
    this.#current?.pacer?.pause(paused);
  }

  setSpeed(speed: number | undefined): void {
    this.#current?.pacer?.setSpeed(speed);
  }

  stop(): void {
    this.#current?.feed.stop();
  }

  close(): void {
    this.stop();
    this.#current = undefined;
  }

  #start(feed: Feed, pacer?: Pacer): number {
    this.close();
    this.#current = { id: ++lastId, feed, pacer };
    if (this.closed.aborted) this.close();
    return lastId;
  }
}

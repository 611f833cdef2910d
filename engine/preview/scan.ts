import { setImmediate } from 'node:timers/promises';
import type { ChunkCounts, Evaluation } from './evaluation.ts';

const TURN_MILLISECONDS = 150;
/** While the evaluation runs, a scan stops after about this many events, so as not to slow it. */
const EVENTS_WHILE_EVALUATING = 2000;

export interface Coverage {
  /** The input events gone through. */
  readonly scanned: number;
  /** Ask again to go on. */
  readonly hasMore: boolean;
  /** The figures are of the whole sample. */
  readonly isWhole: boolean;
}

/** Goes once through an evaluation's chunks, a turn at a time, for as long as someone asks. */
export class Scan {
  readonly #stop = new AbortController();
  #chunks = 0;
  #scanned = 0;
  #queue: Promise<unknown> = Promise.resolve();
  private readonly evaluation: Evaluation;
  private readonly visit: (counts: ChunkCounts, signal: AbortSignal) => Promise<void>;

  constructor(evaluation: Evaluation, visit: (counts: ChunkCounts, signal: AbortSignal) => Promise<void>) {
    this.evaluation = evaluation;
    this.visit = visit;
  }

  advance(): Promise<Coverage> {
    const turn = this.#queue.then(() => this.#turn());
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** Ends a turn under way, whose figures are then of no use. */
  stop(): void {
    this.#stop.abort();
  }

  get #next(): ChunkCounts | undefined {
    const { status, chunks } = this.evaluation;
    if (this.#stop.signal.aborted) return undefined;
    return status === 'running' && this.#scanned >= EVENTS_WHILE_EVALUATING ? undefined : chunks[this.#chunks];
  }

  async #turn(): Promise<Coverage> {
    const deadline = performance.now() + TURN_MILLISECONDS;
    for (let next = this.#next; next && performance.now() < deadline; next = this.#next) {
      await this.visit(next, this.#stop.signal);
      this.#chunks++;
      this.#scanned += next.chunk.count;
      await setImmediate();
    }
    const hasMore = this.#next !== undefined || this.#stop.signal.aborted;
    return { scanned: this.#scanned, hasMore, isWhole: !hasMore && this.evaluation.status === 'done' };
  }
}

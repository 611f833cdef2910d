import { EventEmitter, once } from 'node:events';

/** No batch is transformed while the job's undelivered outputs take this much. */
export const MAX_PENDING_BYTES = 32 * 2 ** 20;
/** Outputs of blocked shards do not count towards `MAX_PENDING_BYTES` up to this size, so that other shards continue. */
export const MAX_BLOCKED_BYTES = 128 * 2 ** 20;

/** One shard worker's part of an `OutputBudget`. */
export interface BudgetAccount {
  /** Waits for capacity, calls `transform`, and charges the `byteCount` of its result. Rejects when `signal` aborts. */
  produce<T extends { byteCount: number } | undefined>(signal: AbortSignal, transform: () => Promise<T>): Promise<T>;
  /** Suspends `produce` on this account until the next `release`. */
  block(): void;
  /** Credits a delivered batch. */
  release(byteCount: number): void;
  close(): void;
}

/**
 * Applies backpressure to all shards of a job on one node. One batch is transformed at a time, as its size is known only
 * afterwards, so the undelivered outputs pass the limits by one batch at most.
 */
export class OutputBudget {
  readonly #balances = new Set<{ byteCount: number; isBlocked: boolean }>();
  readonly #emitter = new EventEmitter().setMaxListeners(0);
  #isProducing = false;

  openAccount(): BudgetAccount {
    const balance = { byteCount: 0, isBlocked: false };
    this.#balances.add(balance);
    return {
      produce: async (signal, transform) => {
        while (this.#isProducing || balance.isBlocked || !this.#hasCapacity())
          await once(this.#emitter, 'change', { signal });
        this.#isProducing = true;
        try {
          const result = await transform();
          balance.byteCount += result?.byteCount ?? 0;
          return result;
        } finally {
          this.#isProducing = false;
          this.#emitter.emit('change');
        }
      },
      block: () => {
        balance.isBlocked = true;
        this.#emitter.emit('change');
      },
      release: (byteCount) => {
        balance.byteCount -= byteCount;
        balance.isBlocked = false;
        this.#emitter.emit('change');
      },
      close: () => {
        this.#balances.delete(balance);
        this.#emitter.emit('change');
      },
    };
  }

  #hasCapacity(): boolean {
    let [totalBytes, blockedBytes] = [0, 0];
    for (const { byteCount, isBlocked } of this.#balances) {
      totalBytes += byteCount;
      if (isBlocked) blockedBytes += byteCount;
    }
    return totalBytes - Math.min(blockedBytes, MAX_BLOCKED_BYTES) < MAX_PENDING_BYTES;
  }
}

import { Worker } from 'node:worker_threads';
import type { Batch } from '../input/index.ts';
import type { JobSetting } from '../runtime/environment.ts';
import { type BatchResult, type Layout, pagesOf } from './batch-runner.ts';
import { takeSpare } from './pages.ts';

/** All that a thread needs to compile the program for itself. */
export interface ThreadSetup {
  readonly source: string;
  readonly setting: JobSetting & { readonly requiresTargets: boolean };
  readonly layout: Layout;
}

export interface Work {
  readonly batches: readonly Batch[];
  /** For the thread to write into. */
  readonly pages: readonly ArrayBuffer[];
}

/** The room for new objects is shared out, since it is the largest part of what a thread takes. */
const YOUNG_MEGABYTES = 96;

/** Another thread that runs batches, in the order given. */
export class Thread {
  readonly #worker: Worker;
  readonly #waiting: { resolve(result: BatchResult): void; reject(error: Error): void }[] = [];
  #ready = false;
  /** How many pages its last result took. */
  #pagesUsed = 0;

  constructor(setup: ThreadSetup, threadCount: number) {
    const resourceLimits = { maxYoungGenerationSizeMb: Math.max(12, YOUNG_MEGABYTES / threadCount) };
    this.#worker = new Worker(new URL('./runner-thread.js', import.meta.url), { workerData: setup, resourceLimits });
    this.#worker.on('message', (result: BatchResult | 'ready') => {
      if (result === 'ready') {
        this.#ready = true;
        return;
      }
      this.#pagesUsed = pagesOf(result).length;
      this.#waiting.shift()?.resolve(result);
    });
    this.#worker.on('error', (error: Error) => {
      this.#ready = false;
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    });
  }

  get isReady(): boolean {
    return this.#ready;
  }

  /** A few batches are queued, so that it has work while the main thread is busy. */
  get hasRoom(): boolean {
    return this.#ready && this.#waiting.length < 3;
  }

  run(batches: readonly Batch[]): Promise<BatchResult> {
    const pages = takeSpare(this.#pagesUsed);
    this.#worker.postMessage({ batches, pages } satisfies Work, pages);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}

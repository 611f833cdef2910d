import { setImmediate } from 'node:timers/promises';
import type { Batch } from '../input/index.ts';
import type { Program } from '../language/program.ts';
import { type BatchResult, BatchRunner, type Layout, pagesOf } from './batch-runner.ts';
import { recycle } from './pages.ts';
import { Thread } from './threads.ts';

/** Threads start only after this much work, since each costs about as much to start. */
const SOLO_MILLISECONDS = 200;
/** Input of this size takes about that long with the quickest rules. */
const SOLO_BYTES = 32 * 1024 * 1024;

/** Runs batches on this thread and, once there is enough work, on others; results are taken in order. */
export class Pipeline {
  readonly #runner: BatchRunner;
  #threads: Thread[] | undefined;
  #workedFor = 0;
  #areHeapsTight = false;
  /** For each recent push: when its result has been taken. */
  readonly #taken: Promise<void>[] = [];
  private readonly program: Program;
  private readonly layout: Layout;
  private readonly threadCount: number;

  constructor(program: Program, layout: Layout, threadCount: number) {
    this.program = program;
    this.layout = layout;
    this.threadCount = threadCount;
    this.#runner = new BatchRunner(program, layout);
  }

  /** Lets the threads start at once if this much input will need them. */
  expect(bytes: number): void {
    if (bytes > SOLO_BYTES) this.#startThreads();
  }

  /**
   * Resolves when there is room for more. Rejects if taking an earlier result did.
   * A result's bytes are overwritten once `take` has resolved.
   */
  async push(batches: readonly Batch[], take: (result: BatchResult) => Promise<void>): Promise<void> {
    // The other threads' answers arrive only between turns of the event loop.
    if (this.#threads?.length) await setImmediate();
    const result = this.#threads?.find((thread) => thread.hasRoom)?.run(batches) ?? this.#runHere(batches);
    const taken = Promise.all([result, this.#taken.at(-1)]).then(async ([result]) => {
      await take(result);
      recycle(pagesOf(result));
    });
    // A failure passes down the chain, and is thrown where the chain is next awaited.
    taken.catch(() => {});
    this.#taken.push(taken);
    if (this.#taken.length > 6 * (this.#threads?.length ?? 0)) await this.#taken.shift();
  }

  /** Waits until every result has been taken. */
  async close(): Promise<void> {
    try {
      await this.#taken.at(-1);
    } finally {
      await Promise.all(this.#threads?.map((thread) => thread.close()) ?? []);
    }
  }

  #runHere(batches: readonly Batch[]): BatchResult {
    const start = performance.now();
    const result = this.#runner.run(batches);
    this.#workedFor += performance.now() - start;
    if (this.#workedFor > SOLO_MILLISECONDS) this.#startThreads();
    if (!this.#areHeapsTight && this.#threads?.every(({ isReady }) => isReady)) this.#tightenHeaps();
    return result;
  }

  /**
   * V8 lets each heap grow to four times what is in use, which ever new field names would fill.
   * A changed flag voids all code caches, so this waits until the threads have loaded theirs.
   */
  #tightenHeaps(): void {
    this.#areHeapsTight = true;
    process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=50');
  }

  #startThreads(): void {
    const { source, environment } = this.program.analysis;
    const { job, parameters, resources, requiresTargets } = environment;
    const setup = { source, setting: { job, parameters, resources, requiresTargets }, layout: this.layout };
    this.#threads ??= Array.from({ length: this.threadCount - 1 }, () => new Thread(setup, this.threadCount));
  }
}

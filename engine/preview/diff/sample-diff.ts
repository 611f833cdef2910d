import { setImmediate } from 'node:timers/promises';
import { NOT_READ } from '../../functions/resources/requests.ts';
import { analyse } from '../../language/analyse.ts';
import type { Frozen } from '../../runtime/frozen.ts';
import type { Evaluation } from '../evaluation.ts';
import { Replayer } from '../replayer.ts';
import type { Chunk } from '../sample.ts';
import { Comparison } from './comparison.ts';
import type { ChangedEvent, DiffProgress } from './types.ts';

const STEP_MILLISECONDS = 150;

/** Compares an evaluation's script with an earlier version. It works only while asked, so it needs no cancelling. */
export class SampleDiff {
  /** A string says why the earlier version cannot be run. */
  readonly #comparison: Promise<Comparison | string>;
  /** The changed events of each chunk compared, by group or cell. */
  readonly #chunks: { readonly chunk: Chunk; readonly counts: ReadonlyMap<string, number> }[] = [];
  #step: Promise<DiffProgress> | undefined;
  readonly evaluation: Evaluation;
  readonly base: string;

  constructor(evaluation: Evaluation, base: string, frozen: Frozen) {
    this.evaluation = evaluation;
    this.base = base;
    const after = evaluation.replayer;
    this.#comparison = analyse(base, after.analysis.environment).then((analysis) => {
      const error = analysis.diagnostics.find(({ severity }) => severity === 'error');
      if (error) return `Line ${error.line}: ${error.message}`;
      const unread = analysis.diagnostics.find(({ message }) => message.endsWith(NOT_READ));
      if (unread) return `Line ${unread.line} reads a resource that the Advanced preview has not connected to.`;
      return new Comparison({ before: new Replayer(analysis, frozen), after }, frozen);
    });
  }

  /** Compares a moment's worth more of the sample. */
  advance(): Promise<DiffProgress> {
    this.#step ??= this.#advance().finally(() => {
      this.#step = undefined;
    });
    return this.#step;
  }

  /** The event at this place in a group or cell. */
  async event(id: string, place: number): Promise<ChangedEvent | undefined> {
    const comparison = await this.#comparison;
    if (typeof comparison === 'string') return undefined;
    let skip = place;
    for (const { chunk, counts } of this.#chunks) {
      const count = counts.get(id) ?? 0;
      if (skip < count) return comparison.find(id, chunk.events(), chunk.first, skip);
      skip -= count;
    }
    return undefined;
  }

  async #advance(): Promise<DiffProgress> {
    const comparison = await this.#comparison;
    if (typeof comparison === 'string') return { status: 'invalid', message: comparison };
    const { sample } = this.evaluation;
    const deadline = performance.now() + STEP_MILLISECONDS;
    let chunk = await sample.chunk(this.#chunks.length);
    while (chunk) {
      this.#chunks.push({ chunk, counts: await comparison.add(chunk.events(), chunk.first) });
      await setImmediate();
      chunk = await sample.chunk(this.#chunks.length);
      if (performance.now() > deadline) break;
    }
    const share = (this.#chunks.at(-1)?.chunk.bytesRead ?? 0) / (sample.state.bytesTotal || Infinity);
    const summary = comparison.summary();
    return chunk
      ? { status: 'running', progress: Math.min(1, share), summary }
      : { status: 'done', progress: 1, summary };
  }
}

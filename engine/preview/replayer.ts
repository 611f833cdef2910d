import { setImmediate } from 'node:timers/promises';
import { lacksKeys } from '../functions/resources/requests.ts';
import type { Analysis } from '../language/analyse.ts';
import { Program, TIME_LIMIT_MESSAGE } from '../language/program.ts';
import type { Observer } from '../runtime/context.ts';
import type { LogEvent } from '../runtime/event.ts';
import type { Frozen } from '../runtime/frozen.ts';
import type { Outcome } from '../runtime/outcome.ts';

/** Runs a sample's events, and gives the same outcomes when asked again; so a preview need not keep them. */
export class Replayer {
  /** By place in the sample. Running these again would cost the whole time limit, and might end differently. */
  readonly #stopped = new Map<number, Outcome>();
  #position = (): number => 0;
  readonly analysis: Analysis;
  private readonly frozen: Frozen;

  /** The analysis must have been made with the clock and randomness of `frozen`. */
  constructor(analysis: Analysis, frozen: Frozen) {
    this.analysis = analysis;
    this.frozen = frozen;
  }

  /** The place in the sample of the event that is running. */
  get position(): number {
    return this.#position();
  }

  program(observer?: Observer): Program {
    return new Program(this.analysis, observer);
  }

  /** `first` is the place in the sample of the first event. Gives fewer outcomes than events if it is aborted. */
  async run(program: Program, events: readonly LogEvent[], first: number, signal?: AbortSignal): Promise<Outcome[]> {
    await this.fetchKeys(events, first, signal);
    return this.#runAll(program, events, first, signal);
  }

  /** Runs the events, unobserved, until every key that they look up in a live Redis is at hand. */
  async fetchKeys(events: readonly LogEvent[], first: number, signal?: AbortSignal): Promise<void> {
    const { environment, script } = this.analysis;
    if (!environment.live || !script.calls.some(({ definition }) => definition.name === 'e_redis_map')) return;
    const program = this.program();
    while ((await this.#runAll(program, events, first, signal)).some(lacksKeys) && !signal?.aborted)
      await environment.live.fetchKeys();
  }

  async #runAll(
    program: Program,
    events: readonly LogEvent[],
    first: number,
    signal?: AbortSignal,
  ): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    while (outcomes.length < events.length && !signal?.aborted) {
      if (outcomes.length) await setImmediate();
      this.#runSome(program, events, first, outcomes);
    }
    return outcomes;
  }

  /** As `run`, but only for a moment: it gives the outcomes of at least the first event. */
  runBriefly(program: Program, events: readonly LogEvent[], first: number): Outcome[] {
    const outcomes: Outcome[] = [];
    if (events.length) this.#runSome(program, events, first, outcomes);
    return outcomes;
  }

  #runSome(program: Program, events: readonly LogEvent[], first: number, outcomes: Outcome[]): void {
    const known = this.#stopped.get(first + outcomes.length);
    if (known) {
      outcomes.push(known);
      return;
    }
    const nextKnown = this.#stopped.size
      ? events.findIndex((_, at) => at > outcomes.length && this.#stopped.has(first + at))
      : -1;
    this.#position = () => first + outcomes.length;
    this.frozen.follow(this.#position);
    program.runSome(nextKnown < 0 ? events : events.slice(0, nextKnown), outcomes);
    const last = outcomes.at(-1);
    if (last?.failure?.message.endsWith(TIME_LIMIT_MESSAGE) && !lacksKeys(last))
      this.#stopped.set(first + outcomes.length - 1, last);
  }
}

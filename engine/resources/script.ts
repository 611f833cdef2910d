import { setTimeout as sleep } from 'node:timers/promises';
import { lacksKeys } from '../functions/resources/requests.ts';
import type { Analysis } from '../language/analyse.ts';
import { CompileError, hasErrors } from '../language/diagnostic.ts';
import { Program } from '../language/program.ts';
import { limits } from '../python/limits.ts';
import { DEFAULT_ENVIRONMENT, type Environment } from '../runtime/environment.ts';
import type { LogEvent } from '../runtime/event.ts';
import { Frozen } from '../runtime/frozen.ts';
import type { Outcome } from '../runtime/outcome.ts';
import { millisecondsOf } from './attempts.ts';
import { type Resource, ResourcePool, sourcesIn } from './pool.ts';
import { RedisKeys } from './redis.ts';
import { faultFromResources, liveRefusals } from './refusals.ts';
import type { Source } from './source.ts';
import { type Reach, ResourceError } from './types.ts';

/** A job's script with its live resources, which it keeps fresh until it is closed. */
export class LiveScript {
  readonly #pool: ResourcePool;
  readonly #environment: Environment;
  #used: ReadonlySet<Resource> = new Set();
  #program: Program | undefined;
  /** While a batch that reads Redis runs, so that an event asks for the same keys each time. */
  #frozen: Frozen | undefined;
  /** Batches and changes of program take turns. */
  #turn: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  private readonly source: string;
  private readonly onRefreshFailed: (error: ResourceError) => void;

  private constructor(
    source: string,
    given: Partial<Environment>,
    reach: Reach,
    onRefreshFailed: (error: ResourceError) => void,
  ) {
    this.source = source;
    this.onRefreshFailed = onRefreshFailed;
    const base = { ...DEFAULT_ENVIRONMENT, ...given };
    this.#pool = new ResourcePool(reach);
    this.#environment = {
      ...base,
      now: () => (this.#frozen ?? base).now(),
      randomBytes: (count) => (this.#frozen ?? base).randomBytes(count),
    };
  }

  /**
   * Contacts nobody. Rejects with a `CompileError` for a faulty script, or one that `liveRefusals` refuses.
   * `onRefreshFailed` hears of each failed refresh; the script goes on with the data that it had.
   */
  static async open(
    source: string,
    environment: Partial<Environment>,
    reach: Reach,
    onRefreshFailed: (error: ResourceError) => void = () => {},
  ): Promise<LiveScript> {
    const script = new LiveScript(source, environment, reach, onRefreshFailed);
    const { analysis, used } = await script.#pool.survey(source, script.#environment);
    refuseFaulty(analysis, !used.size);
    if (!used.size) script.#program = new Program(analysis);
    return script;
  }

  /** Loads the tables and objects, if that is still to do. Rejects as `run` does. */
  async ready(): Promise<void> {
    if (!this.#program) await this.#inTurn(() => this.#loaded());
  }

  /** The analysis of the script with its resources' present data. Rejects as `run` does. */
  async getAnalysis(): Promise<Analysis> {
    return (this.#program ?? (await this.#inTurn(() => this.#loaded()))).analysis;
  }

  /**
   * Gives an outcome for each event. If a resource cannot be read it rejects with a `ResourceError`, and no event has
   * run: hold the job, and call again with the same events after its `retryMilliseconds`. With `some`, slow rules may
   * give only the outcomes of the first events, as `Program.runSome` does.
   */
  async run(events: readonly LogEvent[], some = false): Promise<Outcome[]> {
    const runPlainly = (program: Program): Outcome[] => {
      if (!some) return program.runBatch(events);
      const outcomes: Outcome[] = [];
      program.runSome(events, outcomes);
      return outcomes;
    };
    if (this.#program && !this.#used.size) return runPlainly(this.#program);
    return this.#inTurn(async () => {
      const program = await this.#loaded();
      const servers = [...this.#used].filter((one) => one instanceof RedisKeys);
      if (!servers.length) return runPlainly(program);
      try {
        return await this.#runWithKeys(program, events, some ? limits.copies : Infinity);
      } finally {
        this.#frozen = undefined;
        for (const keys of servers) keys.forget();
      }
    });
  }

  /** Ends all refreshing and every connection. */
  close(): void {
    this.#isClosed = true;
    this.#pool.close();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(() => {
      if (this.#isClosed) throw new Error('The script is closed.');
      return work();
    });
    this.#turn = result.catch(() => {}).then(() => this.#isClosed && this.#pool.close());
    return result;
  }

  /**
   * Runs the events, fetches the keys that they asked for, and runs those that lacked one again. Once they have made
   * `maxCopies` copies, the later events get no outcome.
   */
  async #runWithKeys(program: Program, events: readonly LogEvent[], maxCopies: number): Promise<Outcome[]> {
    const frozen = new Frozen(this.#environment.now());
    this.#frozen = frozen;
    const outcomes: Outcome[] = [];
    for (let waiting = events.map((_, at) => at); waiting.length;) {
      const places = waiting;
      const round = places.map((at) => events[at] as LogEvent);
      const given: Outcome[] = [];
      frozen.follow(() => places[given.length] ?? 0);
      do program.runSome(round, given);
      while (given.length < round.length && given.reduce((sum, { copies }) => sum + copies, 0) < maxCopies);
      const [firstUnrunIndex] = places.splice(given.length);
      for (const [index, at] of places.entries()) outcomes[at] = given[index] as Outcome;
      if (firstUnrunIndex !== undefined) outcomes.length = firstUnrunIndex;
      await program.analysis.environment.live?.fetchKeys();
      waiting = places.filter((at) => lacksKeys(outcomes[at] as Outcome));
    }
    return outcomes;
  }

  async #loaded(): Promise<Program> {
    return this.#program ?? this.#compile();
  }

  /** Takes up what the resources now hold. If the script cannot work with that, `changed` gets the blame. */
  async #compile(changed?: Source): Promise<Program> {
    const { analysis, used } = await this.#pool.load(this.source, this.#environment);
    const fault = faultFromResources(analysis);
    const fresh = sourcesIn(used).filter((source) => source === changed || !this.#used.has(source));
    if (fault) {
      const cause = `line ${fault.line} cannot use it. ${fault.message.replace(/^Every event[^.]*\. /, '')}`;
      const [first, second] = fresh.map((source) => source.attempts.fail(cause));
      for (const source of fresh) source.value = undefined;
      if (first && !second) throw first;
      throw new ResourceError(`One of the script's resources was read, but ${cause}`, first?.retryMilliseconds ?? 0);
    }
    refuseFaulty(analysis, true);
    this.#program = new Program(analysis);
    this.#used = used;
    this.#pool.keep(used);
    for (const source of fresh) {
      source.attempts.succeed();
      if (source !== changed && source.request.timing.every > 0) void this.#keepFresh(source);
    }
    return this.#program;
  }

  async #keepFresh(source: Source): Promise<void> {
    const { closed: signal, request, attempts } = source;
    for (let wait = millisecondsOf(request.timing.every); ;) {
      try {
        await sleep(wait, undefined, { signal, ref: false });
        const value = await source.read();
        if (value !== source.value) await this.#inTurn(() => this.#adopt(source, value));
        attempts.succeed();
        wait = millisecondsOf(request.timing.every);
      } catch (error) {
        if (signal.aborted || this.#isClosed) return;
        const failure = error instanceof ResourceError ? error : attempts.fail(String(error));
        wait = failure.retryMilliseconds;
        this.onRefreshFailed(failure);
      }
    }
  }

  async #adopt(source: Source, value: object): Promise<void> {
    const old = source.value;
    source.value = value;
    await this.#compile(source).catch((error: unknown) => {
      source.value = old;
      throw error;
    });
  }
}

function refuseFaulty(analysis: Analysis, isLoaded: boolean): void {
  const fault = faultFromResources(analysis);
  const diagnostics = [
    ...analysis.diagnostics.map((found) => (found === fault ? { ...found, severity: 'error' as const } : found)),
    ...liveRefusals(analysis, isLoaded),
  ];
  if (hasErrors(diagnostics)) throw new CompileError(diagnostics);
}

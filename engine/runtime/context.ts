import { lengthOf } from '../python/code-units.ts';
import { LimitError } from '../python/errors.ts';
import { checkSize, limits } from '../python/limits.ts';
import type { Value } from '../python/values.ts';
import { requireWatchdog, unwatchedStake } from '../python/watchdog.ts';
import type { Environment } from './environment.ts';
import { LogEvent } from './event.ts';
import type { Field } from './field.ts';
import { FutureTimeDetector } from './future-time.ts';
import type { Delivery, Destination, Outcome, Problem } from './outcome.ts';
import { type Held, textOf } from './parsed.ts';
import { DEFAULT_TIME_PARTS, SUSPECT_VALUES, type SuspectValueCode } from './suspect-values.ts';
import type { WriteMode } from './write-mode.ts';

/** A call or operator in the script. Running code names it by its index in the program's list of sites. */
export interface Site {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly line: number;
  readonly column: number;
}

/** Watches a program that was compiled with it. Events given to it go on changing; clone one to keep it. */
export interface Observer {
  /** An input event is about to run. `runOne` may begin the same event a second time. */
  begin?(input: LogEvent): void;
  /** An event has reached a step, flow control included. */
  enter?(site: number, event: LogEvent): void;
  /** A step that is not flow control has finished, and the event goes on. */
  leave?(site: number, event: LogEvent): void;
  /** The current event has been split. The pieces then run in order, until one fails. */
  split?(pieces: readonly LogEvent[]): void;
  /** An event, or a copy of the current one, is delivered or, with no `destination`, dropped. */
  end?(event: LogEvent, destination?: Destination): void;
  /** A call or operator has given a value. */
  value?(site: number, value: Value, event: LogEvent): void;
  /** A write mode kept the field's different, existing value. */
  ignoredWrite?(site: number, name: string, mode: WriteMode): void;
  /** A call has warned, or the input event has failed. A warning about `__time__` names the earlier call that set it. */
  problem?(site: number, problem: Problem): void;
}

/** Each copy runs the rules again, so more than these need the watchdog. */
const FEW_COPIES = { 'one event': 1000, 'much work': 20 } as const;
const NONE: readonly never[] = [];
/** Stands for a site where a value came with the input event. */
const INPUT_SITE = -1;

/** What a function's body works with while one input event runs. */
export class Context {
  event = new LogEvent();
  /** The call being made; generated code keeps it current, so that any failure can name its line. */
  site = 0;
  #deliveries: Delivery[] | undefined;
  #warnings: Problem[] | undefined;
  #dropped: LogEvent[] | undefined;
  #copies = 0;
  #outputSize = 0;
  /** The site and code of each warning that `warnOfValue` gave for this input event. */
  #valueWarnings: (readonly [site: number, code: SuspectValueCode])[] | undefined;
  /** The last call that set `__time__`. */
  #timeSite = INPUT_SITE;
  readonly #futureTime: FutureTimeDetector;
  readonly #usedTimeParts: ReadonlyMap<number, number>;
  readonly environment: Environment;
  private readonly sites: readonly Site[];
  readonly observer: Observer;

  constructor(
    environment: Environment,
    sites: readonly Site[] = [],
    observer: Observer = {},
    usedTimeParts: ReadonlyMap<number, number> = new Map(),
  ) {
    this.#futureTime = new FutureTimeDetector(() => environment.now());
    this.#usedTimeParts = usedTimeParts;
    this.environment = environment;
    this.sites = sites;
    this.observer = observer;
  }

  /** Writes to the current event as far as the mode allows. */
  write(field: Field, value: Held, mode: WriteMode): void {
    if (value === '' && !mode.writesEmpty) return;
    if (mode.replaces !== 'any') {
      const existing = this.event.get(field);
      if (existing !== undefined && (existing !== '' || mode.replaces === 'none')) {
        if (this.observer.ignoredWrite && existing !== textOf(value))
          this.observer.ignoredWrite(this.site, field.name, mode);
        return;
      }
    }
    if (typeof value === 'string') checkSize(lengthOf(value));
    if (field.isTime) this.#timeSite = this.site;
    this.event.set(field, value);
  }

  /** Gives the current event's field at `position` the name of `target`, which the event must not have yet. */
  rename(position: number, target: Field): void {
    if (target.isTime) this.#timeSite = this.site;
    this.event.rename(position, target.name);
  }

  /** Returns the `TIME_PART` flags of the current call's time that can affect the script's result. */
  getUsedTimeParts(): number {
    return this.#usedTimeParts.get(this.site) ?? DEFAULT_TIME_PARTS;
  }

  /** Notes that a step could not apply. Keep data out of the message: equal messages are counted together. */
  warn(message: string): void {
    this.#warnings ??= [];
    this.#warnings.push(this.#problem('warning', message));
  }

  /** Warns that the call at `site` gave a suspect result, at most once for each input event. */
  warnOfValue(code: SuspectValueCode, site = this.site): void {
    this.#valueWarnings ??= [];
    if (this.#valueWarnings.some((warning) => warning[0] === site && warning[1] === code)) return;
    this.#valueWarnings.push([site, code]);
    const { name = 'the input event', line = 1, column = 1 } = this.sites[site] ?? {};
    const problem: Problem = { level: 'warning', message: `${name}: ${SUSPECT_VALUES[code]}`, line, column, code };
    this.observer.problem?.(this.site, problem);
    this.#warnings ??= [];
    this.#warnings.push(problem);
  }

  /** The event must not change afterwards. */
  deliver(event: LogEvent, destination: Destination): void {
    // Checked here, not when it is set: a later step may correct the time or drop the event.
    const timeWarning = this.#futureTime.detect(event);
    if (timeWarning) this.warnOfValue(timeWarning, this.#timeSite);
    if (this.#copies > 0) this.#weigh(event);
    this.observer.end?.(event, destination);
    // An empty list makes room for many at its first push.
    if (this.#deliveries) this.#deliveries.push({ destination, event });
    else this.#deliveries = [{ destination, event }];
  }

  drop(): void {
    this.observer.end?.(this.event);
    this.#dropped ??= [];
    this.#dropped.push(this.event);
  }

  /** Call this before making extra events from the current one. */
  addCopies(count: number): void {
    this.#copies += count;
    if (this.#copies > FEW_COPIES[unwatchedStake() ?? 'much work']) requireWatchdog();
    if (this.#copies > limits.copies)
      throw new LimitError(`one event would make more than the limit of ${limits.copies} copies`);
  }

  begin(input: LogEvent): void {
    this.observer.begin?.(input);
    this.event = input.clone();
    this.#deliveries = undefined;
    this.#warnings = undefined;
    this.#valueWarnings = undefined;
    this.#timeSite = INPUT_SITE;
    this.#dropped = undefined;
    this.#copies = 0;
    this.#outputSize = 0;
  }

  succeeded(): Outcome {
    const warnings = this.#warnings ?? NONE;
    return {
      deliveries: this.#deliveries ?? NONE,
      dropped: this.#dropped ?? NONE,
      copies: this.#copies,
      warnings,
      failure: undefined,
    };
  }

  failed(message: string): Outcome {
    const warnings = this.#warnings ?? NONE;
    return { deliveries: [], dropped: NONE, copies: 0, warnings, failure: this.#problem('error', message) };
  }

  #problem(level: Problem['level'], message: string): Problem {
    const site = this.sites[this.site];
    const problem = {
      level,
      message: site ? `${site.name}: ${message}` : message,
      line: site?.line ?? 1,
      column: site?.column ?? 1,
    };
    this.observer.problem?.(this.site, problem);
    return problem;
  }

  /** Copies share their values in memory, but each is written out in full. */
  #weigh(event: LogEvent): void {
    for (let at = 0; at < event.shape.size; at++) this.#outputSize += lengthOf(event.valueAt(at));
    if (this.#outputSize > limits.outputSize) {
      throw new LimitError(`the outputs of one event would pass the limit of ${limits.outputSize / 2 ** 20} MiB`);
    }
  }
}

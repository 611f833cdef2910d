import { messageOf } from '../python/errors.ts';
import { limits } from '../python/limits.ts';
import { WATCHDOG_NEEDED, withoutWatchdog, withWatchdog } from '../python/watchdog.ts';
import { Context, type Observer } from '../runtime/context.ts';
import type { LogEvent } from '../runtime/event.ts';
import type { Outcome } from '../runtime/outcome.ts';
import type { Analysis } from './analyse.ts';
import { findUsedTimeParts } from './check/time-usage.ts';
import { CompileError, hasErrors } from './diagnostic.ts';
import { type Entry, generate } from './generate.ts';

/** No event is begun later than this into one watch, so an event that is stopped has had its full time. */
const WATCH_MILLISECONDS = 100;

export const TIME_LIMIT_MESSAGE = `stopped at the time limit of ${limits.eventMilliseconds / 1000} s for one event; a regex may be backtracking`;

/** A compiled script. Previews, tests, the command line and jobs all run this. */
export class Program {
  readonly #context: Context;
  readonly #entry: Entry;
  /** Pieces of splits that have yet to run, the next one last. */
  #pending: (readonly [LogEvent, number])[] = [];
  readonly analysis: Analysis;

  /** Throws a `CompileError` if the script has errors. */
  constructor(analysis: Analysis, observer?: Observer) {
    this.analysis = analysis;
    if (hasErrors(analysis.diagnostics)) throw new CompileError(analysis.diagnostics);
    this.#context = new Context(
      analysis.environment,
      analysis.script.sites,
      observer,
      findUsedTimeParts(analysis.script),
    );
    this.#entry = generate(analysis.script, this.#context, (pieces, label) => {
      observer?.split?.(pieces);
      for (let at = pieces.length - 1; at >= 0; at--) this.#pending.push([pieces[at] as LogEvent, label]);
    });
  }

  /** Gives an outcome for each event, in order, and leaves the events as they were. */
  runBatch(events: readonly LogEvent[]): Outcome[] {
    const outcomes: Outcome[] = [];
    while (outcomes.length < events.length) this.runSome(events, outcomes);
    return outcomes;
  }

  /** Adds the outcomes of the next events: at least one, and no more than a moment's worth. */
  runSome(events: readonly LogEvent[], outcomes: Outcome[]): void {
    const finished = withWatchdog(limits.eventMilliseconds + WATCH_MILLISECONDS, () => {
      const lastStart = Date.now() + WATCH_MILLISECONDS;
      do outcomes.push(this.runUntimed(events[outcomes.length] as LogEvent));
      while (outcomes.length < events.length && Date.now() < lastStart);
    });
    if (!finished && outcomes.length < events.length) outcomes.push(this.#context.failed(TIME_LIMIT_MESSAGE));
  }

  /** As `runBatch`, but pays for the watchdog only if the event turns out to need it. */
  runOne(event: LogEvent): Outcome {
    try {
      return withoutWatchdog(() => this.runUntimed(event), 'one event');
    } catch (error) {
      if (error !== WATCHDOG_NEEDED) throw error;
      return this.runBatch([event])[0] as Outcome;
    }
  }

  /** For a caller that has the watchdog on, and starts afresh if it stops the work. */
  runUntimed(input: LogEvent): Outcome {
    const context = this.#context;
    if (this.#pending.length) this.#pending = [];
    context.begin(input);
    try {
      this.#entry(0);
      for (let next = this.#pending.pop(); next; next = this.#pending.pop()) {
        context.event = next[0];
        this.#entry(next[1]);
      }
      return context.succeeded();
    } catch (error) {
      if (error === WATCHDOG_NEEDED) throw error;
      return context.failed(messageOf(error));
    }
  }
}

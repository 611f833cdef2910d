import type { Batch, Notice } from '../input/batch.ts';
import { parseBatch, visitEvents } from '../input/parse.ts';
import type { Program } from '../language/program.ts';
import { quoteJson } from '../python/json-dump.ts';
import { limits } from '../python/limits.ts';
import { requireWatchdog, WATCHDOG_NEEDED, withoutWatchdog, withWatchdog } from '../python/watchdog.ts';
import type { LogEvent } from '../runtime/event.ts';
import { emptyLedger, enterOutcome, type Ledger } from '../runtime/ledger.ts';
import type { Destination, Outcome, Problem } from '../runtime/outcome.ts';
import { DEFAULT_TARGET, FAILED_FILE, fileNameOf } from './file-names.ts';
import { type Fragment, fragmentOf } from './json-bytes.ts';
import { JsonLines } from './json-lines.ts';
import { type ProblemGroup, ProblemTally } from './problems.ts';

/** `stream`: one run of lines, each naming its target. `files`: the fields alone, in a file for each destination. */
export type Layout = 'stream' | 'files';

/** The one file of the `stream` layout that holds outputs. */
export const STREAM = '-';

/** Plain data, so that it can come from another thread. */
export interface BatchResult {
  /** JSON lines, in order within each file. Failed events are in `FAILED_FILE`. */
  readonly writes: readonly { readonly file: string; readonly parts: readonly Uint8Array[] }[];
  readonly ledger: Ledger;
  readonly problems: readonly ProblemGroup[];
  readonly notices: readonly Notice[];
}

/** The memory that a result's lines are in. */
export const pagesOf = ({ writes }: BatchResult): ArrayBuffer[] =>
  writes.flatMap(({ parts }) => parts.map((part) => part.buffer as ArrayBuffer));

/** How one destination's events are written. */
interface Route {
  readonly lines: JsonLines;
  readonly before: Fragment;
  readonly after: Fragment;
}

/** Turns outcomes into a result. */
class Collector {
  readonly notices: Notice[] = [];
  readonly #ledger = emptyLedger();
  readonly #problems = new ProblemTally();
  readonly #routes = new Map<Destination, Route>();
  readonly #files = new Map<string, JsonLines>();
  private readonly layout: Layout;

  constructor(layout: Layout) {
    this.layout = layout;
  }

  enter(input: LogEvent, outcome: Outcome): void {
    enterOutcome(this.#ledger, outcome);
    this.#problems.enter(outcome);
    if (outcome.failure) this.#linesOf(FAILED_FILE).addLine(failureLine(input, outcome.failure));
    for (const { destination, event } of outcome.deliveries) {
      const { lines, before, after } = this.#routes.get(destination) ?? this.#addRoute(destination);
      lines.addEvent(before, event, after);
    }
  }

  finish(): BatchResult {
    const writes = Array.from(this.#files, ([file, lines]) => ({ file, parts: lines.finish() }));
    return { writes, ledger: this.#ledger, problems: this.#problems.groups, notices: this.notices };
  }

  #addRoute(destination: Destination): Route {
    const { name = DEFAULT_TARGET, project, logstore } = destination;
    const [file, before, after] =
      this.layout === 'files'
        ? [fileNameOf(destination), '', '\n']
        : [STREAM, `${JSON.stringify({ target: name, project, logstore }).slice(0, -1)},"fields":`, '}\n'];
    const route = { lines: this.#linesOf(file), before: fragmentOf(before), after: fragmentOf(after) };
    this.#routes.set(destination, route);
    return route;
  }

  #linesOf(file: string): JsonLines {
    const lines = this.#files.get(file) ?? new JsonLines();
    this.#files.set(file, lines);
    return lines;
  }
}

/** No batch is begun later than this into one watch, so that only a very slow one is stopped. */
const WATCH_MILLISECONDS = 100;

/** Turns batches of input into the bytes to write. */
export class BatchRunner {
  #needsWatchdog = false;
  #wasSlow = false;
  private readonly program: Program;
  private readonly layout: Layout;

  constructor(program: Program, layout: Layout) {
    this.program = program;
    this.layout = layout;
  }

  run(batches: readonly Batch[]): BatchResult {
    const start = performance.now();
    const collector =
      (this.#needsWatchdog ? undefined : this.#runUnwatched(batches)) ??
      (this.#wasSlow ? undefined : this.#runWatched(batches)) ??
      this.#runTimed(batches);
    this.#wasSlow = performance.now() - start > limits.eventMilliseconds;
    return collector.finish();
  }

  /** Parses, runs and writes each event in turn, so that none outlives its turn. */
  #runBatch(batch: Batch, collector: Collector): void {
    collector.notices.push(...visitEvents(batch, (event) => collector.enter(event, this.program.runUntimed(event))));
  }

  /** Each watch starts and joins a thread, so none is used until the rules come to something slow. Undefined then. */
  #runUnwatched(batches: readonly Batch[]): Collector | undefined {
    const collector = new Collector(this.layout);
    const runAll = (): void => {
      for (const batch of batches) {
        const start = performance.now();
        this.#runBatch(batch, collector);
        // Quick steps can add up to more than an event's time.
        if (performance.now() - start > limits.eventMilliseconds) requireWatchdog();
      }
    };
    try {
      withoutWatchdog(runAll);
      return collector;
    } catch (error) {
      if (error !== WATCHDOG_NEEDED) throw error;
      this.#needsWatchdog = true;
      return undefined;
    }
  }

  /** Watches whole batches. Undefined if one was stopped, which leaves it unknown whether an event is to blame. */
  #runWatched(batches: readonly Batch[]): Collector | undefined {
    const collector = new Collector(this.layout);
    let done = 0;
    const runSome = (): void => {
      const lastStart = performance.now() + WATCH_MILLISECONDS;
      do this.#runBatch(batches[done++] as Batch, collector);
      while (done < batches.length && performance.now() < lastStart);
    };
    while (done < batches.length) if (!withWatchdog(limits.eventMilliseconds, runSome)) return undefined;
    return collector;
  }

  #runTimed(batches: readonly Batch[]): Collector {
    const collector = new Collector(this.layout);
    for (const batch of batches) {
      const { events, notices } = parseBatch(batch);
      collector.notices.push(...notices);
      for (const [at, outcome] of this.program.runBatch(events).entries())
        collector.enter(events[at] as LogEvent, outcome);
    }
    return collector;
  }
}

function failureLine(original: LogEvent, { message, line }: Problem): string {
  return `{"fields":${original.toJson()},"message":${quoteJson(message)},"line":${line}}\n`;
}

import { setImmediate } from 'node:timers/promises';
import type { Program } from '../language/program.ts';
import type { Observer } from '../runtime/context.ts';
import type { LogEvent } from '../runtime/event.ts';
import type { Outcome } from '../runtime/outcome.ts';
import type { ChunkCounts, Evaluation } from './evaluation.ts';
import { EventFilter, FilterTimeoutError } from './event-filter.ts';
import { RouteFilter } from './flow/filter.ts';
import { firstSteps, MatchWatch } from './line-counts.ts';
import { type Result, resultsOf, rowOf } from './results.ts';
import type { EventId, Page, PageRequest, Row } from './types.ts';

export type Selection = Omit<PageRequest, 'offset' | 'limit' | 'anchor'>;

const SEARCH_MILLISECONDS = 150;
const MOST_ROWS = 1000;
const CACHED_CHUNKS = 8;

/** The rows of an evaluation that a tab and filters select. They are made again from the sample when asked for. */
export class View {
  readonly #program: Program;
  readonly #filter: EventFilter | undefined;
  readonly #route: RouteFilter | undefined;
  /** The input events that reached the selected line, or that its regex matched, by place in the sample. */
  readonly #reached = new Set<number>();
  /** Selected rows in each chunk searched so far. */
  readonly #counts: number[] = [];
  readonly #recent = new Map<ChunkCounts, Result[]>();
  #queue: Promise<unknown> = Promise.resolve();
  readonly evaluation: Evaluation;
  readonly selection: Selection;

  constructor(evaluation: Evaluation, selection: Selection) {
    this.evaluation = evaluation;
    this.selection = selection;
    const observer = this.#lineObserver();
    this.#route = selection.route ? new RouteFilter(evaluation.flow.routes, selection.route) : undefined;
    this.#program = evaluation.replayer.program(this.#route?.beside(observer) ?? observer);
    this.#filter = selection.filter ? new EventFilter(selection.filter) : undefined;
  }

  page(offset: number, limit: number, anchor?: PageRequest['anchor']): Promise<Page> {
    // Requests take turns, as they share the search's progress.
    const page = this.#queue.then(() => this.#page(offset, Math.min(limit, MOST_ROWS), anchor));
    this.#queue = page.catch(() => {});
    return page.catch((error: unknown) => {
      if (!(error instanceof FilterTimeoutError)) throw error;
      const filterStatus = { syntax: 'regex', error: error.message } as const;
      return { run: this.evaluation.run, offset: 0, rows: [], total: 0, complete: true, filterStatus };
    });
  }

  async #page(asked: number, limit: number, anchor: PageRequest['anchor']): Promise<Page> {
    const complete = await this.#search();
    const { chunks, run } = this.evaluation;
    let offset = asked;
    if (anchor === 'end') offset = this.#counts.reduce((a, b) => a + b, 0) - limit;
    else if (anchor) offset += (await this.#placeOf(anchor.id)) - anchor.place;
    offset = Math.max(0, offset);
    const rows: Row[] = [];
    let total = 0;
    for (const [at, count] of this.#counts.entries()) {
      const skip = Math.max(0, offset - total);
      total += count;
      if (skip >= count || rows.length >= limit) continue;
      const results = await this.select(chunks[at] as ChunkCounts);
      rows.push(...results.slice(skip, skip + limit - rows.length).map(rowOf));
    }
    return { run, offset, rows, total, complete, filterStatus: this.#filter?.status };
  }

  /** The number of rows before this one, whether or not it is listed. */
  async #placeOf({ input, result }: EventId): Promise<number> {
    let place = 0;
    for (const [at, count] of this.#counts.entries()) {
      const counts = this.evaluation.chunks[at] as ChunkCounts;
      if (input < counts.chunk.first + counts.chunk.count) {
        const results = await this.select(counts);
        return place + results.filter(({ id }) => (id.input - input || id.result - result) < 0).length;
      }
      place += count;
    }
    return place;
  }

  /** Gives whether it got through all that had been evaluated when it began. */
  async #search(): Promise<boolean> {
    const { tab, line, field } = this.selection;
    const deadline = performance.now() + SEARCH_MILLISECONDS;
    for (const counts of this.evaluation.chunks.slice(this.#counts.length)) {
      const inTab = tab === undefined ? [...counts.rows.values()].reduce((a, b) => a + b) : (counts.rows.get(tab) ?? 0);
      if (!inTab || !(this.#filter || line || field || this.#route)) {
        this.#counts.push(inTab);
      } else {
        this.#counts.push((await this.select(counts)).length);
        if (performance.now() > deadline) return false;
        await setImmediate();
      }
    }
    return true;
  }

  /** The selected results of one chunk. Await each call before the next. */
  async select(counts: ChunkCounts): Promise<Result[]> {
    const known = this.#recent.get(counts);
    if (known) return known;
    const { replayer, tabs } = this.evaluation;
    const { first, count } = counts.chunk;
    const events = counts.chunk.events().slice(0, count);
    this.#reached.clear();
    this.#route?.clear();
    const outcomes = await replayer.run(this.#program, events, first);
    const candidates = outcomes
      .flatMap((outcome, at) =>
        this.#passesLine(first + at, outcome) ? resultsOf(first + at, events[at] as LogEvent, outcome, tabs) : [],
      )
      .filter((result) => (this.selection.tab ?? result.tab) === result.tab)
      .filter((result) => this.#route?.holds(result) ?? true)
      .filter(({ id, event }) => this.#holdsValue(events[id.input - first] as LogEvent, event));
    const results = this.#filter?.apply(candidates) ?? candidates;
    if (this.#recent.size >= CACHED_CHUNKS) this.#recent.clear();
    this.#recent.set(counts, results);
    return results;
  }

  #lineObserver(): Observer {
    const { replayer } = this.evaluation;
    const { script } = replayer.analysis;
    const { line } = this.selection;
    const note = (): unknown => this.#reached.add(replayer.position);
    if (line?.outcome === 'matched')
      return new MatchWatch(script, (site) => script.sites[site]?.line === line.line && note());
    if (line?.outcome !== 'reached') return {};
    // A line inside a step has that step's count.
    const steps = firstSteps(script);
    const wanted = steps.get([...steps.keys()].find((first) => first <= line.line) ?? 0)?.site;
    return { enter: (site) => site === wanted && note() };
  }

  #passesLine(input: number, { warnings, failure }: Outcome): boolean {
    const { line } = this.selection;
    if (!line) return true;
    if (line.outcome === 'reached' || line.outcome === 'matched') return this.#reached.has(input);
    const { problems } = this.evaluation;
    return (line.outcome === 'missed' ? warnings : [failure]).some(
      (problem) =>
        problem?.line === line.line &&
        (!line.reason || problems.keyOf(problem) === problems.keyOf({ ...problem, ...line.reason })),
    );
  }

  #holdsValue(input: LogEvent, result: LogEvent): boolean {
    const { field } = this.selection;
    return !field || (field.of === 'input' ? input : result).getNamed(field.name) === field.value;
  }
}

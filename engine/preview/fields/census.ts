import type { LogEvent } from '../../runtime/event.ts';
import type { Shape } from '../../runtime/shape.ts';
import type { ChunkCounts, Evaluation } from '../evaluation.ts';
import { resultsOf } from '../results.ts';
import { Scan } from '../scan.ts';
import { TopValues } from './top-values.ts';
import type { FieldReport, FieldScope } from './types.ts';

const MOST_FIELDS = 500;
const LONGEST_VALUE = 300;
const VALUES_SHOWN = 10;

interface Tally {
  count: number;
  bytes: number;
  tooLong: number;
  readonly values: TopValues;
}

/** Counts the fields of one scope's events. */
export class FieldCensus {
  readonly scan: Scan;
  readonly #tallies = new Map<string, Tally>();
  /** The tally of each of a shape's names. */
  readonly #byShape = new WeakMap<Shape, readonly (Tally | undefined)[]>();
  #events = 0;
  #hasOtherFields = false;
  readonly scope: FieldScope;

  constructor(evaluation: Evaluation, scope: FieldScope) {
    this.scope = scope;
    const { replayer, tabs } = evaluation;
    const program = replayer.program();
    const eventsOf = async ({ chunk, rows }: ChunkCounts, signal: AbortSignal): Promise<LogEvent[]> => {
      if (scope.of === 'results' && scope.tab !== undefined && !rows.get(scope.tab)) return [];
      const events = chunk.events().slice(0, chunk.count);
      if (scope.of === 'input') return events;
      return (await replayer.run(program, events, chunk.first, signal))
        .flatMap((outcome, at) => resultsOf(chunk.first + at, events[at] as LogEvent, outcome, tabs))
        .filter(({ tab }) => (scope.tab ?? tab) === tab)
        .map(({ event }) => event);
    };
    this.scan = new Scan(evaluation, async (counts, signal) => {
      for (const event of await eventsOf(counts, signal)) this.#add(event);
    });
  }

  async report(): Promise<FieldReport> {
    const coverage = await this.scan.advance();
    const fields = Array.from(this.#tallies, ([name, { values, ...counts }]) => ({
      name,
      ...counts,
      top: values.top(VALUES_SHOWN),
      distinct: values.distinct,
      isApproximate: values.isApproximate,
    }));
    return { ...coverage, events: this.#events, fields, hasOtherFields: this.#hasOtherFields };
  }

  #add({ shape, values }: LogEvent): void {
    this.#events++;
    const tallies = this.#byShape.get(shape) ?? this.#learn(shape);
    for (let at = 0; at < values.length; at++) {
      const tally = tallies[at];
      if (!tally) continue;
      const value = values[at] as string;
      tally.count++;
      tally.bytes += Buffer.byteLength(value);
      if (value.length > LONGEST_VALUE) tally.tooLong++;
      else tally.values.add(value);
    }
  }

  #learn(shape: Shape): readonly (Tally | undefined)[] {
    const tallies = shape.names.map((name) => {
      if (this.#tallies.has(name)) return this.#tallies.get(name);
      if (this.#tallies.size >= MOST_FIELDS) this.#hasOtherFields = true;
      else this.#tallies.set(name, { count: 0, bytes: 0, tooLong: 0, values: new TopValues() });
      return this.#tallies.get(name);
    });
    this.#byShape.set(shape, tallies);
    return tallies;
  }
}

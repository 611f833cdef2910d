import { type Program, TIME_LIMIT_MESSAGE } from '../../language/program.ts';
import type { LogEvent } from '../../runtime/event.ts';
import type { Frozen } from '../../runtime/frozen.ts';
import type { Outcome, Problem } from '../../runtime/outcome.ts';
import type { Replayer } from '../replayer.ts';
import type { Point } from './points.ts';

/** An event at a point. Splits and copies make the visits a tree. */
export interface Visit {
  readonly point: Point;
  readonly previous: Visit | undefined;
  /** As it came, and as it left. */
  readonly given: LogEvent;
  readonly left: LogEvent;
  /** Identifies the piece in both versions: the rank and the piece number of each unedited split that made it. */
  readonly lineage: string;
  /** Whether the point delivered, dropped or failed it, or sent this copy of it. */
  readonly ends?: 'event' | 'copy';
}

/** Gives the last visit of each result, in the order of `endsOf`. */
export type Trace = readonly (Visit | undefined)[];

/** One event's visits and no values, as `Tracer` would cost too much when every event of a large input differs. */
class Trail {
  readonly ends = new Map<LogEvent, Visit | undefined>();
  latest: Visit | undefined;
  /** The pieces of a split run before the split is entered again. */
  readonly #entered = new Map<Point, Visit>();
  readonly #pieceCounts = new Map<Point, number>();
  #running: LogEvent | undefined;
  private readonly input: LogEvent;

  constructor(input: LogEvent) {
    this.input = input;
  }

  visit(point: Point): Visit {
    const given = this.latest?.left ?? this.input;
    this.latest = { point, previous: this.latest, given, left: given, lineage: this.latest?.lineage ?? '' };
    return this.latest;
  }

  enter(point: Point, event: LogEvent): void {
    this.#entered.set(point, this.visit(point));
    if (point.kind === 'split') this.#pieceCounts.set(point, 0);
    this.#running = point.kind === 'step' ? event : undefined;
  }

  leave(point: Point, event: LogEvent): void {
    let { previous, given, lineage } = this.#entered.get(point) as Visit;
    if (point.kind === 'split' && point.twin) {
      const pieceNumber = (this.#pieceCounts.get(point) ?? 0) + 1;
      this.#pieceCounts.set(point, pieceNumber);
      lineage += ` ${point.rank}:${pieceNumber}`;
    }
    this.latest = { point, previous, given, left: event.clone(), lineage };
    this.#running = undefined;
  }

  end(event: LogEvent): void {
    const { latest } = this;
    const ends = event === this.#running ? 'event' : 'copy';
    this.ends.set(event, latest && this.#running ? { ...latest, left: event, ends } : latest);
  }
}

const asEnd = (visit: Visit | undefined): Visit | undefined => visit && { ...visit, ends: 'event' };

/** One of the two scripts being compared. */
export class Version {
  readonly #bySite: (Point | undefined)[];
  readonly #reached: Uint8Array;
  readonly #program: Program;
  readonly #traced: Program;
  readonly #failing = new Map<string, Point | undefined>();
  #trail: Trail | undefined;
  private readonly replayer: Replayer;
  private readonly points: readonly Point[];
  private readonly frozen: Frozen;

  constructor(replayer: Replayer, points: readonly Point[], frozen: Frozen) {
    this.replayer = replayer;
    this.points = points;
    this.frozen = frozen;
    const { sites } = replayer.analysis.script;
    this.#bySite = sites.map(() => undefined);
    for (const point of points) this.#bySite[point.site] ??= point;
    const reached = new Uint8Array(sites.length);
    const mark = (site: number): void => {
      reached[site] = 1;
    };
    this.#reached = reached;
    this.#program = replayer.program({ enter: mark, value: mark });
    const bySite = this.#bySite;
    this.#traced = replayer.program({
      enter: (site, event) => bySite[site] && this.#trail?.enter(bySite[site], event),
      value: (site) => bySite[site] && this.#trail?.visit(bySite[site]),
      leave: (site, event) => bySite[site] && this.#trail?.leave(bySite[site], event),
      end: (event) => this.#trail?.end(event),
    });
  }

  /** The edited points that no event has come to. */
  get unreached(): Point[] {
    return this.points.filter(({ twin, site }) => !twin && !this.#reached[site]);
  }

  async run(events: readonly LogEvent[], first: number): Promise<Outcome[]> {
    const outcomes = await this.replayer.run(this.#program, events, first);
    // A condition that fails gives no value, but was reached.
    for (const { failure } of outcomes) if (failure) this.#reached[this.#pointOf(failure)?.site ?? -1] = 1;
    return outcomes;
  }

  /** Runs an event again. It has been seen to end, so it is spared the watchdog, which costs more than most events do. */
  trace(event: LogEvent, position: number, outcome: Outcome): Trace {
    const trail = new Trail(event);
    this.#trail = trail;
    this.frozen.follow(() => position);
    const wasStopped = outcome.failure?.message.endsWith(TIME_LIMIT_MESSAGE);
    const { deliveries, dropped, failure } = wasStopped ? outcome : this.#traced.runUntimed(event);
    if (!failure) {
      return [
        ...deliveries.map(({ event }) => trail.ends.get(event)),
        ...dropped.map((event) => asEnd(trail.ends.get(event))),
      ];
    }
    const point = this.#pointOf(failure);
    return [asEnd(!point || trail.latest?.point === point ? trail.latest : trail.visit(point))];
  }

  #pointOf({ line, column }: Problem): Point | undefined {
    const key = `${line}:${column}`;
    if (!this.#failing.has(key)) {
      const site = this.replayer.analysis.script.sites.find((site) => site.line === line && site.column === column);
      this.#failing.set(key, site && this.points.find(({ from, to }) => from <= site.from && site.from < to));
    }
    return this.#failing.get(key);
  }
}

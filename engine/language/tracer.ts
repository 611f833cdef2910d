import { LimitError } from '../python/errors.ts';
import { brief } from '../python/repr.ts';
import { kindOf, type Value } from '../python/values.ts';
import type { Observer, Site } from '../runtime/context.ts';
import { LogEvent } from '../runtime/event.ts';
import type { Destination, Problem } from '../runtime/outcome.ts';
import type { WriteMode } from '../runtime/write-mode.ts';

export interface TraceValue extends Site {
  /** As Python prints it, cut short if long. */
  readonly value: string;
}

/** A visit as plain data. */
export interface TraceStep extends Site {
  /** The index of the same event's previous visit; for a piece, of the split that made it. */
  readonly previous: number | undefined;
  /** The values of the calls and operators worked out here, innermost first. */
  readonly values: TraceValue[];
  /** The event after the step. */
  readonly fields: [name: string, value: string][];
}

/** One event's visit to one step. Splits and copies make the visits a tree. */
export interface Visit {
  readonly index: number;
  readonly site: number;
  /** `return`: back at flow control, for a later condition. `piece`, `copy`: the step has just made this event. */
  readonly kind: 'step' | 'return' | 'piece' | 'copy';
  readonly previous: Visit | undefined;
  /** For a piece: which of its split's, from 1. */
  readonly piece: number;
  /** By site, innermost first. Constants are not listed. */
  readonly values: Map<number, Value>;
  readonly warnings: Problem[];
  /** The fields whose old value a write mode kept. */
  readonly kept: Map<string, WriteMode>;
  readonly before: LogEvent;
  after: LogEvent;
  /** The pieces that it made. Those that have run have changed since. */
  pieces: readonly LogEvent[];
  /** How many of them have run, traced or not. */
  startedCount: number;
  /** Set if the event was delivered or dropped here: the object that the outcome holds. */
  ended: LogEvent | undefined;
  /** Set if it was delivered here. */
  destination: Destination | undefined;
}

export interface PieceOrigin {
  readonly site: number;
  readonly pieceNumber: number;
}

/** The input event, or a piece or copy of it. They are numbered as they first run. */
interface Strand {
  readonly number: number;
  readonly parent: Strand | undefined;
  /** For a piece: the site of its split, and its number there, from 1. */
  origin?: PieceOrigin;
  pieceCount: number;
  isCopy?: boolean;
  /** Undefined if it is not traced, or has yet to reach a step. */
  latest: Visit | undefined;
}

/** Which pieces to trace besides the first of each split. */
export interface TraceLimit {
  /** Any piece, until the visits hold this many steps and fields together. */
  readonly weight: number;
  /** These in any case, as `lineageOf` gave them in an earlier run of the same event. */
  readonly lineage?: ReadonlySet<number>;
}

/** What a visit weighs before its fields are counted. */
const VISIT_WEIGHT = 100;

/** As `brief`, for a value that may be too large to print. */
export function shown(value: Value): string {
  try {
    return brief(value);
  } catch (error) {
    if (error instanceof LimitError) return `a very large ${kindOf(value)}`;
    throw error;
  }
}

/** The visits that led to one, and then that one. */
export function pathTo(last: Visit | undefined): Visit[] {
  const path: Visit[] = [];
  for (let visit = last; visit; visit = visit.previous) path.push(visit);
  return path.reverse();
}

/** Records the path of the latest input event. */
export class Tracer implements Observer {
  visits: Visit[] = [];
  #input = new LogEvent();
  #strands = new Map<LogEvent, Strand>();
  /** The last to enter each site. The pieces of a split all run before anything else enters it. */
  #entrants = new Map<number, Strand>();
  #current: Strand | undefined;
  #weight = 0;
  private readonly sites: readonly Site[];
  private readonly limit: TraceLimit;

  constructor(sites: readonly Site[], limit: TraceLimit = { weight: Infinity }) {
    this.sites = sites;
    this.limit = limit;
  }

  get steps(): TraceStep[] {
    return this.visits.map(({ site, previous, values, after }) => ({
      ...this.#site(site),
      previous: previous?.index,
      values: Array.from(values, ([site, value]) => ({ ...this.#site(site), value: shown(value) })),
      fields: after.entries(),
    }));
  }

  /** The last visit of a delivered or dropped event; without one, of the event that ran last. */
  lastVisit(event?: LogEvent): Visit | undefined {
    return this.#strandOf(event)?.latest;
  }

  /** What a later run's limit needs in order to trace that event. */
  lineageOf(event?: LogEvent): Set<number> {
    const lineage = new Set<number>();
    for (let strand = this.#strandOf(event); strand; strand = strand.parent) lineage.add(strand.number);
    return lineage;
  }

  /** The splits that a delivered or dropped event came from, and whether it is a copy. Known for untraced pieces too. */
  getOrigins(event: LogEvent): { readonly origins: PieceOrigin[]; readonly isCopy: boolean } {
    const origins: PieceOrigin[] = [];
    for (let strand = this.#strandOf(event); strand; strand = strand.parent)
      if (strand.origin) origins.push(strand.origin);
    return { origins, isCopy: this.#strandOf(event)?.isCopy ?? false };
  }

  begin(input: LogEvent): void {
    this.visits = [];
    this.#input = input;
    this.#strands = new Map();
    this.#entrants = new Map();
    this.#current = undefined;
    this.#weight = 0;
  }

  enter(site: number, event: LogEvent): void {
    this.#current ??= this.#addStrand(event, undefined);
    const strand = this.#current;
    this.#entrants.set(site, strand);
    if (strand.latest || !strand.parent) this.#visit(strand, site, 'step', strand.latest);
  }

  leave(site: number, event: LogEvent): void {
    if (!this.#strands.has(event)) this.#addPiece(site, event);
    const visit = this.#current?.latest;
    if (visit) visit.after = event.clone();
  }

  value(site: number, value: Value): void {
    const strand = this.#current;
    if (strand?.latest) this.#visitHolding(site, strand, strand.latest).values.set(site, value);
  }

  ignoredWrite(_site: number, name: string, mode: WriteMode): void {
    this.#current?.latest?.kept.set(name, mode);
  }

  problem(site: number, problem: Problem): void {
    const strand = this.#current;
    if (!strand?.latest) return;
    const visit = this.#visitHolding(site, strand, strand.latest);
    if (problem.level === 'warning') visit.warnings.push(problem);
  }

  split(pieces: readonly LogEvent[]): void {
    const visit = this.#current?.latest;
    if (visit) visit.pieces = pieces;
  }

  end(event: LogEvent, destination?: Destination): void {
    const parent = this.#current;
    if (!parent) return;
    const strand = this.#strands.get(event) ?? this.#addStrand(event, parent);
    strand.isCopy = strand !== parent;
    if (strand.isCopy && parent.latest) this.#visit(strand, parent.latest.site, 'copy', parent.latest);
    if (!strand.latest) return;
    strand.latest.after = event;
    strand.latest.ended = event;
    strand.latest.destination = destination;
  }

  #site(site: number): Site {
    return this.sites[site] as Site;
  }

  #strandOf(event: LogEvent | undefined): Strand | undefined {
    return event ? this.#strands.get(event) : this.#current;
  }

  #addStrand(event: LogEvent, parent: Strand | undefined): Strand {
    const strand = { number: this.#strands.size, parent, pieceCount: 0, latest: undefined };
    this.#strands.set(event, strand);
    return strand;
  }

  #addPiece(site: number, event: LogEvent): void {
    const strand = this.#addStrand(event, this.#entrants.get(site));
    this.#current = strand;
    if (strand.parent) strand.origin = { site, pieceNumber: ++strand.parent.pieceCount };
    const split = strand.parent?.latest;
    if (!split) return;
    split.startedCount++;
    if (split.startedCount === 1 || this.#weight < this.limit.weight || this.limit.lineage?.has(strand.number)) {
      this.#visit(strand, site, 'piece', split);
    }
  }

  /** A site outside the latest step is a later condition of flow control: the event comes back to that step. */
  #visitHolding(site: number, strand: Strand, latest: Visit): Visit {
    const { from, to } = this.#site(site);
    let holder: Visit | undefined = latest;
    while (holder && (this.#site(holder.site).from > from || this.#site(holder.site).to < to)) holder = holder.previous;
    return !holder || holder === latest ? latest : this.#visit(strand, holder.site, 'return', latest);
  }

  #visit(strand: Strand, site: number, kind: Visit['kind'], previous: Visit | undefined): Visit {
    const before = previous?.after ?? this.#input;
    strand.latest = {
      index: this.visits.length,
      site,
      kind,
      previous,
      piece: kind === 'piece' ? (previous?.startedCount ?? 0) : 0,
      values: new Map(),
      warnings: [],
      kept: new Map(),
      before,
      after: before,
      pieces: [],
      startedCount: 0,
      ended: undefined,
      destination: undefined,
    };
    this.visits.push(strand.latest);
    this.#weight += VISIT_WEIGHT + before.values.length;
    return strand.latest;
  }
}

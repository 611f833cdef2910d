import type { Notice } from '../input/index.ts';
import type { Diagnostic } from '../language/diagnostic.ts';
import type { ProblemGroup } from '../runner/problems.ts';
import type { Ledger } from '../runtime/ledger.ts';
import type { Destination, Problem } from '../runtime/outcome.ts';
import type { ValueFilter } from './fields/types.ts';
import type { RouteCounts } from './flow/types.ts';

export type { Ledger, ProblemGroup };

export interface Tab {
  /** Unique and lasting, even for a target that is itself named "failed". */
  readonly id: string;
  readonly name: string;
  /** `logstore`: one that `e_output` gave without a target's name. `others`: all those past the most tabs shown. */
  readonly kind: 'target' | 'logstore' | 'others' | 'dropped' | 'failed';
  readonly count: number;
  /** The rules send to this target, but the job lacks it. */
  readonly missing: boolean;
}

/** What happened at the steps that begin on one line. */
export interface LineCounts {
  readonly line: number;
  /** The times that an event reached the line's first step. */
  readonly reached: number;
  /** The times that a step could not apply, such as a regex that did not match. */
  readonly missed: number;
  readonly failed: number;
  /** Of the line's first `e_regex`: the times that it ran, and that it matched. */
  readonly regex?: { readonly tried: number; readonly matched: number };
  /** Its share of the rules' time, from 0 to 1, as a sample of the events showed it. */
  readonly timeShare: number;
}

export interface InputNotice extends Notice {
  /** Of the first such case in a tail. */
  readonly file?: string | undefined;
}

export interface SampleState {
  /** Undefined until the first events are read. */
  readonly format: string | undefined;
  readonly encoding: string | undefined;
  /** A first-line pattern joins its lines. */
  readonly multiline: boolean;
  readonly bytesRead: number;
  /** Undefined where the size is not known. */
  readonly bytesTotal: number | undefined;
  readonly complete: boolean;
  /** Why the rest of the sample cannot be read. */
  readonly error: string | undefined;
  readonly notices: readonly InputNotice[];
  /** The first events of a tail or a replay, which are no longer held. They are in no count and no list. */
  readonly forgotten: number;
}

export interface PreviewSummary {
  /** Grows with each evaluation. */
  readonly run: number;
  /** A tail or a replay is `done` once it has caught up, and stays so while its counts grow. */
  readonly status: 'running' | 'done' | 'cancelled';
  /** The share of the sample evaluated, from 0 to 1. */
  readonly progress: number;
  readonly milliseconds: number;
  readonly ledger: Ledger;
  /** The job's targets in order, the default first; then other destinations, dropped and failed. */
  readonly tabs: readonly Tab[];
  readonly lines: readonly LineCounts[];
  readonly routes: readonly RouteCounts[];
  readonly problems: readonly ProblemGroup[];
  /** What lint finds with the sample's help; empty until the status is `done`. */
  readonly findings: readonly Diagnostic[];
  readonly sample: SampleState;
}

export type Entries = readonly (readonly [name: string, value: string])[];

/** `input` stays the same across evaluations. `result` may not: `ResultIdentity` finds the same result again. */
export interface EventId {
  /** The input event's place in the sample, from 0. */
  readonly input: number;
  /** Which of its results: first its deliveries, then its dropped pieces. 0 if it failed. */
  readonly result: number;
}

/** Names the pieces that a result came from, and its target if it is a copy. Empty for the input event itself. */
export type ResultIdentity = readonly string[];

export interface Row {
  readonly id: EventId;
  readonly tab: string;
  /** Long values are cut short, and end in "…"; `detail` has them whole. */
  readonly fields: Entries;
  readonly destination?: Destination;
  readonly failure?: Problem;
}

export interface LineFilter {
  readonly line: number;
  readonly outcome: 'reached' | 'matched' | 'missed' | 'failed';
  /** Narrows `missed` or `failed` to one group of `PreviewSummary.problems`. */
  readonly reason?: Pick<Problem, 'column' | 'message'> | undefined;
}

export interface PageRequest {
  /** A tab's id; all tabs if omitted. */
  readonly tab?: string | undefined;
  /** Text to find in any name or value in either case, a regex, or a search: see `EventFilter`. */
  readonly filter?: string | undefined;
  readonly line?: LineFilter | undefined;
  readonly field?: ValueFilter | undefined;
  /** The id of one of `PreviewSummary.routes`. */
  readonly route?: string | undefined;
  readonly offset: number;
  readonly limit: number;
  /**
   * For a list that changes at both ends. `end` asks for its last rows. A row and the place where it was last seen
   * moves `offset` as far as that row has moved.
   */
  readonly anchor?: 'end' | { readonly id: EventId; readonly place: number } | undefined;
}

export interface FilterStatus {
  /** How the filter was read. */
  readonly syntax: 'text' | 'regex' | 'search';
  readonly error?: string;
}

export interface Page {
  /** Set if the request has a `filter`. */
  readonly filterStatus?: FilterStatus | undefined;
  readonly run: number;
  /** The place of the first row in the whole list. */
  readonly offset: number;
  readonly rows: readonly Row[];
  /** The rows found so far. */
  readonly total: number;
  /** False while a filter has more of the evaluated events to search: ask again to go on. */
  readonly complete: boolean;
}

interface EventResult extends Row {
  /** For each field that a rule wrote, the line that last changed it. */
  readonly writers: readonly (readonly [name: string, line: number])[];
  /** The lines of the steps that it passed, in order. */
  readonly path: readonly number[];
}

export interface EventDetail {
  readonly run: number;
  readonly before: Entries;
  readonly inputDigest: string;
  /** Of `after`. */
  readonly identity: ResultIdentity;
  /** The result asked for, or the event's first if it now has fewer. A failed event shows its fields as it failed. */
  readonly after: EventResult;
  /** The tabs of the input event's first hundred results. */
  readonly siblings: readonly { readonly id: EventId; readonly tab: string }[];
  readonly warnings: readonly Problem[];
}

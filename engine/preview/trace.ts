import { shown, type Visit } from '../language/tracer.ts';
import type { Span } from '../python/errors.ts';
import { isTruthy } from '../python/values.ts';
import type { Site } from '../runtime/context.ts';
import type { LogEvent } from '../runtime/event.ts';
import type { Problem } from '../runtime/outcome.ts';
import { fieldsUnlike, type Journey } from './journey.ts';
import { cutValue } from './results.ts';
import { Tabs } from './tabs.ts';
import type { EventId } from './types.ts';

/** For each split. */
const MAX_NOT_RUN_PIECES = 20;

/** A call or operator that was worked out. */
interface StepValue extends Span {
  readonly line: number;
  /** How many of the step's other values hold it. */
  readonly depth: number;
  /** As Python prints it, cut short if long. */
  readonly value: string;
  /** Set for a whole condition of flow control. */
  readonly isTrue?: boolean;
}

/** `value` is undefined for a field that was removed. Long values are cut short, and end in "…". */
export type FieldEdit = readonly [name: string, value: string | undefined];

export interface Step extends Site {
  readonly kind: Visit['kind'];
  /** The index of the step before it; splits and copies make the steps a tree. */
  readonly previous: number | undefined;
  /** For a piece: which of its split's, from 1. */
  readonly piece: number;
  /** For a split: how many pieces it made, and how many of those the trace leaves out. */
  readonly pieces: number;
  readonly omitted: number;
  /** In the order of the rules, each before those inside it. */
  readonly values: readonly StepValue[];
  readonly edits: readonly FieldEdit[];
  /** Warnings, and last the failure if it was here. */
  readonly problems: readonly Problem[];
  /** Set for a piece that never ran, because an earlier one failed. */
  readonly isNotRun?: boolean;
  /** The name of the tab that the piece or copy had reached here, when a later failure undid that. */
  readonly undoneTab?: string;
  /** Set if the event, piece or copy came into a tab after this step. */
  readonly result?: { readonly id: EventId; readonly tab: string };
}

export interface Trace {
  readonly run: number;
  /** The result that `path` leads to. */
  readonly id: EventId;
  /** The input event. The fields after a step are these, with the edits of each step that leads to it. */
  readonly fields: readonly FieldEdit[];
  /** In the order in which they ran. */
  readonly steps: readonly Step[];
  readonly path: readonly number[];
  /** The event met the time limit, and is not run again: its only step is the one that was stopped. */
  readonly isStopped: boolean;
}

function editsBetween(before: LogEvent, after: LogEvent): FieldEdit[] {
  const removed = fieldsUnlike(before, after).filter((name) => after.getNamed(name) === undefined);
  return [
    ...fieldsUnlike(after, before).map((name): FieldEdit => [name, cutValue(after.getNamed(name) as string)]),
    ...removed.map((name): FieldEdit => [name, undefined]),
  ];
}

function valuesOf({ values }: Visit, sites: readonly Site[], isFlow: boolean): StepValue[] {
  const placed = Array.from(values, ([site, value]) => ({ ...(sites[site] as Site), value }));
  const ends: number[] = [];
  return placed
    .sort((a, b) => a.from - b.from || b.to - a.to)
    .map(({ from, to, line, value }) => {
      while ((ends.at(-1) ?? Infinity) <= from) ends.pop();
      const depth = ends.push(to) - 1;
      return { from, to, line, depth, value: shown(value), ...(isFlow && !depth && { isTrue: isTruthy(value) }) };
    });
}

function stoppedStep({ analysis, chosen: { id, tab } }: Journey, failure: Problem): Step[] {
  const site = analysis.script.sites.findLast(({ line, column }) => line === failure.line && column === failure.column);
  const nothing = { previous: undefined, piece: 0, pieces: 0, omitted: 0, values: [], edits: [] };
  return site ? [{ ...site, ...nothing, kind: 'step', problems: [failure], result: { id, tab } }] : [];
}

const getNotRunPieces = ({ pieces, startedCount }: Visit): readonly LogEvent[] =>
  pieces.slice(startedCount, startedCount + MAX_NOT_RUN_PIECES);

function createNotRunSteps(split: Visit, site: Site): Step[] {
  return getNotRunPieces(split).map((piece, index) => ({
    ...site,
    kind: 'piece',
    previous: split.index,
    piece: split.startedCount + index + 1,
    pieces: 0,
    omitted: 0,
    values: [],
    edits: editsBetween(split.after, piece),
    problems: [],
    isNotRun: true,
  }));
}

/** The journey as plain data, for stepping through. */
export function traceOf(journey: Journey): Trace {
  const { run, analysis, original, outcome, results, chosen, visits, path } = journey;
  const { sites, calls } = analysis.script;
  const { failure } = outcome;
  const flows = new Set(calls.flatMap(({ definition, site }) => (definition.kind === 'flow' ? site : [])));
  const resultOf = new Map<LogEvent | undefined, (typeof results)[number]>(
    results.map((result) => [result.event, result]),
  );
  const traced = new Map<Visit | undefined, number>();
  for (const { kind, previous } of visits) if (kind === 'piece') traced.set(previous, (traced.get(previous) ?? 0) + 1);

  // The evaluation's own tabs would gain one for a destination that only this failed event had.
  const tabs = new Tabs(analysis.environment.job, []);
  const getTabName = ({ destination }: Visit): string => (destination ? tabs.of(destination) : tabs.dropped).name;

  const steps = visits.map((visit): Step => {
    const fails = failure && visit === path.at(-1);
    const result = fails ? chosen : resultOf.get(visit.ended);
    return {
      ...(sites[visit.site] as Site),
      kind: visit.kind,
      previous: visit.previous?.index,
      piece: visit.piece,
      pieces: visit.pieces.length,
      omitted: visit.pieces.length - (traced.get(visit) ?? 0) - getNotRunPieces(visit).length,
      values: valuesOf(visit, sites, flows.has(visit.site)),
      edits: editsBetween(visit.before, visit.after),
      problems: fails ? [...visit.warnings, failure] : visit.warnings,
      ...(result && { result: { id: result.id, tab: result.tab } }),
      ...(failure && visit.ended && { undoneTab: getTabName(visit) }),
    };
  });
  // An inner split's pieces would have run before the outer one's.
  steps.push(...visits.toReversed().flatMap((visit) => createNotRunSteps(visit, sites[visit.site] as Site)));
  const stopped = failure && !visits.length ? stoppedStep(journey, failure) : undefined;
  return {
    run,
    id: chosen.id,
    fields: original.entries().map(([name, value]) => [name, cutValue(value)]),
    steps: stopped ?? steps,
    path: stopped ? [...stopped.keys()] : path.map(({ index }) => index),
    isStopped: !!stopped,
  };
}

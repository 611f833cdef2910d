import type { Analysis } from '../language/analyse.ts';
import { pathTo, Tracer, type Visit } from '../language/tracer.ts';
import type { Site } from '../runtime/context.ts';
import type { LogEvent } from '../runtime/event.ts';
import type { Outcome } from '../runtime/outcome.ts';
import type { Evaluation } from './evaluation.ts';
import { type Result, resultsOf } from './results.ts';
import type { Tabs } from './tabs.ts';
import type { EventId, ResultIdentity } from './types.ts';

/** About 400 visits of events with 25 fields. */
const TRACE_WEIGHT = 50_000;

/** One input event's traced run, and one of its results. */
export interface Journey {
  readonly run: number;
  readonly analysis: Analysis;
  readonly tabs: Tabs;
  readonly original: LogEvent;
  readonly outcome: Outcome;
  readonly results: readonly Result[];
  /** The result asked for, or the event's first if it now has fewer. */
  readonly chosen: Result;
  /** Of a huge fan-out, only some pieces. None if the event was stopped at the time limit, as it is not run again. */
  readonly visits: readonly Visit[];
  /** The visits that led to the chosen result. */
  readonly path: readonly Visit[];
  /** Describes one of `results` in terms that outlast edits to other rules, as its index does not. */
  identify(result: Result): ResultIdentity;
}

/** The fields of `event` that `other` lacks, or has with another value. Most are at the same place in both. */
export function fieldsUnlike(event: LogEvent, other: LogEvent): string[] {
  if (event === other) return [];
  const { values } = event;
  const { names: otherNames, values: otherValues } = other;
  return event.names.filter(
    (name, at) => values[at] !== (otherNames[at] === name ? otherValues[at] : other.getNamed(name)),
  );
}

/** Runs one evaluated event again, traced. Undefined if the evaluation has not come to it. */
export async function journeyOf(
  evaluation: Evaluation,
  id: EventId,
  lineage?: ReadonlySet<number>,
): Promise<Journey | undefined> {
  const { replayer, tabs, run } = evaluation;
  const { analysis } = replayer;
  const original = evaluation.event(id.input);
  if (!original) return undefined;
  const tracer = new Tracer(analysis.script.sites, { weight: TRACE_WEIGHT, lineage });
  const [outcome] = await replayer.run(replayer.program(tracer), [original], id.input);
  const results = outcome ? resultsOf(id.input, original, outcome, tabs) : [];
  const chosen = results[id.result] ?? results[0];
  if (!outcome || !chosen) return undefined;

  const event = outcome.failure ? undefined : chosen.event;
  const last = tracer.lastVisit(event);
  // Which piece becomes the chosen result is known only afterwards, and it was among those left out.
  if (!last && tracer.visits.length && !lineage) return journeyOf(evaluation, id, tracer.lineageOf(event));
  const identify = (result: Result): ResultIdentity => {
    const { origins, isCopy } = tracer.getOrigins(result.event);
    const pieces = origins.flatMap(({ site, pieceNumber }) => {
      const { from, to } = analysis.script.sites[site] as Site;
      return [`piece ${pieceNumber}`, `piece ${pieceNumber} of ${analysis.source.slice(from, to)}`];
    });
    return isCopy ? [...pieces, `copy to ${result.tab}`] : pieces;
  };
  return {
    run,
    analysis,
    tabs,
    original,
    outcome,
    results,
    chosen,
    visits: tracer.visits,
    path: pathTo(last),
    identify,
  };
}

/** The result that is most like the one that `identity` described. In a tie, the chosen one, or else the first. */
export function findResult({ results, chosen, identify }: Journey, identity: ResultIdentity): Result {
  const getScore = (result: Result): number => {
    const parts = identify(result);
    const sharedCount = parts.filter((part) => identity.includes(part)).length;
    // A piece of the event is more like it than a copy is.
    const isOtherCopy = parts.some((part) => part.startsWith('copy ') && !identity.includes(part));
    return sharedCount - (isOtherCopy ? 0.5 : 0);
  };
  let [best, bestScore] = [chosen, getScore(chosen)];
  for (const result of results) {
    const score = getScore(result);
    if (score > bestScore) [best, bestScore] = [result, score];
  }
  return best;
}

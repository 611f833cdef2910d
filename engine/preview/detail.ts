import { hash } from 'node:crypto';
import { fieldsUnlike, type Journey } from './journey.ts';
import type { Entries, EventDetail } from './types.ts';

const MOST_SIBLINGS = 100;

/** Equal for events with the same fields in the same order. */
export const getEventDigest = (fields: Entries): string => hash('sha256', JSON.stringify(fields)).slice(0, 32);

export function detailOf(journey: Journey): EventDetail {
  const { run, analysis, original, outcome, results, chosen, path } = journey;
  const lineOf = (site: number): number => analysis.script.sites[site]?.line ?? 1;
  const last = path.at(-1)?.after ?? original;
  const lastWriters = new Map<string, number>();
  for (const { before, after, site } of path)
    for (const name of fieldsUnlike(after, before)) lastWriters.set(name, site);
  const writers = last.names.flatMap((name): [string, number][] => {
    const site = lastWriters.get(name);
    return site === undefined ? [] : [[name, lineOf(site)]];
  });
  const { event: _unchangedIfFailed, ...result } = chosen;
  return {
    run,
    before: original.entries(),
    inputDigest: getEventDigest(original.entries()),
    identity: journey.identify(chosen),
    after: { ...result, fields: last.entries(), writers, path: [...new Set(path.map(({ site }) => lineOf(site)))] },
    siblings: results.slice(0, MOST_SIBLINGS).map(({ id, tab }) => ({ id, tab })),
    warnings: outcome.warnings.slice(0, MOST_SIBLINGS),
  };
}

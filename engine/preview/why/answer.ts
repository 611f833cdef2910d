import { pathTo, type Visit } from '../../language/tracer.ts';
import type { Journey } from '../journey.ts';
import type { Tab } from '../types.ts';
import { Causes } from './causes.ts';
import { endingOf, placedBy, takenBy } from './ending.ts';
import { capitalised, cause, code, fewOf, say, value, words } from './phrase.ts';
import { findNearMisses, type NearMiss, type Route, routesTo } from './routes.ts';
import { Trail } from './trail.ts';
import type { Answer, Cause, Phrase, Reason } from './types.ts';

const MOST_REASONS = 40;

/** A copy goes no further, so it is explained by the event that it was made from; past a split, by the first piece. */
function wholePath({ path, visits }: Journey): readonly Visit[] {
  if (path.at(-1)?.kind !== 'copy') return path;
  let last = path.at(-2);
  for (const visit of visits) if (visit.previous === last && visit.kind !== 'copy') last = visit;
  return pathTo(last);
}

/** How the event, or a copy of it, came into the tab. */
function arrivalIn(tab: Tab, journey: Journey, trail: Trail): Cause | undefined {
  const { results, chosen, visits } = journey;
  const inTab = new Set(results.filter((result) => result.tab === tab.id).map(({ event }) => event));
  const last = trail.path.at(-1);
  const arrives = ({ ended }: Visit): boolean => !!ended && inTab.has(ended);
  const isCopy = journey.path.at(-1)?.kind === 'copy';
  if (isCopy ? last && arrives(last) : chosen.tab === tab.id) return endingOf(journey, trail);
  const made = visits.find(
    (visit) => visit.kind === 'copy' && arrives(visit) && trail.visitAt(visit.site) === visit.previous,
  )?.previous;
  const route = made && trail.routes.find(({ call }) => call.site === made.site);
  return route && takenBy(route, made, trail);
}

/** Undefined if the event ended before anything could turn it away from the rule. */
function obstacleTo(route: Route, { outcome }: Journey, trail: Trail): Cause | undefined {
  const block = trail.blockOn(route);
  if (block) return new Causes(trail).ofBlock(block);
  const visit = trail.visitAt(route.call.site);
  return visit && !outcome.failure ? placedBy(route, visit, trail) : undefined;
}

function noFailure(trail: Trail): Cause {
  const warnings = trail.path.flatMap((visit) => visit.warnings.map((warning) => ({ visit, warning })));
  return cause(
    words('no step failed'),
    fewOf(warnings, ({ visit, warning }) =>
      cause(say`${trail.line(trail.spanOf(visit))} gave only a warning, and the event went on (${warning.message})`),
    ),
  );
}

function explainNearMiss({ call, parameter, value: destination }: NearMiss, tab: Tab, trail: Trail): Cause {
  const kind = parameter === 'name' ? 'target' : 'logstore';
  const rule = say`${code(call.definition.name, call.syntax)} on ${trail.line(call.syntax)}`;
  return cause(say`${rule} sends to the ${kind} ${value(destination)}; did you mean the target ${value(tab.name)}?`);
}

function reasonsAgainst(tab: Tab, journey: Journey, trail: Trail): Reason[] {
  if (tab.kind === 'failed') return [{ rules: [], ...noFailure(trail) }];
  const tabs = journey.tabs.list();
  const ending = endingOf(journey, trail);
  const routes = routesTo(tab, trail.routes, tabs, trail.analysis.environment.job);
  const alike = new Map<string, Cause & { rules: Phrase[] }>();
  const add = (rules: Phrase[], obstacle: Cause): void => {
    const key = JSON.stringify(obstacle);
    const known = alike.get(key);
    if (known) known.rules.push(...rules);
    else alike.set(key, { rules, ...obstacle });
  };
  for (const route of routes.slice(0, MOST_REASONS)) {
    const { definition, syntax } = route.call;
    add([say`${code(definition.name, syntax)} on ${trail.line(syntax)}`], obstacleTo(route, journey, trail) ?? ending);
  }
  if (routes.length > MOST_REASONS) add([], cause(words(`and ${routes.length - MOST_REASONS} more rules`)));
  if (tab.id === tabs[0]?.id) add([words('the end of the rules')], ending);
  if (!alike.size) add([], cause(words(tab.kind === 'dropped' ? 'no rule drops events' : 'no rule sends there')));
  const nearMisses = findNearMisses(tab, trail.routes, trail.analysis.environment.job);
  for (const explanation of fewOf(nearMisses, (nearMiss) => explainNearMiss(nearMiss, tab, trail)))
    add([], explanation);
  // Whatever the conditions were, mending them alone would not be enough.
  if (journey.outcome.failure && routes.length) add([], ending);
  return [...alike.values()];
}

/** Why the journey's event is not in a tab; or how it came there, if it is. Undefined if there is no such tab. */
export function whyNot(journey: Journey, tabId: string): Answer | undefined {
  const tab = journey.tabs.list().find(({ id }) => id === tabId);
  if (!tab) return undefined;
  const trail = new Trail(journey.analysis, wholePath(journey));
  const arrival = arrivalIn(tab, journey, trail);
  const reasons = arrival ? [{ rules: [], ...arrival }] : reasonsAgainst(tab, journey, trail);
  const missed = journey.results.some((result) => result.tab === tabId) ? 'sibling' : 'not';
  return {
    run: journey.run,
    tab: tabId,
    verdict: arrival ? 'went' : missed,
    reasons: reasons.map(({ rules, ...reason }) => ({ rules, ...capitalised(reason) })),
  };
}

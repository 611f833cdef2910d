import type { Observer } from '../../runtime/context.ts';
import type { LogEvent } from '../../runtime/event.ts';
import type { Outcome } from '../../runtime/outcome.ts';
import type { Replayer } from '../replayer.ts';
import type { Tabs } from '../tabs.ts';
import { Exits } from './exits.ts';
import { Routes } from './routes.ts';
import type { Route, RouteCounts } from './types.ts';

interface Tally {
  made: number;
  /** By tab id. */
  readonly ends: Map<string, { count: number }>;
}

/** Counts the events on each route. Nothing counts until the outcomes are known, as a failure undoes all before it. */
export class FlowCounter implements Observer {
  readonly routes: Routes;
  readonly #exits: Exits;
  readonly #tallies = new Map<Route, Tally>();
  /** For each input event and split: the pieces that came out, less the events that went in. */
  #gains: { readonly input: number; readonly split: Route; count: number }[] = [];
  private readonly replayer: Replayer;
  private readonly tabs: Tabs;

  constructor(replayer: Replayer, tabs: Tabs) {
    this.replayer = replayer;
    this.tabs = tabs;
    this.routes = new Routes(replayer.analysis);
    this.#exits = new Exits(this.routes);
  }

  enter(site: number): void {
    this.#exits.enter(site);
    this.#gain(site, -1);
  }

  leave(site: number): void {
    this.#gain(site, 1);
  }

  end(event: LogEvent): void {
    this.#exits.end(event);
  }

  /** Takes the outcomes of all that ran since the last call. `first` is the place in the sample of the first. */
  settle(first: number, outcomes: readonly Outcome[]): void {
    const { tabs } = this;
    for (const { deliveries, dropped, failure } of outcomes) {
      if (failure) this.#count(this.routes.ofFailure(failure), tabs.failed.id);
      for (const { event, destination } of deliveries) {
        const route = this.#exits.of(event, destination);
        this.#count(route, tabs.of(destination).id, route.kind === 'copy');
      }
      for (const event of dropped) {
        const route = this.#exits.of(event);
        this.#count(route, tabs.dropped.id);
        // A split that drops its event has gained -1, and has made nothing.
        const split = this.routes.splits.get(route);
        if (split) this.#tallyOf(split).made++;
      }
    }
    for (const { input, split, count } of this.#gains) {
      if (!outcomes[input - first]?.failure) this.#tallyOf(split).made += count;
    }
    this.#gains = [];
    this.#exits.clear();
  }

  /** Every step that routes, used or not, and every place where an event failed or a split dropped one. */
  counts(): RouteCounts[] {
    const tabs = this.tabs.list();
    return this.routes.all
      .filter((route) => this.#tallies.has(route) || (route.kind !== 'failure' && !this.routes.splits.has(route)))
      .map((route) => {
        const { made, ends } = this.#tallyOf(route);
        const used = tabs.filter(({ id }) => ends.has(id));
        return { ...route, made, ends: used.map(({ id }) => ({ tab: id, count: ends.get(id)?.count ?? 0 })) };
      });
  }

  #gain(site: number, count: number): void {
    const split = this.routes.steps[site];
    if (split?.kind !== 'split') return;
    const input = this.replayer.position;
    const last = this.#gains.at(-1);
    if (last?.input === input && last.split === split) last.count += count;
    else this.#gains.push({ input, split, count });
  }

  #count(route: Route, tab: string, isMade = false): void {
    const tally = this.#tallyOf(route);
    const end = tally.ends.get(tab);
    if (end) end.count++;
    else tally.ends.set(tab, { count: 1 });
    if (isMade) tally.made++;
  }

  #tallyOf(route: Route): Tally {
    let tally = this.#tallies.get(route);
    if (!tally) {
      tally = { made: 0, ends: new Map() };
      this.#tallies.set(route, tally);
    }
    return tally;
  }
}

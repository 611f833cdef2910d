import type { Observer } from '../../runtime/context.ts';
import type { LogEvent } from '../../runtime/event.ts';
import type { Result } from '../results.ts';
import { Exits } from './exits.ts';
import type { Routes } from './routes.ts';

/** Picks the results that left by one route; for a split, all that came of its pieces. */
export class RouteFilter {
  readonly #exits: Exits;
  /** By site: the last event to enter it. The pieces of a split all run before anything else enters it. */
  readonly #entrants = new Map<number, LogEvent>();
  readonly #descendants = new Set<LogEvent | undefined>();
  #running: LogEvent | undefined;
  private readonly routes: Routes;
  private readonly id: string;

  constructor(routes: Routes, id: string) {
    this.routes = routes;
    this.id = id;
    this.#exits = new Exits(routes);
  }

  /** The observer to run the events with. It passes on what a line's filter needs. */
  beside(other: Observer): Observer {
    return {
      enter: (site, event) => {
        other.enter?.(site, event);
        this.#exits.enter(site);
        this.#entrants.set(site, event);
        this.#running = event;
      },
      leave: (site, event) => {
        other.leave?.(site, event);
        const parent = this.#entrants.get(site);
        const isPiece = event !== parent;
        if (isPiece && (this.routes.steps[site]?.id === this.id || this.#descendants.has(parent))) {
          this.#descendants.add(event);
        }
        this.#running = event;
      },
      end: (event) => {
        this.#exits.end(event);
        if (this.#descendants.has(this.#running)) this.#descendants.add(event);
      },
      problem: (site, problem) => other.problem?.(site, problem),
    };
  }

  holds({ event, destination, failure }: Result): boolean {
    if (failure) return this.routes.ofFailure(failure).id === this.id;
    return this.#descendants.has(event) || this.#exits.of(event, destination).id === this.id;
  }

  /** Forgets the events that have run. */
  clear(): void {
    this.#exits.clear();
    this.#descendants.clear();
    this.#running = undefined;
  }
}

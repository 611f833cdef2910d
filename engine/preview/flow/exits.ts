import type { Observer } from '../../runtime/context.ts';
import type { LogEvent } from '../../runtime/event.ts';
import { DEFAULT_DESTINATION, type Destination } from '../../runtime/outcome.ts';
import { END, type Routes } from './routes.ts';
import type { Route } from './types.ts';

/** Notes the route that each event leaves by, which is that of the last step entered. */
export class Exits implements Observer {
  readonly #byEvent = new Map<LogEvent, Route>();
  #site = 0;
  private readonly routes: Routes;

  constructor(routes: Routes) {
    this.routes = routes;
  }

  enter(site: number): void {
    this.#site = site;
  }

  end(event: LogEvent): void {
    const route = this.routes.exits[this.#site];
    if (route) this.#byEvent.set(event, route);
  }

  /** Of an event that was delivered or, with no destination, dropped. */
  of(event: LogEvent, destination?: Destination): Route {
    return destination === DEFAULT_DESTINATION ? END : (this.#byEvent.get(event) ?? END);
  }

  clear(): void {
    this.#byEvent.clear();
  }
}

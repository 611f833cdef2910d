import { DEFAULT_TARGET } from '../../runner/file-names.ts';
import type { JobInfo } from '../../runtime/environment.ts';
import type { LogEvent } from '../../runtime/event.ts';
import type { Destination, Outcome } from '../../runtime/outcome.ts';
import type { Route } from './types.ts';

/** Where a delivery really goes, with what the job says about its target filled in. */
export interface Address extends Destination {
  readonly endpoint?: string;
}

/** One result of an input event. */
export interface End {
  /** Its place among the event's results: deliveries, then dropped pieces. */
  readonly at: number;
  readonly route: Route;
  readonly address: Address;
  readonly event: LogEvent;
  readonly failure?: string;
}

export const ADDRESS_PARTS = ['name', 'endpoint', 'project', 'logstore', 'hashKey'] as const;

export const DROPPED: Route = { kind: 'dropped', name: 'dropped' };
export const FAILED: Route = { kind: 'failed', name: 'failed' };
const NOWHERE: Address = {};

export const routeId = ({ kind, name }: Route): string => `${kind}:${name}`;

/** Lists the results of one version's outcomes. */
export class Router {
  /** Most destinations are constants, so the same object comes with every event. */
  readonly #known = new WeakMap<Destination, Pick<End, 'route' | 'address'>>();
  private readonly job: JobInfo;
  private readonly defaultName: string;

  /** `defaultName` is what to call the target of an output that names none. */
  constructor(job: JobInfo, defaultName = job.targets?.[0]?.name ?? DEFAULT_TARGET) {
    this.job = job;
    this.defaultName = defaultName;
  }

  endsOf(input: LogEvent, { deliveries, dropped, failure }: Outcome): End[] {
    if (failure) return [{ at: 0, route: FAILED, address: NOWHERE, event: input, failure: failure.message }];
    const ends: End[] = deliveries.map(({ destination, event }, at) => {
      const { route, address } = this.#known.get(destination) ?? this.#resolve(destination);
      return { at, route, address, event };
    });
    for (const event of dropped) ends.push({ at: ends.length, route: DROPPED, address: NOWHERE, event });
    return ends;
  }

  #resolve(destination: Destination): Pick<End, 'route' | 'address'> {
    const { targets } = this.job;
    const name = destination.name ?? targets?.[0]?.name ?? DEFAULT_TARGET;
    const { endpoint, project, logstore } = targets?.find((target) => target.name === name) ?? {};
    const route: Route = { kind: 'target', name: destination.name ?? this.defaultName };
    const resolved = { route, address: { name, endpoint, project, logstore, ...destination } };
    this.#known.set(destination, resolved);
    return resolved;
  }
}

/** Naming the default target, where before it was implied, is no move. */
export function sameRoute(a: End, b: End): boolean {
  return a.route.kind === b.route.kind && (a.route.name === b.route.name || a.address.name === b.address.name);
}

function sameFields(a: LogEvent, b: LogEvent): boolean {
  const { values } = a;
  if (values.length !== b.values.length) return false;
  if (a.shape === b.shape) return values.every((value, at) => value === b.values[at]);
  return a.names.every((name, at) => b.getNamed(name) === values[at]);
}

/** The order of fields does not count, nor does what a dropped event held, nor the line of a failure. */
export function sameEnd(a: End, b: End): boolean {
  if (a.route.kind !== 'target') return a.route === b.route && a.failure === b.failure;
  return ADDRESS_PARTS.every((part) => a.address[part] === b.address[part]) && sameFields(a.event, b.event);
}

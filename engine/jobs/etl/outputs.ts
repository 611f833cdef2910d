import type { LogGroup } from '../../protocol/shapes.ts';
import { messageOf } from '../../python/errors.ts';
import { belongsTo, CLOUD_LIMITS, headOf, LogMaker, type MadeLog, SLUICE_LIMITS } from '../../remote/groups.ts';
import type { Delivery, Destination } from '../../runtime/outcome.ts';
import { FULL_GROUP_BYTES } from '../../store/joining.ts';
import { LogPacker, type PackedLogs } from '../../store/packed-logs.ts';
import { checkLogstoreName, checkProjectName } from '../../store/rules.ts';
import { isCloud, parseEndpoint } from '../../workspace/endpoint.ts';
import { isInternal } from '../internal.ts';
import type { Address, AddressResolver } from './addresses.ts';

/** Estimates of the memory that an output and a run take beside their text, in all the stages of a delivery. */
const OUTPUT_OVERHEAD_BYTES = 100;
const RUN_OVERHEAD_BYTES = 1000;

/** Neighbours among one logstore's outputs that can be stored as one group. */
interface Run extends Omit<LogGroup, 'logs'> {
  /** Among the batch's addresses. */
  address: number;
  hashKey: string | undefined;
  /** For each log, the index of its input event. */
  eventIndexes: number[];
}

/** A batch's outputs, as they cross to the service's process. */
export interface PackedOutputs {
  addresses: Address[];
  /** In order for each logstore. */
  runs: (Run & { logs: PackedLogs })[];
}

/** One logstore's open run. */
interface Load {
  packer: LogPacker;
  run?: Run;
  bytes: number;
}

interface Route {
  address: number;
  load: Load;
  maker: LogMaker;
}

function refusalOf({ project, logstore }: Address): string | undefined {
  try {
    checkProjectName(project.slice(0, 80));
    checkLogstoreName(logstore.slice(0, 80));
    return isInternal(logstore) ? `Only the service writes to ${logstore}.` : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** The stores repeat a group's topic, source and tags on each of its events. */
function countHeadBytes({ topic, source, tags }: Run): number {
  let byteCount = topic.length + source.length;
  for (const [name, value] of tags) byteCount += name.length + value.length;
  return byteCount;
}

/** Encodes outputs as they come, in order for each logstore. */
export class Outputs {
  /** An estimate of the memory that delivering the outputs takes. */
  byteCount = 0;
  readonly #addresses: Address[] = [];
  readonly #runs: PackedOutputs['runs'] = [];
  readonly #routes = new Map<string, Route | string>();
  readonly #loads = new Map<string, Load>();
  readonly #makers = { cloud: new LogMaker(CLOUD_LIMITS), sluice: new LogMaker(SLUICE_LIMITS) };
  #last: { destination: Destination; route: Route | string } | undefined;
  private readonly resolver: AddressResolver;

  constructor(resolver: AddressResolver) {
    this.resolver = resolver;
  }

  /** Takes all the outputs of one input event, or gives the reason for taking none. `now` is for one with no time. */
  add(eventIndex: number, deliveries: readonly Delivery[], now: number): string | undefined {
    const ready: [Route, MadeLog, string | undefined][] = [];
    for (const { destination, event } of deliveries) {
      const route = this.#routeOf(destination);
      if (typeof route === 'string') return route;
      const made = route.maker.make(event, now);
      if (typeof made === 'string') return made;
      ready.push([route, made, destination.hashKey]);
    }
    for (const [{ address, load }, made, hashKey] of ready) {
      const { run } = load;
      const fits = run?.address === address && run.hashKey === hashKey && belongsTo(run, made);
      if (!fits || load.bytes >= FULL_GROUP_BYTES) {
        this.#close(load);
        load.run = { ...headOf(made), address, hashKey, eventIndexes: [] };
        load.bytes = 0;
        this.byteCount += RUN_OVERHEAD_BYTES;
      }
      const bytes = load.packer.add(made.log);
      load.bytes += bytes;
      load.run?.eventIndexes.push(eventIndex);
      this.byteCount += bytes + OUTPUT_OVERHEAD_BYTES + countHeadBytes(load.run as Run);
    }
    return undefined;
  }

  pack(): PackedOutputs {
    for (const load of this.#loads.values()) this.#close(load);
    return { addresses: this.#addresses, runs: this.#runs };
  }

  #close({ run, packer }: Load): void {
    if (run) this.#runs.push({ ...run, logs: packer.cut() });
  }

  #routeOf(destination: Destination): Route | string {
    if (this.#last?.destination === destination) return this.#last.route;
    const { name = '', project = '', logstore = '' } = destination;
    const key = `${name.length} ${project.length} ${name}${project}${logstore}`;
    const route = this.#routes.get(key) ?? this.#newRoute(destination);
    this.#routes.set(key, route);
    this.#last = { destination, route };
    return route;
  }

  #newRoute(destination: Destination): Route | string {
    const address = this.resolver.resolve(destination);
    const refusal = refusalOf(address);
    if (refusal) return refusal;
    const place = `${address.project}/${address.logstore}`;
    const load = this.#loads.get(place) ?? { packer: new LogPacker(), bytes: 0 };
    this.#loads.set(place, load);
    const endpoint = address.target !== undefined && this.resolver.targets[address.target]?.endpoint;
    const toCloud = endpoint && isCloud(parseEndpoint(endpoint));
    return { address: this.#addresses.push(address) - 1, load, maker: this.#makers[toCloud ? 'cloud' : 'sluice'] };
  }
}

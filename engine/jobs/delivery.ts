import { encodeLogGroup } from '../protocol/encode.ts';
import type { WireAuth } from '../protocol/jobs.ts';
import { messageOf } from '../python/errors.ts';
import { RemoteError } from '../remote/errors.ts';
import { type Put, putsFor, sendPut, shardKeysOf } from '../remote/writes.ts';
import { StoreError } from '../store/errors.ts';
import { joinGroups, type KeyedGroup } from '../store/joining.ts';
import { describeLogstore } from '../store/rules.ts';
import type { Checkpoint, LogstoreRef, RecordChange, Write } from '../store/types.ts';
import type { Access } from '../workspace/connections.ts';
import { parseEndpoint } from '../workspace/endpoint.ts';
import { causeOf, Hold } from './holds.ts';
import { isInternal } from './internal.ts';
import { credentialOf } from './secrets.ts';
import type { Job, Services } from './types.ts';

/** A logstore that a job writes to, and what it shows there. */
export interface Outlet extends LogstoreRef, WireAuth {
  /** As the job gives it. Absent, or this service's own: this service. */
  endpoint?: string | undefined;
  /** Set if the rules computed it from the event: its project and maybe its logstore, or its logstore alone. */
  computed?: 'project' | 'logstore' | undefined;
}

/** Events for one outlet. Those of one logstore are stored in the order given, as far as they share a shard. */
export interface Parcel extends KeyedGroup {
  /** Parcels for one outlet share this object. */
  outlet: Outlet;
}

/** What is stored together with the events that stay on this service, and after all others have arrived. */
export interface Alongside {
  writes?: readonly Write[];
  checkpoints?: readonly Checkpoint[];
  records?: readonly RecordChange[];
}

/** The input events of a delivery, which can fail one by one. */
export interface FailableEvents {
  /** Whether an event may have several outputs. */
  hasCopies: boolean;
  /** Fails the events that have an output for an outlet in `errorMessages`, and returns the parcels of the others. */
  fail(errorMessages: ReadonlyMap<Outlet, string>): readonly Parcel[];
}

/** Another service's codes that depend on the logstore, unlike those for a wrong key or certificate. */
const LOGSTORE_ERROR_CODES = new Set(['ProjectNotExist', 'LogStoreNotExist', 'Unauthorized', 'ProjectForbidden']);

/** A refusal of the job's key, role or host, which is the same for every logstore. */
class CredentialError extends Hold {}

function throwCredentialError(error: unknown): never {
  throw new CredentialError(causeOf(error), messageOf(error));
}

/** Whether `error` is due to the part of `outlet` that the event determined. */
function isCausedByEvent({ computed }: Outlet, error: unknown): boolean {
  if (!computed || error instanceof CredentialError || causeOf(error) === 'unavailable') return false;
  const code = error instanceof RemoteError || error instanceof StoreError ? error.code : undefined;
  if (code === 'ProjectNotExist' || code === 'project-missing') return computed === 'project';
  return !(error instanceof RemoteError) || LOGSTORE_ERROR_CODES.has(error.code);
}

/** Undefined for this service. */
export function otherEndpointOf({ endpoint }: Outlet, { isOwnHost }: Services): string | undefined {
  const parsed = endpoint ? parseEndpoint(endpoint) : undefined;
  return parsed && !isOwnHost(new URL(parsed).host) ? parsed : undefined;
}

/** A transformation whose range has an end stops there, so it may write back. */
function feedsItself({ project, definition }: Job, outlet: LogstoreRef): boolean {
  if (definition.type !== 'ETL' || definition.configuration.toTime) return false;
  return outlet.project === project && outlet.logstore === definition.configuration.logstore;
}

/** One batch of events on its way: exactly once on this service, and at least once to another. */
export class Delivery {
  /** The outlets that did not exist, if `dropsMissing` is set. Their events are left out. */
  readonly dropped = new Set<Outlet>();
  #parcels: readonly Parcel[];
  /** What another service has yet to take. A new attempt does not repeat what has arrived. */
  readonly #unsent = new Map<Outlet, Put[]>();
  private readonly job: Job;
  private readonly services: Services;
  private readonly dropsMissing: boolean;
  private readonly events: FailableEvents | undefined;

  /** With `events`, a computed outlet that is missing or refused fails its events, and does not reject the attempt. */
  constructor(job: Job, services: Services, parcels: readonly Parcel[], dropsMissing = false, events?: FailableEvents) {
    this.job = job;
    this.services = services;
    this.#parcels = parcels;
    this.dropsMissing = dropsMissing;
    this.events = events;
  }

  /**
   * If it rejects, nothing was stored on this service, and it may be called again. `causeOf` tells why, and the message
   * names the destination. `alongside` is asked last, when `dropped` is known.
   */
  async attempt(signal: AbortSignal, alongside: () => Alongside | Promise<Alongside>): Promise<void> {
    const check = (outlet: Outlet) => this.#check(outlet);
    const send = (outlet: Outlet) => this.#send(outlet, signal);
    await this.#forEach(this.#listOutlets('local'), check);
    // An event fails whole, so whatever can fail it comes before its other outputs are sent.
    const computed = () => this.#listOutlets('remote').filter((outlet) => outlet.computed);
    if (this.events?.hasCopies && computed().length > 1)
      await this.#forEach(computed(), (outlet) => this.#probe(outlet, signal));
    await this.#forEach(computed(), send);
    await this.#forEach(
      this.#listOutlets('remote').filter((outlet) => !outlet.computed),
      send,
    );
    const outputs = await this.#writesTo(new Set(this.#listOutlets('local').filter((one) => !this.dropped.has(one))));
    const { writes = [], checkpoints, records } = await alongside();
    signal.throwIfAborted();
    await this.services.store.logs.append([...outputs, ...writes], checkpoints, records);
  }

  #listOutlets(location: 'local' | 'remote'): Outlet[] {
    const outlets = [...new Set(this.#parcels.map(({ outlet }) => outlet))];
    return outlets.filter((outlet) => (otherEndpointOf(outlet, this.services) ? 'remote' : 'local') === location);
  }

  /** Runs `step` on each outlet. An error drops the outlet's outputs, fails their events, or rejects as a `Hold`. */
  async #forEach(outlets: readonly Outlet[], step: (outlet: Outlet) => Promise<void>): Promise<void> {
    const errorMessages = new Map<Outlet, string>();
    for (const outlet of outlets) {
      this.dropped.delete(outlet);
      try {
        await step(outlet);
      } catch (error) {
        const cause = causeOf(error);
        const { project, logstore, endpoint } = outlet;
        const where = describeLogstore(outlet) + (endpoint ? ` at ${endpoint}` : '');
        const message = `Cannot write to ${where}. ${messageOf(error)}`;
        const missing = cause === 'missing' && !endpoint ? { project, logstore } : undefined;
        if (cause === 'missing' && this.dropsMissing) this.dropped.add(outlet);
        else if (this.events && isCausedByEvent(outlet, error)) errorMessages.set(outlet, message);
        else throw new Hold(cause, message, missing);
      }
    }
    if (this.events && errorMessages.size > 0) this.#parcels = this.events.fail(errorMessages);
  }

  async #check(outlet: Outlet): Promise<void> {
    const { project, logstore } = outlet;
    const { access, store } = this.services;
    if (isInternal(logstore)) throw new Hold('refused', 'Only the service writes there.');
    if (feedsItself(this.job, outlet))
      throw new Hold('refused', "It is the job's own source, so the job would loop on its own output.");
    if (outlet.computed)
      await access.authenticateJob(this.job.project, credentialOf(outlet)).catch(throwCredentialError);
    await access.authorizeJob(this.job.project, credentialOf(outlet), { use: 'destination', project, logstore });
    await store.catalog.getLogstore({ project, logstore });
  }

  async #writesTo(outlets: ReadonlySet<Outlet>): Promise<Write[]> {
    const places = new Map<string, Parcel[]>();
    for (const parcel of this.#parcels) {
      if (!outlets.has(parcel.outlet)) continue;
      const place = `${parcel.outlet.project}/${parcel.outlet.logstore}`;
      if (!places.get(place)?.push(parcel)) places.set(place, [parcel]);
    }
    const writes = Array.from(places.values(), async (parcels) => {
      const { project, logstore } = (parcels[0] as Parcel).outlet;
      const { shards } = await this.services.store.catalog.getLogstore({ project, logstore });
      return joinGroups(parcels, shards).map((joined) => ({ project, logstore, ...joined }));
    });
    return (await Promise.all(writes)).flat();
  }

  async #getRemoteAccess(outlet: Outlet): Promise<Access> {
    const endpoint = otherEndpointOf(outlet, this.services) as string;
    const credential = credentialOf(outlet);
    await this.services.access.checkEndpoint(endpoint).catch(throwCredentialError);
    if (credential && 'key' in credential) return { endpoint, key: credential.key };
    const message = "Another service does not know this one's roles: give the destination a key pair.";
    throw new CredentialError('refused', message);
  }

  /** Writes a group with no events, which shows whether the logstore exists and the key may write to it. */
  async #probe(outlet: Outlet, signal: AbortSignal): Promise<void> {
    const put = { groups: [encodeLogGroup({ topic: 'probe', source: '', tags: [], logs: [] })] };
    await sendPut(await this.#getRemoteAccess(outlet), outlet, put, signal).catch((error: unknown) => {
      // A service may refuse the empty group itself.
      if (!(error instanceof RemoteError && /^(PostBody|Parameter)Invalid$/.test(error.code))) throw error;
    });
  }

  async #send(outlet: Outlet, signal: AbortSignal): Promise<void> {
    const access = await this.#getRemoteAccess(outlet);
    let puts = this.#unsent.get(outlet);
    if (!puts) {
      const parcels = this.#parcels.filter((parcel) => parcel.outlet === outlet);
      const shards = parcels.some(({ hashKey }) => hashKey) ? await shardKeysOf(access, outlet, signal) : undefined;
      puts = putsFor(joinGroups(parcels, shards), access.endpoint).reverse();
      this.#unsent.set(outlet, puts);
    }
    for (let put = puts.at(-1); put; put = puts.at(-1)) {
      await sendPut(access, outlet, put, signal);
      puts.pop();
    }
  }
}

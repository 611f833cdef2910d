import { isDeepStrictEqual } from 'node:util';
import { HIDDEN_VALUE, type JobDefinition as WireDefinition } from '../protocol/jobs.ts';
import { bindingOf, type Connection } from '../workspace/connections.ts';
import { type JobDefinition, secretParameters } from '../workspace/definition.ts';
import { parseEndpoint } from '../workspace/endpoint.ts';
import { WorkspaceError } from '../workspace/files.ts';
import { type Key, MissingSecretError, readKey, readSecret } from '../workspace/secrets.ts';
import { digestOf, nameForKey } from './from-wire.ts';
import { placesOf } from './places.ts';
import { onCloud } from './service.ts';
import type { Finding } from './types.ts';

/** A place in a job for a secret or a key pair. */
export type Slot = {
  /** Tells it from the job's others. */
  id: string;
  /** In the secret store. */
  name: string;
  endpoint: string;
  /** Why this computer has no value for it. */
  missing?: string;
} & ({ kind: 'secret'; parameter: string; value?: string } | { kind: 'key'; value?: Key });

/** The digest of what was last sent for each slot. */
export type Sent = Record<string, string>;

async function lookUp<T>(reading: Promise<T>): Promise<{ value?: T; missing?: string }> {
  try {
    return { value: await reading };
  } catch (error) {
    if (error instanceof MissingSecretError) return { missing: error.message };
    throw error;
  }
}

/** Undefined if the text is no endpoint. */
export function originOf(endpoint: string): string | undefined {
  try {
    return parseEndpoint(endpoint);
  } catch (error) {
    if (error instanceof WorkspaceError) return undefined;
    throw error;
  }
}

/** A secret is bound to the job's service, and a key pair to the service that it opens. */
export async function slotsOf(definition: JobDefinition | undefined, connection: Connection): Promise<Slot[]> {
  if (!definition) return [];
  const own = bindingOf(connection);
  const slots: Slot[] = [];
  for (const [parameter, name] of secretParameters(definition)) {
    const found = await lookUp(readSecret(name, own));
    slots.push({ kind: 'secret', id: `parameter ${parameter}`, name, endpoint: own, parameter, ...found });
  }
  for (const { use, name, endpoint: given, auth } of placesOf(definition)) {
    if (!auth || !('key' in auth)) continue;
    const endpoint = given === undefined ? own : (originOf(given) ?? given);
    const id = use === 'target' && definition.kind === 'transformation' ? `target ${name}` : name;
    slots.push({ kind: 'key', id, name: auth.key, endpoint, ...(await lookUp(readKey(auth.key, endpoint))) });
  }
  return slots;
}

export function keyIdsOf(slots: readonly Slot[]): Map<string, string> {
  return new Map(slots.flatMap((slot) => (slot.kind === 'key' && slot.value ? [[slot.name, slot.value.id]] : [])));
}

/** A Sluice service gives no secret, and keeps the one that it has when it is sent none. */
type WireKey = { id: string; secret?: string };

/** Where a job on the wire may have a key pair, by the slot's id. */
function holdersIn(job: WireDefinition) {
  const holder = (
    slot: string,
    endpoint: string | undefined,
    members: object,
    [role, id, secret] = ['roleArn', 'accessKeyId', 'accessKeySecret'],
  ) => {
    const values = members as Record<string, string | undefined>;
    return {
      slot,
      endpoint,
      key: values[id] ? { id: values[id], secret: values[secret] } : undefined,
      set: (key?: WireKey) =>
        Object.assign(members, { [id]: key?.id, [secret]: key?.secret }, key && values[role] && { [role]: undefined }),
    };
  };
  if (job.type === 'ScheduledSQL')
    return [
      holder('destination', job.configuration.destEndpoint, job.configuration, [
        'destRoleArn',
        'destAccessKeyId',
        'destAccessKeySecret',
      ]),
    ];
  const sinks = job.configuration.sinks.map((sink) => holder(`target ${sink.name}`, sink.endpoint, sink));
  return [holder('source', undefined, job.configuration), ...sinks];
}

/** What to send so that the service keeps its own value; undefined if it has none, or could not keep it. */
function keptBy(current: WireDefinition, slot: Slot, connection: Connection): string | WireKey | undefined {
  // Only a Sluice service is known to fill in what it hid.
  const isUsable = (secret: string | undefined) => !onCloud({ connection }) || /[^*]/.test(secret ?? '');
  if (slot.kind === 'secret') {
    const value = new Map(Object.entries(current.configuration.parameters ?? {})).get(slot.parameter);
    return isUsable(value) ? value : undefined;
  }
  // The service's key is no more to follow a target to another endpoint than one saved here is.
  const holders = holdersIn(current).filter(
    ({ endpoint }) => (endpoint ? originOf(endpoint) : bindingOf(connection)) === slot.endpoint,
  );
  const { key } =
    holders.find(({ key }) => key && nameForKey(key.id) === slot.name) ??
    holders.find((one) => one.slot === slot.id) ??
    {};
  return isUsable(key?.secret) ? key : undefined;
}

function fill(job: WireDefinition, slot: Slot, value: string | WireKey): void {
  if (typeof value !== 'string') {
    holdersIn(job)
      .find((one) => one.slot === slot.id)
      ?.set(value);
  } else if (slot.kind === 'secret' && job.type === 'ETL') {
    const { configuration } = job;
    configuration.parameters = { ...configuration.parameters, [slot.parameter]: value };
    configuration.openParameters = configuration.openParameters?.filter((key) => key !== slot.parameter);
  }
}

/**
 * Puts the secrets and key pairs into `job`. The service keeps its own where this computer has none, or has only the one
 * that it sent before: someone may have rotated it since.
 */
export function fillSlots(
  job: WireDefinition,
  slots: readonly Slot[],
  { current, sent, connection }: { current?: WireDefinition; sent: Sent; connection: Connection },
): { findings: Finding[]; sending: Slot[] } {
  const findings: Finding[] = [];
  const sending: Slot[] = [];
  for (const { key, set } of holdersIn(job)) if (key) set();
  for (const slot of slots) {
    const { kind, name, endpoint, value, missing } = slot;
    if (slot.kind === 'key' && slot.value?.securityToken) {
      const message = `The key pair "${name}" has a security token, but a job cannot hold temporary (STS) credentials. Give the ${slot.id} a role, or a permanent key pair.`;
      findings.push({ severity: 'error', about: 'secrets', message, fix: { kind, name, endpoint } });
    }
    const kept = current && keptBy(current, slot, connection);
    const isOtherKey = typeof kept === 'object' && typeof value === 'object' && kept.id !== value.id;
    const isNew =
      value !== undefined &&
      !isDeepStrictEqual(kept, value) &&
      (kept === undefined || isOtherKey || sent[slot.id] !== digestOf(value));
    if (isNew) sending.push(slot);
    // With neither, nothing is sent, but the plan still shows a key pair there.
    fill(job, slot, (isNew ? value : kept) ?? (kind === 'key' ? { id: name } : HIDDEN_VALUE));
    if (missing === undefined) continue;
    const said: Pick<Finding, 'severity' | 'message'> =
      kept === undefined
        ? { severity: 'error', message: missing }
        : {
            severity: 'hint',
            message: `This computer has no ${kind} "${name}", so the service keeps its own for the ${slot.id}.`,
          };
    findings.push({ ...said, about: 'secrets', fix: { kind, name, endpoint } });
  }
  return { findings, sending };
}

/** A copy that is fit to store. */
export function withoutSecrets(job: WireDefinition, definition: JobDefinition): WireDefinition {
  const copy = structuredClone(job);
  for (const { key, set } of holdersIn(copy)) if (key) set({ id: key.id });
  for (const [key] of secretParameters(definition))
    copy.configuration.parameters = { ...copy.configuration.parameters, [key]: HIDDEN_VALUE };
  return copy;
}

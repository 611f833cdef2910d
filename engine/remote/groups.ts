import { encodeLogGroup, Writer } from '../protocol/encode.ts';
import { type Log, type LogGroup, MOST_BODY_BYTES, MOST_GROUPS_IN_WRITE, RESERVED_NAMES } from '../protocol/shapes.ts';
import { TAG_PREFIX } from '../query/events.ts';
import type { LogEvent } from '../runtime/event.ts';
import type { Shape } from '../runtime/shape.ts';

export interface Limits {
  /** In bytes. */
  event: number;
  /** In bytes, of a field's name, a topic or a source. */
  name: number;
  load: { bytes: number; logs: number };
}

/** The lowest that the vendor has stated. */
export const CLOUD_LIMITS: Limits = { event: 2 ** 20, name: 128, load: { bytes: 3 * 2 ** 20, logs: 4096 } };
/** Each load is a commit, and smaller ones cost a third more in all. */
export const SLUICE_LIMITS: Limits = {
  event: MOST_BODY_BYTES,
  name: MOST_BODY_BYTES,
  load: { bytes: 4 * 2 ** 20, logs: MOST_GROUPS_IN_WRITE },
};

/** The most that protobuf puts around a name and its value. */
const FRAME_BYTES = 15;
/** The most that UTF-8 takes for one UTF-16 unit. */
const UNIT_BYTES = 3;

const [TIME, NANOS, TOPIC, SOURCE] = ['__time__', '__time_ns_part__', '__topic__', '__source__'];
const OWN_NAMES = [TIME, NANOS, TOPIC, SOURCE];

/** Where the events of one shape keep each part of a log. An absent part is at -1. */
interface Plan {
  time: number;
  nanos: number;
  topic: number;
  source: number;
  tagNames: string[];
  tags: number[];
  names: readonly string[];
  fields: number[];
  /** The most that the names and all framing take. */
  bytes: number;
  refusal: string | undefined;
}

function nameRefusal(names: readonly string[], limits: Limits): string | undefined {
  const reserved = names.find((name) => RESERVED_NAMES.has(name));
  if (reserved) return `The name ${reserved} is reserved.`;
  if (names.length === 0) return 'It has no field but its time, topic, source and tags.';
  if (names.includes('')) return "A field's name is empty.";
  if (names.some((name) => Buffer.byteLength(name) > limits.name))
    return `A field's name is longer than ${limits.name} bytes.`;
  return undefined;
}

function planFor(shape: Shape, limits: Limits): Plan {
  const at = (name: string) => shape.positionOf(name);
  const isTag = (name: string) => name.startsWith(TAG_PREFIX) && name !== TAG_PREFIX;
  const tags = shape.names.filter(isTag);
  const names = shape.names.filter((name) => !isTag(name) && !OWN_NAMES.includes(name));
  return {
    time: at(TIME),
    nanos: at(NANOS),
    topic: at(TOPIC),
    source: at(SOURCE),
    tagNames: tags.map((name) => name.slice(TAG_PREFIX.length)),
    tags: tags.map(at),
    names,
    fields: names.map(at),
    bytes: shape.names.reduce((sum, name) => sum + Buffer.byteLength(name) + FRAME_BYTES, 2 * FRAME_BYTES),
    refusal: nameRefusal(names, limits),
  };
}

/** Gives the reason instead if the event's time cannot be kept. */
function logOf(plan: Plan, values: readonly string[], now: number): Log | string {
  const fields = plan.fields.length === values.length ? values : plan.fields.map((at) => values[at] as string);
  const log: Log = { time: now, names: plan.names, values: fields };
  if (plan.time >= 0) {
    const text = values[plan.time] as string;
    log.time = Number.parseInt(text, 10);
    if (!/^\d{1,10}(\.\d{1,9})?$/.test(text) || log.time >= 2 ** 32)
      return `${TIME} is not a number of seconds since 1970, up to ${2 ** 32 - 1}.`;
    const point = text.indexOf('.');
    if (point >= 0) log.nanos = Number(text.slice(point + 1).padEnd(9, '0'));
  }
  if (plan.nanos >= 0 && values[plan.nanos]) {
    if (!/^\d{1,9}$/.test(values[plan.nanos] as string)) return `${NANOS} is not a number from 0 to 999999999.`;
    log.nanos = Number(values[plan.nanos]);
  }
  return log;
}

/** What the logs of a group share. */
type Head = Omit<LogGroup, 'logs'>;

/** An event that a logstore takes. */
export interface MadeLog {
  log: Log;
  /** The most that it takes when encoded. */
  bytes: number;
  plan: Plan;
  /** The event's. */
  values: readonly string[];
}

/** Parts events into logs, and what their groups must have. */
export class LogMaker {
  readonly #plans = new WeakMap<Shape, Plan>();
  private readonly limits: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  /** Gives the reason instead if no logstore takes the event. `now` is the time of one that has none. */
  make({ shape, values }: LogEvent, now: number): MadeLog | string {
    const { limits } = this;
    const plan = this.#planFor(shape);
    const log = plan.refusal ?? logOf(plan, values, now);
    if (typeof log === 'string') return log;
    let bytes = plan.bytes;
    for (const value of values) bytes += value.length * UNIT_BYTES;
    if (bytes > limits.event) bytes = values.reduce((sum, value) => sum + Buffer.byteLength(value), plan.bytes);
    if (bytes > limits.event) return `It is larger than ${limits.event / 2 ** 20} MiB.`;
    if (this.#isLong(values, plan.topic) || this.#isLong(values, plan.source))
      return `Its topic or source is longer than ${limits.name} bytes.`;
    return { log, bytes, plan, values };
  }

  #isLong(values: readonly string[], at: number): boolean {
    const text = at < 0 ? '' : (values[at] as string);
    return text.length * UNIT_BYTES > this.limits.name && Buffer.byteLength(text) > this.limits.name;
  }

  #planFor(shape: Shape): Plan {
    const known = this.#plans.get(shape);
    if (known) return known;
    const plan = planFor(shape, this.limits);
    this.#plans.set(shape, plan);
    return plan;
  }
}

export function headOf({ plan, values }: MadeLog): Head {
  const [topic = '', source = ''] = [values[plan.topic], values[plan.source]];
  return { topic, source, tags: plan.tagNames.map((name, at) => [name, values[plan.tags[at] as number] as string]) };
}

export function belongsTo({ topic, source, tags }: Head, { plan, values }: MadeLog): boolean {
  return (
    topic === (plan.topic < 0 ? '' : values[plan.topic]) &&
    source === (plan.source < 0 ? '' : values[plan.source]) &&
    tags.length === plan.tags.length &&
    tags.every(([name, value], at) => name === plan.tagNames[at] && value === values[plan.tags[at] as number])
  );
}

/** Events that share a topic, a source and tags, and so go in one PutLogs. */
export interface Parcel {
  count: number;
  body: Buffer;
}

interface OpenGroup extends Head {
  count: number;
  /** Where its runs of logs start and end among the load's bytes. */
  runs: [start: number, end: number][];
}

function parcelOf({ count, runs, ...shared }: OpenGroup, logs: Buffer): Parcel {
  const parts = runs.map(([start, end]) => logs.subarray(start, end));
  return { count, body: Buffer.concat([...parts, encodeLogGroup({ ...shared, logs: [] })]) };
}

/**
 * Sorts events into parcels. A load is some parcels, together within PutLogs' limits.
 * An event is encoded as it comes: waiting as objects, events would outlive many garbage collections.
 */
export class Grouper {
  readonly #maker: LogMaker;
  readonly #full: Parcel[][] = [];
  readonly #open = new Map<string, OpenGroup>();
  readonly #writer = new Writer();
  #last: OpenGroup | undefined;
  #logs = 0;
  /** Of the open groups' topics, sources and tags. */
  #sharedBytes = 0;
  private readonly limits: Limits;

  constructor(limits: Limits) {
    this.limits = limits;
    this.#maker = new LogMaker(limits);
  }

  get hasFullLoad(): boolean {
    return this.#full.length > 0;
  }

  get isEmpty(): boolean {
    return !this.hasFullLoad && this.#logs === 0;
  }

  /** Gives the reason if it cannot take the event. `now` is the time of one that has none. */
  add(event: LogEvent, now: number): string | undefined {
    const made = this.#maker.make(event, now);
    if (typeof made === 'string') return made;
    const { log, bytes } = made;
    const { load } = this.limits;
    const writer = this.#writer;
    if (this.#logs === load.logs || this.#sharedBytes + writer.length + bytes > load.bytes) this.#seal();

    const group = this.#last && belongsTo(this.#last, made) ? this.#last : this.#groupFor(made);
    const start = writer.length;
    writer.log(log);
    const run = group.runs.at(-1);
    if (run?.[1] === start) run[1] = writer.length;
    else group.runs.push([start, writer.length]);
    group.count++;
    this.#last = group;
    this.#logs++;
    return undefined;
  }

  /** The oldest load, full or not. */
  take(): Parcel[] {
    if (this.#full.length === 0) this.#seal();
    return this.#full.shift() ?? [];
  }

  #groupFor(made: MadeLog): OpenGroup {
    const head = headOf(made);
    const key = JSON.stringify(head);
    const known = this.#open.get(key);
    if (known) return known;
    const group = { ...head, count: 0, runs: [] };
    this.#open.set(key, group);
    this.#sharedBytes += Buffer.byteLength(key) + (head.tags.length + 2) * FRAME_BYTES;
    return group;
  }

  #seal(): void {
    const logs = this.#writer.written();
    if (this.#open.size > 0) this.#full.push(Array.from(this.#open.values(), (group) => parcelOf(group, logs)));
    this.#writer.clear();
    this.#open.clear();
    this.#last = undefined;
    this.#sharedBytes = this.#logs = 0;
  }
}

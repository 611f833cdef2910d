import { PyError } from './errors.ts';

/** A `number` when it is a safe integer and a `bigint` only beyond, so equal ints are `===`. Never `-0`. */
export type Int = number | bigint;

/** A Python value. None is `null`, bytes are a `Uint8Array` and a list is an array. No value is changed once made. */
export type Value = null | boolean | Int | Float | string | Uint8Array | List | Tuple | Dict | PyObject;

export type List = readonly Value[];

/** Python's name for a value's type. */
export type Kind =
  | 'NoneType'
  | 'bool'
  | 'int'
  | 'float'
  | 'str'
  | 'bytes'
  | 'list'
  | 'tuple'
  | 'dict'
  | 'datetime'
  | 'date'
  | 'weekday'
  | 'table';

/** Boxed, because `2.0` and `2` are different values. */
export class Float {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

export class Tuple {
  readonly items: List;

  constructor(items: List) {
    this.items = items;
  }
}

/** The base of values beyond Python's built-in ones: datetimes, tables. */
export abstract class PyObject {
  abstract readonly kind: Kind;

  /** Python's `str()`, which is also the form stored in a field. */
  abstract str(): string;

  repr(): string {
    return this.str();
  }

  /** Text that is the same for equal values and differs otherwise. */
  identity(): string {
    return this.str();
  }

  /** Negative, zero or positive; undefined if the two have no order. */
  orderAgainst(_other: PyObject): number | undefined {
    return undefined;
  }

  /** Python's `format(value, spec)`. */
  format(spec: string): string {
    if (spec) throw new PyError(`unsupported format string passed to ${this.kind}.__format__`);
    return this.str();
  }
}

/** Up to this many keys, looking through them all is quicker than hashing. */
const FEW_KEYS = 24;
/** Stays empty. It saves `withValues` making lists only to replace them. */
const NOT_FILLED: Value[] = [];

/** Keeps insertion order. As in Python, `1`, `1.0` and `True` are one key. */
export class Dict implements Iterable<[Value, Value]> {
  #keys = NOT_FILLED;
  #values = NOT_FILLED;
  /** The positions of the keys that are strings, once there are many. */
  #byText: Map<Value, number> | undefined;
  /** The positions of the other keys, by their identity. */
  #byIdentity: Map<string, number> | undefined;

  constructor(entries?: Iterable<readonly [Value, Value]>) {
    if (entries) for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.#keys.length;
  }

  get(key: Value): Value | undefined {
    const position = this.#positionOf(key);
    return position < 0 ? undefined : this.#values[position];
  }

  has(key: Value): boolean {
    return this.#positionOf(key) >= 0;
  }

  /** Only for filling a new dict. */
  set(key: Value, value: Value): void {
    const known = this.#positionOf(key);
    if (known >= 0) {
      this.#values[known] = value;
      return;
    }
    if (this.#keys === NOT_FILLED) {
      this.#keys = [];
      this.#values = [];
    }
    const position = this.#keys.push(key) - 1;
    this.#values.push(value);
    if (typeof key !== 'string') {
      this.#byIdentity ??= new Map();
      this.#byIdentity.set(identityOf(key), position);
    } else if (this.#byText) this.#byText.set(key, position);
    if (position === FEW_KEYS) this.#byText = new Map(this.#keys.map((each, at) => [each, at]));
  }

  /** A finished dict that shares this one's keys. It takes over `values`, which has one for each. */
  withValues(values: Value[]): Dict {
    const dict = new Dict();
    dict.#keys = this.#keys;
    dict.#values = values;
    dict.#byText = this.#byText;
    dict.#byIdentity = this.#byIdentity;
    return dict;
  }

  keys(): List {
    return this.#keys;
  }

  /** In the order of `keys`. */
  values(): List {
    return this.#values;
  }

  *[Symbol.iterator](): IterableIterator<[Value, Value]> {
    for (let at = 0; at < this.#keys.length; at++) yield [this.#keys[at] as Value, this.#values[at] as Value];
  }

  #positionOf(key: Value): number {
    if (typeof key === 'string') return this.#byText ? (this.#byText.get(key) ?? -1) : this.#keys.indexOf(key);
    const identity = identityOf(key);
    return this.#byIdentity?.get(identity) ?? -1;
  }
}

function identityOf(key: Value): string {
  if (key === null) return 'None';
  if (typeof key === 'string') return JSON.stringify(key);
  if (typeof key !== 'object') return String(BigInt(key));
  if (key instanceof Float) return String(Number.isInteger(key.value) ? BigInt(key.value) : key.value);
  if (key instanceof Uint8Array) return `b[${key.join()}]`;
  if (key instanceof Tuple) return `(${key.items.map(identityOf).join()})`;
  if (key instanceof PyObject) return `${key.kind}<${key.identity()}>`;
  throw new PyError(`unhashable type: '${kindOf(key)}'`);
}

export function isInt(value: Value): value is Int {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function isList(value: Value): value is List {
  return Array.isArray(value);
}

/** The items of a list or tuple; undefined for anything else. */
export function itemsOf(value: Value): List | undefined {
  if (isList(value)) return value;
  return value instanceof Tuple ? value.items : undefined;
}

export function kindOf(value: Value): Kind {
  if (typeof value === 'string') return 'str';
  if (value === null) return 'NoneType';
  if (typeof value === 'boolean') return 'bool';
  if (isInt(value)) return 'int';
  if (isList(value)) return 'list';
  if (value instanceof Float) return 'float';
  if (value instanceof Dict) return 'dict';
  if (value instanceof Tuple) return 'tuple';
  return value instanceof Uint8Array ? 'bytes' : value.kind;
}

export function isTruthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof Dict) return value.size > 0;
  if (value instanceof PyObject) return true;
  return (value instanceof Tuple ? value.items : value).length > 0;
}

import type { ZodType } from 'zod';
import { StoreError } from '../errors.ts';
import { parseRecord, safeParseRecord } from '../parse-record.ts';

/** The last record under one key of the catalog's topic. `format.ts` says which of an entry's slots counts. */
export interface Slot {
  id: string;
  revision: number;
  /** Undefined if it says that the entry is deleted. */
  json: string | undefined;
  /** In milliseconds. */
  timestamp: number;
  /** The JSON, once `peek` has parsed it. */
  value?: unknown;
}

export interface EntryRef {
  scope: string;
  name: string;
}

export const keyOf = ({ scope, name }: EntryRef, slot: string) => `${scope} ${name} ${slot}`;

/** What the catalog's topic holds, as far as it has been read. */
export class Entries {
  /** Each list has the slot that counts first. */
  readonly #scopes = new Map<string, Map<string, Slot[]>>();
  readonly #onChange: (entry: EntryRef, before: string | undefined) => void;

  constructor(onChange: (entry: EntryRef, before: string | undefined) => void) {
    this.#onChange = onChange;
  }

  slotOf({ scope, name }: EntryRef): Slot | undefined {
    return this.#scopes.get(scope)?.get(name)?.[0];
  }

  /** Shared with no other caller. Throws a `StoreError` with the code `damaged` if it does not match `schema`. */
  get<T>({ scope, name }: EntryRef, schema: ZodType<T>): T | undefined {
    const json = this.slotOf({ scope, name })?.json;
    return json === undefined ? undefined : parseRecord(schema, `${scope} ${name}`, JSON.parse(json));
  }

  /** As `get`, but parses it only once, so it must not be changed or given out. A scope has one schema. */
  peek<T>(entry: EntryRef, schema: ZodType<T>): T | undefined {
    const slot = this.slotOf(entry);
    if (slot) slot.value ??= this.get(entry, schema);
    return slot?.value as T | undefined;
  }

  /** In order of name. A damaged entry has its error in place of a value. */
  list<T>(scope: string, schema: ZodType<T>, prefix = ''): [name: string, value: T | StoreError][] {
    return [...(this.#scopes.get(scope) ?? [])]
      .flatMap(([name, [slot]]) =>
        name.startsWith(prefix) && slot?.json !== undefined ? { name, json: slot.json } : [],
      )
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(({ name, json }) => [name, safeParseRecord(schema, `${scope} ${name}`, JSON.parse(json))]);
  }

  /** In order of name. */
  listValues<T>(scope: string, schema: ZodType<T>, ifDamaged: 'throw' | 'skip'): T[] {
    return this.list(scope, schema).flatMap(([, value]) => {
      if (!(value instanceof StoreError)) return [value];
      if (ifDamaged === 'throw') throw value;
      return [];
    });
  }

  /** Takes records in the topic's order; undefined is a tombstone. Tells whether the record now counts. */
  apply(key: string, record: Omit<Slot, 'id'> | undefined): boolean {
    const [first, last] = [key.indexOf(' '), key.lastIndexOf(' ')];
    const [scope, name, id] = [key.slice(0, first), key.slice(first + 1, last), key.slice(last + 1)];
    const names = this.#scopes.get(scope) ?? new Map<string, Slot[]>();
    const before = names.get(name) ?? [];
    const slots = before.filter((slot) => slot.id !== id);
    if (record)
      slots.splice(slots.findLastIndex(({ revision }) => revision >= record.revision) + 1, 0, { ...record, id });
    if (slots.length > 0) names.set(name, slots);
    else names.delete(name);
    if (names.size > 0) this.#scopes.set(scope, names);
    else this.#scopes.delete(scope);
    if (slots[0] !== before[0] && (slots[0]?.json ?? before[0]?.json) !== undefined)
      this.#onChange({ scope, name }, before[0]?.json);
    return slots[0]?.id === id;
  }

  /** The keys of the slots that do not count, and of those that do but are not wanted. An entry's that counts is last. */
  waste(isWanted: (scope: string, slot: Slot) => boolean): string[] {
    return [...this.#scopes].flatMap(([scope, names]) =>
      [...names].flatMap(([name, slots]) =>
        slots
          .filter((slot, place) => place > 0 || !isWanted(scope, slot))
          .map(({ id }) => keyOf({ scope, name }, id))
          .reverse(),
      ),
    );
  }
}

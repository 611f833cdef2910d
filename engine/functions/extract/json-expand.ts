import { detach } from '../../python/cache.ts';
import { LimitError } from '../../python/errors.ts';
import { limits } from '../../python/limits.ts';
import { str } from '../../python/text.ts';
import { Dict, isList, type Value } from '../../python/values.ts';
import { requireWatchdog } from '../../python/watchdog.ts';
import type { Context } from '../../runtime/context.ts';
import { Field } from '../../runtime/field.ts';
import type { WriteMode } from '../../runtime/write-mode.ts';
import type { Holder } from '../held-json.ts';
import { itemKey, leafName, type Naming } from './json-names.ts';

/** A field to write. Of several leaves with its name, the last wins. */
interface Slot {
  readonly field: Field;
  /** The run that last gave it a leaf, and that leaf. */
  run: number;
  value: Value;
}

/** What lies under one key. Each part is worked out when first needed; a leaf that is not written has a null slot. */
interface Member {
  readonly key: string;
  slot: Slot | null | undefined;
  place: Place | undefined;
}

/** An object or array at one path. Events mostly repeat their paths, so each name is worked out once. */
class Place {
  readonly members = new Map<string, Member>();
  /** The members that the latest objects had, by position. Comparing a key is quicker than hashing it. */
  readonly recent: Member[] = [];
  readonly items: (Member | null)[] = [];
  readonly parents: readonly string[];

  constructor(parents: readonly string[]) {
    this.parents = parents;
  }
}

/** Costs are in characters; an entry in a table counts as this many. */
const ENTRY_COST = 32;
const REMEMBERED_COST = 2 ** 20;
const MOST_COST = 4 * limits.valueSize;

/** Writes the leaves of JSON values as fields. */
export class Expander {
  #root: Place;
  #slots = new Map<string, Slot>();
  #cost = 0;
  #run = 0;
  /** This run's slots are the first `#foundCount`. */
  #found: Slot[] = [];
  #foundCount = 0;
  private readonly source: string;
  private readonly naming: Naming;
  private readonly depth: number;
  private readonly expandsArrays: boolean;

  constructor(source: string, naming: Naming, depth: number, expandsArrays: boolean) {
    this.source = source;
    this.naming = naming;
    this.depth = depth;
    this.expandsArrays = expandsArrays;
    this.#root = new Place([source]);
  }

  expand(value: Value, hold: Holder, context: Context, mode: WriteMode): void {
    // Keys can be data, such as ids, and then never repeat.
    if (this.#cost > REMEMBERED_COST) {
      this.#root = new Place([this.source]);
      this.#slots = new Map();
      this.#found = [];
      this.#cost = 0;
    }
    this.#foundCount = 0;
    this.#run++;
    this.#visit(this.#root, this.source, value);
    for (let at = 0; at < this.#foundCount; at++) {
      const slot = this.#found[at] as Slot;
      const leaf = slot.value;
      slot.value = null;
      context.write(slot.field, hold(leaf), mode);
    }
  }

  /** A container that is not expanded counts as its own parent, as in the cloud. */
  #visit(place: Place, key: string, value: Value): void {
    const isOpened = place.parents.length <= this.depth;
    if (isOpened && value instanceof Dict) {
      const keys = value.keys();
      const values = value.values();
      for (let at = 0; at < keys.length; at++)
        this.#enter(place, this.#memberAt(place, at, str(keys[at] as Value)), values[at] as Value);
    } else if (isOpened && isList(value) && this.expandsArrays) {
      for (let index = 0; index < value.length; index++) {
        const item = this.#itemAt(place, index);
        if (item) this.#enter(place, item, value[index] ?? null);
      }
    } else {
      this.#leaf(place, this.#memberAt(place, 0, key), value);
    }
  }

  #enter(place: Place, member: Member, value: Value): void {
    if (value instanceof Dict || isList(value)) {
      member.place ??= this.#newPlace(place, member.key);
      this.#visit(member.place, member.key, value);
    } else {
      this.#leaf(place, member, value);
    }
  }

  #leaf(place: Place, member: Member, value: Value): void {
    if (member.slot === undefined) member.slot = this.#newSlot(place, member.key);
    const { slot } = member;
    if (slot === null) return;
    if (slot.run !== this.#run) this.#found[this.#foundCount++] = slot;
    slot.run = this.#run;
    slot.value = value;
  }

  #memberAt(place: Place, position: number, key: string): Member {
    const recent = place.recent[position];
    if (recent?.key === key) return recent;
    const member = this.#member(place, key);
    place.recent[position] = member;
    return member;
  }

  #itemAt(place: Place, index: number): Member | null {
    let item = place.items[index];
    if (item === undefined) {
      const key = itemKey(this.naming, place.parents, index);
      this.#spend(key?.length ?? 0);
      item = key === undefined ? null : this.#member(place, key);
      place.items[index] = item;
    }
    return item;
  }

  #member(place: Place, key: string): Member {
    let member = place.members.get(key);
    if (!member) {
      member = { key: detach(key), slot: undefined, place: undefined };
      place.members.set(member.key, member);
    }
    return member;
  }

  #newSlot(place: Place, key: string): Slot | null {
    const name = leafName(this.naming, place.parents, key);
    this.#spend(key.length + (name?.length ?? 0) + place.parents.length);
    const slot = name ? (this.#slots.get(name) ?? { field: new Field(name), run: 0, value: null }) : null;
    if (slot) this.#slots.set(slot.field.name, slot);
    return slot;
  }

  #newPlace(parent: Place, key: string): Place {
    this.#spend(key.length + 4 * (ENTRY_COST + parent.parents.length));
    return new Place([...parent.parents, key]);
  }

  /** Names repeat their parents, so they can take far more room than the JSON did. */
  #spend(cost: number): void {
    this.#cost += ENTRY_COST + cost;
    if (this.#cost > 2 * REMEMBERED_COST) requireWatchdog();
    if (this.#cost > MOST_COST) {
      throw new LimitError(`the field names would pass the limit of ${MOST_COST / 2 ** 20} MiB; lower depth`);
    }
  }
}

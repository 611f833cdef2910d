import { memoize } from '../python/cache.ts';
import { quoteJson } from '../python/json-dump.ts';

/** Names in order of arrival. A chain of shapes shares one table, each seeing only its first `size` names. */
interface NameTable {
  readonly names: string[];
  readonly positions: Map<string, number>;
}

/** Roughly how many names the remembered shapes may hold before they are forgotten. */
const NAME_BUDGET = 200_000;
/** A shape and a table, with what is worked out for them, take as much room as this many names. */
const SHAPE_COST = 3;
const TABLE_COST = 10;
/**
 * Of a run of shapes that are all new, only this many are remembered: a wide event's names may never come again in that
 * order. If they do, each event takes the chain this much further.
 */
const LONG_RUN = 32;
/** The same, once half the budget is spent. */
const SHORT_RUN = 2;

const NAMES_CACHED = 10_000;
/** One copy of a name, cut loose from its input, serves all shapes. */
const keptName = memoize((name) => name, NAMES_CACHED);
// Joining gives flat text, which is quicker to copy than the rope that a template gives.
const jsonKey = (before: string, name: string): string => [before, quoteJson(name), ':"'].join('');
const laterJsonKey = memoize((name) => jsonKey('",', name), NAMES_CACHED);

/**
 * An ordered list of field names, shared as a rule by all events that have just those fields.
 * Work that depends only on names is done once for the shape, not for each event.
 */
export class Shape {
  static readonly EMPTY: Shape = new Shape({ names: [], positions: new Map() }, 0, '', LONG_RUN + 1);
  static #extended: Shape[] = [];
  static #namesHeld = 0;

  /** Most shapes have only one, and need no map. */
  #firstSuccessor: Shape | undefined;
  #otherSuccessors: Map<string, Shape> | undefined;
  #wasExtended = false;
  #names: readonly string[] | undefined;
  #jsonKeys: readonly string[] | undefined;
  private readonly table: NameTable;
  readonly size: number;
  private readonly lastName: string;
  /** How many shapes of its run are remembered, from this one on. Not positive if it is not. */
  private readonly runLeft: number;

  private constructor(table: NameTable, size: number, lastName: string, runLeft: number) {
    this.table = table;
    this.size = size;
    this.lastName = lastName;
    this.runLeft = runLeft;
  }

  /** The names must be distinct. */
  static of(names: Iterable<string>): Shape {
    let shape = Shape.EMPTY;
    for (const name of names) shape = shape.with(name);
    return shape;
  }

  get names(): readonly string[] {
    this.#names ??= this.table.names.slice(0, this.size);
    return this.#names;
  }

  /** All that lies before each value's text in a JSON object: `{"a":"`, then `","b":"` and so on. */
  get jsonKeys(): readonly string[] {
    this.#jsonKeys ??= this.names.map((name, at) => (at ? laterJsonKey(name) : jsonKey('{', name)));
    return this.#jsonKeys;
  }

  /** -1 if the name is absent. */
  positionOf(name: string): number {
    const position = this.table.positions.get(name);
    return position !== undefined && position < this.size ? position : -1;
  }

  /** What `with` would give, if that is remembered. It never is for a name that this shape has. */
  successor(name: string): Shape | undefined {
    const first = this.#firstSuccessor;
    return first === undefined || first.lastName === name ? first : this.#otherSuccessors?.get(name);
  }

  /** This shape with one more name, which it must not have yet. */
  with(name: string): Shape {
    return this.successor(name) ?? this.#extend(keptName(name));
  }

  #extend(name: string): Shape {
    const newRun = Shape.#namesHeld < NAME_BUDGET / 2 ? LONG_RUN : SHORT_RUN;
    const runLeft = this.#wasExtended ? newRun : this.runLeft - 1;
    this.#wasExtended = true;
    // The empty shape lives for ever, and one that is remembered must not hold the names of those that are not.
    const shares = this.size > 0 && this.table.names.length === this.size && runLeft !== 0;
    const table = shares ? this.table : this.#copyTable();
    table.names.push(name);
    table.positions.set(name, this.size);
    const successor = new Shape(table, this.size + 1, name, runLeft);
    if (runLeft > 0) this.#remember(successor, shares ? 0 : TABLE_COST + this.size);
    return successor;
  }

  #remember(successor: Shape, tableCost: number): void {
    if (Shape.#namesHeld > NAME_BUDGET) Shape.#forgetAll();
    Shape.#namesHeld += SHAPE_COST + tableCost + (successor.lastName.length >> 5);
    if (this.#firstSuccessor) {
      this.#otherSuccessors ??= new Map();
      this.#otherSuccessors.set(successor.lastName, successor);
    } else {
      this.#firstSuccessor = successor;
      Shape.#extended.push(this);
    }
  }

  #copyTable(): NameTable {
    const names = this.table.names.slice(0, this.size);
    const positions = new Map<string, number>();
    for (const name of names) positions.set(name, positions.size);
    return { names, positions };
  }

  /** Names taken from data can be endless. Shapes in use stay valid; they only stop being found again. */
  static #forgetAll(): void {
    for (const shape of Shape.#extended) {
      shape.#firstSuccessor = undefined;
      shape.#otherSuccessors = undefined;
    }
    Shape.#extended = [];
    Shape.#namesHeld = 0;
  }
}

import { rememberLast } from '../python/cache.ts';
import { Shape } from './shape.ts';

/** Where a name is in one shape. */
interface Place {
  readonly shape: Shape;
  /** -1 if it is absent. */
  readonly position: number;
  /** The shape with the name added, once that has been needed. */
  extended: Shape | undefined;
}

/** A field's name as one place in a script uses it. It remembers where the name was in the last two shapes. */
export class Field {
  #newer: Place = { shape: Shape.EMPTY, position: -1, extended: undefined };
  #older = this.#newer;
  readonly name: string;
  readonly isTime: boolean;

  constructor(name: string) {
    this.name = name;
    this.isTime = name === '__time__';
  }

  placeIn(shape: Shape): Place {
    if (this.#newer.shape === shape) return this.#newer;
    return this.#older.shape === shape ? this.#older : this.#find(shape);
  }

  #find(shape: Shape): Place {
    this.#older = this.#newer;
    this.#newer = { shape, position: shape.positionOf(this.name), extended: undefined };
    return this.#newer;
  }
}

export interface Selection {
  readonly shape: Shape;
  /** Where each selected field is in the shape selected from. */
  readonly positions: readonly number[];
}

/** Picks fields by name, testing each shape's names only once. */
export class FieldFilter {
  readonly #selections = new WeakMap<Shape, Selection>();
  private readonly picks: (name: string) => boolean;

  constructor(picks: (name: string) => boolean) {
    this.picks = picks;
  }

  readonly select = rememberLast((from: Shape): Selection => {
    let selection = this.#selections.get(from);
    if (!selection) {
      const names = from.names.filter((name) => this.picks(name));
      selection = { shape: Shape.of(names), positions: names.map((name) => from.positionOf(name)) };
      this.#selections.set(from, selection);
    }
    return selection;
  });
}

import type { Analysis } from '../../language/analyse.ts';
import type { FieldInfo } from '../../language/service/index.ts';
import type { Span } from '../../python/errors.ts';
import type { Shape } from '../../runtime/shape.ts';
import { type Cursor, offsetIn } from '../cursor.ts';

const MOST_SHAPES = 64;
const MOST_NAMES = 500;

/** The fields that events had on reaching each step of a script. */
export interface FieldsByStep {
  readonly source: string;
  /** The steps that were reached, in the script's order, and last its end. */
  readonly steps: readonly (Span & { readonly fields: readonly FieldInfo[] })[];
}

/** Counts names at one place. An event of the same shape as the last costs one comparison. */
class NameCounts {
  #shape: Shape | undefined;
  #run = 0;
  #events = 0;
  readonly #shapes = new Map<Shape, number>();
  readonly #names = new Map<string, number>();

  see(shape: Shape): void {
    if (shape !== this.#shape) {
      this.#endRun();
      if (this.#shapes.size >= MOST_SHAPES) this.#countNames();
      this.#shape = shape;
    }
    this.#run++;
  }

  /** Undefined if no event came. */
  fields(): FieldInfo[] | undefined {
    if (!this.#shape) return undefined;
    this.#endRun();
    this.#countNames();
    return Array.from(this.#names, ([name, count]) => ({ name, fillRate: count / this.#events }));
  }

  #endRun(): void {
    if (this.#shape && this.#run) this.#shapes.set(this.#shape, (this.#shapes.get(this.#shape) ?? 0) + this.#run);
    this.#run = 0;
  }

  #countNames(): void {
    for (const [{ names }, count] of this.#shapes) {
      this.#events += count;
      for (const name of names) {
        const known = this.#names.get(name);
        if (known || this.#names.size < MOST_NAMES) this.#names.set(name, (known ?? 0) + count);
      }
    }
    this.#shapes.clear();
  }
}

/** Gathers what completion offers, during an evaluation. */
export class FieldPresence {
  readonly #bySite: readonly NameCounts[];
  readonly #atEnd = new NameCounts();
  private readonly analysis: Analysis;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
    this.#bySite = analysis.script.sites.map(() => new NameCounts());
  }

  enter(site: number, shape: Shape): void {
    (this.#bySite[site] as NameCounts).see(shape);
  }

  /** An event has run off the end of the script. */
  finish(shape: Shape): void {
    this.#atEnd.see(shape);
  }

  byStep(): FieldsByStep {
    const { source, script } = this.analysis;
    const places = [
      ...script.sites.map(({ from, to }, site) => ({ from, to, fields: this.#bySite[site]?.fields() })),
      { from: source.length, to: source.length, fields: this.#atEnd.fields() },
    ];
    const steps = places.flatMap(({ fields, ...span }) => (fields ? { ...span, fields } : []));
    return { source, steps: steps.sort((a, b) => a.from - b.from) };
  }
}

/** The fields at the innermost step that holds the cursor; between steps, at the next one. */
export function fieldsAt({ source, steps }: FieldsByStep, cursor: Cursor): readonly FieldInfo[] | undefined {
  const offset = offsetIn(source, cursor);
  const holding = steps.findLast(({ from, to }) => from <= offset && offset < to);
  return (holding ?? steps.find(({ from }) => from >= offset) ?? steps.at(-1))?.fields;
}

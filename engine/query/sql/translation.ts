import type { TimeRange } from '../../store/index.ts';
import { QueryError } from '../errors.ts';
import { MAX_DEPTH, MAX_TRANSLATION } from '../limits.ts';
import type { Definition, Expression, Query } from './ast.ts';
import type { Fields } from './fields.ts';
import type { Context, Value } from './value.ts';

/** `sql` is the column's generated name. */
export interface Column extends Value {
  name: string;
}

/** A SELECT in DuckDB's SQL, and what it gives. */
export interface Relation {
  sql: string;
  columns: Column[];
  /** It has the logstore's `*`, so its columns depend on the events in the range. */
  isOpen?: boolean | undefined;
}

/** What a query can see of the queries around it. */
export interface Surroundings {
  definitions: readonly Definition[];
  column?(path: string[]): Value | undefined;
}

/** Where an expression stands. */
export interface Scope {
  /** For messages, such as `WHERE`. */
  clause: string;
  definitions: readonly Definition[];
  /** Nothing, if no table is known to have it. */
  find(path: string[]): Value | undefined;
  column(path: string[]): Value;
  /** A value that is already worked out for the whole expression, such as a key of the group. */
  known?(expression: Expression): Value | undefined;
  /** Where aggregates are allowed. `add` gives the column that will hold one. */
  aggregates?: { rows: Scope; add(call: string, filter: string | undefined, secondsAgo: number | undefined): string };
  addWindow?(call: string): string;
}

export interface Setting {
  logstore: string;
  range: TimeRange;
  /** The range that `time_series` pads: `range`, with an open end moved to the first or last event. */
  seriesRange: TimeRange;
  readonly zone: string;
  readonly now: number;
  fields: Fields;
}

/** Text is counted again at each level that holds it, and each piece costs some work however short it is. */
const BUDGET = 20 * MAX_TRANSLATION;
const COST_OF_A_PIECE = 200;

/** One pass over a query. */
export interface Translation extends Context, Setting {
  subquery(query: Query, around: Surroundings): Relation;
  /** Runs one step of the work, within the limits of size and depth. */
  step<T extends { sql: string }>(work: () => T): T;
}

export function startTranslation(
  setting: Setting,
  translate: (translation: Translation, query: Query, around: Surroundings) => Relation,
): Translation {
  let [names, spent, depth] = [0, 0, 0];
  const translation: Translation = {
    ...setting,
    getProfile: (field) => setting.fields.getProfile(field),
    newName: () => `c${++names}`,
    subquery: (query, around) => translation.step(() => translate(translation, query, around)),
    step(work) {
      if (++depth > 2 * MAX_DEPTH) throw tooComplex();
      const result = work();
      depth--;
      spent += result.sql.length + COST_OF_A_PIECE;
      if (result.sql.length > MAX_TRANSLATION || spent > BUDGET) throw tooComplex();
      return result;
    },
  };
  return translation;
}

const tooComplex = () => new QueryError('limit', 'The SQL is too complex. Split it into smaller queries.');

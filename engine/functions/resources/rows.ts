import { isDeepStrictEqual } from 'node:util';
import { readFloat } from '../../python/numbers.ts';
import { LogEvent } from '../../runtime/event.ts';
import { cellsOf, type Row, Table } from '../mapping/table.ts';
import type { Renaming } from '../renaming.ts';
import { compileQuery } from '../search/query.ts';

/** How the rows that are read become a table. Queries are in `e_search` syntax. */
export interface RowRules {
  /** A database's row has every column, and is the present state of its key. A log has any fields, and is a change. */
  readonly of: 'database' | 'logstore';
  /** Null takes every column. */
  readonly fields: readonly Renaming[] | null;
  readonly include: string | null;
  readonly exclude: string | null;
  /** With these, a later row replaces or removes the earlier one with its key. They are named as `fields` renames them. */
  readonly keys: readonly string[] | null;
  /** The column that marks a row as removed. */
  readonly deletedFlag?: string | null;
  readonly upsert?: string | null;
  readonly remove?: string | null;
}

const isFlagSet = (flag: string): boolean =>
  /^(?:true|t|yes|y|\d{4}-\d\d-\d\d.*)$/i.test(flag) || Boolean(readFloat(flag));

const sizeOf = (row: Row | undefined): number => row?.reduce((sum, cell) => sum + cell.length, 0) ?? 0;

/** What a column is called before `fields` renames it. */
export function sourceColumn(name: string, { fields }: RowRules): string {
  return fields?.find(({ to }) => to === name)?.from ?? name;
}

/** Gathers rows, from a fixture or as a live source gives them. */
export class RowSet {
  /** The characters held. */
  size = 0;
  /** By key, or by place if there are no keys. */
  readonly #rows = new Map<string | number, Row>();
  #columns: readonly string[];
  #table: Table | undefined;
  private readonly rules: RowRules;

  constructor(rules: RowRules) {
    this.rules = rules;
    this.#columns = rules.fields?.map(({ to }) => to) ?? [];
  }

  get count(): number {
    return this.#rows.size;
  }

  add(columns: readonly string[], rows: readonly Row[]): void {
    const { of, fields, keys, deletedFlag } = this.rules;
    const header = new Table(columns, [], false);
    const positionOf = (column: string) => (of === 'database' ? header.positionOf(column) : columns.indexOf(column));
    const positions = fields?.map(({ from }) => positionOf(from));
    const keyPositions = keys?.map((key) => positionOf(sourceColumn(key, this.rules)));
    const flag = deletedFlag ? positionOf(sourceColumn(deletedFlag, this.rules)) : -1;
    if (!fields) this.#columns = columns;

    for (const row of rows) {
      const fate = isFlagSet(row[flag] ?? '') ? 'remove' : this.#fateOf(columns, row);
      if (fate === 'skip') continue;
      const key = keyPositions ? JSON.stringify(cellsOf(row, keyPositions)) : this.#rows.size;
      this.#put(key, fate === 'remove' ? undefined : positions ? cellsOf(row, positions) : row);
    }
  }

  /** The same object for as long as no row changes. */
  table(): Table {
    this.#table ??= new Table(this.#columns, [...this.#rows.values()], true);
    return this.#table;
  }

  #fateOf(columns: readonly string[], row: Row): 'keep' | 'skip' | 'remove' {
    const { of, keys, include, exclude, upsert, remove } = this.rules;
    if (!(include || exclude || upsert || remove)) return 'keep';
    const event = LogEvent.fromEntries(columns.map((column, at) => [column, row[at] ?? '']));
    const holds = (query: string | null | undefined) => (query ? compileQuery(query)(event) : undefined);
    // A database's row that has ceased to pass must not live on in its old form.
    if (holds(include) === false || holds(exclude)) return of === 'database' ? 'remove' : 'skip';
    if (!keys) return 'keep';
    if (holds(remove)) return 'remove';
    return holds(upsert) === false ? 'skip' : 'keep';
  }

  #put(key: string | number, row: Row | undefined): void {
    const old = this.#rows.get(key);
    if (old ? isDeepStrictEqual(old, row) : !row) return;
    if (row) this.#rows.set(key, row);
    else this.#rows.delete(key);
    this.size += sizeOf(row) - sizeOf(old);
    this.#table = undefined;
  }
}

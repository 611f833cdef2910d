import { PyError } from '../../python/errors.ts';
import { brief } from '../../python/repr.ts';
import { PyObject } from '../../python/values.ts';
import { type Type, wrongType } from '../../runtime/types.ts';

export type Row = readonly string[];

export class Table extends PyObject {
  readonly kind = 'table';
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  readonly ignoresCase: boolean;

  /** Every row has a cell for each column. */
  constructor(columns: readonly string[], rows: readonly Row[], ignoresCase: boolean) {
    super();
    this.columns = columns;
    this.rows = rows;
    this.ignoresCase = ignoresCase;
  }

  /** Text as this table compares it. */
  fold(text: string): string {
    return this.ignoresCase ? text.toLowerCase() : text;
  }

  positionOf(column: string): number {
    const exact = this.columns.indexOf(column);
    const position = exact >= 0 ? exact : this.columns.findIndex((name) => this.fold(name) === this.fold(column));
    if (position < 0)
      throw new PyError(`the table has no column ${brief(column)}; it has ${this.columns.join(', ') || 'none'}`);
    return position;
  }

  str(): string {
    return `<table of ${this.rows.length} rows: ${this.columns.join(', ')}>`;
  }

  override identity(): string {
    return JSON.stringify([this.columns, this.rows]);
  }
}

export const tableType: Type<Table> = {
  name: 'table',
  accepts: ['table'],
  convert(value) {
    if (!(value instanceof Table)) throw wrongType('a table, as from tab_parse_csv', value);
    return value;
  },
};

/** The cells of a row at some positions. */
export function cellsOf(row: Row, positions: readonly number[]): string[] {
  return positions.map((position) => row[position] ?? '');
}

/** Short rows are filled with empty cells. A long one is refused, since its cells are probably shifted. */
export function tableOf(columns: readonly string[], rows: readonly Row[], ignoresCase: boolean): Table {
  const long = rows.find((row) => row.slice(columns.length).some(Boolean));
  if (long) throw new PyError(`the row ${brief(long)} has more cells than the table's ${columns.length} columns`);
  return new Table(
    columns,
    rows.map((row) => (row.length === columns.length ? row : columns.map((_, at) => row[at] ?? ''))),
    ignoresCase,
  );
}

const WILDCARD = '*';

/** Gives a search for the first row whose key columns hold some values. A `*` cell fits any value. */
export function indexRows(table: Table, keyColumns: readonly string[]): (values: readonly string[]) => Row | undefined {
  const positions = keyColumns.map((column) => table.positionOf(column));
  const keyOf = (values: readonly string[]): string =>
    table.fold(values.length === 1 ? (values[0] as string) : JSON.stringify(values));
  const exact = new Map<string, number>();
  const wild: { readonly at: number; readonly cells: readonly string[] }[] = [];
  table.rows.forEach((row, at) => {
    const cells = cellsOf(row, positions);
    if (cells.includes(WILDCARD)) wild.push({ at, cells: cells.map((cell) => table.fold(cell)) });
    else if (!exact.has(keyOf(cells))) exact.set(keyOf(cells), at);
  });
  return (values) => {
    const found = exact.get(keyOf(values));
    for (const { at, cells } of wild) {
      if (found !== undefined && at > found) break;
      if (cells.every((cell, key) => cell === WILDCARD || cell === table.fold(values[key] ?? '')))
        return table.rows[at];
    }
    return found === undefined ? undefined : table.rows[found];
  };
}

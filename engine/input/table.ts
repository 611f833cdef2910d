import { LogEvent } from '../runtime/event.ts';
import { Shape } from '../runtime/shape.ts';
import type { Table, Warn } from './batch.ts';
import { splitDirectiveRow } from './directives.ts';
import { MAX_COLUMNS, readRow } from './rows.ts';

/** Distinct names. A repeated one gets `_2`, `_3` and so on; a column without one is `column_N`. */
export function columnNames(header: readonly string[], width = header.length): string[] {
  const taken = new Set(header);
  const repeats = new Map<string, number>();
  return Array.from({ length: width }, (_, at) => {
    const written = header[at];
    const base = written || `column_${at + 1}`;
    let count = repeats.get(base) ?? 0;
    let name = base;
    if (count > 0 || (!written && taken.has(base))) {
      count ||= 1;
      do name = `${base}_${++count}`;
      while (taken.has(name));
    }
    repeats.set(base, count || 1);
    taken.add(name);
    return name;
  });
}

export function rowParser(table: Table, warn: Warn): (record: string) => LogEvent | undefined {
  const { header } = table;
  let names = columnNames(header);
  const shape = header.includes('') ? undefined : Shape.of(names);
  const namedWidth = header.findLastIndex(Boolean) + 1;

  const unevenRow = (cells: (string | undefined)[]) => {
    if (cells.length < namedWidth)
      warn('short-row', 'A row has fewer cells than the header, so its last fields are missing.');
    if (cells.length > names.length) names = columnNames(header, cells.length);
    if (cells.some((cell, at) => cell && !header[at]))
      warn('unnamed-column', 'A cell has no name in the header, so its field is column_N, by its position.');
    const event = new LogEvent();
    cells.forEach((cell, at) => {
      if (cell !== undefined && (cell || header[at])) event.setNamed(names[at] as string, cell);
    });
    return event;
  };

  const rejectWideRow = () =>
    void warn('too-wide', `A row has more than the limit of ${MAX_COLUMNS} cells and was not read.`, 'error');

  if (table.syntax) {
    return (record) => {
      const cells = splitDirectiveRow(record, table);
      return cells.length > MAX_COLUMNS ? rejectWideRow() : unevenRow(cells);
    };
  }
  return (record) => {
    const { cells, hasStrayQuote } = readRow(record, 0, table);
    if (cells.length > MAX_COLUMNS) return rejectWideRow();
    if (cells.every((cell) => cell === '')) return undefined;
    if (namedWidth > 1 && cells.length === header.length && cells.every((cell, at) => cell.trim() === header[at])) {
      warn('repeated-header', 'A row that repeats the header was skipped.');
      return undefined;
    }
    if (hasStrayQuote) warn('stray-quote', "A cell's opening quote is not closed at its end, so it was kept as text.");
    return shape && cells.length === header.length ? new LogEvent(shape, cells) : unevenRow(cells);
  };
}

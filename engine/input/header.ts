import { type Dialect, lineFinder, type Notices, type Piece, type Table } from './batch.ts';
import { isTypicalFieldName } from './field-names.ts';
import { readRow } from './rows.ts';
import { columnNames } from './table.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 10;
/** Without a typical field name in the header, this many rows must fit it before text is read as a table. */
const CONFIRMING_ROW_COUNT = 3;
/** Words that stand for a missing value. */
const NULL_MARKER = /^(?:n\/?a|nan|nil|none|null|undefined|unknown)$/i;
/** Excel's way to name the separator. */
const SEPARATOR_LINE = /^"?sep=([^\n"])"?[,;\t]*\n/i;
/** Kinds of value that are rarely column names. A year is first: it often names a column of other numbers. */
const VALUE_PATTERNS = [
  /^(?:19|20)\d\d$/,
  /^[-+]?\d+(?:[.,]\d+)?$/,
  /^\d{1,3}(?:\.\d{1,3}){3}\b|^[\da-f]*:[\da-f]*:[\da-f:]*[a-f][\da-f:]*$/i,
  /^\[?\d+[-/.:]\w+[-/.:]\d|^\d\d?:\d\d|^\d{4}-\d\d$|^[A-Z][a-z]{2} +\d+ \d\d:/,
  /^(?:\w+:\/)?\/\S*$/,
  /^[^\s@]+@[^\s@]+\.\w+$/,
  /^[\da-f]{8}-?[\da-f-]{8,}$/i,
  /^(?:true|false)$/i,
];

interface SampleRow {
  readonly cells: string[];
  readonly filled: number;
  readonly start: number;
  readonly end: number;
  /** Whether a blank row precedes it. */
  readonly isSetOff: boolean;
}

/** The sample as one separator splits it. */
interface Reading {
  readonly dialect: Dialect;
  readonly titles: SampleRow[];
  readonly header: SampleRow;
  readonly body: SampleRow[];
}

function isName(cell: string): boolean {
  return /^[\p{L}_@#][\p{L}\p{N}_@#.:()[\]%/ -]{0,63}$/u.test(cell);
}

/** A number, date, time or address. */
function isFigure(cell: string): boolean {
  return /^[-+]?\d[\d.,:/ TZ+-]*$/.test(cell);
}

function sampleRows(text: string, from: number, separator: string): SampleRow[] {
  const rows: SampleRow[] = [];
  let isSetOff = false;
  for (let start = from; start < text.length;) {
    const { cells: written, end } = readRow(text, start, { separator, padded: true });
    const cells = written.map((cell) => cell.trim());
    const filled = cells.filter(Boolean).length;
    if (filled > 0) rows.push({ cells, filled, start, end, isSetOff });
    isSetOff = filled === 0;
    start = end + 1;
  }
  return rows;
}

/** Titles are rows above the header that are narrower than it, and either hold one cell or are set off from it. */
function countTitles(rows: readonly SampleRow[]): number {
  const [first] = rows;
  // A data frame's header begins with an empty cell, over the index.
  if (!first || (first.cells.length > 1 && !first.cells[0])) return 0;
  const index = rows.slice(0, MAX_TITLE_ROWS + 1).findIndex((row, at) => {
    const isNarrower = ({ filled, cells }: SampleRow) =>
      filled < row.filled && (filled === 1 || row.isSetOff || /^#|:$/.test(cells[0] ?? ''));
    const isHeader = row.isSetOff ? !row.cells.some(isFigure) : row.cells.every((cell) => !cell || isName(cell));
    // A list in one column may have a separator in a cell here and there.
    const below = rows.slice(at + 1);
    const headsRows =
      below.length > 0 ? 2 * below.filter(({ cells }) => cells.length > 1).length > below.length : row.isSetOff;
    return at > 0 && isHeader && headsRows && rows.slice(0, at).every(isNarrower);
  });
  return Math.max(index, 0);
}

function readingOf(text: string, from: number, separator: string): Reading | undefined {
  const rows = sampleRows(text, from, separator);
  const titles = rows.splice(0, countTitles(rows));
  const [header, ...body] = rows;
  if (!header) return undefined;
  const gaps = text.slice(header.start, header.end).split(separator).slice(1);
  const padded = gaps.length > 0 && gaps.every((gap) => gap.startsWith(' '));
  return { dialect: { separator, padded }, titles, header, body };
}

function countFittingRows({ header, body }: Reading): number {
  return body.filter(({ cells }) => cells.length === header.cells.length).length;
}

/** The separator must split the header. The best gives most rows the header's width; of equals, the widest. */
function bestReading(text: string, from: number, separators: readonly string[]): Reading | undefined {
  const readings = separators.flatMap((separator) => readingOf(text, from, separator) ?? []);
  const width = ({ header }: Reading) => header.cells.length;
  const splitsHeader = ({ header, dialect }: Reading) =>
    header.cells.length > 1 &&
    text
      .slice(header.start, header.end)
      .replace(/"[^"]*"/g, '')
      .includes(dialect.separator);
  return (
    readings.filter(splitsHeader).sort((a, b) => countFittingRows(b) - countFittingRows(a) || width(b) - width(a))[0] ??
    readings[0]
  );
}

/**
 * Whether text of unknown format is plainly a table: it has a `sep=` line, or names above rows of the same width with a
 * column of numbers or dates. Undefined while that depends on later lines, which `isFinal` rules out.
 */
export function sniffTable(text: string, isFinal: boolean): 'csv' | 'tsv' | false | undefined {
  if (SEPARATOR_LINE.test(text)) return 'csv';
  const reading = bestReading(text, 0, SEPARATORS);
  if (!reading || reading.titles.length > 0) return false;
  const { header, body, dialect } = reading;
  const names = header.cells;
  const isHeader =
    names.length > 1 &&
    new Set(names).size === names.length &&
    names.every((name) => isName(name) && !/: |\d\d|( .*){3}/.test(name));
  // Words after a comma and a space are a sentence, unless one of them is a typical name.
  if (!isHeader || (dialect.padded && !names.some(isTypicalFieldName))) return false;
  const rows = body.filter((row) => !readRow(text, row.start, dialect).isOpen);
  if (rows.length === 0) return undefined;
  const hasFigureColumn = names.some((_, column) => rows.every(({ cells }) => isFigure(cells[column] ?? '')));
  if (!hasFigureColumn || rows.some(({ cells }) => cells.length !== names.length)) return false;
  if (!isFinal && rows.length < CONFIRMING_ROW_COUNT && !names.some(isTypicalFieldName)) return undefined;
  return dialect.separator === '\t' ? 'tsv' : 'csv';
}

function listCandidates(text: string, format: 'csv' | 'tsv'): { start: number; separators: readonly string[] } {
  const match = SEPARATOR_LINE.exec(text);
  if (match) return { start: match[0].length, separators: [match[1] as string] };
  return { start: 0, separators: format === 'tsv' ? ['\t'] : SEPARATORS };
}

/** Whether the lines of `text` are enough to choose the separator and the header row. */
export function isHeaderCertain(text: string, format: 'csv' | 'tsv'): boolean {
  const { start, separators } = listCandidates(text, format);
  const reading = bestReading(text, start, separators);
  if (!reading) return false;
  const { header, body, dialect } = reading;
  if ([header, ...body].some((row) => readRow(text, row.start, dialect).isOpen)) return false;
  if (body.length > 2 * MAX_TITLE_ROWS) return true;

  const fitCount = countFittingRows(reading);
  const hasRivalSeparator = separators.some((separator) => {
    const rival = separator === dialect.separator ? undefined : readingOf(text, start, separator);
    return rival && rival.header.cells.length > 1 && countFittingRows(rival) === fitCount;
  });
  const [firstCell = ''] = header.cells;
  // Title rows such as `Author,Ops` pair a capitalized label with a value.
  const mayBeTitle =
    /^#|:$/.test(firstCell) ||
    body.some(({ filled }) => filled > header.filled + (firstCell ? 0 : 1)) ||
    (header.filled <= 2 && [header, ...body].every(({ cells }) => !/^[a-z\d]/.test(cells[0] ?? '')));
  return header.filled > 1 && 2 * fitCount > body.length && !hasRivalSeparator && !mayBeTitle;
}

/** Returns the index in `VALUE_PATTERNS` of a cell's kind of value; -1 for other text. */
function classifyValue(cell: string): number {
  return VALUE_PATTERNS.findIndex((pattern) => pattern.test(cell));
}

/** Whether `cells` are at least `minLength` integers that each exceed the last by 1. */
function isIntegerSequence(cells: readonly string[], minLength: number): boolean {
  return (
    cells.length >= minLength &&
    cells.every((cell, index) => /^\d+$/.test(cell) && Number(cell) === Number(cells[0]) + index)
  );
}

/** Whether a row with numbers or dates is still a header, as `name,2023,2024` and `time,200,404` are. */
function isHeaderWithFigures(cells: readonly string[], nextCells: readonly string[] = []): boolean {
  const figures = cells.filter((cell) => classifyValue(cell) >= 0);
  // An address, a path or a time of day is not a column name.
  if (!figures.every((cell) => /^[-+]?\d+(?:[-/.,]\d+){0,2}$/.test(cell))) return false;
  const hasNameAboveValue = cells.some(
    (cell, index) =>
      isName(cell) && classifyValue(cell) < 0 && !NULL_MARKER.test(cell) && classifyValue(nextCells[index] ?? '') >= 0,
  );
  if (hasNameAboveValue) return true;
  const [firstCell = ''] = cells;
  if (firstCell === nextCells[0]) return false;
  // A data frame with unnamed columns numbers them from 0.
  if (!isName(firstCell)) return firstCell === '0' && isIntegerSequence(cells, 3);
  const isLabel = (cell = '') => /^[^\d-]{2,}$/.test(cell) && isTypicalFieldName(cell);
  if (isLabel(firstCell) && !isLabel(nextCells[0])) return true;
  const isSeries = (values: readonly string[]) =>
    isIntegerSequence(values, classifyValue(values[0] ?? '') === 0 ? 2 : 3);
  return isSeries(figures) && !isSeries(nextCells.filter((cell) => classifyValue(cell) >= 0));
}

/** Whether the first row is data: one of its cells has the value, or the kind of value, of the cell below it. */
function isDataRow({ header, titles, body: [nextRow] }: Reading): boolean {
  const { cells } = header;
  if (!cells[0] || (titles.length > 0 && cells.every(isName))) return false;
  if (isHeaderWithFigures(cells, nextRow?.cells)) return false;
  if (!nextRow) return cells.some((cell) => classifyValue(cell) > 0);
  if (
    cells.some(
      (cell, index) => classifyValue(cell) >= 0 && classifyValue(cell) === classifyValue(nextRow.cells[index] ?? ''),
    )
  )
    return true;
  return !cells.some(isTypicalFieldName) && cells.some((cell, index) => cell && cell === nextRow.cells[index]);
}

/** `body` is the offset at which the rows begin. Undefined if the sample holds no row. `hasHeader` overrules inference. */
export function findTable(
  sample: Piece,
  format: 'csv' | 'tsv',
  hasHeader: boolean | undefined,
  notices: Notices,
): { table: Table; body: number } | undefined {
  const { text } = sample;
  const { start: firstRowStart, separators } = listCandidates(text, format);
  const reading = bestReading(text, firstRowStart, separators);
  if (!reading) return undefined;

  const { dialect, titles, header, body } = reading;
  const headerlessTable = { ...dialect, header: columnNames([], header.cells.length) };
  if (hasHeader === false) return { table: headerlessTable, body: firstRowStart };
  const lineOf = lineFinder(sample);
  for (const { start } of titles) notices.warn('title-row', 'A title row above the header was skipped.', lineOf(start));
  const line = lineOf(header.start);
  if (!hasHeader && isDataRow(reading)) {
    const message =
      'The first row looks like data, not a header, so it is an event and the fields are column_1, column_2 and so on. If it is a header, pass --header.';
    notices.warn('no-header', message, line);
    return { table: headerlessTable, body: header.start };
  }
  const isConfirmed =
    header.cells.some(isTypicalFieldName) || body.some(({ cells }) => cells.some((cell) => classifyValue(cell) >= 0));
  const doubtfulName = header.cells.find((cell) => classifyValue(cell) >= 0) ?? (isConfirmed ? '' : header.cells[0]);
  if (!hasHeader && doubtfulName) {
    const message = `The row taken as the header looks like data ("${doubtfulName}"). If it is, pass --no-header.`;
    notices.warn('doubtful-header', message, line);
  }
  if (readRow(text, header.start, dialect).hasStrayQuote)
    notices.warn('stray-quote', "A name's opening quote is not closed at its end, so it was kept as text.", line);
  columnNames(header.cells).forEach((name, at) => {
    const written = header.cells[at];
    if (written && written !== name)
      notices.warn('repeated-column', `The header repeats "${written}", so the later column is "${name}".`, line);
  });
  return { table: { ...dialect, header: header.cells }, body: header.end + 1 };
}

import { limits } from '../python/limits.ts';
import { countLines, type Dialect, lineEnd, type Piece } from './batch.ts';
import type { LineJoiner } from './lines.ts';

/** As many as a spreadsheet has. */
export const MAX_COLUMNS = 16_384;
const PIECE_CHARACTERS = 64 * 1024;

interface Row {
  /** No more than one past `MAX_COLUMNS`. */
  readonly cells: string[];
  /** At the row's line break, or the text's end. */
  readonly end: number;
  /** A cell began with a quote that was not closed at a cell's end, so it was read as plain text. */
  readonly hasStrayQuote: boolean;
  /** One such quote may yet be closed by text that is still to come. */
  readonly isOpen: boolean;
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

function skipSpaces(text: string, from: number): number {
  let at = from;
  while (text[at] === ' ') at++;
  return at;
}

/** Unlike Python's reader, this never lets a stray quote swallow the rows after it, or vanish. */
export function readRow(text: string, from: number, { separator, padded }: Dialect): Row {
  const cells: string[] = [];
  const separatorCode = separator.charCodeAt(0);
  let hasStrayQuote = false;
  let isOpen = false;
  let last = lineEnd(text, from);
  for (let at = from; ; at++) {
    if (padded) at = skipSpaces(text, at);
    let cell: string | undefined;
    if (text[at] === '"') {
      const close = closingQuote(text, at);
      const after = skipSpaces(text, close + 1);
      if (close >= 0 && (after === text.length || text[after] === separator || text[after] === '\n')) {
        cell = text.slice(at + 1, close).replaceAll('""', '"');
        at = after;
        if (at > last) last = lineEnd(text, at);
      } else {
        hasStrayQuote = true;
        isOpen ||= close < 0;
      }
    }
    if (cell === undefined) {
      const start = at;
      while (at < last && text.charCodeAt(at) !== separatorCode) at++;
      cell = text.slice(start, at);
    }
    cells.push(cell);
    if (at >= last || cells.length > MAX_COLUMNS) return { cells, end: last, hasStrayQuote, isOpen };
  }
}

/** Keeps together the lines of a row whose quoted cells hold line breaks. */
export class RowJoiner implements LineJoiner {
  #held = '';
  #line = 1;
  /** A long open row is looked at again only when it has doubled, to keep the work linear. */
  #retryAt = 0;
  private readonly dialect: Dialect;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  get heldLine(): number | undefined {
    return this.#held ? this.#line : undefined;
  }

  push({ text, line }: Piece): Piece[] {
    if (!this.#held) this.#line = line;
    this.#held += text;
    // Only an odd number of quotes in the new text can close the open cell.
    const mayClose = this.#retryAt > 0 && text.split('"').length % 2 === 0;
    return this.#held.length < this.#retryAt && !mayClose ? [] : this.#cut(false);
  }

  flush(): Piece[] {
    return this.#cut(true);
  }

  #cut(isLast: boolean): Piece[] {
    const text = this.#held;
    const pieces: Piece[] = [];
    let spans: number[] = [];
    let [first, at] = [0, 0];
    const finishPiece = (): void => {
      const rows = text.slice(first, at - 1);
      const lines = countLines(rows) + 1;
      // Rows of one line each need no spans, which for tiny rows would outweigh the text.
      pieces.push({ text: rows, line: this.#line, spans: 2 * lines > spans.length ? spans : undefined });
      this.#line += lines;
      [first, spans] = [at, []];
    };
    for (let quote = text.indexOf('"'); at < text.length;) {
      let end = lineEnd(text, at);
      if (quote >= 0 && quote < end) {
        const row = readRow(text, at, this.dialect);
        if (row.isOpen && !isLast && text.length - at <= limits.valueSize) break;
        end = row.end;
        quote = text.indexOf('"', end);
      }
      spans.push(at - first, end - first);
      at = end + 1;
      // A stray quote can hold back megabytes of rows, which must not make one batch.
      if (at - first > PIECE_CHARACTERS) finishPiece();
    }
    if (spans.length) finishPiece();
    this.#held = text.slice(at);
    this.#retryAt = this.#held.length < 64 * 1024 ? 0 : Math.min(2 * this.#held.length, limits.valueSize);
    return pieces;
  }
}

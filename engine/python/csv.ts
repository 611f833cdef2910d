import { PyError } from './errors.ts';

export interface CsvDialect {
  /** One character. */
  readonly separator: string;
  /** One character; empty if nothing quotes. */
  readonly quote: string;
  /** Python's `skipinitialspace`. */
  readonly skipsSpace: boolean;
  /** Python's `strict`: a quoted cell must end at its closing quote. */
  readonly isStrict?: boolean;
}

/** Reads rows as Python's `csv` does: a quote counts only at a cell's start, and text may follow the closing one. */
class CsvReader {
  at = 0;
  private readonly text: string;
  private readonly dialect: CsvDialect;

  constructor(text: string, dialect: CsvDialect) {
    this.text = text;
    this.dialect = dialect;
  }

  row(): string[] {
    const { text } = this;
    const { separator, quote, skipsSpace } = this.dialect;
    const cells: string[] = [];
    if (this.#endsRow(this.at)) return this.#finish(cells);
    for (;;) {
      if (skipsSpace) while (text[this.at] === ' ') this.at++;
      const quoted = quote && text.startsWith(quote, this.at) ? this.#quoted() : '';
      const start = this.at;
      while (!this.#endsRow(this.at) && !text.startsWith(separator, this.at)) this.at++;
      cells.push(quoted + text.slice(start, this.at));
      if (this.#endsRow(this.at)) return this.#finish(cells);
      this.at += separator.length;
    }
  }

  #endsRow(at: number): boolean {
    if (at >= this.text.length) return true;
    const code = this.text.charCodeAt(at);
    return code === 0x0a || code === 0x0d;
  }

  #finish(cells: string[]): string[] {
    this.at += this.text.startsWith('\r\n', this.at) ? 2 : 1;
    return cells;
  }

  #quoted(): string {
    const { text } = this;
    const { quote, separator, isStrict } = this.dialect;
    const open = this.at;
    let cell = '';
    for (;;) {
      const start = this.at + quote.length;
      const found = text.indexOf(quote, start);
      cell += text.slice(start, found < 0 ? undefined : found);
      this.at = found < 0 ? text.length : found + quote.length;
      if (text.startsWith(quote, this.at)) cell += quote;
      else if (!isStrict || (found >= 0 && (this.#endsRow(this.at) || text.startsWith(separator, this.at))))
        return cell;
      else
        throw new PyError(
          `the quote on line ${text.slice(0, open).split('\n').length} is not closed at its cell's end`,
        );
    }
  }
}

/** The first row; it has no cells if the text begins with a line break. */
export function readCsvRow(text: string, dialect: CsvDialect): string[] {
  return new CsvReader(text, dialect).row();
}

/** All rows but blank ones. */
export function readCsv(text: string, dialect: CsvDialect): string[][] {
  const reader = new CsvReader(text, dialect);
  const rows: string[][] = [];
  while (reader.at < text.length) rows.push(reader.row());
  return rows.filter((row) => row.length > 0);
}

/** One row with no line break after it. As in Python, a cell is quoted only if it must be. */
export function writeCsvRow(cells: readonly string[], { separator, quote }: Omit<CsvDialect, 'skipsSpace'>): string {
  if (cells.length === 1 && cells[0] === '') return quote + quote;
  const quoteIfNeeded = (cell: string): string =>
    cell.includes(separator) || cell.includes(quote) || /[\r\n]/.test(cell)
      ? quote + cell.split(quote).join(quote + quote) + quote
      : cell;
  return cells.map(quoteIfNeeded).join(separator);
}

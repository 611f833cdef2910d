import { isUtf8 } from 'node:buffer';
import { countLines, type Framer, lineEnd, type Notices, type Piece, type Table } from './batch.ts';
import type { LineFramer } from './lines.ts';
import { MAX_COLUMNS, readRow } from './rows.ts';

const DIRECTIVE =
  /^#(?:(?:separator|set_separator|empty_field|unset_field|path|open|close|fields|types)\W|(?:Version|Software|Fields|Date|Start-Date|End-Date|Remark|Log-type|Time Format):)/i;
const FIELDS_DIRECTIVE = /^#(?:fields[^\w\n :]|Fields:)/im;
const ZEEK_DEFAULTS = { separator: '\t', unsetMarker: '-', emptyMarker: '(empty)' };

/** The table before any directive has been read. */
export const INITIAL_DIRECTIVE_TABLE: Table = { ...ZEEK_DEFAULTS, padded: false, header: [], syntax: 'zeek' };

/** Whether `lines` begin a Zeek or W3C extended log. Undefined while they are only directives before the field list. */
export function hasFieldsDirective(lines: string): boolean | undefined {
  if (!DIRECTIVE.test(lines)) return false;
  if (FIELDS_DIRECTIVE.test(lines) || lines.startsWith('#separator ')) return true;
  return /\n[^#\n]/.test(lines) ? false : undefined;
}

/** Decodes Zeek's `\\` and `\xNN`. A byte sequence that is not UTF-8 stays escaped. */
function unescapeZeek(text: string): string {
  return text.replace(/\\\\|(?:\\x[\da-f]{2})+/gi, (sequence) => {
    if (sequence === '\\\\') return '\\';
    const bytes = Buffer.from(sequence.replace(/\\x/gi, ''), 'hex');
    return isUtf8(bytes) ? bytes.toString() : sequence;
  });
}

function applyDirective(table: Table, line: string): Table {
  if (/^#Fields:/i.test(line)) {
    const names = line.slice('#Fields:'.length).trim();
    const separator = names.includes(',') ? ',' : ' ';
    return { separator, padded: false, header: names.split(separator === ',' ? /\s*,\s*/ : /\s+/), syntax: 'w3c' };
  }
  if (line.startsWith('#separator '))
    return { ...INITIAL_DIRECTIVE_TABLE, separator: unescapeZeek(line.slice('#separator '.length)) || '\t' };
  if (table.syntax !== 'zeek') return table;
  const [name, ...values] = line.split(table.separator);
  if (name === '#fields') return { ...table, header: values };
  if (name === '#unset_field') return { ...table, unsetMarker: values[0] };
  return name === '#empty_field' ? { ...table, emptyMarker: values[0] } : table;
}

/** Returns the cells of a Zeek or W3C row. An unset cell is undefined. */
export function splitDirectiveRow(row: string, table: Table): (string | undefined)[] {
  if (table.syntax === 'zeek') {
    return row.split(table.separator, MAX_COLUMNS + 1).map((cell) => {
      if (cell === table.unsetMarker) return undefined;
      if (cell === table.emptyMarker) return '';
      return cell.includes('\\') ? unescapeZeek(cell) : cell;
    });
  }
  // W3C separates the names with spaces even where tabs separate the cells.
  const separator = table.separator === ' ' && row.includes('\t') ? '\t' : table.separator;
  if (separator !== ' ') return readRow(row, 0, { separator, padded: false }).cells;
  const cells = row.match(/"[^"]*(?:""[^"]*)*"(?= |$)|[^ ]+/g) ?? [];
  return cells.map((cell) => (/^".*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell));
}

/** Removes the `#` lines of a Zeek or W3C log, and gives each run of rows the table that those lines declare. */
export class DirectiveFramer implements Framer {
  table: Table;
  readonly #lines: LineFramer;
  readonly #notices: Notices;

  constructor(lines: LineFramer, table: Table, notices: Notices) {
    this.#lines = lines;
    this.table = table;
    this.#notices = notices;
  }

  push(chunk: string): Piece[] {
    return this.#lines.push(chunk).flatMap((piece) => this.#splitAtDirectives(piece));
  }

  end(): Piece[] {
    return this.#lines.end().flatMap((piece) => this.#splitAtDirectives(piece));
  }

  #splitAtDirectives({ text, line }: Piece): Piece[] {
    const pieces: Piece[] = [];
    for (let start = 0, end = 0; start < text.length; start = end) {
      if (text[start] === '#') {
        end = lineEnd(text, start) + 1;
        const directive = text.slice(start, end - 1).replace(/(?<! ) +$/, '');
        if (DIRECTIVE.test(directive)) this.table = applyDirective(this.table, directive);
        else this.#notices.warn('comment-line', 'A line that begins with # and is not a directive was skipped.', line);
      } else {
        end = text.indexOf('\n#', start) + 1 || text.length;
        pieces.push({ text: text.slice(start, end), line, table: this.table });
      }
      line += countLines(text, start, end);
    }
    return pieces;
  }
}

import { rememberLast } from '../python/cache.ts';
import { limits } from '../python/limits.ts';

export const FORMATS = ['lines', 'jsonl', 'json', 'csv', 'tsv', 'kv'] as const;
export type Format = (typeof FORMATS)[number];

export interface InputOptions {
  /** If omitted, the file's ending and first lines decide. */
  readonly format?: Format | undefined;
  /** A WHATWG label such as `gbk`; UTF-8 if omitted. A byte-order mark overrules it. */
  readonly encoding?: string | undefined;
  /** A Python regex that matches at the start of an event's first line. */
  readonly multiline?: string | undefined;
  /** Whether a table's first row names its columns; inferred if omitted. Either value makes plain text a table. */
  readonly header?: boolean | undefined;
}

/** The input, or the rest of it, cannot be read at all. */
export class InputError extends Error {}

export type NoticeCode =
  | 'undecodable-bytes'
  | 'nul-bytes'
  | 'too-long'
  | 'too-wide'
  | 'broken-json'
  | 'unclosed-array'
  | 'no-first-line'
  | 'not-a-field'
  | 'unclosed-fence'
  | 'repeated-field'
  | 'ambiguous-format'
  | 'line-pending'
  | 'comment-line'
  | 'title-row'
  | 'no-header'
  | 'doubtful-header'
  | 'repeated-column'
  | 'repeated-header'
  | 'unnamed-column'
  | 'short-row'
  | 'stray-quote'
  | 'file-missing'
  | 'file-truncated'
  | 'file-unreadable';

export interface Notice {
  /** `error` if something was not read. */
  readonly level: 'warning' | 'error';
  readonly code: NoticeCode;
  /** Says neither where nor how often. */
  readonly message: string;
  /** Of the first case, counting from 1. */
  readonly line: number;
  readonly count: number;
}

/** Reports a fault in the record that is being parsed. */
export type Warn = (code: NoticeCode, message: string, level?: Notice['level']) => void;

export interface Dialect {
  readonly separator: string;
  /** Whether spaces after a separator are padding. */
  readonly padded: boolean;
}

export interface Table extends Dialect {
  /** The header's cells as written, so some may be empty or repeated. */
  readonly header: readonly string[];
  /** Set if `#` directives declare the table. */
  readonly syntax?: 'zeek' | 'w3c';
  /** Zeek's text for a field that is absent. */
  readonly unsetMarker?: string | undefined;
  /** Zeek's text for a field that is empty. */
  readonly emptyMarker?: string | undefined;
}

/** Whole records, with `\n` for every line break. */
export interface Piece {
  readonly text: string;
  /** The line on which `text` begins, counting from 1. */
  readonly line: number;
  /** Where each record starts and ends in `text`, in pairs. Without it, each line is a record. */
  readonly spans?: readonly number[];
  /** For `csv` and `tsv`. */
  readonly table?: Table | undefined;
}

/** Plain data that stands alone, so it can cross threads and be parsed any number of times. */
export interface Batch extends Piece {
  readonly format: Format;
  readonly encoding: string;
  /** Found while reading; `parseBatch` gives these with its own. */
  readonly notices: readonly Notice[];
}

/** Cuts text, which comes in chunks of any size, at the ends of records. */
export interface Framer {
  /** Whether it holds a record that lacks only the sign that it is over. After `end` gives that, it can go on. */
  readonly canSettle?: boolean;
  /** The first line of the record that it holds, if that may have begun before the current line. */
  readonly heldLine?: number | undefined;
  /** The current table, if the input can change it. */
  readonly table?: Table;
  push(text: string): Piece[];
  end(): Piece[];
}

/** Collects notices, one for each code. */
export class Notices {
  readonly #byCode = new Map<NoticeCode, Notice>();

  add(notice: Notice): void {
    const first = this.#byCode.get(notice.code);
    this.#byCode.set(notice.code, first ? { ...first, count: first.count + notice.count } : notice);
  }

  warn(code: NoticeCode, message: string, line: number, count = 1): void {
    this.add({ level: 'warning', code, message, line, count });
  }

  tooLong(what: string, line: number): void {
    const message = `${what} is longer than the limit of ${limits.valueSize / 2 ** 20} MiB and was not read.`;
    this.add({ level: 'error', code: 'too-long', message, line, count: 1 });
  }

  take(): Notice[] {
    const notices = [...this.#byCode.values()].sort((a, b) => a.line - b.line);
    this.#byCode.clear();
    return notices;
  }
}

/** Returns the records of pieces that have `spans`. */
export function sliceRecords(pieces: readonly Piece[]): string[] {
  return pieces.flatMap(({ text, spans = [] }) =>
    spans.flatMap((start, index) => (index % 2 ? [] : [text.slice(start, spans[index + 1])])),
  );
}

export function countLines(text: string, from = 0, to = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Both the reader and its framer count the lines of each chunk. */
export const linesOfChunk = rememberLast((chunk: string) => countLines(chunk));

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** Gives the line of each offset in a piece; the offsets must not go back. */
export function lineFinder({ text, line }: Piece): (offset: number) => number {
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}

export function isBlank(text: string, from: number, to: number): boolean {
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at);
    if (code !== 0x20 && code !== 0x09 && code !== 0x0a) return false;
  }
  return true;
}

import { type Format, type InputOptions, lineEnd, Notices, sliceRecords } from './batch.ts';
import { detectBlocks } from './detect-blocks.ts';
import { hasFieldsDirective } from './directives.ts';
import { isHeaderCertain, sniffTable } from './header.ts';
import { JsonFramer } from './json-framer.ts';
import { SCALAR, visitObject } from './json-object.ts';
import { splitJsonSequence } from './json-sequence.ts';

/** Detection examines this many characters and lines at most. */
export const SAMPLE_CHARACTERS = 64 * 1024;
const SAMPLE_LINES = /^(?:[^\n]*\n){200}/;

const ENDINGS = new Map<string, Format>([
  ['csv', 'csv'],
  ['tsv', 'tsv'],
  ['tab', 'tsv'],
  ['json', 'json'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
  ['log', 'lines'],
]);

/** An opening bracket, any scalar items, and then an object, the line's end, or the bracket of an empty array. */
const ARRAY_START = new RegExp(
  String.raw`^\s*\[\s*(?:\]\s*$|(?:(?:${SCALAR}|"(?:[^"\\]|\\.)*")\s*,\s*)*(?:\{\s*(?:["}]|$)|$))`,
);
const OBJECT_START = /^\s*\{\s*(?:"|$)/;
const EMPTY_ARRAY = /^\s*\[\s*\]/;
/** A time of day near the start of a line, which tells a log's own lines from a banner. */
const TIMESTAMPED_LINE = /^.{0,48}?\d:\d\d:\d\d|^\W?\d{4}[-/]\d\d[-/]\d\d/;
/** After timestamped lines, an object line is text unless there is a second within this many lines. */
const OBJECT_LOOKAHEAD_LINES = 3;

/** What the ending suggests, once `.gz` and a rotation's number or date are taken off. */
function getFormatByName(name: string | undefined): Format | undefined {
  const ending = /\.([a-z]+)(?:[._-]\d[\d._-]{0,30})?$/.exec(name?.toLowerCase().replace(/\.gz$/, '') ?? '');
  return ENDINGS.get(ending?.[1] ?? '');
}

export function isTableFormat(format: Format | undefined): format is 'csv' | 'tsv' {
  return format === 'csv' || format === 'tsv';
}

/** The format of the rest of the input. */
export interface Decision {
  readonly format: Format;
  /** The complete lines that decided it. */
  readonly lines: string;
  readonly hasDirectives?: boolean;
  /** The lines may as well be separate events as one block. */
  readonly isAmbiguous?: boolean;
}

/** Lines, by their offsets in the input, that are read before the format is decided. */
export interface ReleasedRange {
  readonly format: 'lines' | 'jsonl' | 'json';
  readonly start: number;
  end: number;
}

/**
 * A decision; `text` or `object` to release the first pending line; `document` to release the pending lines, which are
 * one object; or undefined to wait for another line.
 */
type Verdict = Omit<Decision, 'lines'> | 'text' | 'object' | 'document' | undefined;

/**
 * Detects the format one line at a time, so that the result depends on the text alone, not on its chunks or timing.
 * A line of text or a one-line JSON object is released at once. Only lines that may begin a longer record are pending.
 */
export class FormatDetector {
  /** The offset of the first pending line. */
  pendingStart = 0;
  #pendingEnd = 0;
  #pendingLineCount = 0;
  #textLineCount = 0;
  #timestampedLineCount = 0;
  #hasObjectLine = false;
  #hasDocument = false;
  #followsBlankLine = false;
  readonly #explicitFormat: Format | undefined;
  readonly #namedFormat: Format | undefined;

  constructor(name: string | undefined, { format, multiline, header }: InputOptions) {
    this.#explicitFormat = format ?? (multiline ? 'lines' : undefined);
    const namedFormat = getFormatByName(name);
    this.#namedFormat = header !== undefined && (namedFormat ?? 'lines') === 'lines' ? 'csv' : namedFormat;
  }

  get expectsTable(): boolean {
    return isTableFormat(this.#explicitFormat ?? this.#namedFormat);
  }

  get hasPendingLines(): boolean {
    return this.#pendingEnd > this.pendingStart;
  }

  /** Whether the pending lines may be events. A table's first line and an incomplete JSON value are not. */
  get delaysEvents(): boolean {
    return this.hasPendingLines && !this.#expectsJson && this.#pendingLineCount > (this.expectsTable ? 1 : 0);
  }

  get #expectsJson(): boolean {
    return this.#hasObjectLine || this.#hasDocument || this.#namedFormat === 'json' || this.#namedFormat === 'jsonl';
  }

  get #lineFormat(): ReleasedRange['format'] {
    if (this.#hasDocument) return 'json';
    return this.#expectsJson ? 'jsonl' : 'lines';
  }

  /** `text` is the input so far, from its first line that is not blank. With `isEnd` there is always a decision. */
  examineText(text: string, isEnd: boolean): { released: ReleasedRange[]; decision?: Decision } {
    const prefix = (isEnd && !text.endsWith('\n') ? `${text}\n` : text).slice(0, SAMPLE_CHARACTERS);
    const maxLines = SAMPLE_LINES.exec(prefix)?.[0];
    const sample = maxLines ?? prefix;
    const isSampleComplete = isEnd || maxLines !== undefined || prefix.length === SAMPLE_CHARACTERS;
    const released: ReleasedRange[] = [];
    for (;;) {
      const nextEnd = sample.indexOf('\n', this.#pendingEnd) + 1;
      const isFinal = nextEnd === 0;
      if (isFinal && !isSampleComplete) return { released };
      if (!isFinal) this.#pendingEnd = nextEnd;
      this.#pendingLineCount++;
      const start = this.pendingStart;
      const lines = sample.slice(start, this.#pendingEnd);
      const verdict = this.#classifyLines(lines, isFinal ? sample.slice(start) : lines, isFinal);
      if (typeof verdict === 'object') return { released, decision: { ...verdict, lines } };
      if (verdict === undefined) continue;
      if (!lines) return { released, decision: { format: this.#lineFormat, lines } };

      const end = verdict === 'document' ? this.#pendingEnd : lineEnd(sample, start) + 1;
      this.#followsBlankLine = !sample.slice(start, end).trim();
      if (verdict === 'document') this.#hasDocument = true;
      else if (verdict === 'object') this.#hasObjectLine = true;
      else if (!this.#followsBlankLine) this.#textLineCount++;
      if (verdict === 'text' && TIMESTAMPED_LINE.test(lines)) this.#timestampedLineCount++;
      const lastRange = released.at(-1);
      if (lastRange?.format === this.#lineFormat) lastRange.end = end;
      else released.push({ format: this.#lineFormat, start, end });
      this.pendingStart = this.#pendingEnd = end;
      this.#pendingLineCount = 0;
    }
  }

  /** `text` is `lines` plus the line that the sample's end cuts. With `isFinal`, the verdict is never undefined. */
  #classifyLines(lines: string, text: string, isFinal: boolean): Verdict {
    const explicitFormat = this.#explicitFormat;
    const namedFormat = this.#namedFormat;
    if (explicitFormat && !isTableFormat(explicitFormat)) return { format: explicitFormat };
    if (this.pendingStart > 0) {
      // JSON objects may be the first of the blocks.
      const mayBeBlock = this.#followsBlankLine && this.#textLineCount === 0 && lines.trim() !== '';
      const blocksVerdict = mayBeBlock && this.#classifyBlocks(lines, isFinal);
      return blocksVerdict === false ? this.#classifyJson(text, isFinal) : blocksVerdict;
    }

    const hasDirectives = hasFieldsDirective(lines);
    if (hasDirectives) return { format: explicitFormat ?? 'tsv', hasDirectives };
    if (hasDirectives === undefined && !isFinal) return undefined;
    if (explicitFormat)
      return isFinal || isHeaderCertain(lines, explicitFormat) ? { format: explicitFormat } : undefined;

    const blocksVerdict = this.#classifyBlocks(lines, isFinal);
    if (blocksVerdict !== false) return blocksVerdict;
    const jsonVerdict = this.#classifyJson(text, isFinal);
    if (jsonVerdict !== 'text') return jsonVerdict;
    if (namedFormat !== undefined && !isTableFormat(namedFormat)) return 'text';

    // A spreadsheet may save commas under any ending.
    const format = namedFormat
      ? namedFormat === 'tsv' && lines.includes('\t')
        ? 'tsv'
        : 'csv'
      : sniffTable(lines, isFinal);
    if (format === false || (format === undefined && isFinal)) return 'text';
    const isCertain =
      format && (isFinal || (!namedFormat && !/^"?sep=/i.test(lines)) || isHeaderCertain(lines, format));
    return isCertain ? { format } : undefined;
  }

  #classifyBlocks(lines: string, isFinal: boolean): Verdict | false {
    if (this.#namedFormat !== undefined && this.#namedFormat !== 'lines') return false;
    const isBlocks = detectBlocks(lines, isFinal, this.#namedFormat === 'lines');
    return isBlocks && { format: 'kv', isAmbiguous: isBlocks === 'ambiguous' };
  }

  #classifyJson(text: string, isFinal: boolean): Verdict {
    const verdict = this.#classifyJsonValue(text, isFinal);
    const isLine = verdict === 'object' || (verdict === 'text' && text.trim() !== '');
    return this.#hasDocument && isLine ? { format: 'json' } : verdict;
  }

  #classifyJsonValue(text: string, isFinal: boolean): Verdict {
    const [firstLine = '', secondLine] = text.split('\n', 2);
    if (this.#timestampedLineCount > 1 && !this.#expectsJson) return classifyLineOfTextLog(text, isFinal);
    if (visitObject(firstLine)) return 'object';
    const isJsonLines = this.#hasObjectLine || this.#namedFormat === 'jsonl';
    // A line that the sample's end cuts stays in the format of the lines before it.
    if (secondLine === undefined && this.#hasObjectLine) return 'text';
    const values = splitJsonSequence(firstLine);
    if (values?.every((value) => !value.startsWith('{') || visitObject(value)) && secondLine !== undefined)
      return isJsonLines ? 'object' : { format: 'json' };
    // A log of text may print a JSON document over several lines.
    const allowsDocument = this.#expectsJson || this.#textLineCount <= 1;
    if (!allowsDocument) return isEscapedObject(firstLine) ? 'object' : 'text';

    const followsBanner = this.#textLineCount > 0 && !this.#expectsJson;
    if (/^\s*\[/.test(firstLine)) {
      const isEmpty = EMPTY_ARRAY.test(firstLine);
      const isArray = ARRAY_START.test(firstLine) || (this.#namedFormat === 'json' && !this.#hasObjectLine);
      if (!isArray || (isEmpty && this.#textLineCount > 0)) return 'text';
      return followsBanner || (isEmpty && !this.#expectsJson) ? confirmDocuments(text, isFinal) : { format: 'json' };
    }
    if (!OBJECT_START.test(firstLine)) return 'text';
    const [record] = sliceRecords(new JsonFramer(new Notices(), 1).push(text));
    if (record !== undefined && !record.includes('\n') && secondLine !== undefined) {
      if (isEscapedObject(firstLine)) return 'object';
      // An object may be followed on its line by the start of the next value.
      return /^[\s,]*[{[]/.test(firstLine.trimStart().slice(record.length)) ? { format: 'json' } : 'text';
    }
    const isBrokenLine = secondLine?.startsWith('{') && visitObject(secondLine);
    if (isBrokenLine) return 'text';
    if (record === undefined && !isFinal) return undefined;
    if (followsBanner || (this.#namedFormat === 'lines' && !this.#expectsJson && record && visitObject(record)))
      return confirmDocuments(text, isFinal);
    if (record !== undefined && visitObject(record))
      return !isFinal && record === text.trim() ? 'document' : { format: 'json' };
    // The value is invalid, or longer than the sample.
    return isJsonLines && firstLine.trim() !== '{' ? 'text' : { format: 'json' };
  }
}

/** A log of text may print one JSON document, so the format is `json` only if a second object, or the end, comes before any text. */
function confirmDocuments(text: string, isFinal: boolean): Verdict {
  const records = sliceRecords(new JsonFramer(new Notices(), 1).push(text)).slice(0, 2);
  if (!records.every((record) => visitObject(record))) return 'text';
  return isFinal || records.length === 2 ? { format: 'json' } : undefined;
}

/** A log of text may print one JSON object on a line, so only a second one soon after it makes the format `jsonl`. */
function classifyLineOfTextLog(text: string, isFinal: boolean): Verdict {
  const isObjectLine = (line: string) => visitObject(line) || isEscapedObject(line);
  const [firstLine = '', ...nextLines] = text.split('\n', OBJECT_LOOKAHEAD_LINES + 2).slice(0, -1);
  if (!isObjectLine(firstLine)) return 'text';
  if (nextLines.some(isObjectLine)) return 'object';
  return isFinal || nextLines.length === OBJECT_LOOKAHEAD_LINES ? 'text' : undefined;
}

/** Whether a line is shaped like an object. It counts as one even if invalid, as nginx's `\x22` escapes make it. */
function isEscapedObject(line: string): boolean {
  return /^\s*\{".*\}\s*$/.test(line);
}

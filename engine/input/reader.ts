import {
  type Batch,
  countLines,
  FORMATS,
  type Format,
  type Framer,
  InputError,
  type InputOptions,
  linesOfChunk,
  Notices,
  type Piece,
  type Table,
} from './batch.ts';
import { blockGrouping } from './blocks.ts';
import { Cleaner } from './clean.ts';
import { Decoder, encodingNamed, sliceMagicBytes } from './decode.ts';
import { type Decision, FormatDetector, isTableFormat, SAMPLE_CHARACTERS } from './detect.ts';
import { DirectiveFramer, INITIAL_DIRECTIVE_TABLE } from './directives.ts';
import { LineGrouper } from './group.ts';
import { findTable } from './header.ts';
import { JsonFramer } from './json-framer.ts';
import { JoinedFramer, LineFramer } from './lines.ts';
import { firstLineRegex, multilineGrouping } from './multiline.ts';
import { RowJoiner } from './rows.ts';

/** How many bytes to read at once. */
export const CHUNK_BYTES = 128 * 1024;
/** The most that go into one batch. V8 maps fresh memory for each string that is much longer. */
const BATCH_BYTES = 64 * 1024;
/** After this much silence, an event of several lines is taken to be over. */
const SETTLE_MILLISECONDS = 1000;

/** What the start of an input tells about the rest. */
export interface Layout {
  readonly format: Format;
  readonly encoding: string;
  readonly table?: Table | undefined;
  /** Lines end with a lone CR, as some spreadsheets on the Mac save them. */
  readonly breaksAtCr: boolean;
}

/** Loads what a `Reader` needs for these options. Throws an `InputError` if no input could be read with them. */
export async function prepareOptions({ format, encoding, multiline }: InputOptions): Promise<void> {
  if (format !== undefined && !FORMATS.includes(format))
    throw new InputError(`There is no format named "${format}". Use one of ${FORMATS.join(', ')}.`);
  // This adds the East Asian encodings to the decoder, and is too slow to load for every run.
  if (encodingNamed(encoding) !== 'utf-8') await import('@exodus/bytes/encoding.js');
  if (!multiline) return;
  firstLineRegex(multiline);
  if (format && format !== 'lines' && format !== 'jsonl')
    throw new InputError(`--multiline is for the formats lines and jsonl; ${format} finds the ends of its own events.`);
}

/** In a log that has LF, a lone CR is a progress bar's. In a table whose rows end with CR, cells may still hold LF. */
function hasCrBreaks(start: string, isTable: boolean): boolean {
  const [firstLine = ''] = start.split('\n', 1);
  return firstLine.includes('\r') && (isTable || firstLine.length === start.length);
}

/** Any cut would do, but text that starts with a whole line need not be copied to be joined to the rest of one. */
function nextChunk(bytes: Uint8Array, from: number): Buffer {
  const rest = Buffer.from(bytes.buffer, bytes.byteOffset + from, bytes.length - from);
  if (rest.length <= BATCH_BYTES) return rest;
  const most = rest.subarray(0, BATCH_BYTES);
  return most.subarray(0, most.lastIndexOf(0x0a) + 1 || BATCH_BYTES);
}

/** Turns one input's bytes into batches. It does no I/O, so files, pipes and tails all share it. */
export class Reader {
  readonly #notices = new Notices();
  readonly #cleaner = new Cleaner((before) =>
    this.#notices.warn('nul-bytes', 'A run of NUL bytes was skipped.', this.#line + countLines(before)),
  );
  readonly #detector: FormatDetector;
  readonly #options: InputOptions;
  #decoder: Decoder | undefined;
  #headBytes: Buffer = Buffer.alloc(0);
  /** The text so far, until the layout is known. */
  #head = '';
  #headLine = 1;
  #breaksAtCr: boolean | undefined;
  #hasInput = false;
  #reportedPendingLine: number | undefined;
  #known: { layout: Layout; framer: Framer } | undefined;
  /** The line that decoding has come to. */
  #line = 1;

  /** With a `layout`, the bytes come from the middle of an input, from the start of a line. */
  constructor(name: string | undefined, options: InputOptions, layout?: Layout) {
    this.#options = options;
    this.#detector = new FormatDetector(name, options);
    if (!layout) return;
    this.#decoder = new Decoder(this.#headBytes, layout.encoding);
    this.#known = { layout, framer: this.#framerFor(layout, 1) };
  }

  /** Undefined until the format is decided. */
  get layout(): Layout | undefined {
    return this.#known && { ...this.#known.layout, table: this.#known.framer.table ?? this.#known.layout.table };
  }

  get encoding(): string {
    return this.#decoder?.encoding ?? encodingNamed(this.#options.encoding);
  }

  /** The number of last lines that are not yet in a batch, counting the incomplete last line even if it is empty. */
  get pendingLineCount(): number {
    if (!this.#hasInput) return 0;
    return this.#decoder ? Math.max(this.#line - this.#pendingLine, 0) + 1 : 1;
  }

  /** The first line that is not yet in a batch. */
  get #pendingLine(): number {
    return this.#known ? (this.#known.framer.heldLine ?? this.#line) : this.#getHeadLine(this.#detector.pendingStart);
  }

  /** Milliseconds of silence after which to call `idle`. Undefined if that would give nothing. */
  get idleTimeout(): number | undefined {
    const isWaiting = this.#known ? this.#known.framer.canSettle : this.#detector.delaysEvents;
    return isWaiting && this.#reportedPendingLine !== this.#pendingLine ? SETTLE_MILLISECONDS : undefined;
  }

  *write(bytes: Uint8Array): Generator<Batch> {
    for (let offset = 0; offset < bytes.length;) {
      const chunk = nextChunk(bytes, offset);
      offset += chunk.length;
      this.#hasInput = true;
      yield* this.#readChunk(chunk, false);
    }
  }

  /** Ends a multi-line event or a block. Silence never decides the format or ends a row, so it only reports those. */
  *idle(): Generator<Batch> {
    if (this.idleTimeout === undefined) return;
    if (this.#known && !this.#known.layout.table) return yield* this.flush();
    this.#reportedPendingLine = this.#pendingLine;
    const message = this.#known
      ? 'This row and the rows after it are not read yet, because a quoted cell is still open.'
      : 'This line is not read yet, because the format depends on the next lines. For plain text, pass --format lines.';
    this.#notices.warn('line-pending', message, this.#pendingLine);
    yield* this.#createBatches([], this.#known?.layout ?? { format: 'lines' });
  }

  /** Gives every complete line that is pending, as if the input ended after it. */
  *flush(): Generator<Batch> {
    if (!this.#known && this.#detector.hasPendingLines)
      yield* this.#detectFormat(this.#head.slice(0, this.#head.lastIndexOf('\n') + 1), true);
    if (this.#known?.framer.canSettle) yield* this.#createBatches(this.#known.framer.end(), this.#known.layout);
  }

  *end(): Generator<Batch> {
    yield* this.#readChunk(Buffer.alloc(0), true);
    if (this.#known) yield* this.#createBatches(this.#known.framer.end(), this.#known.layout);
  }

  #readChunk(chunk: Buffer, isEnd: boolean): Batch[] {
    const bytes = this.#decoder ? chunk : Buffer.concat([this.#headBytes, chunk]);
    if (!this.#decoder) {
      this.#headBytes = bytes;
      const magicBytes = sliceMagicBytes(bytes);
      if (!magicBytes && !isEnd) return [];
      this.#decoder = new Decoder(magicBytes ?? bytes, this.encoding);
    }
    const decoded = this.#decode(this.#decoder, bytes, isEnd);
    const text = this.#breaksAtCr || this.#known?.layout.breaksAtCr ? decoded.replaceAll('\r', '\n') : decoded;
    if (this.#known) return this.#createBatches(this.#known.framer.push(text), this.#known.layout);

    this.#head += text;
    if (this.#breaksAtCr === undefined) {
      const blankLength = this.#head.lastIndexOf('\n', this.#head.search(/[^ \t\n]|$/)) + 1;
      this.#headLine = this.#getHeadLine(blankLength);
      this.#head = this.#head.slice(blankLength);
      if (!isEnd && this.#head.length < SAMPLE_CHARACTERS && !this.#head.includes('\n')) return [];
      this.#breaksAtCr = hasCrBreaks(this.#head.slice(0, SAMPLE_CHARACTERS), this.#detector.expectsTable);
      if (this.#breaksAtCr) this.#head = this.#head.replaceAll('\r', '\n');
    }
    return this.#detectFormat(this.#head, isEnd);
  }

  #decode(decoder: Decoder, bytes: Buffer, isLast: boolean): string {
    const { text, faults } = decoder.decode(bytes, isLast);
    if (faults > 0) {
      const message = `Bytes that are not valid ${decoder.encoding} were replaced with U+FFFD. Name the input's encoding with --encoding, such as gbk or windows-1252.`;
      this.#notices.warn(
        'undecodable-bytes',
        message,
        this.#line + countLines(text, 0, text.indexOf('\ufffd')),
        faults,
      );
    }
    const clean = this.#cleaner.clean(text, isLast, decoder.encoding !== 'utf-8' || bytes.includes(0));
    this.#line += linesOfChunk(clean);
    return clean;
  }

  #getHeadLine(offset: number): number {
    return this.#headLine + countLines(this.#head, 0, offset);
  }

  #detectFormat(text: string, isEnd: boolean): Batch[] {
    const { released, decision } = this.#detector.examineText(text, isEnd);
    // Lines in the decided format join the batch that follows them.
    const joinedRange = decision && released.at(-1)?.format === decision.format ? released.pop() : undefined;
    const batches = released.flatMap(({ format, start, end }) => {
      const framer = this.#framerFor({ format }, this.#getHeadLine(start));
      return this.#createBatches(framer.push(text.slice(start, end)), { format });
    });
    if (!decision) return batches;

    const { table, body = joinedRange?.start ?? this.#detector.pendingStart } = this.#readHeader(decision);
    const layout = { format: decision.format, encoding: this.encoding, table, breaksAtCr: this.#breaksAtCr ?? false };
    const framer = this.#framerFor(layout, this.#getHeadLine(body));
    const pieces = framer.push(this.#head.slice(body));
    this.#known = { layout, framer };
    this.#head = '';
    return [...batches, ...this.#createBatches(pieces, layout)];
  }

  /** `body` is the offset of the first record, if a header precedes it. */
  #readHeader({ format, lines, hasDirectives, isAmbiguous }: Decision): { table?: Table; body?: number } {
    if (isAmbiguous) {
      const message =
        'Lines of the form "name: value" were read as the fields of one event. If each is an event, pass --format lines.';
      this.#notices.warn('ambiguous-format', message, this.#headLine);
    }
    if (hasDirectives) return { table: INITIAL_DIRECTIVE_TABLE };
    if (!isTableFormat(format)) return {};
    const header = findTable({ text: lines, line: this.#headLine }, format, this.#options.header, this.#notices);
    if (!header && this.#head.length > lines.length)
      throw new InputError(`The ${format} input has no whole header row in its first ${SAMPLE_CHARACTERS / 1024} KiB.`);
    return header ?? { body: this.#head.length };
  }

  #framerFor({ format, table }: Pick<Layout, 'format' | 'table'>, line: number): Framer {
    const notices = this.#notices;
    const { multiline } = this.#options;
    if (format === 'json') return new JsonFramer(notices, line);
    const lines = new LineFramer(notices, line);
    if (table?.syntax) return new DirectiveFramer(lines, table, notices);
    if (table) return new JoinedFramer(lines, new RowJoiner(table));
    if (format === 'kv') return new JoinedFramer(lines, new LineGrouper(blockGrouping(notices), notices));
    if (!multiline) return lines;
    return new JoinedFramer(lines, new LineGrouper(multilineGrouping(firstLineRegex(multiline), notices), notices));
  }

  #createBatches(pieces: readonly Piece[], { format, table }: Pick<Layout, 'format' | 'table'>): Batch[] {
    const { encoding } = this;
    const notices = this.#notices.take();
    const carriers = pieces.length === 0 && notices.length > 0 ? [{ text: '', line: this.#line }] : pieces;
    return carriers.map((piece, index) => ({ table, ...piece, format, encoding, notices: index === 0 ? notices : [] }));
  }
}

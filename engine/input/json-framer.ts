import { limits } from '../python/limits.ts';
import { countLines, type Framer, lineFinder, type Notices, type Piece } from './batch.ts';
import {
  BACKSLASH,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  isSpace,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  SCALAR,
} from './json-object.ts';

const NEWLINE = 0x0a;
const SCALAR_ITEM = new RegExp(`^(?:${SCALAR}) *$`);
const MAX_SCALAR_LENGTH = 64;

/**
 * Finds the values of pretty-printed or concatenated JSON and the items of top-level arrays, by counting brackets.
 * It checks nothing: a broken value is one record, which the parser reports.
 */
export class JsonFramer implements Framer {
  /** `bracket` follows a `[` that may open an array, or a line such as `[INFO] up`; `text` runs to the line's end. */
  #state: 'between' | 'bracket' | 'value' | 'text' = 'between';
  /** In `bracket`, the characters after the `[`. A scalar and then a comma or a line break open an array. */
  #firstItem = '';
  #inArray = false;
  #inString = false;
  #escaped = false;
  #depth = 0;
  #lists = 0;
  /** The last character of the value that was not space. */
  #previous = 0;
  /** Spaces so far on a line that has nothing else yet; otherwise -1. */
  #indent = 0;
  #recordIndent = 0;
  /** The open record's text from earlier chunks. */
  #held = '';
  #skipping = false;
  #heldLine = 1;
  private readonly notices: Notices;
  private line: number;

  constructor(notices: Notices, line: number) {
    this.notices = notices;
    this.line = line;
  }

  get heldLine(): number | undefined {
    return this.#held ? this.#heldLine : undefined;
  }

  push(chunk: string): Piece[] {
    const offset = this.#held.length;
    const firstLine = offset > 0 ? this.#heldLine : this.line;
    const spans: number[] = [];
    let start = -offset;
    const close = (end: number) => {
      if (this.#fits(end - start)) spans.push(start + offset, end + offset);
      this.#skipping = false;
      this.#state = 'between';
    };

    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString) {
        at = this.#skipString(chunk, at);
        if (at === chunk.length) break;
      }
      const code = chunk.charCodeAt(at);
      if (this.#state === 'bracket' && this.#firstItem) {
        const endsItem = code === COMMA || code === NEWLINE;
        if (endsItem && SCALAR_ITEM.test(this.#firstItem)) {
          start = at - this.#firstItem.length;
          close(at);
          this.#openArray();
        } else if (endsItem || this.#firstItem.length > MAX_SCALAR_LENGTH) {
          this.#state = 'text';
        } else {
          this.#firstItem += chunk[at];
          continue;
        }
      }
      if (isSpace(code)) {
        if (code !== NEWLINE) {
          if (this.#indent >= 0) this.#indent++;
          continue;
        }
        this.#inString = false;
        this.#indent = 0;
        if (this.#state === 'bracket') this.#openArray();
        else if (this.#state === 'text' || (this.#state === 'value' && this.#depth === 0)) close(at);
        continue;
      }
      if (this.#state === 'bracket') {
        if (code === OPEN_OBJECT || code === CLOSE_LIST || code === OPEN_LIST || code === QUOTE) this.#openArray();
        else this.#firstItem = chunk.charAt(at);
      } else if (this.#state === 'value' && this.#endsBefore(code)) {
        close(at);
      }
      if (this.#state === 'between' && this.#begins(code)) start = at;
      if (this.#state === 'value' && this.#endsWith(code)) close(at + 1);
      this.#indent = -1;
    }

    const text = this.#held + chunk;
    const isOpen = this.#state !== 'between';
    if (isOpen && start >= 0 && !this.#skipping) this.#heldLine = lineFinder({ text: chunk, line: this.line })(start);
    // Slicing flattens the text, which must not happen again and again while one record grows.
    if (!isOpen || !this.#fits(chunk.length - start)) this.#held = '';
    else this.#held = start < 0 ? text : chunk.slice(start);
    this.line += countLines(chunk);
    return spans.length > 0 ? [{ text: text.slice(0, spans.at(-1)), line: firstLine, spans }] : [];
  }

  end(): Piece[] {
    if (this.#inArray)
      this.notices.warn('unclosed-array', 'The JSON array has no closing bracket; it may be cut short.', this.line);
    return this.#held ? [{ text: this.#held, line: this.#heldLine, spans: [0, this.#held.length] }] : [];
  }

  #fits(length: number): boolean {
    if (!this.#skipping && length > limits.valueSize) {
      this.notices.tooLong('A JSON value', this.#heldLine);
      this.#skipping = true;
    }
    return !this.#skipping;
  }

  /** Stops at the closing quote, a line break or the chunk's end. */
  #skipString(chunk: string, from: number): number {
    let escaped = this.#escaped;
    let at = from;
    for (; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (code === NEWLINE || (code === QUOTE && !escaped)) break;
      escaped = !escaped && code === BACKSLASH;
    }
    this.#escaped = escaped && at === chunk.length;
    return at;
  }

  #openArray(): void {
    this.#inArray = true;
    this.#skipping = false;
    this.#state = 'between';
  }

  #begins(code: number): boolean {
    if (code === COMMA) return false;
    if (code === CLOSE_LIST && this.#inArray) {
      this.#inArray = false;
      return false;
    }
    if (this.#inArray || code === OPEN_OBJECT) this.#state = 'value';
    else this.#state = code === OPEN_LIST ? 'bracket' : 'text';
    this.#firstItem = '';
    this.#depth = 0;
    this.#lists = 0;
    this.#recordIndent = Math.max(this.#indent, 0);
    return true;
  }

  #endsBefore(code: number): boolean {
    if (this.#depth === 0) return !this.#inString && (code === COMMA || code === CLOSE_LIST);
    // A record that was cut short must not swallow the next: an object that lines up with it, where none can be.
    if (code !== OPEN_OBJECT || this.#indent < 0 || this.#indent > this.#recordIndent) return false;
    return this.#previous !== COLON && !(this.#lists > 0 && (this.#previous === COMMA || this.#previous === OPEN_LIST));
  }

  #endsWith(code: number): boolean {
    this.#previous = code;
    if (code === QUOTE) this.#inString = !this.#inString;
    else if (code === OPEN_OBJECT || code === OPEN_LIST) this.#depth++;
    if (code === OPEN_LIST) this.#lists++;
    else if (code === CLOSE_LIST) this.#lists--;
    return (code === CLOSE_OBJECT || code === CLOSE_LIST) && --this.#depth <= 0;
  }
}

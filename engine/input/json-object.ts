import { codeAt, lengthOf, sliceOf, unitsOf } from '../python/code-units.ts';
import { limits } from '../python/limits.ts';
import { LogEvent } from '../runtime/event.ts';

/** A number or a word, with those that Python's `json` writes. */
export const SCALAR = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity`;
const SCALAR_HERE = new RegExp(SCALAR, 'y');
const ESCAPE_HERE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const BACKSLASH = 0x5c;
export const OPEN_LIST = 0x5b;
export const CLOSE_LIST = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

/** What the functions here give in place of an offset when the text is not JSON. */
const BROKEN = -1;

type MemberVisitor = (keyFrom: number, keyTo: number, valueFrom: number, valueTo: number) => void;

export function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d;
}

/** Finds where JSON values end. It is good until the next call of `unitsOf`. */
export class JsonScanner {
  readonly #units: Uint16Array;
  readonly #length: number;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
    this.#units = unitsOf(text);
    this.#length = lengthOf(text);
  }

  /** Where the value that starts at `from` ends; negative if it is not JSON. */
  valueEnd(from: number, depth: number): number {
    const code = this.#units[from];
    if (code === QUOTE) return this.#stringEnd(from);
    if (code === OPEN_OBJECT || code === OPEN_LIST) return this.#containerEnd(from, depth + 1);
    return this.#matchEnd(SCALAR_HERE, from);
  }

  isObject(visit?: MemberVisitor): boolean {
    const start = this.#skipSpace(0);
    if (this.#units[start] !== OPEN_OBJECT) return false;
    const end = this.#containerEnd(start, 1, visit);
    return end >= 0 && this.#skipSpace(end) === this.#length;
  }

  #skipSpace(from: number): number {
    let at = from;
    while (isSpace(this.#units[at] as number)) at++;
    return at;
  }

  #matchEnd(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.text) ? pattern.lastIndex : BROKEN;
  }

  /** Control characters other than a line break pass: loggers do leave tabs and colour codes unescaped. */
  #stringEnd(from: number): number {
    const units = this.#units;
    const length = this.#length;
    for (let at = from + 1; at < length; at++) {
      const code = units[at] as number;
      if (code === QUOTE) return at + 1;
      if (code === 0x0a) break;
      if (code !== BACKSLASH) continue;
      at = this.#matchEnd(ESCAPE_HERE, at) - 1;
      if (at < 0) break;
    }
    return BROKEN;
  }

  #containerEnd(from: number, depth: number, visit?: MemberVisitor): number {
    if (depth > limits.dataNesting) return BROKEN;
    const units = this.#units;
    const isObject = units[from] === OPEN_OBJECT;
    const close = isObject ? CLOSE_OBJECT : CLOSE_LIST;
    let at = this.#skipSpace(from + 1);
    if (units[at] === close) return at + 1;
    for (;;) {
      const keyFrom = at;
      let keyTo = at;
      if (isObject) {
        keyTo = units[at] === QUOTE ? this.#stringEnd(at) : BROKEN;
        if (keyTo < 0) return BROKEN;
        at = this.#skipSpace(keyTo);
        if (units[at] !== COLON) return BROKEN;
        at = this.#skipSpace(at + 1);
      }
      const end = this.valueEnd(at, depth);
      if (end < 0) return BROKEN;
      visit?.(keyFrom, keyTo, at, end);
      at = this.#skipSpace(end);
      const code = units[at];
      if (code !== COMMA) return code === close ? at + 1 : BROKEN;
      at = this.#skipSpace(at + 1);
    }
  }
}

/** Whether the record is one object. If not, some members may have been visited. */
export function visitObject(record: string, visit?: MemberVisitor): boolean {
  return new JsonScanner(record).isObject(visit);
}

/** A string's value, or any other value's source text. The source must be valid. */
export function fieldText(source: string): string {
  if (codeAt(source, 0) !== QUOTE) return source;
  if (!source.includes('\\')) return source.slice(1, -1);
  try {
    return JSON.parse(source) as string;
  } catch {
    // It holds a control character.
    return source.slice(1, -1).replace(/\\(?:u.{4}|.)/g, (sequence) => JSON.parse(`"${sequence}"`) as string);
  }
}

const anyTextIn = (record: string, from: number, to: number): string => fieldText(record.slice(from, to));

function unescapedTextIn(record: string, from: number, to: number): string {
  const quotes = codeAt(record, from) === QUOTE ? 1 : 0;
  return sliceOf(record, from + quotes, to - quotes);
}

/** Undefined if the record is anything but one object. */
export function parseObject(record: string): LogEvent | undefined {
  const event = new LogEvent();
  const textIn = record.includes('\\') ? anyTextIn : unescapedTextIn;
  const isObject = visitObject(record, (keyFrom, keyTo, valueFrom, valueTo) =>
    event.setNamed(textIn(record, keyFrom, keyTo), textIn(record, valueFrom, valueTo)),
  );
  return isObject ? event : undefined;
}

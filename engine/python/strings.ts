import { memoize } from './cache.ts';
import { countCodePoints, nextOffset, sliceCodePoints } from './code-points.ts';
import { PyError } from './errors.ts';
import { pad } from './format-spec.ts';
import { checkSize } from './limits.ts';
import { type Bound, resolveBound } from './sequences.ts';

/** JavaScript's white space, without U+FEFF and with five control characters. */
function isSpace(code: number): boolean {
  if (code < 0x80) return code <= 0x20 && (code >= 0x1c || (code >= 0x09 && code <= 0x0d));
  return code === 0x85 || (code !== 0xfeff && /\s/.test(String.fromCodePoint(code)));
}

const memberOf = memoize((characters) => {
  const codes = new Set(Array.from(characters, (character) => character.codePointAt(0)));
  return (code: number) => codes.has(code);
});

/** The offset of the first character from `from` on that does not pass the test. */
function skipWhile(text: string, from: number, test: (code: number) => boolean): number {
  let at = from;
  while (at < text.length && test(text.codePointAt(at) ?? 0)) at = nextOffset(text, at);
  return at;
}

export function stripStart(text: string, characters: string | null): string {
  return text.slice(skipWhile(text, 0, characters === null ? isSpace : memberOf(characters)));
}

export function stripEnd(text: string, characters: string | null): string {
  const strips = characters === null ? isSpace : memberOf(characters);
  let end = text.length;
  while (end > 0) {
    const last = end > 1 && nextOffset(text, end - 2) === end ? end - 2 : end - 1;
    if (!strips(text.codePointAt(last) ?? 0)) break;
    end = last;
  }
  return text.slice(0, end);
}

/** Python's `text.strip(characters)`. */
export function strip(text: string, characters: string | null): string {
  return stripEnd(stripStart(text, characters), characters);
}

/** Python's `separator.join(parts)`. */
export function join(separator: string, parts: readonly string[]): string {
  let size = separator.length * (parts.length - 1);
  for (const part of parts) size += part.length;
  checkSize(size);
  return parts.join(separator);
}

const isNotSpace = (code: number): boolean => !isSpace(code);

function splitWords(text: string, most: number): string[] {
  const words: string[] = [];
  for (let at = skipWhile(text, 0, isSpace); at < text.length;) {
    const end = words.length === most ? text.length : skipWhile(text, at, isNotSpace);
    words.push(text.slice(at, end));
    at = skipWhile(text, end, isSpace);
  }
  return words;
}

function checkSeparator(separator: string): void {
  if (separator === '') throw new PyError('empty separator');
}

/** Python's `text.split(separator, most)`. */
export function split(text: string, separator: string | null, most: number): string[] {
  if (separator === null) return splitWords(text, most);
  checkSeparator(separator);
  const parts: string[] = [];
  let from = 0;
  while (parts.length !== most) {
    const at = text.indexOf(separator, from);
    if (at < 0) break;
    parts.push(text.slice(from, at));
    from = at + separator.length;
  }
  parts.push(text.slice(from));
  return parts;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends lines at these
const LINE_END = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g;

export function splitLines(text: string, keepsEnds: boolean): string[] {
  const lines: string[] = [];
  let from = 0;
  for (const { 0: ending, index } of text.matchAll(LINE_END)) {
    lines.push(text.slice(from, keepsEnds ? index + ending.length : index));
    from = index + ending.length;
  }
  if (from < text.length) lines.push(text.slice(from));
  return lines;
}

export function partition(text: string, separator: string, fromEnd: boolean): string[] {
  checkSeparator(separator);
  const at = fromEnd ? text.lastIndexOf(separator) : text.indexOf(separator);
  if (at < 0) return fromEnd ? ['', '', text] : [text, '', ''];
  return [text.slice(0, at), separator, text.slice(at + separator.length)];
}

/** Python's `text.replace(old, replacement, most)`. Empty text is found before each character and at the end. */
export function replace(text: string, old: string, replacement: string, most: number): string {
  if (old) return join(replacement, split(text, old, most));
  const parts = ['', ...text, ''];
  return join(
    replacement,
    most < 0 || most >= parts.length ? parts : [...parts.slice(0, most), parts.slice(most).join('')],
  );
}

/** The part of the text that a search looks at; undefined if it starts after its end, where not even "" is found. */
export function searched(text: string, start: Bound, end: Bound): string | undefined {
  if (!start && end === null) return text;
  const length = countCodePoints(text);
  const from = resolveBound(start ?? 0, length);
  const to = resolveBound(end ?? length, length);
  return from > to || (start ?? 0) > length ? undefined : sliceCodePoints(text, from, to);
}

export function find(text: string, wanted: string, start: Bound, end: Bound, fromEnd: boolean): number {
  const part = searched(text, start, end);
  if (part === undefined) return -1;
  const at = fromEnd ? part.lastIndexOf(wanted) : part.indexOf(wanted);
  if (at < 0) return -1;
  return (start ? resolveBound(start, countCodePoints(text)) : 0) + countCodePoints(part.slice(0, at));
}

export function count(text: string, wanted: string): number {
  if (wanted === '') return countCodePoints(text) + 1;
  let found = 0;
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) found++;
  return found;
}

/** Unlike the `^` of a format, it puts an odd fill character on the left if the width is odd. */
export function center(text: string, width: number, fill: string): string {
  const length = countCodePoints(text);
  return pad(width % 2 === 1 && length % 2 === 0 && width > length ? fill + text : text, width, fill, '^');
}

export function zeroFill(text: string, width: number): string {
  const sign = text[0] === '-' || text[0] === '+' ? text[0] : '';
  return sign + pad(text.slice(sign.length), width - sign.length, '0', '>');
}

export function expandTabs(text: string, tabSize: number): string {
  let size = 0;
  const cells = split(text, '\t', -1).map((cell, at, { length }) => {
    if (tabSize <= 0 || at === length - 1) return cell;
    // Each cell starts at a tab stop, so only its own last line decides the column.
    const column = countCodePoints(cell.slice(Math.max(cell.lastIndexOf('\n'), cell.lastIndexOf('\r')) + 1));
    const spaces = tabSize - (column % tabSize);
    size += spaces;
    checkSize(size);
    return cell + ' '.repeat(spaces);
  });
  return join('', cells);
}

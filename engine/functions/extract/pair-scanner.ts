import { codeAt, lengthOf, sliceOf, unitsOf } from '../../python/code-units.ts';
import { compileRegex, escapeRegex } from '../../python/regex/index.ts';
import { createNextKeyTest } from './next-key.ts';

/** What an `e_kv` key and an unquoted value are made of, as the inside of a regex's set. */
export const KEY_CHARACTERS = '\\u0800-\\u9fa5\\w.\\-';
export const VALUE_CHARACTERS = `${KEY_CHARACTERS}%~`;

/** `place` counts the pairs before this one. `isValueNextKey` is true of `out` and `src` in `out= src=1`. */
export type PairVisitor = (key: string, value: string, place: number, isValueNextKey: boolean) => void;
export type PairFinder = (text: string, visit: PairVisitor) => void;

const [KNOWN, KEY, VALUE, BLANK] = [1, 2, 4, 8] as const;
const SETS = [
  [KEY, `[${KEY_CHARACTERS}]`],
  [VALUE, `[${VALUE_CHARACTERS}]`],
  [BLANK, '\\s'],
] as const;
const kindsByCode = new Uint8Array(0x10000);

function learnKinds(code: number): number {
  let kinds: number = KNOWN;
  for (const [kind, set] of SETS) if (compileRegex(set).test(String.fromCharCode(code))) kinds |= kind;
  kindsByCode[code] = kinds;
  return kinds;
}

const kindsOf = (code: number): number => kindsByCode[code] || learnKinds(code);

export const isWhitespace = (text: string, offset: number): boolean => (kindsOf(codeAt(text, offset)) & BLANK) !== 0;

/** The 0 after the text ends any run. */
function runEnd(units: Uint16Array, from: number, kind: number): number {
  let at = from;
  while (kindsOf(units[at] as number) & kind) at++;
  return at;
}

function runStart(units: Uint16Array, to: number, least: number, kind: number): number {
  let at = to;
  while (at > least && kindsOf(units[at - 1] as number) & kind) at--;
  return at;
}

/** Blanks that may also be part of a key, and halves of characters. */
const AMBIGUOUS = /[\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff]/;
const isMark = (text: string): boolean =>
  text.length === 1 && !AMBIGUOUS.test(text) && kindsOf(codeAt(text, 0)) === KNOWN;

/**
 * Finds the pairs that `general` finds, from each separator outwards, where a regex would try each word as a key.
 * That works only for a separator and a quote that can be nothing else.
 */
export function pairScanner(separator: string, quote: string, general: PairFinder): PairFinder {
  if (!isMark(separator) || !isMark(quote)) return general;
  const [separatorCode, quoteCode] = [codeAt(separator, 0), codeAt(quote, 0)];
  const isNextKey = createNextKeyTest(compileRegex(escapeRegex(separator)));
  return (text, visit) => {
    if (AMBIGUOUS.test(text)) return general(text, visit);
    const length = lengthOf(text);
    const units = unitsOf(text);
    let place = 0;
    let taken = 0;
    for (let at = 0; at < length;) {
      if (units[at++] !== separatorCode) continue;
      const keyTo = runStart(units, at - 1, taken, BLANK);
      const keyFrom = runStart(units, keyTo, taken, KEY);
      if (keyFrom === keyTo) continue;
      const from = runEnd(units, at, BLANK);
      const isQuoted = from < length && units[from] === quoteCode;
      const to = isQuoted ? text.indexOf(quote, from + 1) : runEnd(units, from, VALUE);
      if (to <= from) continue;
      const value = isQuoted ? sliceOf(text, from + 1, to).trim() : sliceOf(text, from, to);
      const key = sliceOf(text, keyFrom, keyTo);
      const mayBeKey = from > at && !isQuoted && units[runEnd(units, to, BLANK)] === separatorCode;
      visit(key, value, place++, mayBeKey && isNextKey(text, from));
      at = taken = isQuoted ? to + 1 : to;
    }
  };
}

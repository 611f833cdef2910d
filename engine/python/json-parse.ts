import { rememberLast } from './cache.ts';
import { holds, lengthOf, sliceOf, unitsOf } from './code-units.ts';
import { PyError } from './errors.ts';
import { checkIntegerBits, checkNesting } from './limits.ts';
import { normalizeInt } from './numbers.ts';
import { Dict, Float, type List, type Value } from './values.ts';

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORDS: readonly (readonly [string, Value])[] = [
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', new Float(Number.NaN)],
  ['Infinity', new Float(Infinity)],
  ['-Infinity', new Float(-Infinity)],
];

const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_DICT = 0x7b;
const CLOSE_DICT = 0x7d;

const NO_MODEL = new Dict();
/** A recent dict at each of the first depths. The next one there mostly has the same keys, and can share them. */
const MODELS = new Array<Dict>(8).fill(NO_MODEL);

function dictOfFirst(count: number, keys: List, values: List): Dict {
  const dict = new Dict();
  for (let at = 0; at < count; at++) dict.set(keys[at] as Value, values[at] as Value);
  return dict;
}

/** `JSON.parse` would round long integers, lose `1.0` and reorder keys that look like integers. */
class JsonReader {
  at = 0;
  readonly #units: Uint16Array;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
    this.#units = unitsOf(text);
  }

  /** Skips white space and gives the next character's code, which is 0 at the end. */
  peek(): number {
    for (; ; this.at++) {
      const code = this.#units[this.at] as number;
      if (code > 0x20 || (code !== 0x20 && code !== 0x0a && code !== 0x0d && code !== 0x09)) return code;
    }
  }

  fault(what: string): PyError {
    return new PyError(`invalid JSON: ${what} at character ${this.at + 1}`);
  }

  value(depth: number): Value {
    const code = this.peek();
    if (code === QUOTE) return this.#string(undefined);
    if (code === OPEN_DICT) return this.#dict(depth + 1);
    if (code === OPEN_LIST) return this.#list(depth + 1);
    return this.#plainInt() ?? this.#scalar();
  }

  #take(code: number): boolean {
    if (this.peek() !== code) return false;
    this.at++;
    return true;
  }

  #dict(depth: number): Dict {
    checkNesting(depth);
    this.at++;
    if (this.#take(CLOSE_DICT)) return new Dict();
    const model = MODELS[depth] ?? NO_MODEL;
    const keys = model.keys();
    const values = new Array<Value>(keys.length);
    let alike = 0;
    let dict: Dict | undefined;
    do {
      if (this.peek() !== QUOTE) throw this.fault('expected a name in double quotes');
      const expected = !dict && alike < keys.length ? (keys[alike] as string) : undefined;
      const key = this.#string(expected);
      if (!this.#take(COLON)) throw this.fault("expected ':'");
      const value = this.value(depth);
      if (key === expected) {
        values[alike++] = value;
      } else {
        dict ??= dictOfFirst(alike, keys, values);
        dict.set(key, value);
      }
    } while (this.#take(COMMA));
    if (!this.#take(CLOSE_DICT)) throw this.fault("expected ',' or '}'");
    if (!dict && alike === keys.length) return model.withValues(values);
    dict ??= dictOfFirst(alike, keys, values);
    if (depth < MODELS.length) MODELS[depth] = dict;
    return dict;
  }

  #list(depth: number): Value[] {
    checkNesting(depth);
    this.at++;
    const list: Value[] = [];
    if (this.#take(CLOSE_LIST)) return list;
    do list.push(this.value(depth));
    while (this.#take(COMMA));
    if (!this.#take(CLOSE_LIST)) throw this.fault("expected ',' or ']'");
    return list;
  }

  /** Where the string is the `expected` one, no copy is made. */
  #string(expected: string | undefined): string {
    const units = this.#units;
    const start = this.at + 1;
    let escaped = false;
    let end = start;
    for (let code = units[end] as number; code !== QUOTE; code = units[++end] as number) {
      if (code === BACKSLASH) {
        escaped = true;
        if (units[end + 1] !== 0) end++;
      } else if (code < 0x20) {
        throw this.fault(end < lengthOf(this.text) ? 'a control character in the string' : 'an unclosed string');
      }
    }
    const value = escaped
      ? this.#unescape(sliceOf(this.text, start - 1, end + 1))
      : expected !== undefined && holds(units, start, end, expected)
        ? expected
        : sliceOf(this.text, start, end);
    this.at = end + 1;
    return value;
  }

  #unescape(quoted: string): string {
    try {
      return JSON.parse(quoted) as string;
    } catch {
      throw this.fault('a bad escape in the string');
    }
  }

  /** Most numbers in logs are short and whole, and need no regex. */
  #plainInt(): number | undefined {
    const units = this.#units;
    const start = this.at;
    let end = start;
    let value = 0;
    let code = units[end] as number;
    for (; code >= ZERO && code <= ZERO + 9; code = units[++end] as number) value = value * 10 + (code - ZERO);
    const isWhole = code === COMMA || code === CLOSE_DICT || code === CLOSE_LIST;
    if (!isWhole || end === start || end - start > 15 || units[start] === ZERO) return undefined;
    this.at = end;
    return value;
  }

  #scalar(): Value {
    NUMBER.lastIndex = this.at;
    const number = NUMBER.exec(this.text);
    if (number) {
      const [numeral, fraction, exponent] = number;
      this.at += numeral.length;
      if (fraction || exponent) return new Float(Number(numeral));
      if (numeral.length <= 15) return Number(numeral) + 0;
      checkIntegerBits(numeral.length * Math.log2(10));
      return normalizeInt(BigInt(numeral));
    }
    for (const [word, value] of WORDS) {
      if (!this.text.startsWith(word, this.at)) continue;
      this.at += word.length;
      return value;
    }
    throw this.fault('expected a value');
  }
}

/** Python's `json.loads`. Scripts often select from one field several times. */
export const parseJson = rememberLast((text: string): Value => {
  const reader = new JsonReader(text);
  const value = reader.value(0);
  reader.peek();
  if (reader.at < lengthOf(text)) throw reader.fault('extra text');
  return value;
});

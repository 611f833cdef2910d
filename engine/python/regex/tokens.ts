import { nextOffset } from '../code-points.ts';
import { POSIX_CLASSES, propertySource } from './characters.ts';

export type GroupKind = 'capture' | 'plain' | 'atomic' | 'lookahead' | 'lookbehind' | 'condition';

type Meaning =
  /** One character, as itself or as an escape. */
  | { readonly kind: 'literal' | 'escape'; readonly code: number }
  /** `category` is `.`, `\d` and the like; `range` is the `-` between two members of a set; `flags` is `(?i)`. */
  | { readonly kind: 'category' | 'anchor' | 'setOpen' | 'range' | 'setClose' | 'close' | 'or' | 'flags' | 'comment' }
  | { readonly kind: 'repeat'; readonly min: number; readonly max: number; readonly suffix: string }
  /** Captures have a `number`, which groups of one name share. A condition's `name` is the group that it tests. */
  | { readonly kind: 'open'; readonly group: GroupKind; readonly number?: number; readonly name?: string }
  /** `\1` or `(?P=name)`; a `call` is `(?P>name)`. */
  | { readonly kind: 'reference' | 'call'; readonly target: string }
  | { readonly kind: 'invalid'; readonly problem: string };

/** `from` and `to` are UTF-16 offsets. A pattern's tokens cover all of it, in order. */
export type RegexToken = Meaning & { readonly from: number; readonly to: number; readonly text: string };

const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const REPEATS: Readonly<Record<string, readonly [number, number]>> = {
  '*': [0, Infinity],
  '+': [1, Infinity],
  '?': [0, 1],
};
const GROUP_NAME = /^(?:[a-zA-Z_]\w*$|(?=.*[^\0-\x7f])[\p{XIDS}_]\p{XIDC}*$)/u;

export const isGroupName = (name: string): boolean => GROUP_NAME.test(name);

const invalid = (problem: string): Meaning => ({ kind: 'invalid', problem });
const escaped = (code: number): Meaning => ({ kind: 'escape', code });

class Tokenizer {
  readonly tokens: RegexToken[] = [];
  #at = 0;
  #groupCount = 0;
  readonly #numbers = new Map<string, number>();
  /** Whether `(?x)` holds, for the whole pattern and then for each open group. */
  readonly #verbose = [false];
  #inSet = false;
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
    while (this.#at < source.length) {
      const from = this.#at;
      const meaning = this.#inSet ? this.#member() : this.#item();
      this.tokens.push({ from, to: this.#at, text: source.slice(from, this.#at), ...meaning });
    }
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.source);
    if (found) this.#at = sticky.lastIndex;
    return found;
  }

  #character(): number {
    const code = this.source.codePointAt(this.#at) as number;
    this.#at = nextOffset(this.source, this.#at);
    return code;
  }

  #item(): Meaning {
    if (this.#verbose.at(-1) && this.#take(/[ \t-\r]+|#(?:[^\\\n]|\\[^\n]|\\\n)*/y)) return { kind: 'comment' };
    if (this.#take(/[$^]|\\[AZbB]/y)) return { kind: 'anchor' };
    if (this.#take(/\./y)) return { kind: 'category' };
    if (this.#take(/\|/y)) return { kind: 'or' };
    if (this.#take(/\(/y)) return this.#parenthesis();
    if (this.#take(/\)/y)) {
      if (this.#verbose.length > 1) this.#verbose.pop();
      return { kind: 'close' };
    }
    if (this.#take(/\[\^?/y)) {
      this.#inSet = true;
      return { kind: 'setOpen' };
    }
    const repeat = this.#take(/(?:([*+?])|\{(?!\})(\d*)(?:,(\d*))?\})([?+]?)/y);
    if (repeat) {
      const [, sign = '', least, most = least, suffix = ''] = repeat;
      const [min, max] = REPEATS[sign] ?? [Number(least), most ? Number(most) : Infinity];
      return { kind: 'repeat', min, max, suffix };
    }
    const reference = this.#take(/\\(?![0-7]{3})([1-9]\d?)/y);
    return reference ? { kind: 'reference', target: reference[1] as string } : this.#single();
  }

  #member(): Meaning {
    const last = this.tokens.at(-1)?.kind;
    if (last !== 'setOpen' && this.#take(/\]/y)) {
      this.#inSet = false;
      return { kind: 'setClose' };
    }
    const posix = this.#take(/\[:\^?([a-z]+):\]/y)?.[1];
    if (posix) return POSIX_CLASSES.has(posix) ? { kind: 'category' } : invalid(`there is no class named ${posix}`);
    const canStartRange = last !== 'setOpen' && last !== 'range' && this.tokens.at(-2)?.kind !== 'range';
    return canStartRange && this.#take(/-(?!\])/y) ? { kind: 'range' } : this.#single();
  }

  #single(): Meaning {
    if (!this.#take(/\\/y)) return { kind: 'literal', code: this.#character() };
    if (this.#at === this.source.length) return invalid('the pattern ends in a backslash; write \\\\ to match one');
    if (this.#take(/[dswDSW]/y)) return { kind: 'category' };
    const property = this.#take(/[pP](?:\{([\w=]+)\}|([A-Z]))/y);
    if (property) {
      const name = property[1] ?? property[2] ?? '';
      return propertySource(name) ? { kind: 'category' } : invalid(`Unicode has no category or script named ${name}`);
    }
    const hex = this.#take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y)?.[0];
    if (hex) return escaped(Number.parseInt(hex.slice(1), 16));
    const octal = this.#take(/[0-7]{1,3}/y)?.[0];
    if (octal) {
      const code = Number.parseInt(octal, 8);
      return code > 0xff ? invalid(`the octal escape \\${octal} is above \\377`) : escaped(code);
    }
    if (this.#take(/N\{[\w -]*\}/y)) return invalid('Sluice has no character names; write the character or \\uXXXX');
    const letter = this.#take(/[a-zA-Z\d]/y)?.[0];
    if (!letter) return escaped(this.#character());
    const control = CONTROLS[letter];
    return control ? escaped(control) : invalid(`bad escape \\${letter}`);
  }

  #parenthesis(): Meaning {
    if (this.#take(/\?#(?:[^\\)]|\\.)*/sy))
      return this.#take(/\)/y) ? { kind: 'comment' } : invalid('this comment is never closed; add ")"');
    const use = this.#take(/\?P([=>])([^\d()][^()]*)\)/y);
    if (use) return { kind: use[1] === '=' ? 'reference' : 'call', target: use[2] as string };
    const global = this.#take(/\?([aimsuxL]+)\)/y);
    if (global) {
      if (global[1]?.includes('x')) this.#verbose[0] = true;
      return { kind: 'flags' };
    }
    const [scope, on = '', off = ''] = this.#take(/\?([aimsuxL]*)(?:-([imsx]+))?:/y) ?? [];
    this.#verbose.push(on.includes('x') || (this.#verbose.at(-1) === true && !off.includes('x')));
    return scope ? { kind: 'open', group: 'plain' } : this.#group();
  }

  #group(): Meaning {
    if (!this.#take(/\?/y)) return { kind: 'open', group: 'capture', number: ++this.#groupCount };
    if (this.#take(/>/y)) return { kind: 'open', group: 'atomic' };
    if (this.#take(/[=!]/y)) return { kind: 'open', group: 'lookahead' };
    if (this.#take(/<[=!]/y)) return { kind: 'open', group: 'lookbehind' };
    const condition = this.#take(/\(([^()]+)\)/y);
    if (condition) return { kind: 'open', group: 'condition', name: condition[1] };
    const name = this.#take(/P?<([^<>]*)>/y)?.[1];
    if (name === undefined) return invalid('"(?" starts no known kind of group; a named group is (?P<name>...)');
    if (!isGroupName(name)) return invalid('a group name takes letters, digits and _, and cannot start with a digit');
    const number = this.#numbers.get(name) ?? ++this.#groupCount;
    this.#numbers.set(name, number);
    return { kind: 'open', group: 'capture', number, name };
  }
}

/** Splits any text, half-typed too, as Python reads a regex. It never throws. */
export function tokenizeRegex(source: string): RegexToken[] {
  return new Tokenizer(source).tokens;
}

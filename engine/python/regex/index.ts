import { memoize } from '../cache.ts';
import { lengthOf } from '../code-units.ts';
import type { Span } from '../errors.ts';
import { requireWatchdog, unwatchedStake } from '../watchdog.ts';
import { Backtracker } from './backtrack.ts';
import { mostSteps } from './bound.ts';
import { sizeAt } from './characters.ts';
import type { Match, Matcher } from './match.ts';
import { guidedMatcher, narrowTest, nativeMatcher } from './native.ts';
import { parseRegex } from './parse.ts';
import { type Node, type Tree, widthOf } from './tree.ts';

export type { Match };

/** A RegExp takes a small part of a second for these. The backtracker is about twenty times slower. */
const QUICK_STEPS = 1e8;
/** In longer text the backtracker seldom ends sooner than the watchdog starts. */
const STEPWISE_LENGTH = 2048;

interface Variant {
  readonly matcher: Matcher;
  readonly isNative: boolean;
  /** The longest text known to need no watchdog. */
  quickLength: number;
  /** The shortest text known to need it. */
  slowLength: number;
}

/** The text of a pattern that is nothing but plain characters. */
function literalOf(root: Node): string | undefined {
  let literal = '';
  for (const item of root.kind === 'sequence' ? root.items : [root]) {
    const code = item.kind === 'set' ? item.set.only : undefined;
    // Half of a surrogate pair must not be found inside a pair.
    if (code === undefined || (code >= 0xd800 && code <= 0xdfff)) return undefined;
    literal += String.fromCodePoint(code);
  }
  return literal;
}

/** A compiled Python regex. Each way of matching is built when first needed. */
export class Regex {
  readonly groupCount: number;
  /** Each name's group number, in order. Groups of one name share a number, and the last that matched wins. */
  readonly names: ReadonlyMap<string, number>;
  /** The only text that it matches, if it is that plain. */
  readonly literal: string | undefined;
  readonly #isNarrow: (text: string) => boolean;
  #narrow: Variant | undefined;
  #wide: Variant | undefined;
  #backtracker: Backtracker | undefined;
  #whole: Regex | undefined;
  #opening: Regex | undefined;
  readonly source: string;
  private readonly tree: Tree;

  constructor(source: string, tree: Tree) {
    this.source = source;
    this.tree = tree;
    this.groupCount = tree.groupCount;
    this.names = tree.names;
    this.literal = literalOf(tree.root);
    this.#isNarrow = narrowTest(tree);
  }

  /** Whether it matches anywhere in the text. */
  test(text: string): boolean {
    return this.literal === undefined ? this.#matcherFor(text).test(text) : text.includes(this.literal);
  }

  testFull(text: string): boolean {
    return this.literal === undefined ? this.#anchored.test(text) : text === this.literal;
  }

  /** Whether it matches at the start. A search would go on through the text, which can take quadratic time. */
  testStart(text: string): boolean {
    this.#opening ??= this.#tiedToStart();
    return this.#opening.test(text);
  }

  /** The first match that starts at or after the UTF-16 offset `from`. */
  search(text: string, from = 0): Match | null {
    return this.#matcherFor(text).search(text, from);
  }

  fullMatch(text: string): Match | null {
    return this.#anchored.search(text);
  }

  /** Python's `finditer`, as far as `limit` matches. */
  matchAll(text: string, limit = Infinity): Match[] {
    const matches: Match[] = [];
    this.forEach(text, (match) => matches.push(match), limit);
    return matches;
  }

  /** As `matchAll`, without keeping the matches. */
  forEach(text: string, visit: (match: Match, count: number) => void, limit = Infinity): void {
    const matcher = this.#matcherFor(text);
    let at = 0;
    let wasEmpty = false;
    for (let count = 0; count < limit; count++) {
      // After an empty match, Python first looks for a longer one in the same place.
      const match: Match | null = wasEmpty
        ? (this.#stepwise.matchAt(text, at, at + 1) ?? matcher.search(text, at + sizeAt(text, at)))
        : matcher.search(text, at);
      if (!match) return;
      visit(match, count);
      at = match.index + lengthOf(match[0]);
      wasEmpty = match[0] === '';
    }
  }

  /** Where the whole match and each group lie in the text. This matches again, slowly. */
  spans(text: string, match: Match): (Span | undefined)[] {
    requireWatchdog();
    this.#stepwise.matchAt(text, match.index, match.index + match[0].length);
    return match.map((_, number) => {
      const offsets = this.#stepwise.offsetsOf(number);
      return offsets && { from: offsets[0], to: offsets[1] };
    });
  }

  get #stepwise(): Backtracker {
    this.#backtracker ??= new Backtracker(this.tree);
    return this.#backtracker;
  }

  get #anchored(): Regex {
    this.#whole ??= this.#tiedToStart({ kind: 'anchor', place: 'end' });
    return this.#whole;
  }

  #tiedToStart(...after: Node[]): Regex {
    const items: Node[] = [{ kind: 'anchor', place: 'start' }, this.tree.root, ...after];
    return new Regex(this.source, { ...this.tree, root: { kind: 'sequence', items } });
  }

  #matcherFor(text: string): Matcher {
    const narrow = this.#isNarrow(text);
    const variant = (narrow ? this.#narrow : this.#wide) ?? this.#build(narrow);
    const length = lengthOf(text);
    if (length <= variant.quickLength || !unwatchedStake() || this.#isQuick(variant, length, narrow))
      return variant.matcher;
    if (unwatchedStake() !== 'one event' || length > STEPWISE_LENGTH) requireWatchdog();
    return this.#stepwise;
  }

  #build(narrow: boolean): Variant {
    const native = nativeMatcher(this.tree, narrow);
    const matcher = native ?? guidedMatcher(this.tree, narrow, this.#stepwise) ?? this.#stepwise;
    const variant = { matcher, isNative: native !== undefined, quickLength: -1, slowLength: Infinity };
    if (narrow) this.#narrow = variant;
    else this.#wide = variant;
    return variant;
  }

  /** Whether text of this length is provably quick. Lengths are rounded up, so few are tried. */
  #isQuick(variant: Variant, length: number, narrow: boolean): boolean {
    const rounded = Math.max(16, 2 ** Math.ceil(Math.log2(length)));
    if (rounded < variant.slowLength) {
      const { root } = this.tree;
      const goesStepwise = !variant.isNative || widthOf(root)[0] === 0;
      if (mostSteps(root, rounded, narrow) <= (goesStepwise ? QUICK_STEPS / 20 : QUICK_STEPS)) {
        variant.quickLength = rounded;
        return true;
      }
      variant.slowLength = rounded;
    }
    return false;
  }
}

/** Throws a `PatternError` whose span lies inside the pattern. */
export const compileRegex = memoize((source) => new Regex(source, parseRegex(source)));

/** Python's `re.escape`. */
export function escapeRegex(text: string): string {
  return text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, '\\$&');
}

import { createRequire } from 'node:module';
import { isLatin } from '../code-units.ts';
import { sizeAt } from './characters.ts';
import { type Match, type Matcher, matchOf } from './match.ts';
import { childrenOf, type Node, nodesOf, type Place, type Repeat, type Tree, widthOf } from './tree.ts';

/** V8 refuses a pattern much larger than this. */
const MAX_NODES = 20_000;

/** The groups that every match of a node sets. */
function surelySet(node: Node): number[] {
  const optional = node.kind === 'choice' || (node.kind === 'repeat' && node.min === 0);
  if (optional || (node.kind === 'look' && node.negated)) return [];
  const inner = childrenOf(node).flatMap(surelySet);
  return node.kind === 'capture' ? [...inner, node.number] : inner;
}

const capturesOf = (node: Node) => nodesOf(node).filter((inner) => inner.kind === 'capture');

/** Whether it matches nothing only once every other way has failed. */
function isEmptyLast(node: Node): boolean {
  if (widthOf(node)[0] > 0 || node.kind === 'look' || node.kind === 'atomic') return true;
  if (node.kind === 'repeat' && node.lazy) return false;
  if (node.kind === 'choice' && node.items.slice(0, -1).some((item) => widthOf(item)[0] === 0)) return false;
  return childrenOf(node).every(isEmptyLast);
}

/** JavaScript refuses a round that matches nothing, where Python ends the repeat; and forgets earlier rounds' groups. */
function repeatsAlike({ body, max }: Repeat): boolean {
  if (max <= 1) return true;
  const { length } = capturesOf(body);
  return widthOf(body)[0] > 0 ? surelySet(body).length === length : length === 0 && isEmptyLast(body);
}

/** Whether a RegExp can give just what Python gives. */
function fitsRegExp({ root }: Tree): boolean {
  const nodes = nodesOf(root);
  const captures = capturesOf(root);
  const sure = new Set(surelySet(root));
  const fits = (node: Node): boolean => {
    if (node.kind === 'repeat') return repeatsAlike(node);
    // In JavaScript a lookbehind runs backwards, and a reference to a group that took no part matches.
    if (node.kind === 'look' && node.behind !== undefined)
      return !nodesOf(node).some(({ kind }) => kind === 'capture' || kind === 'atomic');
    if (node.kind === 'reference')
      return !node.ignoreCase && sure.has(node.number) && captures.every(({ number }, at) => number === at + 1);
    return node.kind !== 'call' && node.kind !== 'condition';
  };
  return nodes.length <= MAX_NODES && nodes.every(fits);
}

const anchors = (start: string, end: string): Record<Place, string> => ({
  start,
  end,
  lastLineEnd: `(?=\\n?${end})`,
  lineStart: '(?<![^\\n])',
  lineEnd: '(?![^\\n])',
});

/** Writes a tree as JavaScript or, where it uses what JavaScript lacks, as Oniguruma. The two differ little. */
class Writer {
  /** For each group as it closes: its number in the pattern, and in the written source. */
  readonly slots: [number: number, slot: number][] = [];
  readonly oniguruma: boolean;
  readonly foldsCase: boolean;
  readonly #anchors: Record<Place, string>;
  #slotCount = 0;
  private readonly narrow: boolean;

  constructor(root: Node, narrow: boolean) {
    this.narrow = narrow;
    const nodes = nodesOf(root);
    const folds = narrow ? [] : nodes.flatMap((node) => (node.kind === 'set' ? [node.set.foldsCase] : []));
    this.foldsCase = folds.includes(true);
    this.oniguruma = nodes.some(({ kind }) => kind === 'atomic') || (this.foldsCase && folds.includes(false));
    this.#anchors = this.oniguruma ? anchors('\\A', '\\z') : anchors('^', '$');
  }

  write(node: Node): string {
    switch (node.kind) {
      case 'set':
        if (this.narrow) return node.set.latinSource;
        if (this.oniguruma) return node.set.foldsCase ? `(?i:${node.set.source})` : node.set.source;
        return this.foldsCase ? node.set.source : node.set.latinFirstSource;
      case 'anchor':
        return this.#anchors[node.place];
      case 'boundary': {
        const word = node.word.source;
        const boundary = this.narrow ? '\\b' : `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
        return node.negated ? `(?!${boundary}|${this.#anchors.start}${this.#anchors.end})` : boundary;
      }
      case 'sequence':
        return node.items.map((item) => this.write(item)).join('');
      case 'choice':
        return `(?:${node.items.map((item) => this.write(item)).join('|')})`;
      case 'capture': {
        const slot = ++this.#slotCount;
        const body = this.write(node.body);
        this.slots.push([node.number, slot]);
        return `(${body})`;
      }
      case 'atomic':
        return `(?>${this.write(node.body)})`;
      case 'look':
        return `(?${node.behind === undefined ? '' : '<'}${node.negated ? '!' : '='}${this.write(node.body)})`;
      case 'reference':
        return this.oniguruma ? `\\k<${node.number}>` : `(?:\\${node.number})`;
      case 'repeat':
        return this.#repeat(node);
      default:
        throw new Error(`A ${node.kind} does not fit a RegExp.`);
    }
  }

  #repeat({ body, min, max, lazy }: Repeat): string {
    const inner = this.write(body);
    // Unlike `?`, an alternative may match nothing and keep its groups.
    if (min === 0 && max === 1 && widthOf(body)[0] === 0) return lazy ? `(?:|${inner})` : `(?:${inner}|)`;
    if (max === 0) return `(?:(?!)${inner}|)`;
    return `(?:${inner}){${min},${max === Infinity ? '' : max}}${lazy ? '?' : ''}`;
  }
}

interface Translation {
  readonly pattern: string;
  readonly flags: string;
  /** Groups that the translation added. */
  readonly hidden: readonly number[];
}

/** The library takes about 15 ms to load and warm up, so only a pattern that needs it does that. */
function fromOniguruma(source: string): Translation | undefined {
  const library: typeof import('oniguruma-to-es') = createRequire(import.meta.url)('oniguruma-to-es');
  try {
    const { pattern, flags, options } = library.toRegExpDetails(source, { flags: 'W', target: 'ES2024' });
    return { pattern, flags, hidden: options?.hiddenCaptures ?? [] };
  } catch {
    // Oniguruma refuses some of what Python allows, such as a lookahead inside a lookbehind.
    return undefined;
  }
}

class NativeMatcher implements Matcher {
  readonly #regExp: RegExp;
  /** Undefined if the RegExp's groups are just the pattern's. */
  readonly #slots: readonly (readonly [number: number, slot: number])[] | undefined;
  private readonly groupCount: number;
  private readonly narrow: boolean;

  constructor({ pattern, flags, hidden }: Translation, writer: Writer, groupCount: number, narrow: boolean) {
    this.groupCount = groupCount;
    this.narrow = narrow;
    this.#regExp = new RegExp(pattern, `${flags}g`);
    if (hidden.length === 0 && writer.slots.length === groupCount) return;
    const shown = Array.from({ length: writer.slots.length + hidden.length + 1 }, (_, slot) => slot).filter(
      (slot) => !hidden.includes(slot),
    );
    this.#slots = writer.slots.map(([number, slot]) => [number, shown[slot] as number]);
  }

  test(text: string): boolean {
    if (!this.narrow) return this.search(text, 0) !== null;
    this.#regExp.lastIndex = 0;
    return this.#regExp.test(text);
  }

  search(text: string, from: number): Match | null {
    this.#regExp.lastIndex = from;
    let found = this.#regExp.exec(text);
    // V8 can find an empty match between the halves of a surrogate pair.
    while (found && !this.narrow && sizeAt(text, found.index - 1) === 2) {
      this.#regExp.lastIndex = found.index + 1;
      found = this.#regExp.exec(text);
    }
    if (!found || !this.#slots) return found;
    const groups = new Array<string | undefined>(this.groupCount + 1).fill(undefined);
    groups[0] = found[0];
    for (const [number, slot] of this.#slots) groups[number] = found[slot] ?? groups[number];
    return matchOf(groups, found.index);
  }
}

/** Undefined where a RegExp would differ from Python. A narrow one is faster, but only for text that passes `narrowTest`. */
export function nativeMatcher(tree: Tree, narrow: boolean): Matcher | undefined {
  if (!fitsRegExp(tree)) return undefined;
  const writer = new Writer(tree.root, narrow);
  const pattern = writer.write(tree.root);
  const flags = (narrow ? '' : 'u') + (writer.foldsCase ? 'i' : '');
  const translation = writer.oniguruma ? fromOniguruma(pattern) : { pattern, flags, hidden: [] };
  return translation && new NativeMatcher(translation, writer, tree.groupCount, narrow);
}

function withoutCaptures(node: Node): Node {
  if (node.kind === 'capture') return withoutCaptures(node.body);
  if (node.kind === 'sequence' || node.kind === 'choice') return { ...node, items: node.items.map(withoutCaptures) };
  return 'body' in node ? { ...node, body: withoutCaptures(node.body) } : node;
}

/** For a pattern whose groups alone would differ: a RegExp finds each match, and `exact` only reads its groups. */
export function guidedMatcher(tree: Tree, narrow: boolean, exact: Matcher): Matcher | undefined {
  const finder = nativeMatcher({ ...tree, root: withoutCaptures(tree.root), groupCount: 0 }, narrow);
  if (!finder) return undefined;
  return {
    test: (text) => finder.test(text),
    search(text, from) {
      const found = finder.search(text, from);
      return found && exact.search(text, found.index);
    },
  };
}

const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length;

/** V8's own `\b` is right only for ASCII. */
export function narrowTest({ root }: Tree): (text: string) => boolean {
  return nodesOf(root).some(({ kind }) => kind === 'boundary') ? isAscii : isLatin;
}

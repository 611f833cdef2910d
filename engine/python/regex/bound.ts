import type { CharacterSet } from './characters.ts';
import { type Node, type Repeat, widthOf } from './tree.ts';

/** How many characters ahead two alternatives are compared. */
const DEPTHS = [0, 1, 2] as const;
const BEYOND_LATIN = 1n << 256n;
/** Nested repeats are analysed again for each depth; past this many visits the analysis gives up. */
const MAX_VISITS = 20_000;

const MAX_PREFIXES = 6;

/** The characters that can be taken at each depth, as bits. */
type Prefix = readonly bigint[];

/** Upper bounds on the rest of a match, from one point in a pattern. */
interface Rest {
  /** Any path that outlasts the depths begins with one of these. */
  readonly prefixes: readonly Prefix[];
  /** For each depth: the steps, on all paths together, before a deeper character is tried. */
  readonly early: readonly number[];
  /** How many paths can outlast the depths. Of alternatives that differ at some depth, only one can. */
  readonly paths: number;
}

const FINISH: Rest = { prefixes: [DEPTHS.map(() => 0n)], early: DEPTHS.map(() => 1), paths: 1 };
const UNBOUNDED: Rest = { ...FINISH, early: DEPTHS.map(() => Infinity), paths: Infinity };

const differ = (a: Prefix, b: Prefix): boolean => a.some((mask, at) => (mask & (b[at] as bigint)) === 0n);
const union = (a: Prefix, b: Prefix): Prefix => a.map((mask, at) => mask | (b[at] as bigint));
const exclusive = (a: Rest, b: Rest): boolean => a.prefixes.every((x) => b.prefixes.every((y) => differ(x, y)));
const earlySteps = (rest: Rest): number => rest.early.at(-1) as number;
const delayed = (rest: Rest, steps: number): Rest => ({ ...rest, early: rest.early.map((early) => early + steps) });

function either(a: Rest, b: Rest): Rest {
  const prefixes = [...a.prefixes, ...b.prefixes];
  return {
    prefixes: prefixes.length > MAX_PREFIXES ? [a.prefixes.reduce(union), b.prefixes.reduce(union)] : prefixes,
    early: a.early.map((early, at) => 1 + early + (b.early[at] as number)),
    paths: exclusive(a, b) ? Math.max(a.paths, b.paths) : a.paths + b.paths,
  };
}

/**
 * Bounds the whole tree of backtracking, as if no path succeeded. Each lasting path pays for the early steps
 * after each character that it takes, and those include the alternatives that soon fail.
 */
class Analysis {
  #visits = 0;
  #inRepeat = false;
  /** Steps that a path takes at most once. */
  #once = 0;
  #perCharacter = 0;
  readonly #masks = new Map<CharacterSet, bigint>();
  private readonly length: number;
  private readonly narrow: boolean;

  constructor(length: number, narrow: boolean) {
    this.length = length;
    this.narrow = narrow;
  }

  /** The most steps from one starting place. */
  steps(node: Node): number {
    const outer = [this.#inRepeat, this.#once, this.#perCharacter] as const;
    [this.#inRepeat, this.#once, this.#perCharacter] = [false, 0, 0];
    const rest = this.#before(node, FINISH);
    const steps = rest.paths * (earlySteps(rest) + this.#once + this.#perCharacter * (this.length + 1));
    [this.#inRepeat, this.#once, this.#perCharacter] = outer;
    return steps;
  }

  #before(node: Node, rest: Rest): Rest {
    if (++this.#visits > MAX_VISITS) return UNBOUNDED;
    switch (node.kind) {
      case 'set':
        if (this.#inRepeat) this.#perCharacter = Math.max(this.#perCharacter, earlySteps(rest));
        else this.#once += earlySteps(rest);
        return {
          prefixes: [[this.#maskOf(node.set), ...rest.prefixes.reduce(union).slice(0, -1)]],
          early: [0, ...rest.early.slice(0, -1)].map((early) => early + 1),
          paths: rest.paths,
        };
      case 'anchor':
      case 'boundary':
        return delayed(rest, 1);
      case 'look':
        return delayed(rest, this.steps(node.body));
      case 'sequence':
        return node.items.reduceRight((after, item) => this.#before(item, after), rest);
      case 'choice':
        return node.items.map((item) => this.#before(item, rest)).reduce(either);
      case 'capture':
        return this.#before(node.body, rest);
      case 'atomic':
        // A RegExp takes the same text a second time, to commit to it.
        return this.#before(node.body, delayed(rest, this.length));
      case 'repeat':
        return node.max <= 1 ? either(this.#before(node.body, rest), rest) : this.#repeat(node, rest);
      default:
        return UNBOUNDED;
    }
  }

  #repeat({ body, min, max }: Repeat, rest: Rest): Rest {
    const [leastWidth] = widthOf(body);
    if (leastWidth === 0) return UNBOUNDED;
    const wasInRepeat = this.#inRepeat;
    this.#inRepeat = true;
    // Each round takes a character, so each pass settles one more depth.
    let round = this.#before(body, { ...rest, paths: 1 });
    for (const _ of DEPTHS) round = this.#before(body, { ...either(round, rest), paths: 1 });
    this.#inRepeat = wasInRepeat;
    const rounds = Math.min(max, Math.floor(this.length / leastWidth) + 1);
    const exits = exclusive(round, rest) ? 1 : Math.max(rounds - min, 0) + 1;
    return { ...(min > 0 ? round : either(round, rest)), paths: round.paths ** rounds * exits * rest.paths };
  }

  #maskOf(set: CharacterSet): bigint {
    if (set.only !== undefined && set.only <= 0xff) return 1n << BigInt(set.only);
    let mask = this.#masks.get(set);
    if (mask === undefined) {
      mask = set.passesLatin && !this.narrow ? BEYOND_LATIN : 0n;
      for (let code = 0; code <= 0xff; code++) if (set.has(code)) mask |= 1n << BigInt(code);
      this.#masks.set(set, mask);
    }
    return mask;
  }
}

function isAnchored(node: Node): boolean {
  if (node.kind === 'sequence') return node.items[0] !== undefined && isAnchored(node.items[0]);
  return node.kind === 'anchor' && node.place === 'start';
}

/** The most steps that finding every match can take in text of this length; `narrow` text is all Latin-1. */
export function mostSteps(root: Node, length: number, narrow: boolean): number {
  const fromOnePlace = new Analysis(length, narrow).steps(root);
  return isAnchored(root) ? fromOnePlace + length : fromOnePlace * (length + 1);
}

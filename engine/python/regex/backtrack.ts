import { LimitError } from '../errors.ts';
import { requireWatchdog } from '../watchdog.ts';
import { type CharacterSet, sizeAt, sizeBefore } from './characters.ts';
import { type Match, type Matcher, matchOf } from './match.ts';
import { openingTest } from './opening.ts';
import { groupNumber, type Node, nodesOf, type Place, type Repeat, type Tree, widthOf } from './tree.ts';

/** Does a little matching, and gives the next step, or null to backtrack. */
type Step = () => Step | null;

const DONE: Step = () => null;
const UNSET = -1;
const MAX_REMEMBERED = 8_000_000;
/** These take about as long as starting the watchdog does. */
const UNWATCHED_STEPS = 8000;

const IS_AT: Readonly<Record<Place, (text: string, at: number) => boolean>> = {
  start: (_, at) => at === 0,
  end: (text, at) => at === text.length,
  lastLineEnd: (text, at) => at === text.length || (at === text.length - 1 && text[at] === '\n'),
  lineStart: (text, at) => at === 0 || text[at - 1] === '\n',
  lineEnd: (text, at) => at === text.length || text[at] === '\n',
};

/**
 * Matches step by step, as Python does. It is slow, and serves where a RegExp would give something else. It also needs
 * the watchdog only once a search has proved long.
 */
export class Backtracker implements Matcher {
  #text = '';
  #at = 0;
  /** Steps and characters, since the search began. */
  #work = 0;
  /** Each group's start and end, then the counters of repeats and the like. */
  readonly #registers: number[];
  /** Pairs of a register and its earlier value. */
  readonly #trail: number[] = [];
  readonly #choices: { readonly step: Step; readonly at: number; readonly trailLength: number }[] = [];
  /** Recursive calls: where each goes on, and the registers that it must restore. */
  readonly #calls: { readonly next: Step; readonly saved: readonly number[] }[] = [];
  readonly #currentCall: number;
  readonly #routines = new Map<string, Step>();
  readonly #first: Step;
  readonly #mayOpen: (text: string, at: number) => boolean;
  readonly #leastWidth: number;
  private readonly tree: Tree;

  constructor(tree: Tree) {
    this.tree = tree;
    this.#registers = new Array(2 * tree.groupCount + 2).fill(UNSET);
    this.#currentCall = this.#newRegister();
    this.#first = this.#compile(tree.root, DONE);
    this.#mayOpen = openingTest(tree.root);
    [this.#leastWidth] = widthOf(tree.root);
    const nodes = nodesOf(tree.root);
    for (const target of new Set(nodes.flatMap((node) => (node.kind === 'call' ? [node.target] : [])))) {
      const number = groupNumber(target, tree);
      const group = nodes.find((node) => node.kind === 'capture' && node.number === number) as Node;
      this.#routines.set(target, this.#compile(group, this.#return));
    }
  }

  test(text: string): boolean {
    return this.search(text, 0) !== null;
  }

  search(text: string, from: number): Match | null {
    this.#work = 0;
    for (let start = from; start <= text.length; start += sizeAt(text, start)) {
      const match = this.matchAt(text, start, start);
      if (match) return match;
    }
    return null;
  }

  /** The first match from `start` that reaches `leastEnd`. */
  matchAt(text: string, start: number, leastEnd: number): Match | null {
    if ((leastEnd > start || this.#leastWidth > 0) && !this.#mayOpen(text, start)) return null;
    if (!this.#run(text, start, leastEnd)) return null;
    const groups: (string | undefined)[] = [];
    for (let number = 0; number <= this.tree.groupCount; number++) groups.push(this.#captured(number));
    return matchOf(groups, start);
  }

  /** Where a group was in the match last found. */
  offsetsOf(number: number): readonly [number, number] | undefined {
    const start = this.#get(2 * number);
    return start === UNSET ? undefined : [start, this.#get(2 * number + 1)];
  }

  #run(text: string, start: number, leastEnd: number): boolean {
    this.#text = text;
    this.#at = start;
    this.#registers.fill(UNSET);
    if (this.#trail.length + this.#choices.length + this.#calls.length > 0)
      this.#trail.length = this.#choices.length = this.#calls.length = 0;
    let step: Step | null = this.#first;
    while (step !== DONE || this.#at < leastEnd) {
      step = step() ?? this.#backtrack();
      if (!step) return false;
      if (++this.#work > UNWATCHED_STEPS) {
        this.#work = 0;
        requireWatchdog();
      }
    }
    this.#registers[0] = start;
    this.#registers[1] = this.#at;
    return true;
  }

  #backtrack(): Step | null {
    const choice = this.#choices.pop();
    if (!choice) return null;
    while (this.#trail.length > choice.trailLength) {
      const earlier = this.#trail.pop() as number;
      this.#registers[this.#trail.pop() as number] = earlier;
    }
    this.#at = choice.at;
    return choice.step;
  }

  #checkMemory(): void {
    if (this.#trail.length + this.#choices.length + this.#calls.length * this.#registers.length > MAX_REMEMBERED)
      throw new LimitError('the regex repeats or recurses too often in one match');
  }

  /** Tries one step, and the other if that fails. */
  #either(first: Step, second: Step): Step {
    this.#choices.push({ step: second, at: this.#at, trailLength: this.#trail.length });
    this.#checkMemory();
    return first;
  }

  #newRegister(): number {
    return this.#registers.push(UNSET) - 1;
  }

  #get(register: number): number {
    return this.#registers[register] as number;
  }

  #set(register: number, value: number): void {
    this.#trail.push(register, this.#get(register));
    this.#registers[register] = value;
  }

  #captured(number: number): string | undefined {
    const start = this.#get(2 * number);
    return start === UNSET ? undefined : this.#text.slice(start, this.#get(2 * number + 1));
  }

  #holds(set: CharacterSet, at: number): boolean {
    const code = this.#text.codePointAt(at);
    return code !== undefined && set.has(code);
  }

  /** Moves over up to `most` characters of the set, and gives their number. */
  #take(set: CharacterSet, most: number): number {
    const text = this.#text;
    let at = this.#at;
    let count = 0;
    for (; count < most && at < text.length; count++) {
      const code = text.codePointAt(at) as number;
      if (!set.has(code)) break;
      at += code > 0xffff ? 2 : 1;
    }
    this.#at = at;
    this.#work += count;
    return count;
  }

  #advance(length: number, next: Step): Step {
    this.#at += length;
    return next;
  }

  #compile(node: Node, next: Step): Step {
    switch (node.kind) {
      case 'set':
        return () => (this.#take(node.set, 1) ? next : null);
      case 'anchor':
        return () => (IS_AT[node.place](this.#text, this.#at) ? next : null);
      case 'boundary':
        return () => {
          const before = this.#holds(node.word, this.#at - sizeBefore(this.#text, this.#at));
          return this.#text && (before === this.#holds(node.word, this.#at)) === node.negated ? next : null;
        };
      case 'sequence':
        return node.items.reduceRight((rest: Step, item) => this.#compile(item, rest), next);
      case 'choice':
        return node.items
          .map((item) => this.#compile(item, next))
          .reduceRight((rest, first) => () => this.#either(first, rest));
      case 'condition': {
        const [yes, no] = [this.#compile(node.items[0], next), this.#compile(node.items[1], next)];
        const number = groupNumber(node.target, this.tree) as number;
        return () => (this.offsetsOf(number) ? yes : no);
      }
      case 'capture':
        return this.#remembering(node.body, (start) => {
          this.#set(2 * node.number, start);
          this.#set(2 * node.number + 1, this.#at);
          return next;
        });
      case 'atomic':
        return this.#committing((commit) => this.#compile(node.body, commit), next);
      case 'look':
        return this.#look(node, next);
      case 'repeat':
        return node.body.kind === 'set' && !node.lazy
          ? this.#span(node.body.set, node, next)
          : this.#repeat(node, next);
      case 'reference':
        return () => {
          const wanted = this.#captured(node.number);
          if (wanted === undefined) return null;
          const here = this.#text.slice(this.#at, this.#at + wanted.length);
          const same = here === wanted || (node.ignoreCase && here.toLowerCase() === wanted.toLowerCase());
          return same ? this.#advance(here.length, next) : null;
        };
      case 'call':
        return () => {
          this.#set(this.#currentCall, this.#calls.push({ next, saved: this.#registers.slice() }) - 1);
          this.#checkMemory();
          return this.#routines.get(node.target) as Step;
        };
    }
  }

  readonly #return: Step = () => {
    const call = this.#calls[this.#get(this.#currentCall)];
    for (const [register, value] of call?.saved.entries() ?? []) this.#set(register, value);
    return call?.next ?? null;
  };

  /** Matches the body, then tells `finish` where that began. */
  #remembering(body: Node, finish: (start: number) => Step): Step {
    const start = this.#newRegister();
    const first = this.#compile(body, () => finish(this.#get(start)));
    return () => {
      this.#set(start, this.#at);
      return first;
    };
  }

  /** Once the inner steps reach `commit`, the choices that they left open are dropped. */
  #committing(inner: (commit: Step) => Step, next: Step | null): Step {
    const height = this.#newRegister();
    const first = inner(() => {
      this.#choices.length = this.#get(height);
      return next;
    });
    return () => {
      this.#set(height, this.#choices.length);
      return first;
    };
  }

  #look({ body, negated, behind = 0 }: Node & { kind: 'look' }, next: Step): Step {
    const inner = (commit: Step): Step => {
      const first = this.#remembering(body, (start) => (behind ? commit : this.#advance(start - this.#at, commit)));
      const stepBack: Step = () => {
        for (let left = behind; left > 0 && this.#at >= 0; left--) this.#at -= sizeBefore(this.#text, this.#at);
        return this.#at < 0 ? null : first;
      };
      return negated ? () => this.#either(stepBack, next) : stepBack;
    };
    return this.#committing(inner, negated ? null : next);
  }

  /** A greedy repeat of one set takes all that it can at once, and leaves one choice that gives characters back. */
  #span(set: CharacterSet, { min, max }: Repeat, next: Step): Step {
    const floor = this.#newRegister();
    const giveBack: Step = () => {
      this.#at -= sizeBefore(this.#text, this.#at);
      return this.#at > this.#get(floor) ? this.#either(next, giveBack) : next;
    };
    return () => {
      if (this.#take(set, min) < min) return null;
      const least = this.#at;
      if (this.#take(set, max - min) === 0) return next;
      this.#set(floor, least);
      return this.#either(next, giveBack);
    };
  }

  #repeat({ body, min, max, lazy }: Repeat, next: Step): Step {
    const count = this.#newRegister();
    const lastStart = this.#newRegister();
    const decide: Step = () => {
      this.#set(count, this.#get(count) + 1);
      this.#checkMemory();
      if (this.#get(count) < min) return round;
      if (this.#get(count) >= max || this.#at === this.#get(lastStart)) return next;
      this.#set(lastStart, this.#at);
      return lazy ? this.#either(next, round) : this.#either(round, next);
    };
    const round = this.#compile(body, decide);
    return () => {
      this.#set(count, -1);
      this.#set(lastStart, UNSET);
      return decide;
    };
  }
}

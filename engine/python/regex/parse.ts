import { PatternError, type Span } from '../errors.ts';
import { limits } from '../limits.ts';
import { CharacterSet, type Member } from './characters.ts';
import { type RegexToken, tokenizeRegex } from './tokens.ts';
import { groupNumber, type Node, type Tree, widthOf } from './tree.ts';

type Token<Kind> = RegexToken & { readonly kind: Kind };

export const MAX_PATTERN_LENGTH = 500_000;
const MAX_REPEAT = 2 ** 32 - 2;
const EMPTY: Node = { kind: 'sequence', items: [] };
const NEWLINE: Member = [10, 10];

function fault(message: string, { from, to }: Span, replacement?: string): PatternError {
  return new PatternError(message, { span: { from, to }, replacement });
}

const choiceOf = (items: readonly Node[]): Node =>
  items.length === 1 ? (items[0] as Node) : { kind: 'choice', items };

class Parser {
  readonly names = new Map<string, number>();
  groupCount = 0;
  #at = 0;
  #depth = 0;
  /** The letters of the flags in force. */
  #flags = '';
  readonly #closedGroups = new Map<number, Node>();
  /** Equal sets are one object, so that what is worked out for one is shared. */
  readonly #sets = new Map<string, CharacterSet>();
  private readonly tokens: readonly RegexToken[];

  constructor(tokens: readonly RegexToken[]) {
    this.tokens = tokens;
    for (const token of tokens) {
      if (token.kind === 'invalid') throw fault(token.problem, token);
      if (token.kind !== 'open' || token.number === undefined) continue;
      this.groupCount = Math.max(this.groupCount, token.number);
      if (token.name) this.names.set(token.name, token.number);
    }
  }

  pattern(): Node {
    for (let token = this.#take('flags'); token; token = this.#take('flags')) this.#setFlags(token);
    const root = choiceOf(this.#branches());
    const stray = this.#take('close');
    if (stray) throw fault('this ")" closes no group; write \\) to match one', stray, '\\)');
    return root;
  }

  #take<Kind extends RegexToken['kind']>(kind: Kind): Token<Kind> | undefined {
    return this.tokens[this.#at]?.kind === kind ? (this.tokens[this.#at++] as Token<Kind>) : undefined;
  }

  #setFlags(token: RegexToken): void {
    const [on = '', off = ''] = token.text.slice(2, -1).split('-');
    const kept = token.kind === 'open' && /[au]/.test(on) ? this.#flags.replace(/[au]/g, '') : this.#flags;
    this.#flags = [...new Set(kept + on)].filter((flag) => !off.includes(flag)).join('');
    if (on.includes('L')) throw fault('the flag L works only on bytes', token);
    if (this.#flags.includes('a') && this.#flags.includes('u')) throw fault('the flags a and u conflict', token);
    if ([...off].some((flag) => on.includes(flag))) throw fault('a flag is turned both on and off', token);
  }

  #branches(): Node[] {
    const branches = [this.#sequence()];
    while (this.#take('or')) branches.push(this.#sequence());
    return branches;
  }

  #sequence(): Node {
    const items: Node[] = [];
    for (let token = this.tokens[this.#at]; token; token = this.tokens[this.#at]) {
      if (token.kind === 'or' || token.kind === 'close') break;
      this.#at++;
      const item = this.#item(token);
      const repeat = token.kind === 'anchor' ? undefined : this.#take('repeat');
      items.push(repeat ? this.#repeat(item, repeat) : item);
    }
    return items.length === 1 ? (items[0] as Node) : { kind: 'sequence', items };
  }

  #repeat(body: Node, token: Token<'repeat'>): Node {
    const { min, max, suffix } = token;
    if (min > max) throw fault(`in ${token.text} the least count is above the greatest`, token);
    if ((max === Infinity ? min : max) > MAX_REPEAT) throw fault('this count is too large', token);
    const another = this.#take('repeat');
    if (another) throw fault('a repeat cannot follow a repeat; put the first in (?:...)', another);
    if (suffix !== '+') return { kind: 'repeat', body, min, max, lazy: suffix === '?' };
    // Python gives back nothing within a round either.
    const round: Node = body.kind === 'set' ? body : { kind: 'atomic', body };
    return { kind: 'atomic', body: { kind: 'repeat', body: round, min, max, lazy: false } };
  }

  #item(token: RegexToken): Node {
    switch (token.kind) {
      case 'literal':
      case 'escape':
      case 'category':
        if (token.text !== '.') return { kind: 'set', set: this.#set([this.#member(token)]) };
        return { kind: 'set', set: this.#flags.includes('s') ? CharacterSet.any() : this.#set([NEWLINE], true) };
      case 'setOpen':
        return { kind: 'set', set: this.#set(this.#members(token), token.text === '[^') };
      case 'anchor':
        return this.#anchor(token.text);
      case 'open':
        return this.#group(token);
      case 'call':
        this.#numberOf(token.target, token);
        return { kind: 'call', target: token.target };
      case 'reference': {
        const number = this.#numberOf(token.target, token);
        const group = this.#closedGroups.get(number);
        if (!group) throw fault(`${token.text} must come after the end of its group`, token);
        return { kind: 'reference', number, ignoreCase: this.#flags.includes('i'), width: widthOf(group) };
      }
      case 'flags':
        throw fault(`${token.text} must start the pattern; for a part, write ${token.text.slice(0, -1)}:...)`, token);
      default: {
        const literal = `\\${token.text}`;
        throw fault(`"${token.text}" has nothing to repeat; write ${literal} to match it`, token, literal);
      }
    }
  }

  #numberOf(target: string, span: Span): number {
    const number = groupNumber(target, this);
    if (!number || number > this.groupCount) throw fault(`the pattern has no group ${target}`, span);
    return number;
  }

  #set(members: readonly Member[], negated = false): CharacterSet {
    const key = JSON.stringify([members, negated, this.#flags]);
    const options = { negated, ignoreCase: this.#flags.includes('i'), ascii: this.#flags.includes('a') };
    const set = this.#sets.get(key) ?? new CharacterSet(members, options);
    this.#sets.set(key, set);
    return set;
  }

  #member(token: RegexToken): Member {
    return 'code' in token ? [token.code, token.code] : token.text.slice(1);
  }

  #members(open: RegexToken): Member[] {
    const members: Member[] = [];
    while (!this.#take('setClose')) {
      const first = this.tokens[this.#at++];
      const last = this.#take('range') ? this.tokens[this.#at++] : first;
      if (!first || !last) throw fault('this set is never closed; add "]", or write \\[ to match one', open);
      if (first === last) members.push(this.#member(first));
      else if ('code' in first && 'code' in last && first.code <= last.code) members.push([first.code, last.code]);
      else {
        const message = `${first.text}-${last.text} is not a range; write \\- to match a hyphen`;
        throw fault(message, { from: first.from, to: last.to }, `${first.text}\\-${last.text}`);
      }
    }
    return members;
  }

  #anchor(text: string): Node {
    const lines = this.#flags.includes('m');
    if (text === '^') return { kind: 'anchor', place: lines ? 'lineStart' : 'start' };
    if (text === '$') return { kind: 'anchor', place: lines ? 'lineEnd' : 'lastLineEnd' };
    if (text === '\\A' || text === '\\Z') return { kind: 'anchor', place: text === '\\A' ? 'start' : 'end' };
    return { kind: 'boundary', word: this.#set(['w']), negated: text === '\\B' };
  }

  #group(open: Token<'open'>): Node {
    if (++this.#depth > limits.scriptNesting)
      throw fault(`groups nest deeper than the limit of ${limits.scriptNesting} levels`, open);
    const outerFlags = this.#flags;
    if (open.group === 'plain') this.#setFlags(open);
    const branches = this.#branches();
    const close = this.#take('close');
    if (!close) throw fault('this group is never closed; add ")", or write \\( to match one', open);
    this.#flags = outerFlags;
    this.#depth--;
    return this.#wrap(open, branches, { from: open.from, to: close.to });
  }

  #wrap({ group, number = 0, name = '', text }: Token<'open'>, branches: readonly Node[], span: Span): Node {
    const body = choiceOf(branches);
    switch (group) {
      case 'plain':
        return body;
      case 'atomic':
        return { kind: 'atomic', body };
      case 'capture':
        this.#closedGroups.set(number, body);
        return { kind: 'capture', number, body };
      case 'condition':
        this.#numberOf(name, span);
        if (branches.length > 2) throw fault('a conditional group takes at most two branches', span);
        return { kind: 'condition', target: name, items: [branches[0] ?? EMPTY, branches[1] ?? EMPTY] };
      default: {
        const [min, max] = group === 'lookbehind' ? widthOf(body) : [];
        if (min !== max) throw fault('a lookbehind must match a fixed number of characters', span);
        return { kind: 'look', body, negated: text.endsWith('!'), behind: min };
      }
    }
  }
}

/** Reads Python's `re`, with `(?<name>...)`, repeated names and `(?P>name)` from its `regex` module. */
export function parseRegex(source: string): Tree {
  if (source.length > MAX_PATTERN_LENGTH)
    throw new PatternError(`the pattern is longer than the limit of ${MAX_PATTERN_LENGTH} characters`);
  const parser = new Parser(tokenizeRegex(source).filter((token) => token.kind !== 'comment'));
  return { root: parser.pattern(), groupCount: parser.groupCount, names: parser.names };
}

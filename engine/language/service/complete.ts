import { GROK_PATTERNS } from '../../functions/grok/patterns.ts';
import { FUNCTIONS } from '../../functions/index.ts';
import { escapeName, tokenizeQuery } from '../../functions/search/tokens.ts';
import type { Span } from '../../python/errors.ts';
import { OPERATION } from '../../runtime/define.ts';
import { keywordsOf } from '../check/bind.ts';
import type { Token } from '../parse/lex.ts';
import { spellInString } from '../parse/respell.ts';
import { indexBefore, literalOf, type Meaning, meaningAt, outline, roleAt, type Slot } from './outline.ts';
import { countUses } from './ranking.ts';
import { describeConstants, describeFunction, describeParameter, type ExampleInfo } from './reference.ts';

export interface FieldInfo {
  readonly name: string;
  /** The share of events that have it, from 0 to 1. */
  readonly fillRate: number;
}

export interface Surroundings {
  readonly targets?: readonly string[] | undefined;
  /** The fields that events have at the line being edited. */
  readonly fields?: readonly FieldInfo[] | undefined;
}

export interface Completion {
  readonly label: string;
  readonly kind: 'step' | 'function' | 'constant' | 'keyword' | 'value' | 'field' | 'target' | 'grok';
  /** What takes the span's place, quoted and escaped as that place needs. */
  readonly insert: string;
  /** Where in `insert` the cursor goes; its end if omitted. */
  readonly cursor?: number;
  /** A signature, a type or a fill rate. */
  readonly detail?: string;
  /** Markdown. */
  readonly doc?: string;
  readonly example?: ExampleInfo | undefined;
  /** For a function: how often it is used, in this script and in general. The editor ranks equal matches by it. */
  readonly useCount?: number;
}

/** The editor filters the items by what is typed in the span. The likeliest kinds come first. */
export interface Completions extends Span {
  readonly items: readonly Completion[];
}

const plain = (kind: Completion['kind'], label: string): Completion => ({ kind, label, insert: label });

function fieldItems({ fields = [] }: Surroundings, spell = (name: string) => name): Completion[] {
  return fields.map(({ name, fillRate }) => {
    // Rounding must not pass a rare field off as absent, or a common one as always there.
    const percent =
      fillRate > 0 && fillRate < 1 ? Math.min(99, Math.max(1, Math.round(fillRate * 100))) : fillRate * 100;
    return { kind: 'field', label: name, insert: spell(name), detail: `${percent}%` };
  });
}

/** The strings that fit a slot, as they are and not yet quoted. */
function stringItems(slot: Slot | undefined, around: Surroundings): Completion[] {
  const role = roleAt(slot);
  if (role === 'target') return (around.targets ?? []).map((name) => plain('target', name));
  if (role === 'field' || role === 'newField' || role === 'fieldPattern') return fieldItems(around);
  return (meaningAt(slot)?.type?.choices ?? []).map((choice) => plain('value', choice));
}

function inQuery(text: string, at: number, around: Surroundings): Completions | undefined {
  const tokens = tokenizeQuery(text);
  const current = tokens.find(({ from, to, text }) => from < at && at <= to && !/^[!&|():=<>~]/.test(text));
  const span = current ?? { from: at, to: at };
  const before = tokens.findLast(({ to }) => to <= span.from);
  if (before?.kind === 'operator' || current?.kind === 'quoted' || current?.kind === 'range') return undefined;
  const followsTerm = before && /^(word|quoted|range|\))$/.test(before.kind);
  const words = (followsTerm ? ['and', 'or'] : ['not']).map((word) => ({
    ...plain('keyword', word),
    insert: `${word} `,
  }));
  return { from: span.from, to: span.to, items: followsTerm ? words : [...fieldItems(around, escapeName), ...words] };
}

function inGrok(text: string, at: number): Completions | undefined {
  const open = text.lastIndexOf('%{', at - 2);
  const from = open + 2;
  const to = from + text.slice(from).search(/\W|$/);
  if (open < 0 || at < from || at > to) return undefined;
  const closing = /[:}]/.test(text.charAt(to)) ? '' : '}';
  const items = Object.entries(GROK_PATTERNS).map(([name, [detail]]) => ({
    ...plain('grok', name),
    insert: name + closing,
    cursor: name.length,
    detail,
  }));
  return { from, to, items };
}

function inString(
  source: string,
  offset: number,
  token: Token,
  slot: Slot | undefined,
  around: Surroundings,
): Completions | undefined {
  const literal = literalOf(token, source);
  const { quoting } = token;
  if (!literal || !quoting || offset < token.from + quoting.opening.length) return undefined;
  const at = literal.offsets.findLastIndex((place) => place <= offset);
  // A string that is not closed runs on over the code after the cursor, which must stay.
  const text = quoting.isClosed ? literal.value : literal.value.slice(0, at);
  const role = roleAt(slot);
  const whole = { from: 0, to: text.length, items: stringItems(slot, around) };
  const found = role === 'query' ? inQuery(text, at, around) : role === 'grok' ? inGrok(text, at) : whole;
  if (!found || at < 0) return undefined;

  const closing = found === whole && !quoting.isClosed ? quoting.quote : '';
  const items = found.items.flatMap((item) => {
    const insert = spellInString(item.insert, quoting);
    return insert === undefined ? [] : { ...item, insert: insert + closing };
  });
  return { from: literal.offsets[found.from] ?? offset, to: literal.offsets[found.to] ?? offset, items };
}

function keywordItems({ definition, argument }: Meaning): Completion[] {
  const { keywords } = argument.bracket;
  const params = Object.values(definition.params);
  const firstRun = params.findIndex(({ form }) => form !== 'single');
  const [firstKeyword = Infinity] = keywords.values();
  const byPosition = params.slice(0, Math.min(argument.index, firstKeyword, firstRun < 0 ? Infinity : firstRun));
  const isElsewhere = (keyword: string): boolean => (keywords.get(keyword) ?? argument.index) !== argument.index;
  return keywordsOf(definition)
    .filter(([name, param]) => !byPosition.includes(param) && ![name, ...(param.aliases ?? [])].some(isElsewhere))
    .map((parameter) => {
      const { name, type, doc } = describeParameter(parameter);
      return { ...plain('keyword', `${name}=`), detail: type, doc };
    });
}

function libraryItems(
  wanted: 'step' | 'expression',
  hasBracket: boolean,
  useCounts: ReadonlyMap<string, number>,
): Completion[] {
  const functions = Array.from(FUNCTIONS.values(), describeFunction)
    .filter(({ kind }) => kind === wanted)
    .map(
      ({ name, signature, summary, examples }): Completion => ({
        kind: wanted === 'step' ? 'step' : 'function',
        label: name,
        ...(hasBracket ? { insert: name } : { insert: `${name}()`, cursor: name.length + 1 }),
        detail: signature,
        doc: summary,
        example: examples[0],
        useCount: useCounts.get(name) ?? 0,
      }),
    )
    .sort((left, right) => (right.useCount ?? 0) - (left.useCount ?? 0));
  const constants = describeConstants().filter(({ kind }) => kind === wanted);
  const words = wanted === 'step' ? [] : ['True', 'False', 'None'].map((word) => plain('constant', word));
  return [...functions, ...words, ...constants.map(({ name, doc }) => ({ ...plain('constant', name), doc }))];
}

function inCode(
  slot: Slot | undefined,
  before: Token | undefined,
  hasBracket: boolean,
  around: Surroundings,
  useCounts: ReadonlyMap<string, number>,
): Completion[] {
  if (before && /^(close|string|number|parameter)$/.test(before.kind)) {
    return slot ? ['and', 'or'].map((word) => plain('keyword', word)) : [];
  }
  const meaning = meaningAt(slot);
  const beginsArgument = meaning?.argument === slot && /^[(,]$/.test(before?.text ?? '');
  const keywords = meaning && beginsArgument ? keywordItems(meaning) : [];
  if (slot?.followsKeyword && !slot.keyword) return keywords;
  const strings = stringItems(slot, around).map((item) => ({ ...item, insert: JSON.stringify(item.insert) }));
  if (meaning?.type?.choices) return [...strings, ...keywords];
  const wantsStep = !slot || meaning?.type?.name === OPERATION.name;
  return [...strings, ...keywords, ...libraryItems(wantsStep ? 'step' : 'expression', hasBracket, useCounts)];
}

/** What can be written at the offset; undefined if there is nothing to offer. */
export function complete(source: string, offset: number, around: Surroundings = {}): Completions | undefined {
  const placed = outline(source);
  const at = indexBefore(placed, offset);
  const { token, slot } = placed[at] ?? {};
  const touches = token && offset <= token.to;
  if (touches && (token.kind === 'comment' || token.kind === 'number')) return undefined;

  let found: Completions | undefined;
  if (token?.quoting && (offset < token.to || (touches && !token.quoting.isClosed))) {
    found = inString(source, offset, token, slot, around);
  } else {
    const word = touches && token.kind === 'name' ? token : undefined;
    const isCode = ({ kind }: Token): boolean =>
      !/^(comment|continuation)$/.test(kind) && (!slot || kind !== 'newline');
    const before = placed.findLast((other, index) => index <= at && other.token !== word && isCode(other.token));
    const { from, to } = word ?? { from: offset, to: offset };
    const useCounts = countUses(placed.flatMap((other) => (other.token === word ? [] : other.token)));
    const items = inCode(slot, before?.token, source[to] === '(', around, useCounts);
    found = { from, to, items: source[to] === '=' && source[to + 1] !== '=' ? withoutSign(items) : items };
  }
  return found?.items.length ? found : undefined;
}

/** For a keyword that already has its `=`. */
function withoutSign(items: readonly Completion[]): Completion[] {
  return items
    .filter(({ label }) => label.endsWith('='))
    .map((item) => ({ ...item, insert: item.insert.slice(0, -1) }));
}

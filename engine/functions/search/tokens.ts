import type { Span } from '../../python/errors.ts';

export interface QueryToken extends Span {
  /** `name` is a word before an operator; `stray` is a character that can begin nothing. */
  readonly kind: 'name' | 'word' | 'quoted' | 'range' | 'operator' | 'and' | 'or' | 'not' | '(' | ')' | 'stray';
  readonly text: string;
}

const OPERATOR = /==|~=|!=|<>|>=|<=|[:=<>]/y;
const SYMBOL = /&&|\|\||[!()\]]/y;
const RANGE = /\[[^[\]"]*\]?/y;
const WORD_END = /[\s()[\]":=<>]|[~!]=|&&|\|\|/y;
const BLANKS = /\s*/y;

const KINDS = new Map<string, QueryToken['kind']>([
  ['and', 'and'],
  ['&&', 'and'],
  ['or', 'or'],
  ['||', 'or'],
  ['not', 'not'],
  ['!', 'not'],
  ['(', '('],
  [')', ')'],
  [']', 'stray'],
  ['&', 'stray'],
  ['|', 'stray'],
]);

function endOf(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** The first place from `at` that stops and is not escaped, or the end of the text. */
function skipUntil(text: string, at: number, stops: (at: number) => boolean): number {
  while (at < text.length && !stops(at)) at += text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}

function tokenAt(text: string, from: number): QueryToken {
  const token = (kind: QueryToken['kind'], to: number): QueryToken => ({ kind, from, to, text: text.slice(from, to) });
  if (text[from] === '"') {
    return token('quoted', Math.min(skipUntil(text, from + 1, (at) => text[at] === '"') + 1, text.length));
  }
  const operatorEnd = endOf(OPERATOR, text, from);
  if (operatorEnd) return token('operator', operatorEnd);
  const rangeEnd = endOf(RANGE, text, from);
  if (rangeEnd) return token('range', rangeEnd);
  const symbolEnd = endOf(SYMBOL, text, from);
  const end = symbolEnd ?? skipUntil(text, from, (at) => endOf(WORD_END, text, at) !== undefined);
  if (!symbolEnd && endOf(OPERATOR, text, endOf(BLANKS, text, end) ?? end)) return token('name', end);
  return token(KINDS.get(text.slice(from, end).toLowerCase()) ?? 'word', end);
}

/** Splits any text, half-typed too; the parser judges the tokens. */
export function tokenizeQuery(text: string): QueryToken[] {
  const tokens: QueryToken[] = [];
  for (let at = endOf(BLANKS, text, 0) ?? 0; at < text.length;) {
    const token = tokenAt(text, at);
    tokens.push(token);
    at = endOf(BLANKS, text, token.to) ?? token.to;
  }
  return tokens;
}

/** A field's name as a query must write it. */
export function escapeName(name: string): string {
  return name.replace(/[\s()[\]":=<>~!&|*?\\]/g, '\\$&');
}

import { PatternError, type Span } from '../../python/errors.ts';
import { limits } from '../../python/limits.ts';
import { type QueryToken, tokenizeQuery } from './tokens.ts';
import type { Bound, NumberOperator, Query, QueryField, QueryValue, Term } from './tree.ts';

const NUMBER = /^[+-]?(?:\d{1,400}(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function fault({ from, to }: Span, message: string, replacement?: string): PatternError {
  return new PatternError(message, { span: { from, to }, replacement });
}

function boundOf(text: string): Bound | undefined {
  if (!NUMBER.test(text)) return undefined;
  return /[.e]/i.test(text) || Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

function readRange(field: QueryField, token: QueryToken): Term {
  const written = token.text.endsWith(']') ? token.text.slice(1, -1).split(',') : [];
  const [least, most] = written.map((text, at) =>
    text.trim() === '*' ? (at ? Infinity : -Infinity) : boundOf(text.trim()),
  );
  if (written.length === 2 && least !== undefined && most !== undefined) {
    return { kind: 'range', field, least, most, from: field.from, to: token.to };
  }
  const meant = /^\[ *([\d.*]+)(?: +to +| *- *| +)([\d.*]+) *\]$/i.exec(token.text);
  const replacement = meant ? `[${meant[1]}, ${meant[2]}]` : undefined;
  throw fault(token, `a range is two numbers or *, as in ${replacement ?? '[200, 299]'}`, replacement);
}

class Parser {
  readonly #tokens: readonly QueryToken[];
  #at = 0;
  #depth = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
    this.#tokens = tokenizeQuery(text);
  }

  whole(): Query {
    if (!this.#next) throw new PatternError('the query is empty');
    const query = this.#or(undefined);
    if (this.#next) throw fault(this.#next, 'this ")" closes nothing', '');
    return query;
  }

  get #next(): QueryToken | undefined {
    return this.#tokens[this.#at];
  }

  get #last(): QueryToken {
    return this.#tokens[this.#at - 1] as QueryToken;
  }

  #take(kind: QueryToken['kind']): QueryToken | undefined {
    return this.#next?.kind === kind ? this.#tokens[this.#at++] : undefined;
  }

  #source({ from, to }: Span): string {
    return this.text.slice(from, to);
  }

  #joined(kind: 'and' | 'or', readPart: () => Query, goesOn: () => unknown): Query {
    const from = this.#next?.from ?? 0;
    const first = readPart();
    const parts = [first];
    while (goesOn()) parts.push(readPart());
    return parts.length === 1 ? first : { kind, parts, from, to: this.#last.to };
  }

  /** `field` is set inside `field: (…)`. */
  #or(field: QueryField | undefined): Query {
    const readAnd = (): Query =>
      this.#joined(
        'and',
        () => this.#unary(field),
        () => this.#take('and'),
      );
    return this.#joined('or', readAnd, () => this.#take('or') ?? (this.#next && this.#next.kind !== ')'));
  }

  #nested(opener: QueryToken, read: () => Query): Query {
    if (++this.#depth > limits.scriptNesting) {
      throw fault(opener, `the query nests deeper than the limit of ${limits.scriptNesting} levels`);
    }
    const query = read();
    this.#depth--;
    return query;
  }

  #group(open: QueryToken, field: QueryField | undefined): Query {
    const query = this.#nested(open, () => this.#or(field));
    if (!this.#take(')')) throw fault(open, 'this "(" is never closed; add ")"');
    return query;
  }

  #unary(field: QueryField | undefined): Query {
    const token = this.#tokens[this.#at];
    if (!token) throw fault(this.#last, `a term is missing after "${this.#last.text}"`);
    this.#at++;
    if (token.kind === '(') return this.#group(token, field);
    if (token.kind === 'not') {
      const part = this.#nested(token, () => this.#unary(field));
      return { kind: 'not', part, from: token.from, to: this.#last.to };
    }
    if (token.kind === 'name' && !field) return this.#fieldTerm(token);
    if (token.kind !== 'word' && token.kind !== 'quoted') throw this.#misplaced(token);
    if (token.kind === 'quoted' && this.#next?.kind === 'operator') {
      const bare = token.text.slice(1, -1).replaceAll(/[\s:]/g, '\\$&');
      throw fault(token, `a field's name takes no quotes; write ${bare}`, bare);
    }
    const [value, { from, to }] = [this.#value(token), token];
    return field ? { kind: 'contains', field, value, from, to } : { kind: 'anywhere', value, from, to };
  }

  #misplaced(token: QueryToken): PatternError {
    const { kind, text } = token;
    if (text === '&' || text === '|') {
      const meant = text === '&' ? 'and' : 'or';
      return fault(token, `join terms with "${meant}" or "${text}${text}"`, meant);
    }
    if (kind === 'name') return fault(token, 'only values go in the brackets after a field; close them first');
    if (kind === 'operator') return fault(token, `a field's name is missing before "${text}"`);
    if (kind === 'range') return fault(token, 'a range follows a field and a colon, as in status: [200, 299]');
    return fault(token, `a term is missing before "${text}"; to search for this text, put it in double quotes`);
  }

  #fieldTerm(name: QueryToken): Query {
    const field = { name: name.text.replace(/\\(.)/gs, '$1'), from: name.from, to: name.to };
    const operator = this.#take('operator') as QueryToken;
    if (operator.text === ':') {
      if (this.#take('(')) return this.#group(this.#last, field);
      if (this.#take('range')) return readRange(field, this.#last);
    }
    if (operator.text === ':' && field.name === '__tag__' && this.#next?.kind === 'name') {
      throw fault(operator, "a colon in a field's name needs a backslash; write __tag__\\:", '\\:');
    }

    const token = this.#operand(operator);
    const value = this.#value(token);
    const span = { from: name.from, to: token.to };
    if (operator.text === ':') return { kind: 'contains', field, value, ...span };
    if (operator.text === '==') return { kind: 'equals', field, value, ...span };
    if (operator.text === '~=') return { kind: 'regex', field, value, ...span };
    if (operator.text === '!=' || operator.text === '<>') {
      const meant = `not ${name.text}==${token.text}`;
      throw fault(span, `a query has no "${operator.text}"; write ${meant}`, meant);
    }
    const bound = boundOf(value.text);
    if (bound !== undefined) {
      return { kind: 'compare', field, operator: operator.text as NumberOperator, bound, ...span };
    }
    if (operator.text !== '=') throw fault(token, `"${operator.text}" compares numbers, and ${token.text} is not one`);
    throw fault(operator, `a single "=" is for numbers only; write ${name.text}==${token.text}`, '==');
  }

  #operand(operator: QueryToken): QueryToken {
    const token = this.#tokens[this.#at++];
    const endsTerm = !this.#next || /^(and|or|\))$/.test(this.#next.kind);
    // A keyword can be a value, as in `state==OR`, where it could not be read as a keyword.
    if (token && (/^(word|quoted|name)$/.test(token.kind) || (endsTerm && /^[a-z]+$/i.test(token.text)))) return token;
    if (token?.kind === 'operator' && operator.text === '=' && /^[<>]$/.test(token.text)) {
      throw fault({ from: operator.from, to: token.to }, `write ${token.text}=`, `${token.text}=`);
    }
    throw fault(
      operator,
      `a value is missing after "${operator.text}"; one with brackets or signs needs double quotes`,
    );
  }

  #value(token: QueryToken): QueryValue {
    const { kind, text, from, to } = token;
    if (kind === 'quoted') {
      const body = text.slice(1, -1);
      if (!text.replace(/\\./gs, '_').slice(1).endsWith('"')) {
        throw fault({ from, to: from + 1 }, 'this value is never closed; add the closing "');
      }
      return { text: body, isQuoted: true, from: from + 1, to: to - 1 };
    }
    const next = this.#next;
    if (next?.kind === 'operator' && next.from > to) {
      throw fault(token, `a value is missing before the field ${text}`);
    }
    if (next?.from === to && !/^(and|or|\))$/.test(next.kind)) {
      const run = { from, to: from + this.text.slice(from).search(/\s|$/) };
      const meant = /["()]/.test(this.#source(run)) ? undefined : `"${this.#source(run)}"`;
      const advice = meant ? `; write ${meant}` : '';
      throw fault(run, `a value that holds ${this.text[to]} needs double quotes${advice}`, meant);
    }
    return { text, isQuoted: false, from, to };
  }
}

/** Throws a `PatternError` that marks the fault. Regexes are checked when the tree is compiled. */
export function parseQuery(text: string): Query {
  return new Parser(text).whole();
}

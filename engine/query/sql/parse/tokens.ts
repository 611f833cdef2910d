import type { Span } from '../../../python/errors.ts';
import { QueryError, unsupported } from '../../errors.ts';
import { MAX_DEPTH } from '../../limits.ts';

interface Token {
  kind: 'word' | 'quoted' | 'string' | 'number' | 'symbol' | 'end';
  text: string;
  /** What keywords and symbols are matched by: a word in lower case, a symbol, else nothing. */
  key: string;
  start: number;
  end: number;
}

/** SQL that cannot be read, and where. */
export class SqlSyntaxError extends QueryError {
  readonly span: Span;

  constructor(message: string, span: Span) {
    super('syntax', message);
    this.span = span;
  }
}

const TOKEN =
  /(\s+|--.*|\/\*[\s\S]*?\*\/)|('(?:[^']|'')*')|("(?:[^"]|"")+")|((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?![\w.]))|([\p{L}_][\p{L}\p{N}_@:]*)|(<>|!=|<=|>=|\|\||->|[-+*/%=<>(),.;[\]])/iuy;

const RESERVED = new Set(
  `and as between by case cast cross distinct else end escape except exists false from full group having in inner
   intersect is join left like natural not null on or order outer right select then true union using values when where with`.split(
    /\s+/,
  ),
);
/** Names, except where a clause may begin. */
const CLAUSES = new Set(['limit', 'offset', 'fetch', 'window', 'tablesample']);

const LACKED: Readonly<Record<string, string>> = {
  '->': 'A lambda (->)',
  ...Object.fromEntries(
    ['natural', 'using', 'values', 'fetch', 'window', 'tablesample', 'insert', 'ignore', 'with'].map((word) => [
      word,
      `${word.toUpperCase()} in this place`,
    ]),
  ),
};

function scan(sql: string): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < sql.length; start = TOKEN.lastIndex) {
    TOKEN.lastIndex = start;
    const [text, space, string, quoted, number, word] = TOKEN.exec(sql) ?? [];
    if (text === undefined) {
      const fault = /['"]/.test(sql.charAt(start)) ? 'A quote is not closed' : 'The SQL cannot be read';
      throw new SqlSyntaxError(`${fault} at ${excerpt(sql, start)}.`, { from: start, to: start + 1 });
    }
    const end = TOKEN.lastIndex;
    if (string || quoted) {
      const quote = text.charAt(0);
      const inner = text.slice(1, -1).replaceAll(quote + quote, quote);
      tokens.push({ kind: string ? 'string' : 'quoted', text: inner, key: '', start, end });
    } else if (!space) {
      tokens.push({ kind: number ? 'number' : word ? 'word' : 'symbol', text, key: text.toLowerCase(), start, end });
    }
  }
  return tokens;
}

const excerpt = (sql: string, start: number) =>
  start < sql.length ? `"${sql.slice(start, start + 24).replace(/\s+/g, ' ')}"` : 'the end of the SQL';

/** A place in the SQL's tokens. */
export class Tokens {
  readonly #sql: string;
  readonly #tokens: Token[];
  #at = 0;
  #depth = 0;

  constructor(sql: string) {
    this.#sql = sql;
    this.#tokens = scan(sql);
  }

  peek(ahead = 0): Token {
    const end = this.#sql.length;
    return this.#tokens[this.#at + ahead] ?? { kind: 'end', text: '', key: '', start: end, end };
  }

  span(ahead = 0): Span {
    const { start, end } = this.peek(ahead);
    return { from: start, to: end };
  }

  next(): Token {
    this.#at++;
    return this.peek(-1);
  }

  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  take(...keys: string[]): boolean {
    const seen = this.sees(...keys);
    if (seen) this.#at += keys.length;
    return seen;
  }

  takeOneOf(...keys: string[]): string | undefined {
    return keys.find((key) => this.take(key));
  }

  expect(key: string): void {
    if (!this.take(key)) this.fail(/\w/.test(key) ? key.toUpperCase() : `"${key}"`);
  }

  seesName(): boolean {
    const { kind, key } = this.peek();
    return kind === 'quoted' || (kind === 'word' && !RESERVED.has(key));
  }

  name(): string {
    return this.seesName() ? this.next().text : this.fail('a name (a keyword needs double quotes)');
  }

  alias(): string | undefined {
    return this.take('as') || (this.seesName() && !CLAUSES.has(this.peek().key)) ? this.name() : undefined;
  }

  count(): number {
    return /^\d{1,15}$/.test(this.peek().key) ? Number(this.next().text) : this.fail('a whole number');
  }

  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.take(',')) items.push(item());
    return items;
  }

  parenthesized<T>(inner: () => T): T {
    this.expect('(');
    const result = inner();
    this.expect(')');
    return result;
  }

  /** Parses one level down. Within it, `deepen` counts each link of a chain as a further level. */
  nested<T>(parse: () => T): T {
    const depth = this.#depth;
    this.deepen();
    const result = parse();
    this.#depth = depth;
    return result;
  }

  deepen(): void {
    if (++this.#depth > MAX_DEPTH) throw new QueryError('limit', `The SQL nests more than ${MAX_DEPTH} levels deep.`);
  }

  fail(expected: string): never {
    const { key, start } = this.peek();
    if (Object.hasOwn(LACKED, key)) throw unsupported(`${LACKED[key]}`);
    throw new SqlSyntaxError(`Expected ${expected} at ${excerpt(this.#sql, start)}.`, this.span());
  }
}

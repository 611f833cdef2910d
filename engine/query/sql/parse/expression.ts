import type { Span } from '../../../python/errors.ts';
import { QueryError, unsupported } from '../../errors.ts';
import type { Constant, Expression, FunctionCall, Query, SortKey, TypeName, Window } from '../ast.ts';
import type { Tokens } from './tokens.ts';

const literal = (value: Constant): Expression => ({ kind: 'literal', value });
const operator = (name: string, ...args: Expression[]): Expression => ({ kind: 'operator', name, args });
const call = (name: string, ...args: Expression[]): FunctionCall => ({ kind: 'call', name, args });
const negated = (not: boolean, test: Expression) => (not ? operator('not', test) : test);

/** From the loosest to the tightest. */
const ARITHMETIC = [['||'], ['+', '-'], ['*', '/', '%']];

export abstract class ExpressionParser {
  protected readonly tokens: Tokens;
  /** Every call met so far. */
  readonly calls: FunctionCall[] = [];
  /** Where each call's name and each key of GROUP BY begins. Not in the tree, whose parts are compared by content. */
  readonly places = new Map<Expression, Span>();

  constructor(tokens: Tokens) {
    this.tokens = tokens;
  }

  abstract query(): Query;

  protected expression(): Expression {
    return this.tokens.nested(() => this.#joined('or', () => this.#joined('and', () => this.#not())));
  }

  protected expressions(): Expression[] {
    return this.tokens.list(() => this.expression());
  }

  protected orderBy(): SortKey[] {
    const { tokens } = this;
    if (!tokens.take('order', 'by')) return [];
    return tokens.list(() => {
      const by = this.expression();
      const way = tokens.takeOneOf('asc', 'desc') ?? 'asc';
      const nulls = tokens.take('nulls') ? (tokens.takeOneOf('first', 'last') ?? tokens.fail('FIRST or LAST')) : 'last';
      return { by, direction: `${way} nulls ${nulls}`.toUpperCase() };
    });
  }

  #joined(word: string, operand: () => Expression): Expression {
    const first = operand();
    const rest: Expression[] = [];
    while (this.tokens.take(word)) rest.push(operand());
    return rest.length > 0 ? operator(word, first, ...rest) : first;
  }

  #not(): Expression {
    return this.tokens.take('not')
      ? negated(
          true,
          this.tokens.nested(() => this.#not()),
        )
      : this.#predicate();
  }

  #predicate(): Expression {
    const { tokens } = this;
    const left = this.#arithmetic();
    const comparison = tokens.takeOneOf('=', '<>', '!=', '<', '<=', '>', '>=');
    if (comparison) return operator(comparison === '!=' ? '<>' : comparison, left, this.#arithmetic());
    if (tokens.take('is')) {
      const not = tokens.take('not');
      if (tokens.take('distinct', 'from')) return negated(not, operator('is distinct from', left, this.#arithmetic()));
      tokens.expect('null');
      return negated(not, operator('is null', left));
    }
    const not = tokens.take('not');
    if (tokens.take('between')) {
      const low = this.#arithmetic();
      tokens.expect('and');
      return negated(not, operator('between', left, low, this.#arithmetic()));
    }
    if (tokens.take('like')) {
      const pattern = this.#arithmetic();
      return negated(not, operator('like', left, pattern, ...(tokens.take('escape') ? [this.#arithmetic()] : [])));
    }
    if (!tokens.take('in')) return not ? tokens.fail('BETWEEN, IN or LIKE') : left;
    if (this.#seesSubquery()) return negated(not, this.#subquery('in', left));
    return negated(not, operator('in', left, ...tokens.parenthesized(() => this.expressions())));
  }

  #arithmetic(level = 0): Expression {
    const { tokens } = this;
    const symbols = ARITHMETIC[level];
    if (!symbols) return this.#signed();
    const first = this.#arithmetic(level + 1);
    if (!symbols.includes(tokens.peek().key)) return first;
    return tokens.nested(() => {
      let left = first;
      for (let symbol = tokens.takeOneOf(...symbols); symbol; symbol = tokens.takeOneOf(...symbols)) {
        tokens.deepen();
        const addsInterval = symbols.includes('+') && this.#seesInterval();
        left = addsInterval ? this.#plusInterval(left, symbol) : operator(symbol, left, this.#arithmetic(level + 1));
      }
      return left;
    });
  }

  #seesInterval(): boolean {
    return this.tokens.sees('interval') && this.tokens.peek(1).kind === 'string';
  }

  #plusInterval(time: Expression, sign: string): Expression {
    this.tokens.next();
    const amount = this.tokens.next().text;
    if (!/^-?\d{1,15}$/.test(amount)) throw unsupported(`INTERVAL '${amount}'`, 'Give a whole number of one unit.');
    return call('date_add', literal(this.tokens.name()), literal(BigInt(amount) * BigInt(`${sign}1`)), time);
  }

  #signed(): Expression {
    const { tokens } = this;
    const sign = tokens.takeOneOf('-', '+');
    if (sign && tokens.peek().kind === 'number') return this.#number(sign);
    return tokens.nested(() => {
      if (sign) return operator('*', literal(BigInt(`${sign}1`)), this.#signed());
      let value = this.#primary();
      for (; tokens.take('['); tokens.expect(']')) {
        tokens.deepen();
        value = operator('[]', value, this.expression());
      }
      return tokens.take('at', 'time', 'zone') ? call('at_timezone', value, this.#primary()) : value;
    });
  }

  #number(sign: string): Expression {
    const text = sign + this.tokens.next().text;
    const value = /[.e]/i.test(text) ? Number(text) : BigInt(text);
    if (typeof value === 'bigint' ? (value < 0n ? -value : value) >= 10n ** 38n : !Number.isFinite(value)) {
      throw new QueryError('invalid', `The number ${text.slice(0, 40)} is too large.`);
    }
    return literal(value);
  }

  #primary(): Expression {
    const { tokens } = this;
    const { kind, key } = tokens.peek();
    if (kind === 'number') return this.#number('');
    if (kind === 'string') return literal(tokens.next().text);
    if (tokens.take('null')) return literal(null);
    if (tokens.takeOneOf('true', 'false')) return literal(key === 'true');
    if (tokens.takeOneOf('current_timestamp', 'localtimestamp')) return call('now');
    if (tokens.take('current_date')) return call('date', call('now'));
    if (tokens.takeOneOf('current_time', 'localtime')) throw unsupported(key.toUpperCase());
    if (tokens.take('case')) return this.#case();
    if (tokens.take('exists')) return this.#subquery('exists');
    if (this.#seesSubquery()) return this.#subquery('scalar');
    if (this.#seesInterval()) throw unsupported('An INTERVAL on its own', 'Add it to a time, or subtract it from one.');
    if (key === '(') {
      const [inner, second] = tokens.parenthesized(() => this.expressions());
      if (!inner || second) throw unsupported('A row of values, (a, b),');
      return inner;
    }
    if (tokens.take('array', '[')) {
      const items = tokens.sees(']') ? [] : this.expressions();
      tokens.expect(']');
      return operator('array', ...items);
    }
    if (kind === 'word' && tokens.peek(1).key === '(') return this.#call(tokens.next().key);
    if (!tokens.seesName()) tokens.fail('a value');
    if (kind === 'word' && tokens.peek(1).kind === 'string') {
      const to = this.#typeName();
      const text = literal(tokens.next().text);
      return key === 'json' ? call('json_parse', text) : { kind: 'cast', args: [text], to, lenient: false };
    }
    const path = [tokens.name()];
    while (tokens.take('.')) path.push(tokens.name());
    return { kind: 'column', path };
  }

  #seesSubquery(): boolean {
    return this.tokens.sees('(', 'select') || this.tokens.sees('(', 'with');
  }

  #subquery(form: 'scalar' | 'exists' | 'in', ...args: Expression[]): Expression {
    return { kind: 'subquery', form, args, query: this.tokens.parenthesized(() => this.query()) };
  }

  /** The arguments are any subject, then each test and its result, then the ELSE. */
  #case(): Expression {
    const { tokens } = this;
    const args = tokens.sees('when') ? [] : [this.expression()];
    const name = args.length > 0 ? 'case of' : 'case';
    do {
      tokens.expect('when');
      args.push(this.expression());
      tokens.expect('then');
      args.push(this.expression());
    } while (tokens.sees('when'));
    args.push(tokens.take('else') ? this.expression() : literal(null));
    tokens.expect('end');
    return operator(name, ...args);
  }

  #call(name: string): Expression {
    const { tokens } = this;
    if (/^(all|any|some|rollup|cube|grouping|row)$/.test(name)) throw unsupported(`${name.toUpperCase()} (...)`);
    const place = tokens.span(-1);
    const found = tokens.parenthesized(() => this.#arguments(name));
    if (found.kind !== 'call') return found;
    if (tokens.take('filter', '(', 'where')) {
      found.filter = this.expression();
      tokens.expect(')');
    }
    if (tokens.take('over')) found.over = tokens.parenthesized(() => this.#window());
    this.calls.push(found);
    this.places.set(found, place);
    return found;
  }

  #arguments(name: string): Expression {
    const { tokens } = this;
    if (tokens.sees(')') || (name === 'count' && tokens.take('*'))) return call(name);
    if (name === 'extract') {
      const part = tokens.name().toLowerCase();
      tokens.expect('from');
      return call(part, this.expression());
    }
    if (name === 'position') {
      const sought = this.#arithmetic();
      tokens.expect('in');
      return call('strpos', this.expression(), sought);
    }
    if (name === 'cast' || name === 'try_cast') {
      const value = this.expression();
      tokens.expect('as');
      return { kind: 'cast', args: [value], to: this.#typeName(), lenient: name === 'try_cast' };
    }
    const distinct = tokens.take('distinct');
    const found = call(name, ...this.expressions());
    if (tokens.sees('order', 'by')) throw unsupported(`ORDER BY inside ${name}()`);
    return distinct ? { ...found, distinct } : found;
  }

  #typeName(): TypeName {
    const { tokens } = this;
    const name = tokens.name().toLowerCase();
    if (name === 'double') tokens.take('precision');
    if (!tokens.sees('(')) return { name, of: [] };
    if (name === 'varchar') return { name, of: [], length: tokens.parenthesized(() => tokens.count()) };
    if (name !== 'array' && name !== 'map') throw unsupported(`The type ${name}(...)`);
    return { name, of: tokens.parenthesized(() => tokens.list(() => tokens.nested(() => this.#typeName()))) };
  }

  #window(): Window {
    const { tokens } = this;
    const partition = tokens.take('partition', 'by') ? this.expressions() : [];
    const order = this.orderBy();
    const unit = tokens.takeOneOf('rows', 'range');
    if (!unit) return { partition, order, frame: '' };
    const bound = () => {
      if (tokens.take('current', 'row')) return 'current row';
      const distance = tokens.takeOneOf('unbounded') ?? tokens.count();
      return `${distance} ${tokens.takeOneOf('preceding', 'following') ?? tokens.fail('PRECEDING or FOLLOWING')}`;
    };
    if (!tokens.take('between')) return { partition, order, frame: `${unit} ${bound()}` };
    const start = bound();
    tokens.expect('and');
    return { partition, order, frame: `${unit} between ${start} and ${bound()}` };
  }
}

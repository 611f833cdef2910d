/// <reference path="./package.d.ts" />
import type { Node } from 'jmespath';
import { attempt, messageOf, PatternError } from '../errors.ts';
import { parseJson } from '../json-parse.ts';
import { Library } from '../library.ts';
import type { Value } from '../values.ts';

export const jmespathParser = new Library(async () => (await import('jmespath')).default);

export interface Parsed {
  readonly tree: Node | undefined;
  /** A `Literal` node holds a position in this list, where undefined stands for `@`. */
  readonly literals: readonly (Value | undefined)[];
}

export function invalid(reason: string): PatternError {
  return new PatternError(`invalid JMESPath: ${reason}`);
}

const QUOTED_OR_CURRENT = /(["'`])((?:(?!\1)[^\\]|\\.)*)(\1?)|@/gs;
const ENDS_OPERAND = /^(?:\w+Identifier|Literal|Number|Rbracket|Rparen|Rbrace|Flatten|Star)$/;
const STARTS_OPERAND = /^(?:\w+Identifier|Literal|Number|Lbrace|Not|Star|Expref)$/;
const QUOTING_ADVICE = 'a name with other characters than A-Z, 0-9 and _ needs double quotes';

function readLiteral(body: string): Value {
  const json = body.replaceAll('\\`', '`');
  // Text that is not JSON is an old spelling of a string.
  for (const reading of [json, `"${json.trimStart()}"`]) {
    const value = attempt(() => parseJson(reading));
    if (value !== undefined) return value;
  }
  throw invalid('the text between backticks is not JSON');
}

/** Rejects what the grammar forbids but the package accepts: `[a b]`, `(a b)`, `a[:::]`, `f(a,)` and `(f)(a)`. */
function checkTokens(expression: string): void {
  let previous = '';
  let sliceColonCount = 0;
  for (const token of jmespathParser.get().tokenize(expression)) {
    if (!token) throw new Error('write == to compare');
    if (ENDS_OPERAND.test(previous) && STARTS_OPERAND.test(token.type)) {
      throw new Error(token.type === 'Number' ? QUOTING_ADVICE : 'an operator or a comma is missing');
    }
    if (token.type === 'Lparen' && previous === 'Rparen')
      throw new Error('a function name must come directly before (');
    if (token.type === 'Rparen' && previous === 'Comma') throw new Error('an argument is missing after the last comma');
    if (token.type !== 'Number') sliceColonCount = token.type === 'Colon' ? sliceColonCount + 1 : 0;
    if (sliceColonCount > 2) throw new Error('a slice has at most two colons, as in [start:stop:step]');
    previous = token.type;
  }
  if (/\d-|-(?!\d)/.test(expression.replace(QUOTED_OR_CURRENT, ''))) throw new Error(QUOTING_ADVICE);
}

function explain(error: unknown): string {
  if (error instanceof RangeError) return 'it nests too deeply';
  const message = messageOf(error);
  if (error instanceof TypeError || message.includes('EOF')) return 'it ends too early';
  return message.startsWith('Unknown character') ? `${message.replace(':', ' ')}; ${QUOTING_ADVICE}` : message;
}

/** Literals are kept from the package, which rounds numbers in them, and so is `@`, as it refuses `f(@.a)`. */
export function parseJmespath(source: string): Parsed {
  const literals: (Value | undefined)[] = [];
  const hold = (value?: Value): string => `'${literals.push(value) - 1}'`;
  const expression = source.replace(QUOTED_OR_CURRENT, (whole, quote?: string, body = '', closed = '') => {
    if (!quote) return hold();
    if (!closed) throw invalid(`a ${quote} is not closed`);
    if (quote === '"') return whole;
    return hold(quote === '`' ? readLiteral(body) : body.replaceAll("\\'", "'"));
  });
  const parser = jmespathParser.get();
  try {
    const spaced = expression.replaceAll('\r', '\n');
    checkTokens(spaced);
    return { tree: parser.compile(spaced), literals };
  } catch (error) {
    throw invalid(explain(error));
  }
}

// `search | SQL` as the editor sees it: colours and completion. The service alone decides what is valid.

import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { StreamLanguage, type StreamParser } from '@codemirror/language';
import type { SqlFunctionInfo } from '../../../engine/query/types.ts';
import { docCard } from '../rules/extensions/docs.ts';

const SEARCH_WORDS = ['and', 'or', 'not', 'in'];
const SQL_PHRASES = [
  'select,distinct,as,from,where,group by,having,order by,asc,desc,nulls first,nulls last,limit,offset,with,union,all',
  'and,or,not,in,between,like,is,null,true,false,case,when,then,else,end,cast,try_cast,interval,over,partition by',
  'bigint,double,varchar,boolean,timestamp',
].flatMap((line) => line.split(','));
const SQL_WORDS = new Set(SQL_PHRASES.flatMap((phrase) => phrase.split(' ')));

/** How SQL with no search in front begins, also while it is being typed. */
const BARE_SQL = /^[\s(]*(?:--|\/\*|select(?:[*("]|$|\s+(?![\s:<>=|]|(?:and|or)\s))|with(?:$|\s+\S+\s+as\b))/i;

const parser: StreamParser<{ inSql: boolean; mayBeBare: boolean }> = {
  languageData: { commentTokens: { line: '--' } },
  startState: () => ({ inSql: false, mayBeBare: true }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    if (state.mayBeBare) Object.assign(state, { inSql: Boolean(stream.match(BARE_SQL, false)), mayBeBare: false });
    if (!state.inSql) {
      state.inSql = Boolean(stream.eat('|'));
      if (state.inSql || stream.match(/^[:()[\]<>=]/)) return 'operator';
      if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return 'string';
      stream.eatWhile(/[^\s|":()[\]<>=]/);
      if (SEARCH_WORDS.includes(stream.current().toLowerCase())) return 'keyword';
      return stream.match(/^\s*[:<>=]/, false) ? 'variableName.function' : null;
    }
    if (stream.match(/^--.*/)) return 'comment';
    if (stream.match(/^'[^']*'?/)) return 'string';
    if (stream.match(/^"[^"]*"?/)) return null;
    if (stream.match(/^\d+(\.\d+)?/)) return 'number';
    if (!stream.match(/^[\p{L}\w]+/u)) return stream.next() ? 'operator' : null;
    if (SQL_WORDS.has(stream.current().toLowerCase())) return 'keyword';
    return stream.peek() === '(' ? 'variableName.function' : null;
  },
};

export const queryLanguage = StreamLanguage.define(parser);

/** Up to the first `|` outside quotes, or to a quote that is not closed. */
const SEARCH = /^(?:[^"|]|"(?:[^"\\]|\\.)*")*/s;

/** A query without its SQL. */
export function searchIn(query: string): string {
  const rest = query.replace(SEARCH, '');
  if (BARE_SQL.test(query) && /\S\s+\S/.test(query) && !BARE_SQL.test(rest.slice(1))) return '*';
  return (rest.startsWith('|') ? query.slice(0, -rest.length) : query).trim();
}

/** Which part a text ends in, and the quote or comment left open there with what follows it. */
function endOf(text: string): { inSql: boolean; quoted: string | undefined } {
  const rest = text.replace(SEARCH, '');
  const inSql = rest.startsWith('|');
  return {
    inSql,
    quoted: (inSql ? rest.replace(/^(?:[^"'-]|-(?!-)|--.*\n|"[^"]*"|'[^']*')*/, '') : rest) || undefined,
  };
}

function spellField(name: string, inSql: boolean): string {
  if (!inSql) return /^(__tag__:)?[\p{L}\w.-]+$/u.test(name) ? `${name}: ` : `"${name.replace(/["\\]/g, '\\$&')}": `;
  return /^[a-z_]\w*$/i.test(name) && !SQL_WORDS.has(name.toLowerCase()) ? name : `"${name.replaceAll('"', '""')}"`;
}

function functionOption({ name, signature, doc }: SqlFunctionInfo): Completion {
  const apply = signature.includes('(') ? `${name}(` : name;
  return { label: name, type: 'function', apply, info: () => docCard({ heading: signature, doc }) };
}

export function completeQuery(
  context: CompletionContext,
  fields: readonly string[],
  functions: readonly SqlFunctionInfo[],
): CompletionResult | null {
  const before = context.state.sliceDoc(0, context.pos);
  const { inSql, quoted } = endOf(BARE_SQL.test(before) ? `|${before}` : before);
  if (quoted && !(inSql && quoted.startsWith('"'))) return null;
  const begun = quoted ?? context.matchBefore(/[\w\u0080-\uffff]+/)?.text ?? '';
  const from = context.pos - begun.length;
  const isValue = !inSql && /(?<!__tag__)[:<>=]\s*$/.test(context.state.sliceDoc(0, from));
  if (isValue || /^\d/.test(begun) || !(begun || context.explicit)) return null;
  if (quoted) {
    const to = context.pos + (context.state.sliceDoc(context.pos).startsWith('"') ? 1 : 0);
    const options = fields.map((name) => ({ label: `"${name.replaceAll('"', '""')}"`, type: 'field' }));
    return { from, to, filter: false, options: options.filter(({ label }) => label.startsWith(quoted)) };
  }
  const inCase = (word: string): string => (/^[A-Z]/.test(begun) ? word.toUpperCase() : word);
  const options = [
    ...fields.map((name) => ({
      label: name,
      type: 'field',
      detail: 'field',
      boost: 2,
      apply: spellField(name, inSql),
    })),
    ...(inSql ? SQL_PHRASES : SEARCH_WORDS).map((word) => ({ label: inCase(word), type: 'keyword', boost: 1 })),
    ...(inSql ? functions.map(functionOption) : []),
  ];
  return { from, options, validFor: (text) => /^\w+$/.test(text) && text[0] === begun[0] };
}

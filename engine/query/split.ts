const SPACE_OR_COMMENT = String.raw`(?:\s|--[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)`;
/** In `select or insert`, `select: x` and `select > 1`, the word is part of a search. */
const SELECT = String.raw`select(?:[*("']|\s+(?!(?:and|or|in)[\s([]|[:<>=|)])\S)`;
/** `with errors` is a search. */
const WITH = String.raw`with${SPACE_OR_COMMENT}+(?:\w+|"[^"]*")\s*(?:\([^()]*\)\s*)?as\s*\(`;
const SQL_START = new RegExp(String.raw`^(?:${SPACE_OR_COMMENT}|\()*(?:${SELECT}|${WITH})`, 'i');

/** Whether the whole of `query` is SQL. A search may begin with the word "select", but then SQL follows a pipe. */
export function isBareSql(query: string): boolean {
  if (!SQL_START.test(query)) return false;
  const pipe = query.matchAll(/"[^"]*"|'[^']*'|--[^\n]*|\/\*.*?(?:\*\/|$)|\|\|?/gs).find(([token]) => token === '|');
  return !pipe || !SQL_START.test(query.slice(pipe.index + 1));
}

/** Splits at the first `|` outside the search's quotes. The search of SQL alone is `*`. */
export function splitQuery(query: string): { search: string; sql?: string } {
  if (isBareSql(query)) return { search: '*', sql: query.trim() };
  for (const { 0: found, index } of query.matchAll(/"(?:[^"\\]|\\.)*"?|\|/gs)) {
    if (found === '|') return { search: query.slice(0, index).trim(), sql: query.slice(index + 1).trim() };
  }
  return { search: query.trim() };
}

/** Whether a search seems to run on into SQL with no pipe between, as in `status>=500 select count(*)`. */
export function hasUnpipedSql(search: string): boolean {
  const unquoted = search.replace(/"(?:[^"\\]|\\.)*"/gs, '""');
  const [, sql = ''] = /(?:^|[\s*)])select\s(.*)/is.exec(unquoted) ?? [];
  return /\w\(|\b(?:from\s+log|group\s+by|order\s+by|limit\s+\d+)\b/i.test(sql);
}

import { type Diagnostic, Findings } from '../language/diagnostic.ts';
import { LineIndex } from '../language/lines.ts';
import type { Span } from '../python/errors.ts';
import { invalid, QueryError } from './errors.ts';
import { DEFAULT_ROWS, MAX_ROWS } from './limits.ts';
import { checkRequest } from './request.ts';
import { compileSearch, SearchError } from './search/index.ts';
import { isBareSql, splitQuery } from './split.ts';
import { contains, type Expression, type Query, type Select, sameName } from './sql/ast.ts';
import { checkedFunction, hasAggregate } from './sql/expression.ts';
import { Fields } from './sql/fields.ts';
import { parseSql } from './sql/parse/query.ts';
import { SqlSyntaxError, Tokens } from './sql/parse/tokens.ts';
import { checkedLimit, translateOnce } from './sql/run.ts';
import { bareName } from './sql/select.ts';

export const NO_SQL = 'The query has no SQL. Write it as in: * | SELECT count(*) AS n LIMIT 1';

/** A Scheduled SQL job's text is `search | SQL`, or SQL alone. Gives the two parts, and where the SQL begins. */
export function splitJobQuery(text: string): { search: string; sql?: string; sqlStart: number } {
  const { search, sql } = splitQuery(text);
  if (isBareSql(text)) return { search, sql: text.trimEnd(), sqlStart: 0 };
  return { search, sql, sqlStart: text.trimEnd().length - (sql?.length ?? 0) };
}

interface QueryUse {
  logstore: string;
  /** Columns that the result must have. */
  needed: readonly string[];
}

/**
 * What can be found in a Scheduled SQL job's text without running it, and without DuckDB.
 * The hints `no-limit` and `alias-clash` matter only on the cloud. Given its use, it also finds
 * what Sluice would refuse in a window with no events.
 */
export function checkJobQuery(text: string, use?: QueryUse): Diagnostic[] {
  const findings = new Findings();
  const { search, sql, sqlStart } = splitJobQuery(text);
  const attempt = (work: () => unknown, placeOf: (error: QueryError) => Span): boolean => {
    try {
      work();
      return true;
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      findings.error('bad-query', placeOf(error), error.message);
      return false;
    }
  };
  const inSearch = (error: QueryError): Span => {
    const { start = 0, end = 0 } = error instanceof SearchError ? error : {};
    const indent = text.length - text.trimStart().length;
    return { from: indent + start, to: indent + end };
  };
  const inSql = ({ from, to }: Span = { from: 0, to: 0 }): Span => ({ from: sqlStart + from, to: sqlStart + to });
  const lines = new LineIndex(text);

  if (!attempt(() => checkRequest({ query: text, from: 0, to: 0 }), inSearch)) return findings.located(lines);
  if (!sql) {
    findings.error('bad-query', inSql(), NO_SQL);
    return findings.located(lines);
  }
  attempt(() => compileSearch(search), inSearch);
  let tokens: Tokens | undefined;
  const checkSql = () => {
    tokens = new Tokens(sql);
    const { query, calls, selects, places } = parseSql(tokens);
    const known = calls.filter((call) =>
      attempt(
        () => checkedFunction(call),
        () => inSql(places.get(call)),
      ),
    );
    if (use && known.length === calls.length)
      attempt(
        () => checkEmptyWindow(query, use),
        () => inSql({ from: 0, to: sql.search(/\s|$/) }),
      );
    for (const { key, position } of selects.flatMap(clashesIn)) {
      const span = inSql(places.get(key));
      const message = `"${bareName(key)}" is both a field and an alias. Sluice groups by the alias, but the cloud may group by the field. Write GROUP BY ${position} instead.`;
      const edits = [{ span, insert: String(position) }];
      findings.add('hint', 'alias-clash', span, message, { title: `Change to ${position}`, edits });
    }
    if (checkedLimit(query) !== undefined) return;
    const { to } = inSql(tokens.span(tokens.peek(-1).key === ';' ? -2 : -1));
    const message = `Without LIMIT, the cloud keeps only ${DEFAULT_ROWS} rows of each window. Add LIMIT ${MAX_ROWS}.`;
    const edits = [{ span: { from: to, to }, insert: ` LIMIT ${MAX_ROWS}` }];
    findings.add('hint', 'no-limit', { from: to, to }, message, { title: `Add LIMIT ${MAX_ROWS}`, edits });
  };
  attempt(checkSql, (error) =>
    inSql(error instanceof SqlSyntaxError ? error.span : tokens?.span(error.code === 'limit' ? -1 : 0)),
  );
  return findings.located(lines);
}

function checkEmptyWindow(query: Query, { logstore, needed }: QueryUse): void {
  const fields = new Fields({ fields: [], tags: [] });
  const { columns, isOpen } = translateOnce(query, {
    logstore,
    range: { from: 0, to: 1 },
    seriesRange: { from: 0, to: 1 },
    zone: 'UTC',
    now: 0,
    fields,
  });
  const names = columns.map(({ name }) => name);
  const lacking = isOpen ? undefined : needed.find((name) => !names.includes(name));
  if (lacking) throw invalid(`job.yml names the column "${lacking}", but the result has ${names.join(', ')}.`);
  const kind = columns.find(({ name }) => sameName(name, '__time__'))?.type.kind;
  if (kind === 'timestamp' || kind === 'date')
    throw invalid(`The column __time__ must be seconds since 1970, not a ${kind}. Put to_unixtime() around it.`);
}

/** Keys that name an alias whose own expression reads the field of that name. */
function clashesIn({ items, groupBy }: Select): { key: Expression; position: number }[] {
  return groupBy.flatMap((key) => {
    const name = bareName(key);
    const isField = (part: Expression) => sameName(bareName(part), name);
    const at = items.findIndex(
      (item) =>
        'value' in item &&
        sameName(item.alias, name) &&
        !isField(item.value) &&
        !hasAggregate(item.value) &&
        (sameName(name, '__time__') || contains(item.value, isField)),
    );
    return at < 0 ? [] : [{ key, position: at + 1 }];
  });
}

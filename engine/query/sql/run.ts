import { setImmediate } from 'node:timers/promises';
import type { DuckDBValue } from '@duckdb/node-api';
import type { LogStore } from '../../store/index.ts';
import { invalid, QueryError } from '../errors.ts';
import { type Execution, execute } from '../execution.ts';
import { DEFAULT_ROWS, MAX_ROWS, ROWS_AT_A_TIME } from '../limits.ts';
import type { EventFilter } from '../request.ts';
import type { QueryRequest, QueryResult } from '../types.ts';
import type { FunctionCall, Query } from './ast.ts';
import { confine } from './confine.ts';
import { checkedFunction } from './expression.ts';
import { Fields } from './fields.ts';
import { parseSql } from './parse/query.ts';
import { Tokens } from './parse/tokens.ts';
import { print, printable } from './print.ts';
import { translateQuery } from './query.ts';
import { findSeriesRange } from './time-series.ts';
import { type Relation, type Setting, startTranslation } from './translation.ts';
import { getIntegerShare, isNumber } from './value.ts';
import { checkZone } from './zone.ts';

/** The functions whose value depends on the range or the clock. */
const READS_TIME = new Set(['time_series', 'compare', 'now']);

/** Runs SQL over the events that pass the filter. */
export async function runSql(
  logs: LogStore,
  request: QueryRequest,
  createFilter: EventFilter,
  sql: string,
): Promise<Omit<QueryResult, 'search'>> {
  const { logstore, from, to, limit = DEFAULT_ROWS } = request;
  const zone = checkZone(request.zone ?? 'UTC');
  const { query, calls } = parseSql(new Tokens(sql));
  calls.forEach(checkedFunction);
  const ownLimit = checkedLimit(query);
  // One row more shows whether the result was cut.
  const limited = { ...query, limit: ownLimit === undefined ? limit + 1 : query.limit };

  return execute(logs, request, { from: Math.max(0, from - reachBack(calls)), to }, async (execution) => {
    const { session, declaredTypes } = execution;
    const filter = createFilter(declaredTypes);
    const fields = new Fields(await execution.names(), declaredTypes);
    const range = { from, to };
    const { sql: final, columns } = await translate(execution, limited, {
      logstore,
      range,
      seriesRange: calls.some(({ name }) => name === 'time_series') ? await findSeriesRange(execution, range) : range,
      zone,
      now: request.now ?? Date.now(),
      fields,
    });
    await confine(execution, final);
    await execution.rows(`CREATE TEMP VIEW log AS SELECT * FROM (${session.relation}) WHERE ${filter}`);
    const found = await execution.rows(final);
    const rows = found.slice(0, ownLimit ?? limit);
    const counted = request.counts ? await execution.rows(`SELECT count(*) FROM log WHERE __time__ >= ${from}`) : [];
    const processedRows = counted[0] && Number(counted[0][0]);
    return {
      columns: columns.map(({ name }) => name),
      columnTypes: columns.map(({ type }) =>
        getIntegerShare(type) === 'all' ? 'long' : isNumber(type) ? 'double' : 'text',
      ),
      rows: await printRows(rows, columns),
      cut: found.length > rows.length,
      sql,
      missingFields: fields.anyEvents ? [...fields.missing] : [],
      ...(counted[0] && {
        processedRows,
        isForAnyEmptyRange: processedRows === 0 && !fields.anyEvents && !calls.some(({ name }) => READS_TIME.has(name)),
      }),
    };
  });
}

/** Pauses now and then, so that a large result does not hold up the service. */
async function printRows(rows: readonly DuckDBValue[][], columns: Relation['columns']): Promise<QueryResult['rows']> {
  const printed: QueryResult['rows'] = [];
  for (const row of rows) {
    printed.push(Object.fromEntries(columns.map(({ name, type }, i) => [name, print(row[i] ?? null, type)])));
    if (printed.length % ROWS_AT_A_TIME === 0) await setImmediate();
  }
  return printed;
}

export function checkedLimit({ limit, body }: Query): number | undefined {
  if ((limit ?? 0) > MAX_ROWS) throw new QueryError('limit', `LIMIT may be at most ${MAX_ROWS}.`);
  return limit ?? (body.kind === 'query' ? checkedLimit(body) : undefined);
}

/** How many seconds before the range `compare` may read. Calls may be nested, so theirs add up. */
function reachBack(calls: FunctionCall[]): number {
  const furthest = ({ args }: FunctionCall) =>
    Math.max(
      0,
      ...args.slice(1).map((arg) => (arg.kind === 'literal' && typeof arg.value === 'bigint' ? Number(arg.value) : 0)),
    );
  return calls.filter(({ name }) => name === 'compare').reduce((total, call) => total + furthest(call), 0);
}

/** A pass shows which fields' profiles matter. Until they are known, its result or its error is only a guess. */
async function translate(execution: Execution, query: Query, setting: Setting): Promise<Relation> {
  for (;;) {
    let outcome: Relation | QueryError;
    try {
      outcome = translateOnce(query, setting);
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      outcome = error;
    }
    if (await setting.fields.examine(execution)) continue;
    if (outcome instanceof QueryError) throw outcome;
    return outcome;
  }
}

/** Throws a `QueryError`. It needs no store if the setting's fields are none. */
export function translateOnce(query: Query, setting: Setting): Relation {
  const translation = startTranslation(setting, translateQuery);
  const { sql, columns, isOpen } = translation.subquery(query, { definitions: [] });
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.has(name)) throw invalid(`More than one column is named "${name}". Give one an alias.`);
    names.add(name);
  }
  return {
    sql: `SELECT ${columns.map((column) => printable(translation, column).sql).join(', ')} FROM (${sql})`,
    columns,
    isOpen,
  };
}

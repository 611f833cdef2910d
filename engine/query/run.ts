import type { LogStore } from '../store/index.ts';
import { QueryError } from './errors.ts';
import { findEvents } from './events.ts';
import { execute } from './execution.ts';
import { checkRequest, eventFilter } from './request.ts';
import { hasUnpipedSql, splitQuery } from './split.ts';
import { runSql } from './sql/run.ts';
import type { HistogramRequest, QueryRequest, QueryResult } from './types.ts';

/** Whether the range holds any event, whatever the query. It costs far less than a query does. */
export async function hasEvents(logs: LogStore, request: HistogramRequest): Promise<boolean> {
  const { from, to } = request;
  const found = await execute(logs, request, { from, to }, (execution) =>
    execution.rows(`SELECT 1 FROM (${execution.session.relation}) LIMIT 1`),
  );
  return found.length > 0;
}

/** Rejects with a `QueryError`, or with a `StoreError` if, say, the logstore is missing. */
export async function runQuery(logs: LogStore, request: QueryRequest): Promise<QueryResult> {
  checkRequest(request);
  const { search, sql } = splitQuery(request.query);
  const filter = eventFilter(search, request.topic);
  if (sql !== undefined) return { ...(await runSql(logs, request, filter, sql)), search };
  const { from, to } = request;
  const result = await execute(logs, request, { from, to }, (execution) =>
    findEvents(execution, filter(execution.declaredTypes), request),
  );
  if (result.rows.length === 0 && !request.offset && hasUnpipedSql(search)) {
    throw new QueryError(
      'syntax',
      'Put | between the search and the SQL, as in: status>=500 | select count(*). To search for the word, write "select" in quotes.',
    );
  }
  return { ...result, search };
}

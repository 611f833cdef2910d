import type { LogstoreRef } from '../store/index.ts';
import { sqlText } from '../store/relation.ts';
import type { DeclaredTypes } from './declared-types.ts';
import { QueryError } from './errors.ts';
import { MAX_QUERY_LENGTH, MAX_ROWS } from './limits.ts';
import { compileSearch } from './search/index.ts';
import type { QueryRequest } from './types.ts';

export function checkRequest({ query, from, to, offset = 0, limit = 0 }: Omit<QueryRequest, keyof LogstoreRef>): void {
  if (query.length > MAX_QUERY_LENGTH) {
    throw new QueryError('limit', `A query may have at most ${MAX_QUERY_LENGTH} characters.`);
  }
  for (const [name, value] of Object.entries({ from, to, offset, limit })) {
    if (!Number.isSafeInteger(value) || value < 0) {
      throw new QueryError('invalid', `"${name}" must be a whole number, 0 or more.`);
    }
  }
  if (from > to) throw new QueryError('invalid', 'The time range ends before it starts.');
  if (limit > MAX_ROWS) throw new QueryError('limit', `A query may give at most ${MAX_ROWS} rows.`);
}

/** Gives the condition, on the store's relation, that picks a request's events. */
export type EventFilter = (declaredTypes: DeclaredTypes) => string;

/** Throws a `SearchError` at once, before a session is opened. */
export function eventFilter(search: string, topic: string | undefined): EventFilter {
  const untyped = compileSearch(search);
  return (declaredTypes) => {
    const matches = declaredTypes.size > 0 ? compileSearch(search, declaredTypes) : untyped;
    return topic ? `(${matches}) AND __topic__ = ${sqlText(topic)}` : `(${matches})`;
  };
}

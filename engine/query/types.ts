import type { LogstoreRef, TimeRange } from '../store/index.ts';

export interface QueryRequest extends LogstoreRef, TimeRange {
  /** `search`, `search | SQL`, or SQL alone. */
  query: string;
  /** Only events with exactly this topic, unless it is empty. */
  topic?: string;
  /** Without SQL: how many events to skip. */
  offset?: number;
  /** Without SQL: the most events to give. With SQL: the most rows, if it has no LIMIT. 100 unless given. */
  limit?: number;
  /** Without SQL: newest first. */
  reverse?: boolean;
  /** The IANA zone in which SQL reads and prints times. UTC unless given. */
  zone?: string;
  /** What `now()` gives, in milliseconds. The clock unless given. */
  now?: number;
  /** With SQL: also count the events that it reads. */
  counts?: boolean;
  /** 55 unless given. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

export interface QueryResult {
  /** In order. Without SQL, every name that some row has. */
  columns: string[];
  /** One for each column, as an index names them. */
  columnTypes: ('long' | 'double' | 'text')[];
  /** As SLS prints them: all text, with NULL as `null`. Without SQL, a row has only its event's fields. */
  rows: Record<string, string>[];
  /** There were more rows than `limit`. Never true of SQL that has its own LIMIT. */
  cut: boolean;
  /** The query's two parts. */
  search: string;
  sql?: string;
  /** Fields that the SQL names and no event in the range has. They were NULL, and may be typos. */
  missingFields?: string[];
  /** With `counts`: the events in the range that the search finds. */
  processedRows?: number;
  /** With `counts`: the range holds no events, and every other such range gives this same result. */
  isForAnyEmptyRange?: boolean;
}

/** Any SQL in the query is ignored. */
export type HistogramRequest = Omit<QueryRequest, 'offset' | 'limit' | 'reverse' | 'zone' | 'now' | 'counts'>;

export interface Bucket extends TimeRange {
  count: number;
}

/** What completion shows of a SQL function. */
export interface SqlFunctionInfo {
  name: string;
  /** Such as `substr(text, start[, length])`. */
  signature: string;
  doc: string;
}

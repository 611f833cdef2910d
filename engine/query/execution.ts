import type { DuckDBValue } from '@duckdb/node-api';
import { type LogStore, type QuerySession, StoreError, type TimeRange } from '../store/index.ts';
import { type DeclaredTypes, parseDeclaredTypes } from './declared-types.ts';
import { QueryError } from './errors.ts';
import { DEFAULT_TIMEOUT_SECONDS, MAX_RESULT_SIZE } from './limits.ts';
import { FAILURE_MARK } from './sql/value.ts';
import type { HistogramRequest } from './types.ts';

/** One query's session, under its time limit and its caller's signal. */
export class Execution {
  readonly session: QuerySession;
  readonly declaredTypes: DeclaredTypes;
  readonly #stopped: AbortSignal;

  constructor(session: QuerySession, stopped: AbortSignal) {
    this.session = session;
    this.declaredTypes = parseDeclaredTypes(session.index);
    this.#stopped = stopped;
  }

  names(): ReturnType<QuerySession['names']> {
    this.#stopped.throwIfAborted();
    return this.session.names();
  }

  /** Streams the rows, so that a result too large to hold is refused before it is held. */
  async rows(sql: string): Promise<DuckDBValue[][]> {
    const rows: DuckDBValue[][] = [];
    let size = 0;
    this.#stopped.throwIfAborted();
    try {
      await this.session.connection.stream(sql, (chunk) => {
        for (const row of chunk.getRows()) {
          for (const value of row)
            size += typeof value === 'string' || typeof value === 'object' ? String(value).length + 8 : 8;
          if (size > MAX_RESULT_SIZE) {
            throw new QueryError(
              'limit',
              `The result is over ${MAX_RESULT_SIZE >> 20} MB. Ask for fewer rows or columns.`,
            );
          }
          rows.push(row);
        }
      });
    } catch (error) {
      this.#stopped.throwIfAborted();
      throw error instanceof QueryError || error instanceof StoreError ? error : explain(error);
    }
    // An interrupted stream may simply end.
    this.#stopped.throwIfAborted();
    return rows;
  }
}

export async function execute<T>(
  logs: LogStore,
  request: HistogramRequest,
  range: TimeRange,
  work: (execution: Execution) => Promise<T>,
): Promise<T> {
  const { project, logstore, signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = request;
  const session = await logs.openQuery({ project, logstore }, range);
  const stopper = new AbortController();
  const stop = (reason: QueryError) => {
    stopper.abort(reason);
    session.connection.interrupt();
  };
  const cancel = () => stop(new QueryError('cancelled', 'The query was cancelled.'));
  const timer = setTimeout(
    () =>
      stop(new QueryError('timeout', `The query ran for over ${timeoutSeconds} s. Narrow its time range or search.`)),
    timeoutSeconds * 1000,
  );
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    return await work(new Execution(session, stopper.signal));
  } catch (error) {
    stopper.signal.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
    clearTimeout(timer);
    await session.close();
  }
}

/** DuckDB's message starts with its kind, and goes on to quote SQL that the user never wrote. */
function explain(cause: unknown): Error {
  const message = cause instanceof Error ? cause.message : String(cause);
  const [, own, closed] = message.split(FAILURE_MARK);
  if (closed !== undefined && message.startsWith('Conversion')) return new QueryError('failed', `${own}.`, { cause });
  const [, kind, text = message] = /^(?:([\w ]+) Error: )?(.*)/.exec(message) ?? [];
  if (kind === 'Out of Memory') {
    return new QueryError(
      'limit',
      'The query needs more memory than the store allows. Narrow its time range or search.',
      { cause },
    );
  }
  if (text.startsWith('Division by zero')) return new QueryError('failed', 'Division by zero.', { cause });
  if (kind === 'IO' || kind === 'FATAL') return new StoreError('storage', text, { cause });
  return new QueryError(kind === 'Binder' || kind === 'Parser' ? 'invalid' : 'failed', text, { cause });
}

import { z } from 'zod';
import { MOST_SEARCH_ROWS } from '../protocol/shapes.ts';
import { DEFAULT_ROWS } from '../query/limits.ts';
import { isBareSql, splitQuery } from '../query/split.ts';
import type { Channel } from './channel.ts';
import { RemoteError } from './errors.ts';
import { logstorePlace } from './names.ts';
import type { Answer, Bucket, Query, Row, Search } from './types.ts';

const LONG_PAGE = 20_000;
/** The service's own limit is 55. */
const QUERY_SECONDS = 70;
const TRIES_TO_COMPLETE = 5;
/** The cloud reads a time as a signed 32-bit number. */
const CLOUD_LAST_TIME = 2 ** 31 - 1;

const logsReply = z.object({
  meta: z.object({
    progress: z.string(),
    keys: z.array(z.string()).nullish(),
    limited: z.number().nullish(),
    missingFields: z.array(z.string()).optional(),
  }),
  // Rows are passed on as they are: a copy would lose a field named `__proto__`.
  data: z.custom<Row[]>(Array.isArray).nullish(),
});
const histogramReply = z.array(z.object({ from: z.number(), to: z.number(), count: z.number() }));

async function rangeOf(channel: Channel, { from, to }: Search) {
  return { from, to: (await channel.isCloud()) ? Math.min(to, CLOUD_LAST_TIME) : to };
}

async function getLogs(channel: Channel, request: Query, signal: AbortSignal | undefined) {
  const { query, limit = MOST_SEARCH_ROWS, offset, reverse } = request;
  const page = limit > MOST_SEARCH_ROWS ? { line: MOST_SEARCH_ROWS, longLine: limit } : { line: limit };
  const body = { ...(await rangeOf(channel, request)), query, ...page, offset, reverse };
  const place = logstorePlace(request, '/logs');
  for (let tries = 1; ; tries++) {
    const { meta, data } = await channel.read(
      { action: 'GetLogsV2', method: 'POST', ...place, body, seconds: QUERY_SECONDS, signal },
      logsReply,
    );
    const complete = meta.progress === 'Complete';
    if (complete || tries === TRIES_TO_COMPLETE) return { meta, rows: data ?? [], complete };
  }
}

/** The first `limit` events of a plain search, a page at a time. */
export async function* pages(
  channel: Channel,
  request: Query & { limit: number },
  signal: AbortSignal | undefined,
): AsyncGenerator<Pick<Answer, 'rows' | 'complete' | 'cut'>> {
  let pageSize = (await channel.isCloud()) ? MOST_SEARCH_ROWS : LONG_PAGE;
  let { from, to, offset = 0, limit: wanted } = request;
  for (;;) {
    // One more than is wanted tells whether any are left.
    const limit = Math.min(pageSize, wanted + 1);
    const page = await getLogs(channel, { ...request, from, to, offset, limit }, signal).catch((error: unknown) => {
      // A page of large events may pass the service's limit on a result's size.
      if (limit === 1 || !(error instanceof RemoteError) || error.code !== 'QueryTooLarge') throw error;
    });
    if (!page) {
      pageSize = Math.ceil(limit / 10);
      continue;
    }
    const { rows, complete } = page;
    const cut = rows.length > wanted;
    yield { rows: rows.slice(0, wanted), complete, cut };
    // A service that knows no `longLine` gives a usual page.
    if (cut || rows.length < Math.min(limit, MOST_SEARCH_ROWS)) return;
    wanted -= rows.length;
    // An offset costs the service as much as the rows that it skips, so the range is narrowed where it can be.
    const last = rows.at(-1)?.__time__;
    const firstOfLast = rows.findIndex((row) => row.__time__ === last);
    offset = firstOfLast === 0 ? offset + rows.length : rows.length - firstOfLast;
    if (firstOfLast === 0) continue;
    if (request.reverse) to = Number(last) + 1;
    else from = Number(last);
  }
}

function namesIn(rows: readonly Row[]): string[] {
  const names = new Set<string>();
  for (const row of rows) for (const name in row) names.add(name);
  return [...names];
}

export async function runQuery(channel: Channel, request: Query, signal: AbortSignal | undefined): Promise<Answer> {
  const { project, logstore, from, to, query, limit = DEFAULT_ROWS } = request;
  if (splitQuery(query).sql !== undefined) {
    // Another service may take SQL alone for a search.
    const piped = isBareSql(query) ? `* | ${query}` : query;
    const { meta, rows, complete } = await getLogs(channel, { project, logstore, from, to, query: piped }, signal);
    const cut = Boolean(meta.limited) && rows.length === meta.limited;
    const { keys, missingFields } = meta;
    const columns = keys?.length ? keys : namesIn(rows);
    return { columns, rows, hasSql: true, cut, complete, ...(missingFields && { missingFields }) };
  }
  const found = [];
  for await (const page of pages(channel, { ...request, limit }, signal)) found.push(page);
  const rows = found.flatMap((page) => page.rows);
  const [cut, complete] = [found.some((page) => page.cut), found.every((page) => page.complete)];
  return { columns: namesIn(rows), rows, hasSql: false, cut, complete };
}

export async function countOverTime(
  channel: Channel,
  request: Search,
  signal: AbortSignal | undefined,
): Promise<Bucket[]> {
  const query = { type: 'histogram', ...(await rangeOf(channel, request)), query: splitQuery(request.query).search };
  return channel.read(
    { action: 'GetHistograms', method: 'GET', ...logstorePlace(request), query, seconds: QUERY_SECONDS, signal },
    histogramReply,
  );
}

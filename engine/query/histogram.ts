import type { LogStore } from '../store/index.ts';
import { execute } from './execution.ts';
import { checkRequest, eventFilter } from './request.ts';
import { splitQuery } from './split.ts';
import type { Bucket, HistogramRequest } from './types.ts';

const MAX_BUCKETS = 60;
const DAY = 86_400;
const ROUND_WIDTHS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

/** Counts a search's events in buckets of a round width, which cover the range exactly: the two at its ends may be narrower. */
export async function histogram(logs: LogStore, request: HistogramRequest): Promise<Bucket[]> {
  checkRequest(request);
  const { from, to } = request;
  const filter = eventFilter(splitQuery(request.query).search, request.topic);
  const least = (to - from) / MAX_BUCKETS;
  const width = ROUND_WIDTHS.find((round) => round >= least) ?? Math.ceil(least / DAY) * DAY;
  const rows = await execute(logs, request, { from, to }, (execution) =>
    execution.rows(
      `SELECT __time__ - __time__ % ${width}, count(*) FROM (${execution.session.relation}) WHERE ${filter(execution.declaredTypes)} GROUP BY 1`,
    ),
  );
  const counts = new Map(rows.map(([start, count]) => [Number(start), Number(count)]));
  const buckets: Bucket[] = [];
  for (let start = from - (from % width); Math.max(start, from) < to; start += width) {
    buckets.push({ from: Math.max(start, from), to: Math.min(start + width, to), count: counts.get(start) ?? 0 });
  }
  return buckets;
}

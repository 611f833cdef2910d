import { formatTime } from '../time.ts';
import type { Point } from './plot.ts';

const DAY_SECONDS = 86_400;
const MONTH_SECONDS = 30.44 * DAY_SECONDS;
/** Past this many points, a gap gets a single empty one, which still breaks a line. */
const MAX_FILLED_POINTS = 2000;

const getGcd = (a: number, b: number): number => (b ? getGcd(b, a % b) : a);

/** The unit in which the gaps are whole numbers. Months, and days on which the clocks change, vary in length. */
function getUnitSeconds(minGap: number): number {
  if (minGap >= 27 * DAY_SECONDS) return MONTH_SECONDS;
  return minGap >= DAY_SECONDS - 3600 ? DAY_SECONDS : 0.001;
}

/**
 * Adds an empty point for each time bucket that has no row, so that a chart shows the gap. `points` are in time order.
 * The times of single events, which follow no interval, are left as they are.
 */
export function fillTimeGaps(points: readonly Point[]): readonly Point[] {
  const gaps = points.slice(1).map(({ at }, index) => at - (points[index] as Point).at);
  const minGap = gaps.reduce((min, gap) => (gap > 0 ? Math.min(min, gap) : min), Infinity);
  const unit = getUnitSeconds(minGap);
  const unitCounts = gaps.map((gap) => Math.round(gap / unit));
  const interval = unitCounts.reduce(getGcd, 0);
  if (!interval) return points;
  const bucketCounts = unitCounts.map((count) => count / interval);
  const isIrregular = interval * unit <= 1 && bucketCounts.filter((count) => count > 1).length > gaps.length / 2;
  if (isIrregular) return points;
  const maxBuckets = bucketCounts.reduce((sum, count) => sum + count, 0) > MAX_FILLED_POINTS ? 2 : Infinity;
  return points.flatMap((point, index) => {
    const bucketCount = Math.min(bucketCounts[index] ?? 1, maxBuckets);
    const missing = Array.from({ length: Math.max(0, bucketCount - 1) }, (_, offset): Point => {
      const at = point.at + ((gaps[index] ?? 0) * (offset + 1)) / bucketCount;
      const isExact = unit < DAY_SECONDS && bucketCount === bucketCounts[index];
      return { label: isExact ? formatTime(at) : 'No rows', at, values: [], texts: [] };
    });
    return [point, ...missing];
  });
}

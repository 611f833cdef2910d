import { invalid } from '../../errors.ts';
import type { Call, Gather } from '../call.ts';
import { refusingNan } from '../nan.ts';
import { arrayOf, bigint, boolean, double, duckType, failIf, literal, type Type, type Value } from '../value.ts';
import { sumWide, widenIntegerSum } from '../wide-number.ts';
import { aggregate, windowed } from './define.ts';

const MAX_SECONDS_AGO = 2 ** 32;
const MAX_TOP = 10_000;
const MAX_HISTOGRAM_BUCKETS = 1000;

const first = (call: Call) => call.value(0);
const keepingType = (name: string) => (call: Call, gather: Gather) => ({
  sql: gather(name, [first(call).sql]),
  type: first(call).type,
});
const ofDoubles = (name: string) => (call: Call, gather: Gather) =>
  double(
    gather(
      name,
      call.args.map((_, i) => call.double(i)),
    ),
  );
const rankedBy = (key: Value, call: Call, gather: Gather, result: Value) =>
  refusingNan(call.name, key.type, () => gather('max', [key.sql]), result);
/** With a count after `args`, an array of that many results. */
function top(call: Call, gather: Gather, name: string, args: string[], type: Type): Value {
  if (!call.has(args.length)) return { sql: gather(name, args), type };
  return arrayOf({ sql: gather(name, [...args, String(call.constantInteger(args.length, 1, MAX_TOP))]), type });
}
const extreme = (name: string) => (call: Call, gather: Gather) => {
  const key = call.ordered(0);
  return rankedBy(key, call, gather, top(call, gather, name, [key.sql], key.type));
};
const atExtreme = (name: string) => (call: Call, gather: Gather) => {
  const key = call.ordered(1);
  const { sql, type } = first(call);
  // DuckDB skips a row whose x is NULL, but not one whose x is in a list.
  const boxed = top(call, gather, name, [`[${sql}]`, key.sql], type);
  return rankedBy(key, call, gather, { ...boxed, sql: call.has(2) ? `flatten(${boxed.sql})` : `${boxed.sql}[1]` });
};

function percentile(call: Call, gather: Gather): Value {
  const { sql, type } = call.exactNumber(0);
  const { constant } = call.value(1);
  const parts = [constant]
    .flat()
    .map((part) => (typeof part === 'number' || typeof part === 'bigint' ? Number(part) : Number.NaN));
  if (parts.length === 0 || !parts.every((part) => part >= 0 && part <= 1)) {
    throw invalid('A percentile must be a constant from 0 to 1, or an array of them.');
  }
  const result = Array.isArray(constant)
    ? arrayOf({ sql: gather('quantile_disc', [sql, `[${parts}]`]), type })
    : { sql: gather('quantile_disc', [sql, `${parts}`]), type };
  return rankedBy({ sql, type }, call, gather, result);
}

/** With more values than buckets, Presto merges them in a way that depends on the order in which it reads rows. */
function numericHistogram(call: Call, gather: Gather): Value {
  const most = call.constantInteger(0, 2, MAX_HISTOGRAM_BUCKETS);
  const counts = gather('histogram', [call.double(1)]);
  const type: Type = { kind: 'map', key: { kind: 'double' }, of: { kind: 'double' } };
  return failIf(
    `cardinality(${counts}) > ${most}`,
    'numeric_histogram is not supported with more distinct values than buckets. Choose a width, as in histogram(floor(x / 10) * 10)',
    { sql: `CAST(${counts} AS ${duckType(type)})`, type },
  );
}

function compare(call: Call, gather: Gather): Value {
  const at = (secondsAgo: number) => gather('any_value', [call.double(0)], { secondsAgo });
  const current = at(0);
  const past = call.args.slice(1).map((_, i) => at(call.constantInteger(i + 1, 1, MAX_SECONDS_AGO)));
  return arrayOf(
    double(`[${[current, ...past, ...past.map((then) => `${current} / nullif(${then}, 0)`)].join(', ')}]`),
  );
}

const neighbour = (name: string) => (call: Call, gather: Gather) => {
  const {
    sqls: [value = '', fallback = ''],
    type,
  } = call.unified([first(call), call.args[2] ?? literal(null)]);
  const distance = call.has(1) ? call.constantInteger(1, 0, 2 ** 31) : 1;
  return { sql: gather(name, [value, String(distance), fallback]), type };
};

export const AGGREGATES = [
  aggregate('count([x])', 'Counts rows, or values that are not NULL.', (call, gather) =>
    bigint(
      gather(
        'count',
        call.args.map(({ sql }) => sql),
      ),
    ),
  ),
  aggregate('count_if(condition)', 'Counts rows where the condition holds.', (call, gather) =>
    bigint(gather('count', [`nullif(${call.condition(0)}, false)`])),
  ),
  aggregate('approx_distinct(x[, error])', 'Counts distinct values, exactly.', (call, gather) =>
    bigint(gather('count', [`DISTINCT ${first(call).sql}`])),
  ),
  aggregate('sum(x)', 'The sum. That of whole numbers is whole.', (call, gather) => {
    const value = call.exactNumber(0);
    const { sql, type } = value;
    if (type.kind === 'wide') return sumWide(call.context, value, (part) => gather('sum', [part]));
    if (type.kind === 'bigint' && type.sumMayOverflow) return widenIntegerSum(call.context, gather('sum', [sql]));
    return { sql: `CAST(${gather('sum', [sql])} AS ${type.kind})`, type };
  }),
  aggregate('avg(x)', 'The mean.', ofDoubles('avg')),
  aggregate('min(x[, n])', 'The least value, or an array of the least n.', extreme('min')),
  aggregate('max(x[, n])', 'The greatest value, or an array of the greatest n.', extreme('max')),
  aggregate('min_by(x, y[, n])', 'The x of the row, or n rows, with the least y.', atExtreme('arg_min')),
  aggregate('max_by(x, y[, n])', 'The x of the row, or n rows, with the greatest y.', atExtreme('arg_max')),
  aggregate('arbitrary(x)', 'Any value that is not NULL.', keepingType('any_value')),
  aggregate('array_agg(x)', 'All values, as an array.', (call, gather) => arrayOf(keepingType('list')(call, gather))),
  aggregate('bool_and|every(condition)', 'Whether it holds in every row.', (call, gather) =>
    boolean(gather('bool_and', [call.condition(0)])),
  ),
  aggregate('bool_or(condition)', 'Whether it holds in any row.', (call, gather) =>
    boolean(gather('bool_or', [call.condition(0)])),
  ),
  aggregate('stddev|stddev_samp(x)', "A sample's standard deviation.", ofDoubles('stddev_samp')),
  aggregate('stddev_pop(x)', "A population's standard deviation.", ofDoubles('stddev_pop')),
  aggregate('variance|var_samp(x)', "A sample's variance.", ofDoubles('var_samp')),
  aggregate('var_pop(x)', "A population's variance.", ofDoubles('var_pop')),
  aggregate('covar_samp(y, x)', "A sample's covariance.", ofDoubles('covar_samp')),
  aggregate('covar_pop(y, x)', "A population's covariance.", ofDoubles('covar_pop')),
  aggregate('approx_percentile(x, p)', 'The value at p, from 0 to 1; p may be an array.', percentile),
  aggregate('histogram(x)', 'A map from each value to its count.', (call, gather) => {
    const type: Type = { kind: 'map', key: first(call).type, of: { kind: 'bigint' } };
    return { sql: `CAST(${gather('histogram', [first(call).sql])} AS ${duckType(type)})`, type };
  }),
  aggregate(
    'numeric_histogram(buckets, x)',
    'A map from each number to its count, if there are no more than buckets.',
    numericHistogram,
  ),
  aggregate('compare(x, seconds, ...)', 'An array of x now, x that long ago, and their ratio.', compare),

  windowed('row_number()', "The row's number, from 1.", (_, gather) => bigint(gather('row_number', []))),
  windowed('rank()', "The row's rank, with gaps after ties.", (_, gather) => bigint(gather('rank', []))),
  windowed('dense_rank()', "The row's rank, without gaps.", (_, gather) => bigint(gather('dense_rank', []))),
  windowed('percent_rank()', "The row's rank, from 0 to 1.", ofDoubles('percent_rank')),
  windowed('cume_dist()', 'The share of rows up to this one.', ofDoubles('cume_dist')),
  windowed('ntile(n)', 'Which of n equal parts the row is in.', (call, gather) =>
    bigint(gather('ntile', [call.integer(0)])),
  ),
  windowed('lag(x[, rows, default])', 'The x of an earlier row.', neighbour('lag')),
  windowed('lead(x[, rows, default])', 'The x of a later row.', neighbour('lead')),
  windowed('first_value(x)', "The x of the frame's first row.", keepingType('first_value')),
  windowed('nth_value(x, n)', "The x of the frame's nth row, from 1.", (call, gather) => ({
    sql: gather('nth_value', [first(call).sql, String(call.constantInteger(1, 1, 2 ** 31))]),
    type: first(call).type,
  })),
  windowed('last_value(x)', "The x of the frame's last row.", keepingType('last_value')),
];

import type { Call } from '../call.ts';
import { unifyOperands, unifyOrdered } from '../coerce.ts';
import { nanAsNull, refusingNan } from '../nan.ts';
import { boolean, double, inPlace, literal, orNull, type Value } from '../value.ts';
import { applyWideOperator, computeWide } from '../wide-number.ts';
import { scalar } from './define.ts';

export const arithmetic =
  (symbol: string) =>
  (call: Call): Value => {
    const {
      sqls: [a, b],
      type,
    } = unifyOperands(call.context, [call.exactNumber(0), call.exactNumber(1)], call.name);
    if (type.kind === 'wide') return applyWideOperator(call.context, `${a}`, symbol, `${b}`, type.integers);
    return { sql: `(${a} ${symbol === '/' && type.kind === 'bigint' ? '//' : symbol} ${b})`, type };
  };

const ofDoubles = (name: string) => (call: Call) =>
  double(`${name}(${call.args.map((_, i) => call.double(i)).join(', ')})`);

/** Applies a DuckDB function that takes integers and doubles to the first argument, and keeps its type. */
function applyKeepingType(call: Call, apply: (operand: string, kind: 'integer' | 'double') => string): Value {
  const { sql, type } = call.exactNumber(0);
  if (type.kind === 'wide')
    return computeWide(call.context, [sql], type.integers, ([operand], kind) => apply(`${operand}`, kind));
  return { sql: apply(sql, type.kind === 'bigint' ? 'integer' : 'double'), type };
}

/** For what leaves a whole number as it is. */
const rounding = (name: string) => (call: Call) =>
  applyKeepingType(call, (operand, kind) => (kind === 'integer' ? operand : `${name}(${operand})`));

const extreme = (name: string) => (call: Call) => {
  const { sqls, type } = unifyOrdered(call.context, call.args, call.name);
  return call.using(`[${sqls.join(', ')}]`, (list) =>
    refusingNan(call.name, type, () => `list_max(${list})`, {
      sql: `(CASE WHEN list_count(${list}) = ${sqls.length} THEN ${name}(${list}) END)`,
      type,
    }),
  );
};

export const MATH = [
  scalar('abs(x)', 'The size of x.', (call) => applyKeepingType(call, (operand) => `abs(${operand})`)),
  scalar('sign(x)', '-1, 0 or 1.', (call) => {
    const { sql, type } = call.number(0);
    return call.using(sql, (x) => ({ sql: `if(isnan(${x}), ${x}, sign(${x}))`, type }));
  }),
  scalar('round(x[, digits])', 'Rounds, with halves going away from zero.', (call) => {
    const digits = `CAST(${call.has(1) ? call.integer(1) : 0} AS INTEGER)`;
    return applyKeepingType(call, (operand) => `round(${operand}, ${digits})`);
  }),
  scalar('floor(x)', 'Rounds down.', rounding('floor')),
  scalar('ceil|ceiling(x)', 'Rounds up.', rounding('ceil')),
  scalar('truncate(x)', 'Rounds toward zero.', rounding('trunc')),
  scalar('mod(x, y)', 'The remainder of x / y.', arithmetic('%')),
  scalar('pow|power(x, y)', 'x to the power y.', ofDoubles('pow')),
  scalar('sqrt(x)', 'The square root.', ofDoubles('sqrt')),
  scalar('cbrt(x)', 'The cube root.', ofDoubles('cbrt')),
  scalar('exp(x)', 'e to the power x.', ofDoubles('exp')),
  scalar('ln(x)', 'The natural logarithm.', ofDoubles('ln')),
  scalar('log2(x)', 'The logarithm to base 2.', ofDoubles('log2')),
  scalar('log10(x)', 'The logarithm to base 10.', ofDoubles('log10')),
  scalar('pi()', 'The number π.', ofDoubles('pi')),
  scalar('is_nan(x)', 'Whether x is NaN.', (call) => boolean(`isnan(${call.double(0)})`)),
  scalar('is_finite(x)', 'Whether x is neither infinite nor NaN.', (call) => boolean(`isfinite(${call.double(0)})`)),
  scalar('greatest(x, ...)', 'The greatest argument; NULL if any is.', extreme('list_max')),
  scalar('least(x, ...)', 'The least argument; NULL if any is.', extreme('list_min')),
];

export const CONDITIONALS = [
  scalar('if(condition, then[, otherwise])', 'Chooses between two values.', (call) => {
    const { sqls, type } = call.unified([call.value(1), call.args[2] ?? literal(null)]);
    return { sql: `(CASE WHEN ${call.condition(0)} THEN ${sqls[0]} ELSE ${sqls[1]} END)`, type };
  }),
  scalar('coalesce(x, y, ...)', 'The first argument that is not NULL.', (call) => {
    const { sqls, type } = call.unified();
    const lazy = sqls.map((sql, i) =>
      i > 0 && call.value(i).constant === undefined ? inPlace(call.context, sql) : sql,
    );
    return { sql: `coalesce(${lazy.join(', ')})`, type };
  }),
  scalar('nullif(x, y)', 'NULL if x equals y, else x.', (call) =>
    call.using(call.value(0).sql, (sql) => {
      const { type } = call.value(0);
      const {
        sqls: [x = '', y],
        type: common,
      } = call.unified([{ sql, type }, call.value(1)]);
      return {
        sql: `(CASE WHEN ${nanAsNull(x, common)} = ${y} THEN NULL ELSE ${sql} END)`,
        type,
      };
    }),
  ),
  scalar('try(x)', 'NULL if x fails.', (call) => orNull(call.context, call.value(0))),
];

/*
 * A wide number holds any double, and any integer of up to 38 digits exactly. It is a STRUCT of
 *
 *   nearest   DOUBLE    the nearest double
 *   residual  HUGEINT   the number minus `nearest`; 0 below 2^53, where a double holds every integer
 *
 * Each number has one representation, and structs compare member by member, so DuckDB's own comparisons, sorting,
 * grouping and joins are exact. It is slower than BIGINT and DOUBLE, and is used only where both would lose digits.
 */

import { NUMBER_PATTERN } from './number-text.ts';
import {
  type Context,
  double,
  failIf,
  getIntegerShare,
  type IntegerShare,
  using,
  type Value,
  varchar,
} from './value.ts';

const FIRST_INEXACT = 2 ** 53;
/** 100 million integers below this add up within a HUGEINT. */
const MAX_EXACT_SUMMAND = '1e30';
/** As in JavaScript, a number that a double spells exactly is printed with an exponent from here on. */
const MIN_EXPONENT_FORM = '1e21';

const createWide = (sql: string, integers: IntegerShare): Value => ({ sql, type: { kind: 'wide', integers } });
const getNearest = (wide: string) => `struct_extract(${wide}, 'nearest')`;

/** A HUGEINT; NULL for a fraction, and beyond its range. */
const getInteger = (wide: string) =>
  `(CASE WHEN ${getNearest(wide)} = trunc(${getNearest(wide)}) THEN TRY_CAST(${getNearest(wide)} AS HUGEINT) + struct_extract(${wide}, 'residual') END)`;

function convertText(context: Context, sql: string, guard: (text: string) => string, integers: IntegerShare): Value {
  return using(context, sql, (text) => {
    const nearest = `TRY_CAST(${text} AS DOUBLE)`;
    const residual = `CASE WHEN abs(${nearest}) < ${FIRST_INEXACT} THEN 0
      ELSE coalesce(TRY_CAST(${text} AS HUGEINT) - TRY_CAST(${nearest} AS HUGEINT), 0) END`;
    return createWide(`(CASE WHEN ${guard(text)} THEN {'nearest': ${nearest}, 'residual': ${residual}} END)`, integers);
  });
}

/** NULL unless `sql` is the text of a number. */
export const parseWide = (context: Context, sql: string, integers: IntegerShare): Value =>
  convertText(context, sql, (text) => `regexp_full_match(${text}, ${NUMBER_PATTERN})`, integers);

/** From a DuckDB number or its text. A double counts as its shortest spelling, so that 1e30 equals "1e30". */
export const convertNumber = (context: Context, sql: string, integers: IntegerShare): Value =>
  convertText(context, `CAST(${sql} AS VARCHAR)`, (text) => `${text} IS NOT NULL`, integers);

/** `value` is a number of any kind. */
export function toWide(context: Context, value: Value): Value {
  return value.type.kind === 'wide' ? value : convertNumber(context, value.sql, getIntegerShare(value.type));
}

/** A wide number as the nearest double. Any other value is returned unchanged. */
export function narrowWide(value: Value): Value {
  const { sql, type } = value;
  return type.kind === 'wide' ? { sql: getNearest(sql), type: { kind: 'double', integers: type.integers } } : value;
}

/** Rounds a fraction, and fails beyond 64 bits. */
export const wideToBigint = (context: Context, { sql }: Value): string =>
  using(context, sql, (wide) =>
    double(`CAST(coalesce(${getInteger(wide)}, CAST(round(${getNearest(wide)}) AS HUGEINT)) AS BIGINT)`),
  ).sql;

/** Integers keep all their digits. `formatDouble` formats the other numbers. */
export function formatWide(context: Context, { sql, type }: Value, formatDouble: (sql: string) => string): Value {
  return using(context, sql, (wide) => {
    const [nearest, integer] = [getNearest(wide), getInteger(wide)];
    const hasExponent = `abs(${nearest}) >= ${MIN_EXPONENT_FORM} AND TRY_CAST(CAST(${nearest} AS VARCHAR) AS HUGEINT) = ${integer}`;
    const isShort = getIntegerShare(type) ? 'false' : `abs(${nearest}) < ${FIRST_INEXACT}`;
    return varchar(
      `(CASE WHEN ${integer} IS NULL OR ${isShort} OR ${hasExponent} THEN ${formatDouble(nearest)} ELSE CAST(${integer} AS VARCHAR) END)`,
    );
  });
}

/** Applies `operation` to HUGEINTs where every operand is an integer and the result fits, and otherwise to doubles. */
export function computeWide(
  context: Context,
  operands: readonly string[],
  integers: IntegerShare,
  operation: (operands: string[], kind: 'integer' | 'double') => string,
): Value {
  const list = context.newName();
  const compute = (names: string[]) =>
    `coalesce(CAST(TRY(${operation(names.map(getInteger), 'integer')}) AS VARCHAR), CAST(${operation(names.map(getNearest), 'double')} AS VARCHAR))`;
  const text = compute(operands.map((_, index) => `${list}[${index + 1}]`));
  return convertNumber(context, `list_transform([[${operands.join(', ')}]], lambda ${list}: ${text})[1]`, integers);
}

/** Division is that of integers, and fails on a zero divisor, only where `integers` is `all`. */
export function applyWideOperator(
  context: Context,
  a: string,
  symbol: string,
  b: string,
  integers: IntegerShare,
): Value {
  return computeWide(context, [a, b], integers, ([x, y], kind) => {
    const result = `(${x} ${symbol} ${y})`;
    if (kind === 'double') {
      const isIntegerDivision = integers === 'all' && (symbol === '/' || symbol === '%');
      return isIntegerDivision ? failIf(`${y} = 0`, 'Division by zero', double(result)).sql : result;
    }
    if (symbol !== '/') return result;
    if (integers === 'all') return `(${x} // ${y})`;
    // From 2^53 on, the integer quotient is nearer than a double can be.
    return `(CASE WHEN ${x} % ${y} = 0 OR abs(${x} // ${y}) >= ${FIRST_INEXACT} THEN ${x} // ${y} END)`;
  });
}

/** Adds the integers exactly and the other numbers as doubles. `addSum` gives the column that holds an aggregate. */
export function sumWide(context: Context, { sql, type }: Value, addSum: (sql: string) => string): Value {
  const sumEach = (getPart: (integer: string, nearest: string) => string) =>
    addSum(
      using(context, sql, (wide) => {
        const nearest = getNearest(wide);
        return double(
          getPart(`(CASE WHEN abs(${nearest}) < ${MAX_EXACT_SUMMAND} THEN ${getInteger(wide)} END)`, nearest),
        );
      }).sql,
    );
  const integerSum = `coalesce(${sumEach((integer) => integer)}, 0)`;
  const otherSum = sumEach((integer, nearest) => `(CASE WHEN ${integer} IS NULL THEN ${nearest} ELSE 0 END)`);
  const total = `(${integerSum} + ${otherSum})`;
  const exactTotal = `TRY(${integerSum} + CAST(CAST(${otherSum} AS VARCHAR) AS HUGEINT))`;
  const text = `coalesce(CASE WHEN abs(${total}) >= ${FIRST_INEXACT} THEN CAST(${exactTotal} AS VARCHAR) END, CAST(${total} AS VARCHAR))`;
  return convertNumber(context, text, getIntegerShare(type));
}

/** The sum of bigints, where it may pass 64 bits. */
export const widenIntegerSum = (context: Context, sum: string): Value => convertNumber(context, sum, 'all');

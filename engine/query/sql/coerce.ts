import { invalid } from '../errors.ts';
import { countNumbers, EMPTY_PROFILE, mergeProfiles, profileConstant } from './field-profile.ts';
import { BLANKS, parseBigint, parseDouble } from './number-text.ts';
import {
  type Context,
  duckType,
  eachItem,
  type FieldProfile,
  fieldsOf,
  getDeclaredField,
  getIntegerShare,
  isNumber,
  type Type,
  typeName,
  type Value,
} from './value.ts';
import { convertNumber, narrowWide, parseWide, toWide } from './wide-number.ts';
import { instantOf } from './zone.ts';

/** A double holds every integer of this many digits. */
const MAX_DOUBLE_DIGITS = 15;

/** Beside a field, a number or a blank in quotes counts as one of the field's values: `coalesce(size, '0')`. */
function besideFields(values: readonly Value[]): readonly Value[] {
  if (!values.some(({ type }) => fieldsOf(type) || getDeclaredField(type))) return values;
  return values.map((value) => {
    const profile = typeof value.constant === 'string' && profileConstant(value.constant);
    return profile ? { ...value, type: { kind: 'varchar', fields: [], constants: [profile] } } : value;
  });
}

/** Undefined for a value that is not a field's text. */
function getProfile(context: Context, type: Type): FieldProfile | undefined {
  if (type.kind !== 'varchar' || !type.fields) return undefined;
  const profiles = [...type.fields.map((field) => context.getProfile(field)), ...(type.constants ?? [])];
  return profiles.reduce(mergeProfiles, EMPTY_PROFILE);
}

/**
 * A field's text as a number, in which what is no number is NULL. Any other value stays as it is.
 * The type is the cheapest that holds each of the field's numbers, and their sum, without losing an integer's digits.
 */
export function asNumber(context: Context, value: Value): Value {
  const profile = getProfile(context, value.type);
  if (!profile) return value;
  for (const field of fieldsOf(value.type) ?? []) {
    const own = context.getProfile(field);
    if (own.textCount > 0 && countNumbers(own) === 0)
      throw invalid(`The field "${field}" is used as a number, but holds only text.`);
  }
  const { integerCount, decimalCount, blankCount, textCount, integerLength } = profile;
  const hasOthers = blankCount + textCount > 0;
  const maxSum = integerCount * 10 ** integerLength;
  if (decimalCount === 0 && Number.isFinite(integerLength)) {
    return {
      sql: hasOthers ? parseBigint(context, value.sql).sql : `TRY_CAST(${value.sql} AS BIGINT)`,
      type: { kind: 'bigint', isLong: integerLength > MAX_DOUBLE_DIGITS, sumMayOverflow: maxSum >= 2 ** 63 },
    };
  }
  const integers = decimalCount === 0 ? 'all' : integerCount > decimalCount ? 'most' : undefined;
  if (maxSum > Number.MAX_SAFE_INTEGER) return (hasOthers ? parseWide : convertNumber)(context, value.sql, integers);
  const sql = hasOthers ? parseDouble(context, value.sql).sql : `TRY_CAST(${value.sql} AS DOUBLE)`;
  return { sql, type: { kind: 'double', integers } };
}

/** What to order a value by: a field of numbers is ordered as numbers, and its other values are NULL. */
export function ordered(context: Context, value: Value): Value {
  const profile = getProfile(context, value.type);
  const hasNumbers = fieldsOf(value.type)?.some((field) => countNumbers(context.getProfile(field)) > 0);
  return hasNumbers && !profile?.isText ? asNumber(context, value) : value;
}

/** Whether `value` is the text of a field that has values other than numbers and blanks. */
export const hasTextValues = (context: Context, value: Value) => Boolean(getProfile(context, value.type)?.textCount);

/** The keys of an ORDER BY. In either direction, the other values of a field of numbers follow its numbers, in text order. */
export function getSortKeys(context: Context, value: Value, direction: string): string[] {
  const key = ordered(context, value);
  const profile = getProfile(context, value.type);
  const hasOthers = profile && isNumber(key.type) && profile.textCount + profile.blankCount > 0;
  const others = hasOthers ? [`(CASE WHEN ${key.sql} IS NULL THEN ${value.sql} END)`] : [];
  return [key.sql, ...others].map((sql) => `${sql} ${direction}`);
}

function getCommonNumberType(a: Type, b: Type): Type {
  const isLong = [a, b].some((type) => type.kind === 'bigint' && type.isLong);
  if (a.kind === 'bigint' && b.kind === 'bigint')
    return { kind: 'bigint', isLong, sumMayOverflow: a.sumMayOverflow || b.sumMayOverflow };
  const shares = [a, b].map(getIntegerShare);
  const integers = shares.includes(undefined) ? undefined : shares.includes('most') ? 'most' : 'all';
  return { kind: isLong || a.kind === 'wide' || b.kind === 'wide' ? 'wide' : 'double', integers };
}

/** The operands of arithmetic in one type. A plain double makes the result one, so it needs no wide number. */
export function unifyOperands(context: Context, operands: readonly Value[], user: string) {
  if (!operands.some(({ type }) => type.kind === 'double' && !type.integers)) return unify(context, operands, user);
  const sqls = operands.map((operand) => widened(context, narrowWide(operand), { kind: 'double' }));
  return { sqls, type: { kind: 'double' } satisfies Type };
}

function commonType(a: Type, b: Type): Type | undefined {
  if (a.kind === 'null' || b.kind === 'null') return a.kind === 'null' ? b : a;
  if (a.kind === 'varchar' && b.kind === 'varchar') {
    return {
      kind: 'varchar',
      fields: a.fields && b.fields && [...new Set([...a.fields, ...b.fields])],
      constants: [...(a.constants ?? []), ...(b.constants ?? [])],
    };
  }
  if (a.kind === 'array' && b.kind === 'array') {
    const of = commonType(a.of, b.of);
    return of && { kind: 'array', of };
  }
  if (isNumber(a) && isNumber(b)) return getCommonNumberType(a, b);
  if (typeName(a) === typeName(b)) return a;
  const kinds = [a.kind, b.kind];
  return kinds.includes('date') && kinds.includes('timestamp') ? { kind: 'timestamp' } : undefined;
}

function widened(context: Context, value: Value, type: Type): string {
  if (typeName(value.type) === typeName(type)) return value.sql;
  if (value.type.kind === 'array' && type.kind === 'array') {
    return eachItem(context, value.sql, value.type.of, (item) => ({
      sql: widened(context, item, type.of),
      type: type.of,
    })).sql;
  }
  if (type.kind === 'wide' && isNumber(value.type)) return toWide(context, value).sql;
  const sql = `CAST(${value.sql} AS ${duckType(type)})`;
  return value.type.kind === 'date' ? instantOf(sql, context.zone) : sql;
}

/** Brings values to one type, as Presto does: no text becomes a number, unless it is a field's. */
export function unify(context: Context, given: readonly Value[], user: string): { sqls: string[]; type: Type } {
  const texts = besideFields(given);
  const values = texts.some(({ type }) => isNumber(type)) ? texts.map((value) => asNumber(context, value)) : texts;
  let type: Type = { kind: 'null' };
  for (const value of values) {
    const common = commonType(type, value.type);
    if (!common) throw invalid(`${user} cannot mix ${typeName(type)} and ${typeName(value.type)}. Cast one of them.`);
    type = common;
  }
  return { sqls: values.map((value) => widened(context, value, type)), type };
}

/** As `unify`, for values that are ordered against each other. */
export function unifyOrdered(context: Context, values: readonly Value[], user: string) {
  const texts = besideFields(values);
  if (!texts.every(({ type }) => fieldsOf(type))) return unify(context, values, user);
  const numbers = texts.map((value) =>
    typeof value.constant === 'string' && !BLANKS.includes(value.constant)
      ? asNumber(context, value)
      : ordered(context, value),
  );
  return unify(context, numbers.every(({ type }) => isNumber(type)) ? numbers : values, user);
}

export function condition({ sql, type }: Value, user: string): string {
  if (type.kind === 'null') return 'CAST(NULL AS BOOLEAN)';
  if (type.kind !== 'boolean') throw invalid(`${user} needs a condition, not ${typeName(type)}.`);
  return sql;
}

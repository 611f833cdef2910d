import { sqlText } from '../../store/relation.ts';
import type { Constant } from './ast.ts';

/** How many of a column's numbers are written as integers. With either share, a whole number prints without `.0`. */
export type IntegerShare = 'all' | 'most' | undefined;

export type Type =
  | { kind: 'null' | 'boolean' | 'date' | 'json' }
  /**
   * `declaredField` is set for a field that the index declares as a number. `isLong` means that a double may not hold
   * a value, and `sumMayOverflow` that a bigint may not hold their sum.
   */
  | { kind: 'bigint'; declaredField?: string; isLong?: boolean; sumMayOverflow?: boolean }
  | { kind: 'double'; declaredField?: string; integers?: IntegerShare }
  /** See `wide-number.ts`. */
  | { kind: 'wide'; integers?: IntegerShare }
  /** With `fields`, it is the unchanged text of those fields or of the `constants` beside them, and may be used as a number. */
  | { kind: 'varchar'; fields?: readonly string[]; constants?: readonly FieldProfile[] }
  /** An instant, held in UTC. Without a zone of its own it is shown in the query's. */
  | { kind: 'timestamp'; zone?: string }
  | { kind: 'array'; of: Type }
  | { kind: 'map'; key: Type; of: Type };

/** An expression in DuckDB's SQL, safe to use as an operand, with its type in Presto. */
export interface Value {
  sql: string;
  type: Type;
  /** Set for a literal, and for an array of literals. */
  constant?: Constant | Constant[];
}

/** Statistics of a field's values in the time range. */
export interface FieldProfile {
  integerCount: number;
  decimalCount: number;
  /** Empty, `-` and `null`. */
  blankCount: number;
  /** Values that are neither numbers nor blank. */
  textCount: number;
  /** An upper bound on the digits of its integers; Infinity if one does not fit in 64 bits. */
  integerLength: number;
  /** It is ordered as text, even if some values are numbers. */
  isText: boolean;
}

export interface NameSource {
  /** A name that nothing else in the translation has. No name of the user's reaches DuckDB. */
  newName(): string;
}

/** What translating an expression needs to know of its query. */
export interface Context extends NameSource {
  readonly zone: string;
  /** In milliseconds. */
  readonly now: number;
  getProfile(field: string): FieldProfile;
}

const typed =
  (type: Type) =>
  (sql: string): Value => ({ sql, type });
export const boolean = typed({ kind: 'boolean' });
export const bigint = typed({ kind: 'bigint' });
export const double = typed({ kind: 'double' });
export const varchar = typed({ kind: 'varchar' });
export const json = typed({ kind: 'json' });
export const date = typed({ kind: 'date' });
export const timestamp = (sql: string, zone?: string): Value => ({ sql, type: { kind: 'timestamp', zone } });
export const arrayOf = ({ sql, type }: Value): Value => ({ sql, type: { kind: 'array', of: type } });

export function literal(constant: Constant): Value {
  if (constant === null) return { sql: 'NULL', type: { kind: 'null' }, constant };
  if (typeof constant === 'string') return { ...varchar(`CAST(${sqlText(constant)} AS VARCHAR)`), constant };
  if (typeof constant === 'boolean') return { ...boolean(String(constant)), constant };
  if (typeof constant === 'bigint' && BigInt.asIntN(64, constant) !== constant) {
    const type: Type = { kind: 'wide', integers: 'all' };
    const residual = constant - BigInt(Number(constant));
    return { sql: `CAST({'nearest': '${constant}', 'residual': '${residual}'} AS ${duckType(type)})`, type, constant };
  }
  if (typeof constant === 'bigint') return { ...bigint(`CAST(${constant} AS BIGINT)`), constant };
  return { ...double(`CAST('${constant}' AS DOUBLE)`), constant };
}

export const isNumber = ({ kind }: Type) => kind === 'bigint' || kind === 'double' || kind === 'wide';
export const getDeclaredField = (type: Type) => ('declaredField' in type ? type.declaredField : undefined);
export const getIntegerShare = (type: Type): IntegerShare =>
  type.kind === 'bigint' ? 'all' : 'integers' in type ? type.integers : undefined;
export const fieldsOf = (type: Type) => (type.kind === 'varchar' ? type.fields : undefined);

export function typeName(type: Type): string {
  if (type.kind === 'array') return `array(${typeName(type.of)})`;
  if (type.kind === 'wide') return 'wide number';
  return type.kind === 'map' ? `map(${typeName(type.key)}, ${typeName(type.of)})` : type.kind;
}

export function duckType(type: Type): string {
  if (type.kind === 'array') return `${duckType(type.of)}[]`;
  if (type.kind === 'map') return `MAP(${duckType(type.key)}, ${duckType(type.of)})`;
  if (type.kind === 'wide') return 'STRUCT(nearest DOUBLE, residual HUGEINT)';
  return type.kind === 'null' ? 'INTEGER' : type.kind.toUpperCase();
}

/** Marks both ends of a message of ours within one of DuckDB's. */
export const FAILURE_MARK = '§§';

/**
 * Fails the query where `fault` holds, with a message that may end in the text `shown`.
 * It does so by a cast that cannot succeed, as DuckDB does not allow `error()` within `try()`.
 */
export function failIf(fault: string, message: string, value: Value, shown?: string): Value {
  const detail = shown ? `': ', left(${shown}, 60), ` : '';
  const text = `concat(${sqlText(FAILURE_MARK + message)}, ${detail}'${FAILURE_MARK}')`;
  const failure = `CAST(CAST(CAST(${text} AS BIGINT) AS VARCHAR) AS ${duckType(value.type)})`;
  return { sql: `(CASE WHEN ${fault} THEN ${failure} ELSE ${value.sql} END)`, type: value.type };
}

/** Applies `change` to each item of a list. */
export function eachItem(context: Context, list: string, of: Type, change: (item: Value) => Value): Value {
  const name = context.newName();
  const { sql, type } = change({ sql: name, type: of });
  return arrayOf({ sql: `list_transform(${list}, lambda ${name}: ${sql})`, type });
}

/** DuckDB allows none in a lambda. */
const hasSubquery = (sql: string) => sql.includes('(SELECT ');

const SHORT_ENOUGH_TO_REPEAT = 120;

/** For a body that uses `sql` more than once: repeating it in nested calls would double the work at each level. */
export function using(context: NameSource, sql: string, body: (name: string) => Value): Value {
  if (sql.length <= SHORT_ENOUGH_TO_REPEAT) return body(sql);
  const name = context.newName();
  const result = body(name);
  if (hasSubquery(result.sql)) return body(sql);
  return { sql: `list_transform([${sql}], lambda ${name}: ${result.sql})[1]`, type: result.type };
}

/** Makes SQL unlike any other to DuckDB's optimizer, which would work out a repeated expression early, outside its TRY or COALESCE. */
export const inPlace = (context: Context, sql: string) =>
  hasSubquery(sql) ? sql : `list_transform(['${context.newName()}'], lambda unused: ${sql})[1]`;

/** NULL where the value fails. */
export function orNull(context: Context, { sql, type }: Value): Value {
  return { sql: `TRY(${inPlace(context, sql)})`, type };
}

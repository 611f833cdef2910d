import type { DuckDBValue } from '@duckdb/node-api';
import { floatRepr } from '../../python/float-text.ts';
import { cast, jsonText } from './cast.ts';
import { type Context, eachItem, getIntegerShare, isNumber, type Type, typeName, type Value } from './value.ts';
import { formatWide } from './wide-number.ts';

/** The value with each time, wide number and JSON in it as text, since the rules for those are in SQL. */
export function printable(context: Context, value: Value): Value {
  const { sql, type } = value;
  if (!/timestamp|date|json|wide/.test(typeName(type))) return value;
  const items = (list: string, of: Type) => eachItem(context, list, of, (item) => printable(context, item)).sql;
  if (type.kind === 'array') return { sql: items(sql, type.of), type };
  if (type.kind === 'map')
    return { sql: `map(${items(`map_keys(${sql})`, type.key)}, ${items(`map_values(${sql})`, type.of)})`, type };
  if (type.kind === 'wide') {
    return formatWide(
      context,
      value,
      (number) => `replace(replace(CAST(${number} AS VARCHAR), 'inf', 'Infinity'), 'nan', 'NaN')`,
    );
  }
  return type.kind === 'json' ? jsonText(context, sql) : cast(context, value, { kind: 'varchar' });
}

/** As SLS prints it: arrays and maps are JSON. */
export function print(value: DuckDBValue, type: Type): string {
  if (Number.isSafeInteger(value) && getIntegerShare(type)) return String(value);
  if (typeof value === 'number' && Number.isFinite(value)) return floatRepr(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if ('items' in value && type.kind === 'array') return `[${value.items.map((item) => printInJson(item, type.of))}]`;
  if (!('entries' in value) || !Array.isArray(value.entries) || type.kind !== 'map') return String(value);
  return `{${value.entries.map((entry) => `${JSON.stringify(print(entry.key, type.key))}:${printInJson(entry.value, type.of)}`)}}`;
}

function printInJson(value: DuckDBValue, type: Type): string {
  const text = print(value, type);
  const quoted = isNumber(type) ? /^-?(Infinity|NaN)$/.test(text) : typeof value === 'string' && type.kind !== 'json';
  return quoted ? JSON.stringify(text) : text;
}

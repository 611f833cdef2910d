import { sqlText } from '../../store/relation.ts';
import { unsupported } from '../errors.ts';
import type { TypeName } from './ast.ts';
import { hasTextValues, ordered } from './coerce.ts';
import { INTEGER_PATTERN, NUMBER_PATTERN } from './number-text.ts';
import {
  bigint,
  type Context,
  duckType,
  eachItem,
  failIf,
  isNumber,
  json,
  type Type,
  timestamp,
  typeName,
  using,
  type Value,
  varchar,
} from './value.ts';
import { formatWide, narrowWide, wideToBigint } from './wide-number.ts';
import { instantOf, ownZone, wallClock, zoneOf } from './zone.ts';

const NARROW_INTEGERS = ['integer', 'int', 'smallint', 'tinyint'];
const PLAIN_TYPES = ['boolean', 'bigint', 'double', 'varchar', 'date', 'timestamp', 'json'] as const;

const DAY_PATTERN = String.raw`\d{4}-\d\d?-\d\d?`;
const TIME_PATTERN = String.raw`${DAY_PATTERN}([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?)?`;
const OFFSET_PATTERN = String.raw` ?(Z|UTC|[+-]\d\d:?\d\d| [A-Z]\w+(/[\w+-]+)+)`;

/** DuckDB reads more spellings than Presto does, such as `0x10`, `yes` and `1.5` for a bigint. */
const SPELLINGS: Partial<Record<Type['kind'], string>> = {
  bigint: INTEGER_PATTERN,
  double: String.raw`'\s*(' || ${NUMBER_PATTERN} || '|NaN|[+-]?Infinity)\s*'`,
  boolean: "'(?i)true|false|t|f|1|0'",
  date: `'${DAY_PATTERN}'`,
  timestamp: `'${DAY_PATTERN}|${TIME_PATTERN}(${OFFSET_PATTERN})?'`,
};

function resolve({ name, of }: TypeName): Type {
  const [first, second] = of.map(resolve);
  if (name === 'array' && first && !second) return { kind: 'array', of: first };
  if (name === 'map' && first && second) return { kind: 'map', key: first, of: second };
  const kind = NARROW_INTEGERS.includes(name) ? 'bigint' : PLAIN_TYPES.find((plain) => plain === name);
  if (!kind) throw unsupported(`The type ${name}`, `The types are ${PLAIN_TYPES.join(', ')}, array and map.`);
  return { kind };
}

export function castToNamed(context: Context, value: Value, to: TypeName): Value {
  const result = cast(context, value, resolve(to));
  if (to.length !== undefined) return varchar(`left(${result.sql}, ${to.length})`);
  return NARROW_INTEGERS.includes(to.name) ? bigint(`CAST(CAST(${result.sql} AS ${to.name}) AS BIGINT)`) : result;
}

export function cast(context: Context, value: Value, to: Type): Value {
  const { sql, type: from } = value;
  const plain = (text: string): Value => ({ sql: `CAST(${text} AS ${duckType(to)})`, type: to });
  if (from.kind === 'null') return plain(sql);
  if (typeName(from) === typeName(to)) return { sql, type: to };
  if (from.kind === 'array' && to.kind === 'array')
    return eachItem(context, sql, from.of, (item) => cast(context, item, to.of));
  if (from.kind === 'wide') return castWide(context, value, to);
  if (from.kind === 'json') return fromJson(context, sql, to);
  if (to.kind === 'json' && !/timestamp|date/.test(typeName(from)))
    return json(`to_json(${encodeWideItems(context, value)})`);
  if (from.kind === 'varchar' && SPELLINGS[to.kind]) return fromText(context, value, to);
  if (from.kind === 'double' && to.kind === 'bigint') return plain(`round(${sql})`);
  if (from.kind === 'double' && to.kind === 'varchar') {
    if (!from.integers) return doubleText(context, sql);
    return using(context, sql, (number) => {
      const isInteger = `${number} = trunc(${number}) AND abs(${number}) <= ${Number.MAX_SAFE_INTEGER}`;
      const integerText = `CAST(CAST(${number} AS BIGINT) AS VARCHAR)`;
      return varchar(`(CASE WHEN ${isInteger} THEN ${integerText} ELSE ${doubleText(context, number).sql} END)`);
    });
  }
  if (from.kind === 'timestamp' && to.kind === 'varchar') return timestampText(context, value);
  if (from.kind === 'timestamp' && to.kind === 'date') return plain(wallClock(sql, zoneOf(context, from)));
  if (from.kind === 'date' && to.kind === 'timestamp') return timestamp(instantOf(plain(sql).sql, context.zone));
  const simple = (type: Type) => isNumber(type) || type.kind === 'boolean';
  if (to.kind === 'varchar' ? simple(from) || from.kind === 'date' : simple(from) && simple(to)) return plain(sql);
  throw unsupported(`A cast from ${typeName(from)} to ${typeName(to)}`);
}

/** An array or map with each wide number as JSON, or as text in a key. `to_json` would show the struct. */
function encodeWideItems(context: Context, { sql, type }: Value): string {
  if (!typeName(type).includes('wide')) return sql;
  const castItems = (list: string, of: Type, kind: 'json' | 'varchar') =>
    eachItem(context, list, of, (item) => cast(context, item, { kind })).sql;
  if (type.kind === 'map')
    return `map(${castItems(`map_keys(${sql})`, type.key, 'varchar')}, ${castItems(`map_values(${sql})`, type.of, 'json')})`;
  return type.kind === 'array' ? castItems(sql, type.of, 'json') : sql;
}

function castWide(context: Context, value: Value, to: Type): Value {
  if (to.kind === 'bigint') return bigint(wideToBigint(context, value));
  if (to.kind !== 'varchar' && to.kind !== 'json') return cast(context, narrowWide(value), to);
  const text = formatWide(context, value, (sql) => doubleText(context, sql).sql);
  return to.kind === 'json' ? json(`CAST(${text.sql} AS JSON)`) : text;
}

function fromText(context: Context, value: Value, to: Type): Value {
  return using(context, value.sql, (text) => {
    const spelt = `regexp_full_match(${text}, ${SPELLINGS[to.kind]})`;
    const number = isNumber(to) ? ordered(context, { ...value, sql: text }) : value;
    // By way of a double, a long integer would lose digits. Text such as "NaN" is a double only in a cast.
    if (
      isNumber(number.type) &&
      (to.kind === 'bigint' ? number.type.kind === 'double' : hasTextValues(context, value))
    ) {
      const sql = `(CASE WHEN ${spelt} THEN CAST(${text} AS ${duckType(to)}) ELSE ${cast(context, number, to).sql} END)`;
      return { sql, type: to };
    }
    if (isNumber(number.type)) return cast(context, number, to);
    const sql = to.kind === 'timestamp' ? readTime(context, text) : `CAST(${text} AS ${duckType(to)})`;
    return failIf(`NOT ${spelt}`, `Cannot cast to ${to.kind}`, { sql, type: to }, text);
  });
}

function readTime(context: Context, text: string): string {
  const zoned = `CAST(CAST(regexp_replace(${text}, ' ([Z+-])', '\\1') AS TIMESTAMPTZ) AS TIMESTAMP)`;
  const local = instantOf(`CAST(${text} AS TIMESTAMP)`, context.zone);
  return `date_trunc('millisecond', CASE WHEN regexp_full_match(${text}, '${TIME_PATTERN}') THEN ${local} ELSE ${zoned} END)`;
}

function fromJson(context: Context, sql: string, to: Type): Value {
  return using(context, sql, (source) => {
    const expect = (kinds: string, value: Value) =>
      failIf(
        `json_type(${source}) NOT IN ('NULL', ${kinds})`,
        `Cannot cast to ${typeName(to)}`,
        value,
        `CAST(${source} AS VARCHAR)`,
      );
    const items = (list: string, of: Type) =>
      eachItem(context, list, { kind: 'json' }, (item) => cast(context, item, of));
    if (to.kind === 'array') return expect("'ARRAY'", items(`CAST(${source} AS JSON[])`, to.of));
    if (to.kind === 'map') {
      const entries = `CAST(${source} AS MAP(VARCHAR, JSON))`;
      const keys = cast(
        context,
        { sql: `map_keys(${entries})`, type: { kind: 'array', of: { kind: 'varchar' } } },
        { kind: 'array', of: to.key },
      );
      return expect("'OBJECT'", { sql: `map(${keys.sql}, ${items(`map_values(${entries})`, to.of).sql})`, type: to });
    }
    if (to.kind === 'date' || to.kind === 'timestamp') throw unsupported(`A cast from json to ${to.kind}`);
    const text = varchar(`json_extract_string(${source}, '$')`);
    const as = (kind: 'double' | 'boolean') =>
      cast(context, { sql: `CAST(${text.sql} AS ${kind})`, type: { kind } }, to).sql;
    const scalar = `(CASE json_type(${source}) WHEN 'DOUBLE' THEN ${as('double')} WHEN 'BOOLEAN' THEN ${as('boolean')} ELSE ${cast(context, text, to).sql} END)`;
    return expect("'VARCHAR', 'BOOLEAN', 'BIGINT', 'UBIGINT', 'DOUBLE'", { sql: scalar, type: to });
  });
}

function timestampText(context: Context, { sql, type }: Value): Value {
  const zone = ownZone(type);
  return varchar(
    `strftime(${wallClock(sql, zoneOf(context, type))}, ${sqlText(`%Y-%m-%d %H:%M:%S.%g${zone ? ` ${zone}` : ''}`)})`,
  );
}

const JSON_PIECE = String.raw`'"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|[^"\d-]+'`;

/** JSON as Presto writes it: a number with a fraction or an exponent is spelt as a double. */
export function jsonText(context: Context, sql: string): Value {
  const pieces = `regexp_extract_all(CAST(${sql} AS VARCHAR), ${JSON_PIECE})`;
  const respelt = eachItem(context, pieces, { kind: 'varchar' }, ({ sql: piece }) => {
    const number = doubleText(context, `TRY_CAST(${piece} AS DOUBLE)`).sql;
    return varchar(`if(regexp_matches(${piece}, '^-?[0-9]+[.eE]'), ${number}, ${piece})`);
  });
  return varchar(`list_aggregate(${respelt.sql}, 'string_agg', '')`);
}

/** As Java writes a double: with an exponent outside 0.001 to 10,000,000. */
function doubleText(context: Context, sql: string): Value {
  return using(context, sql, (number) => {
    const shortest = `CAST(abs(${number}) AS VARCHAR)`;
    const mantissa = `split_part(${shortest}, 'e', 1)`;
    const digits = `replace(${mantissa}, '.', '')`;
    const zeros = `length(${digits}) - length(ltrim(${digits}, '0'))`;
    const exponent = `coalesce(TRY_CAST(split_part(${shortest}, 'e', 2) AS BIGINT), 0) + strpos(${mantissa} || '.', '.') - 2 - (${zeros})`;
    const pointed = `regexp_replace(trim(${digits}, '0') || '0', '^(.)(.+?)0?$', '\\1.\\2')`;
    return varchar(`(CASE WHEN isnan(${number}) THEN 'NaN'
      WHEN ${number} = 0 OR abs(${number}) >= 0.001 AND abs(${number}) < 1e7 THEN CAST(${number} AS VARCHAR)
      ELSE if(${number} < 0, '-', '') || if(isinf(${number}), 'Infinity', ${pointed} || 'E' || (${exponent})) END)`);
  });
}

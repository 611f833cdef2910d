import type { Call } from '../call.ts';
import { cast } from '../cast.ts';
import { ordered } from '../coerce.ts';
import { matching, refusingNan } from '../nan.ts';
import { arrayOf, bigint, boolean, eachItem, failIf, type Value, varchar } from '../value.ts';
import { scalar } from './define.ts';

/** Joins texts or arrays. */
export function concat(call: Call): Value {
  if (!call.args.some(({ type }) => type.kind === 'array'))
    return varchar(`(${call.args.map((_, i) => call.text(i)).join(' || ')})`);
  const { sqls, type } = call.unified();
  return call.using(`[${sqls.join(', ')}]`, (arrays) => ({
    sql: `(CASE WHEN list_count(${arrays}) = ${sqls.length} THEN flatten(${arrays}) END)`,
    type,
  }));
}

/** With `strict`, an index outside the array fails. */
export function lookUp(call: Call, strict: boolean): Value {
  if (call.value(0).type.kind === 'map') {
    const { sql, key, of } = call.map(0);
    const { keys, sought } = searched(call, { sql: `map_keys(${sql})`, of: key });
    return { sql: `map_values(${sql})[list_position(${keys}, ${sought.sql})]`, type: of };
  }
  const { sql, of } = call.array(0);
  return call.using(sql, (array) =>
    call.using(call.integer(1), (index) => {
      const item = { sql: `${array}[${index}]`, type: of };
      if (!strict) return failIf(`${index} = 0`, 'An array index starts at 1', item);
      return failIf(
        `${array} IS NOT NULL AND ${index} NOT BETWEEN 1 AND len(${array})`,
        'The index is outside the array',
        item,
        `CAST(${index} AS VARCHAR)`,
      );
    }),
  );
}

/** A list, and the second argument, in the type that they have in common. */
function searched(call: Call, list: { sql: string; of: Value['type'] }) {
  let sought = call.value(1);
  const keys = eachItem(call.context, list.sql, list.of, (item) => {
    const {
      sqls: [key = '', other = ''],
      type,
    } = call.unified([item, call.value(1)]);
    sought = { sql: other, type };
    return { sql: key, type };
  });
  return { keys: keys.sql, sought };
}

function orderedItems(call: Call): Value {
  const { sql, of } = call.array(0);
  return eachItem(call.context, sql, of, (item) => ordered(call.context, item));
}

const extreme = (name: string) => (call: Call) => {
  const { sql, type } = orderedItems(call);
  const item = type.kind === 'array' ? type.of : type;
  return call.using(sql, (array) =>
    refusingNan(call.name, item, () => `list_max(${array})`, {
      sql: `(CASE WHEN list_count(${array}) = len(${array}) THEN ${name}(${array}) END)`,
      type: item,
    }),
  );
};

export const COLLECTIONS = [
  scalar('concat(x, y, ...)', 'Joins texts, or arrays; NULL if any is.', concat),
  scalar('cardinality(collection)', 'The size of an array or map.', (call) =>
    bigint(
      call.value(0).type.kind === 'map'
        ? `CAST(cardinality(${call.map(0).sql}) AS BIGINT)`
        : `len(${call.array(0).sql})`,
    ),
  ),
  scalar('element_at(collection, index)', "An array's item, from 1, or a map's value; NULL if there is none.", (call) =>
    lookUp(call, false),
  ),
  scalar('contains(array, x)', 'Whether the array holds x.', (call) => {
    const { keys, sought } = searched(call, call.array(0));
    return call.using(keys, (array) =>
      boolean(
        `(${matching(call.context, sought, (x) => `list_contains(${array}, ${x})`).sql} OR nullif(list_count(${array}) < len(${array}), true))`,
      ),
    );
  }),
  scalar('array_join(array, delimiter[, null_text])', 'The items as one text.', (call) => {
    const { sql, of } = call.array(0);
    const texts = eachItem(call.context, sql, of, (item) => {
      const text = cast(call.context, item, { kind: 'varchar' });
      return call.has(2) ? varchar(`coalesce(${text.sql}, ${call.text(2)})`) : text;
    });
    return call.using(texts.sql, (array) =>
      varchar(`if(list_count(${array}) = 0, '', array_to_string(${array}, ${call.text(1)}))`),
    );
  }),
  scalar('array_distinct(array)', 'Without repeats.', (call) => {
    const { sql, type } = call.array(0);
    return call.using(sql, (array) => ({
      sql: `list_filter(${array}, lambda item, i: list_position(${array}, item) = i)`,
      type,
    }));
  }),
  scalar('array_sort(array)', 'In order, with NULLs last.', (call) => {
    const { sql, type } = orderedItems(call);
    return { sql: `list_sort(${sql}, 'ASC', 'NULLS LAST')`, type };
  }),
  scalar('reverse(x)', 'A text or an array, backwards.', (call) => {
    const { sql, type } = call.value(0);
    if (type.kind === 'array') return { sql: `(${sql})[:-:-1]`, type };
    // DuckDB's own reverse keeps a letter and its accents together.
    return varchar(`array_to_string(string_split(${call.text(0)}, '')[:-:-1], '')`);
  }),
  scalar('array_min(array)', 'The least item; NULL if any is.', extreme('list_min')),
  scalar('array_max(array)', 'The greatest item; NULL if any is.', extreme('list_max')),
  scalar('map_keys(map)', 'An array of the keys.', (call) =>
    arrayOf({ sql: `map_keys(${call.map(0).sql})`, type: call.map(0).key }),
  ),
  scalar('map_values(map)', 'An array of the values.', (call) =>
    arrayOf({ sql: `map_values(${call.map(0).sql})`, type: call.map(0).of }),
  ),
];

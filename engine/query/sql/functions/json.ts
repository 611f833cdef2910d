import { sqlText } from '../../../store/relation.ts';
import { invalid } from '../../errors.ts';
import type { Call } from '../call.ts';
import { jsonText } from '../cast.ts';
import { bigint, failIf, json, type NameSource, using, type Value, varchar } from '../value.ts';
import { scalar } from './define.ts';

const STEP = /\.([\p{L}\p{N}_:-]+)|\[(\w+)\]|\["((?:[^"\\]|\\.)*)"\]|\['([^']*)'\]/guy;

function pathKeys(path: string): string[] {
  const steps = [...path.slice(1).matchAll(STEP)];
  if (`$${steps.map(([step]) => step).join('')}` !== path) {
    throw invalid(`"${path}" is no JSON path. Write one such as $.items[0]["odd key"].`);
  }
  return steps.map(
    ([, dotted, index, quoted, single]) => dotted ?? index ?? single ?? quoted?.replace(/\\(.)/g, '$1') ?? '',
  );
}

/** As in Presto's paths, a number in a JSON pointer is an index or a key, whichever fits. */
const pointer = (keys: string[]) =>
  sqlText(keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('') || '$');

/** A trailing comma, NaN or Infinity outside any string. DuckDB reads these, and they are not JSON. */
const LENIENCY = String.raw`'^(?:"(?:[^"\\]|\\.)*"|[^"])*(?:,\s*[\]}]|(?i:nan|inf))'`;

const isValid = (text: string) => `(json_valid(${text}) AND NOT regexp_matches(${text}, ${LENIENCY}))`;

const ifValid = (context: NameSource, source: string) =>
  using(context, source, (text) => varchar(`(CASE WHEN ${isValid(text)} THEN ${text} END)`)).sql;

const UP_TO_A_NUMBER = String.raw`'((?:"(?:[^"\\]|\\.)*"|[^"\d-])*)(-?\d[\d.eE+-]*)'`;

/** The text of the string, number or boolean at a path; NULL for anything else, and for bad JSON. */
export function jsonScalar(context: NameSource, source: string, keys: string[]): Value {
  return using(context, ifValid(context, source), (text) => {
    // DuckDB would rewrite 1.50 as 1.5, so numbers are put in quotes. The added 0 keeps the search out of trailing strings.
    const quoted = `regexp_replace('[' || ${text} || ',0]', ${UP_TO_A_NUMBER}, '\\1"\\2"', 'g')`;
    return varchar(`(CASE json_type(${text}, ${pointer(keys)}) WHEN 'OBJECT' THEN NULL WHEN 'ARRAY' THEN NULL
      WHEN 'DOUBLE' THEN json_extract_string(${quoted}, ${pointer(['0', ...keys])}) ELSE json_extract_string(${text}, ${pointer(keys)}) END)`);
  });
}

const source = (call: Call) =>
  call.value(0).type.kind === 'json' ? jsonText(call.context, call.value(0).sql).sql : call.text(0);

const STRING_OR_BRACE = String.raw`'"(?:[^"\\]|\\.)*":?|[{}]'`;

/** For JSON with sorted keys. The stack holds each open object's last key, and is NULL once one repeats. */
function repeatsKey(sorted: string): string {
  const pieces = `list_transform(regexp_extract_all(${sorted}, ${STRING_OR_BRACE}), lambda piece: [piece])`;
  const next = `CASE WHEN stack IS NULL THEN NULL WHEN piece[1] = '{' THEN stack || piece WHEN piece[1] = '}' THEN stack[:-2]
    WHEN NOT suffix(piece[1], ':') THEN stack WHEN piece[1] <> stack[-1] THEN stack[:-2] || piece END`;
  return `(${sorted} IS NOT NULL AND list_reduce(${pieces}, lambda stack, piece: ${next}, ['']) IS NULL)`;
}

function parse(call: Call): Value {
  return call.using(call.text(0), (text) => {
    const parsed = call.using(`json_normalize(${ifValid(call.context, text)})`, (sorted) =>
      // Presto keeps the last of them, and DuckDB all.
      failIf(
        repeatsKey(sorted),
        'A repeated key is not supported in json_parse',
        json(`CAST(${sorted} AS JSON)`),
        text,
      ),
    );
    return failIf(`NOT ${isValid(text)}`, 'Cannot read as JSON', parsed, text);
  });
}

export const JSON_FUNCTIONS = [
  scalar('json_extract_scalar(json, path)', 'The text at a path; NULL for an object, an array or bad JSON.', (call) =>
    jsonScalar(call.context, source(call), pathKeys(call.constantText(1))),
  ),
  scalar('json_extract(json, path)', 'The JSON at a path.', (call) =>
    call.using(ifValid(call.context, source(call)), (text) =>
      json(`json_extract(${text}, ${pointer(pathKeys(call.constantText(1)))})`),
    ),
  ),
  scalar('json_parse(text)', 'Reads JSON, and fails if it is bad.', parse),
  scalar('json_format(json)', 'JSON as text.', (call) =>
    call.value(0).type.kind === 'json' ? varchar(source(call)) : call.refuse(0, 'json'),
  ),
  scalar('json_size(json, path)', 'The size of the array or object at a path; 0 for anything else.', (call) =>
    call.using(ifValid(call.context, source(call)), (text) => {
      const at = `${text}, ${pointer(pathKeys(call.constantText(1)))}`;
      return bigint(`(CAST(json_array_length(${at}) AS BIGINT) + len(json_keys(${at})))`);
    }),
  ),
  scalar('json_array_length(json)', 'The size of a JSON array; NULL for anything else.', (call) =>
    call.using(ifValid(call.context, source(call)), (text) =>
      bigint(`if(json_type(${text}) = 'ARRAY', CAST(json_array_length(${text}) AS BIGINT), NULL)`),
    ),
  ),
];

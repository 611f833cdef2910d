import { PatternError } from '../python/errors.ts';
import { dumpJson } from '../python/json-dump.ts';
import { checkSize } from '../python/limits.ts';
import { compileRegex } from '../python/regex/index.ts';
import { Dict } from '../python/values.ts';
import { defineStep } from '../runtime/define.ts';
import { FieldFilter } from '../runtime/field.ts';
import { p } from '../runtime/params.ts';
import { type Type, t } from '../runtime/types.ts';
import { regexType } from './regex/type.ts';

const namePattern: Type<string> = { ...t.string, name: 'regex or field name', role: 'fieldPattern' };
const regexParam = p.default(
  t.bool,
  true,
  'Each key is a regex that must match the whole name. If false, it is the name itself.',
);

function matcher(key: string, isRegex: boolean): (name: string) => boolean {
  if (!isRegex || /^[\w:-]*$/.test(key)) return (name) => name === key;
  try {
    const regex = compileRegex(key);
    return (name) => regex.testFull(name);
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw new PatternError(`${error.message}, in the regex "${key}". For a plain name, pass regex=False`);
  }
}

function filterOf(keys: readonly string[], isRegex: boolean, keepsMatches: boolean): FieldFilter {
  const matchers = keys.map((key) => matcher(key, isRegex));
  return new FieldFilter((name) => matchers.some((matches) => matches(name)) === keepsMatches);
}

export const fieldSelectionFunctions = [
  defineStep({
    name: 'e_drop_fields',
    doc: 'Removes fields.',
    params: { key: p.rest(namePattern, 'The fields to remove.'), regex: regexParam },
    examples: [
      { source: 'e_drop_fields("token", "tmp_.*")', input: { token: 'x', tmp_a: '1', id: '7' }, event: { id: '7' } },
    ],
    prepareFrom: ['key', 'regex'],
    prepare: ({ key, regex }) => filterOf(key, regex, false),
    run: (_, { event }, filter) => event.retain(filter),
  }),

  defineStep({
    name: 'e_keep_fields',
    doc: 'Removes all fields but these. List `F_TIME` and `F_META` to keep the time, topic, source and tags.',
    params: { key: p.rest(namePattern, 'The fields to keep.'), regex: regexParam },
    examples: [
      {
        source: 'e_keep_fields(F_TIME, "id")',
        input: { __time__: '1700000000', id: '7', note: 'x' },
        event: { __time__: '1700000000', id: '7' },
      },
    ],
    prepareFrom: ['key', 'regex'],
    prepare: ({ key, regex }) => filterOf(key, regex, true),
    run: (_, { event }, filter) => event.retain(filter),
  }),

  defineStep({
    name: 'e_rename',
    doc: 'Renames fields. A field keeps its name if the new one is taken; so of several that match, only the first is renamed.',
    params: {
      pairs: p.pairs(['key', namePattern], ['new_key', t.newField], 'A field, then its new name.'),
      regex: regexParam,
    },
    examples: [
      { source: 'e_rename("ip|addr", "client")', input: { addr: '192.0.2.1' }, event: { client: '192.0.2.1' } },
      { source: 'e_rename("a", "b")', input: { a: '1', b: '2' }, event: { a: '1', b: '2' } },
    ],
    prepareFrom: ['pairs', 'regex'],
    prepare: ({ pairs, regex }) =>
      pairs.map(([key, target]) => ({ matching: new FieldFilter(matcher(key, regex)), target })),
    run(_, context, renames) {
      const { event } = context;
      for (const { matching, target } of renames) {
        const [position] = matching.select(event.shape).positions;
        if (position === undefined || event.names[position] === target.name) continue;
        if (event.get(target) === undefined) context.rename(position, target);
        else context.warn('the new name is taken, so the field keeps its own; drop the other field first');
      }
    },
  }),

  defineStep({
    name: 'e_pack_fields',
    doc: 'Gathers fields into one, as a JSON object of strings.',
    params: {
      output_field: p.required(t.newField, 'The field for the object.', { aliases: ['output_fields'] }),
      include: p.optional(regexType, 'Packs the fields whose whole name matches; all of them if omitted.'),
      exclude: p.optional(regexType, 'Leaves out the fields whose whole name matches.'),
      drop_packed: p.default(t.bool, true, 'Remove the fields that were packed.'),
    },
    examples: [
      {
        source: 'e_pack_fields("http", include="http_.*")',
        input: { http_host: 'a', id: '7' },
        event: { id: '7', http: '{"http_host": "a"}' },
      },
    ],
    prepareFrom: ['include', 'exclude'],
    prepare({ include, exclude }) {
      const packs = (name: string): boolean => (include?.testFull(name) ?? true) && !exclude?.testFull(name);
      return { packed: new FieldFilter(packs), others: new FieldFilter((name) => !packs(name)) };
    },
    run({ output_field, drop_packed }, { event }, { packed, others }) {
      const part = event.clone();
      part.retain(packed);
      const json = dumpJson(new Dict(part.entries()));
      checkSize(json.length);
      if (drop_packed) event.retain(others);
      event.set(output_field, json);
    },
  }),
];

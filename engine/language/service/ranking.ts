import type { Token } from '../parse/lex.ts';

/** The functions that most scripts use, by how many uses each is credited with before a script has any. */
const DEFAULT_USE_COUNTS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    4: 'e_set e_if v',
    3: 'e_output e_search e_regex e_json e_drop e_keep ct_int',
    2: 'e_drop_fields e_rename e_switch e_compose e_match e_has e_keep_fields regex_select json_select str_format',
    1: 'e_if_else e_coutput e_kv e_csv e_split e_dict_map ct_str ct_float op_if dt_parse dt_strftime str_lower str_split',
  }).flatMap(([count, names]) => names.split(' ').map((name) => [name, Number(count)] as const)),
);

/** A use in the open script predicts more than a use in scripts at large. */
const OWN_USE_WEIGHT = 2;

/** Returns each name's default use count plus its weighted occurrences among `tokens`. */
export function countUses(tokens: readonly Token[]): ReadonlyMap<string, number> {
  const counts = new Map(DEFAULT_USE_COUNTS);
  for (const { kind, text } of tokens) if (kind === 'name') counts.set(text, (counts.get(text) ?? 0) + OWN_USE_WEIGHT);
  return counts;
}

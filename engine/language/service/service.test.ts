import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FUNCTIONS } from '../../functions/index.ts';
import { complete, format, highlight, hover, lint, reference, signatureHelp } from './index.ts';

const around = {
  targets: ['main', 'errors'],
  fields: [
    { name: 'code', fillRate: 0.999 },
    { name: '__tag__:pod', fillRate: 1 },
    { name: 'say "hi"', fillRate: 0.5 },
  ],
};

/** `‸` marks the cursor. */
const at = (marked: string) => [marked.replace('‸', ''), marked.indexOf('‸')] as const;
const offered = (marked: string) => complete(...at(marked), around)?.items.map(({ label }) => label) ?? [];

describe('completion', () => {
  it.each([
    ['', 'e_se', 'e_set'],
    ['', 'e_dr', 'e_drop'],
    ['e_drop_fields("a")\ne_drop_fields("b")\n', 'e_dr', 'e_drop_fields'],
    ['e_set("a", str_upper(v("b")))\ne_set("c", str_upper("d"))\ne_set("e", ', 'str_', 'str_upper'],
  ])('after %j ranks the matches of %s by use', (script, prefix, expected) => {
    expect(offered(`${script}${prefix}‸`).find((label) => label.startsWith(prefix))).toBe(expected);
  });

  it.each([
    ['e_s‸', 'e_set', 'e_set(‸)'],
    ['e_s‸t("a", 1)', 'e_set', 'e_set‸("a", 1)'],
    ['e_if(v("a"), ‸', 'DROP', 'e_if(v("a"), DROP‸'],
    ['e_switch(v("a"), KEEP, default=e‸)', 'e_output', 'e_switch(v("a"), KEEP, default=e_output(‸))'],
    ['e_set("a", [1, F‸', 'F_TIME', 'e_set("a", [1, F_TIME‸'],
    ['e_set("a", v("b")\ne_‸', 'e_drop', 'e_set("a", v("b")\ne_drop(‸)'],
    ['e_set("a", 1, # how\n m‸)', 'mode=', 'e_set("a", 1, # how\n mode=‸)'],
    ['e_set("a", 1, m‸="add")', 'mode=', 'e_set("a", 1, mode‸="add")'],
    ['e_set("a", 1, mode=‸)', 'fill', 'e_set("a", 1, mode="fill"‸)'],
    ['e_set("a", 1, mode="fill-‸x")', 'fill-auto', 'e_set("a", 1, mode="fill-auto‸")'],
    ["e_output(name='e‸)", 'errors', "e_output(name='errors'‸)"],
    ['e_output("‸")', 'main', 'e_output("main‸")'],
    ['e_keep(v("s‸"))', 'say "hi"', 'e_keep(v("say \\"hi\\"‸"))'],
    ['e_kv(["a", "‸"])', 'code', 'e_kv(["a", "code‸"])'],
    ['e_keep(e_match_any("a", "b", ‸', 'code', 'e_keep(e_match_any("a", "b", "code"‸'],
    ['e_keep(e_search("a==\\"b\\" and (c‸o>1)"))', 'code', 'e_keep(e_search("a==\\"b\\" and (code‸>1)"))'],
    ['e_keep(e_search("__‸))', '__tag__:pod', 'e_keep(e_search("__tag__\\:pod‸))'],
    ['e_keep(e_search("a==1 a‸"))', 'and', 'e_keep(e_search("a==1 and ‸"))'],
    ['e_search_dict_map({"c‸', 'code', 'e_search_dict_map({"code‸'],
    ['e_regex("a", grok("at %{IP‸ x"))', 'IPV4', 'e_regex("a", grok("at %{IPV4‸} x"))'],
    ['e_regex("a", grok("%{SYSL‸}"))', 'SYSLOGLINE', 'e_regex("a", grok("%{SYSLOGLINE‸}"))'],
    ['e_regex("a", grok("%{‸:a}"))', 'WORD', 'e_regex("a", grok("%{WORD‸:a}"))'],
  ])('%j takes %s', (marked, label, result) => {
    const [source, offset] = at(marked);
    const { from, to, items = [] } = complete(source, offset, around) ?? {};
    const { insert = '', cursor = insert.length } = items.find((item) => item.label === label) ?? {};
    expect(`${source.slice(0, from)}${insert.slice(0, cursor)}‸${insert.slice(cursor)}${source.slice(to)}`).toBe(
      result,
    );
  });

  it.each([
    ['‸', 'str_lower'],
    ['e_if(‸', 'e_set'],
    ['e_if(v("a"), ‸', 'v'],
    ['e_output("a", ‸', 'name='],
    ['e_output(‸, topic="a")', 'topic='],
    ['e_output(topic="a", ‸)', 'v'],
  ])('%j does not offer %s', (marked, label) => {
    expect(offered(marked)).not.toEqual([]);
    expect(offered(marked)).not.toContain(label);
  });

  it.each([
    '# e_‸',
    'e_set("a", "‸")',
    'e_set("a", 1‸',
    'e_keep(e_search("a: c‸"))',
    'e_search_dict_map({"a": "‸',
    'e_drop()‸',
  ])('%j offers nothing', (marked) => expect(offered(marked)).toEqual([]));

  it('never rounds a fill rate up to all', () => {
    expect(complete(...at('e_kv("‸")'), around)?.items.map(({ detail }) => detail)).toEqual(['99%', '100%', '50%']);
  });
});

describe('signature help', () => {
  it.each([
    ['e_keep(e_match("a,b", ‸', 'e_match', 'regex'],
    ['e_keep(e_match("a", "b")‸', 'e_keep', 'condition'],
    ['e_set("a", 1, "b", [1, 2‸', 'e_set', 'pairs'],
    ['e_output(topic=‸', 'e_output', 'topic'],
    ['e_has("a", ‸', 'e_has', undefined],
    ['e_drop()‸', undefined, undefined],
  ])('%s', (marked, name, parameter) => {
    const help = signatureHelp(...at(marked));
    expect([help?.function.name, help?.function.parameters[help.active]?.name]).toEqual([name, parameter]);
  });
});

describe('hover', () => {
  it.each([
    ['e_s‸et(', { kind: 'function', from: 0, to: 5, function: { summary: 'Sets fields.' } }],
    ['e_set("a", 1, ‸mode=', { kind: 'parameter', parameter: { choices: expect.arrayContaining(['fill']) } }],
    ['DROP‸', { kind: 'constant', doc: 'Short for `e_drop()`.' }],
  ])('%s', (marked, expected) => expect(hover(...at(marked))).toMatchObject(expected));

  it('says nothing inside a string', () => expect(hover(...at('"e_s‸et"'))).toBeUndefined());
});

describe('highlight', () => {
  it.each([
    ['e_match("a+", "^(?P<n>\\\\d+)x")', 'anchor ^|group (?P<|field n|group >|class \\\\d|repeat +|group )'],
    ['e_match(regex=r"[a\\q', 'class [|invalid \\q'],
    ['grok("%{INT:n}?%{WORD}")', 'grok %{INT:|field n|grok }|repeat ?|grok %{WORD}'],
    ['e_search(\'a>1 or b~="x+" c*\')', 'field a|operator >|number 1|keyword or|field b|operator ~=|repeat +|repeat *'],
    ['e_set("a+", "b+")', ''],
  ])('%s', (source, expected) => {
    const parts = highlight(source).map(({ kind, from, to }) => `${kind} ${source.slice(from, to)}`);
    expect(parts.join('|')).toBe(expected);
  });
});

it('has every function in the reference, as plain data', () => {
  const all = reference();
  expect(all.families.flatMap(({ functions }) => functions.map(({ name }) => name))).toEqual([...FUNCTIONS.keys()]);
  expect(JSON.parse(JSON.stringify(all))).toStrictEqual(all);
});

it('answers within the text at any point of any edit', async () => {
  const examples = [...FUNCTIONS.values()].flatMap(({ examples }) => examples.map(({ source }) => source));
  const junk = fc.string({
    unit: fc.constantFrom(...'"\'\\()[]{},=#%$\n\r 😀', 'e_search("', 'grok("%{'),
    maxLength: 4,
  });
  await fc.assert(
    fc.property(fc.constantFrom(...examples), fc.nat(), fc.nat(30), junk, async (example, place, cut, typed) => {
      const before = example.slice(0, place % (example.length + 1));
      const source = before + typed + example.slice(before.length + cut);
      const offset = before.length + typed.length;
      const found = await lint(source);
      const spans = [
        complete(source, offset, around),
        hover(source, offset),
        ...highlight(source),
        ...found.map(({ span }) => span),
      ];
      for (const span of spans)
        if (span) expect(0 <= span.from && span.from <= span.to && span.to <= source.length).toBe(true);
      expect(signatureHelp(source, offset)?.from ?? -1).toBeLessThan(offset);
      expect(format(format(source))).toBe(format(source));
    }),
    { numRuns: 300 },
  );
});

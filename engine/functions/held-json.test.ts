import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { compile } from '../index.ts';

const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom('1', '1.0', '1e15', '-0.0', '1e999', 'NaN', '12345678901234567890', 'null', '""', '"\\ud800é\\n"'),
    fc.array(tie('json'), { maxLength: 3 }).map((items) => `[${items}]`),
    fc
      .array(fc.tuple(fc.constantFrom('a', 'b'), tie('json')), { maxLength: 3 })
      .map((members) => `{${members.map(([key, value]) => `"${key}":${value}`)}}`),
  ),
}));

const step = fc.constantFrom(
  'e_json("a", depth=1, mode="overwrite")',
  'e_json("a", expand_array=False)',
  'e_json("b", depth=1, prefix="in_")',
  'e_json("b", jmes="a", output="c")',
  'e_split("a")',
  'e_split("a", output="b")',
  'e_split("b", jmes="a")',
  'e_if(e_search("1.0"), e_coutput("found"))',
  'e_pack_fields("c", drop_packed=False)',
  'e_drop_fields("a")',
);

it('gives the same events as when each field is printed and parsed again', async () => {
  const reprint = '\ne_set("a", v("a"), "b", v("b"))\n';
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), fc.array(fc.tuple(json, json)), async (steps, documents) => {
      const all = ['e_json("j", depth=1)', ...steps];
      const [quick, general] = await Promise.all([compile(all.join('\n')), compile(all.join(reprint))]);
      for (const [a, b] of documents) {
        const input = { j: `{"a":${a},"b":${b}}` };
        expect(quick.run(input).outputs).toEqual(general.run(input).outputs);
      }
    }),
  );
});

it('fails an event whose JSON would print longer than the size limit, even if that text is never read', async () => {
  const rules = await compile('e_json("j", depth=1)\ne_drop_fields("j", "a")');
  expect(rules.run({ j: `{"a":[${'1e15,'.repeat(900_000)}0]}` }).errors[0].message).toContain('size limit');
});

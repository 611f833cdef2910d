import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileRules, runRules } from '../../../tests/support/rules.ts';

async function added(options: string, json: string, others = {}) {
  const [output] = await runRules(`e_json("j", ${options})`, { j: json, ...others });
  return Object.fromEntries(Object.entries(output.fields).filter(([name]) => name !== 'j'));
}

const TREE = '{"a": {"b": {"c": 1}, "d": [2, {"e": 3}]}, "f": 4}';

describe('e_json', () => {
  it.each([
    ['', { c: '1', d_0: '2', e: '3', f: '4' }],
    ['fmt="parent", sep="/", prefix="<", suffix=">"', { 'b/<c>': '1', 'd/<d_0>': '2', 'd_1/<e>': '3', 'j/<f>': '4' }],
    ['fmt="root", expand_array=False', { 'j.c': '1', 'j.d': '[2, {"e": 3}]', 'j.f': '4' }],
    ['fmt="full", depth=2', { 'j.a.b.b': '{"c": 1}', 'j.a.d.d': '[2, {"e": 3}]', 'j.f': '4' }],
    ['fmt="{parent_list[2]}:{current}"', { 'b:c': '1', 'd:d_0': '2', 'd:e': '3' }],
    ['fmt_array="{parent}{index:02}"', { c: '1', d00: '2', e: '3', f: '4' }],
    ['include_node="c|d"', { c: '1' }],
    ['exclude_node="a|f"', { c: '1', d_0: '2', e: '3' }],
    ['include_path="j.a.d", exclude_path="d|j.*e$"', { d_0: '2' }],
    ['jmes="a.b"', { c: '1' }],
    ['jmes="a.b", output="o"', { o: '{"c": 1}' }],
    ['jmes="a.b", output="o", expand=True', { o: '{"c": 1}', c: '1' }],
    ['jmes="z", output="o", mode="overwrite"', {}],
    ['jmes="max(z)", output="o", mode="overwrite", jmes_ignore_none=False', { o: '' }],
    ['jmes="", output="", exclude_node="", include_node="f"', { f: '4' }],
    ['expand=False', {}],
  ])('with %s', async (options, fields) => expect(await added(options, TREE)).toEqual(fields));

  it.each([
    ['{"a": 1.0, "b": 1e2, "c": 12345678901234567890123}', { a: '1.0', b: '100.0', c: '12345678901234567890123' }],
    ['{"a": true, "b": null, "c": "", "d": {}, "e": []}', { a: 'true' }],
    ['{"a": {"k": 1}, "b": {"k": 2}}', { k: '2' }],
    ['{"a": {"k": 1}, "b": {"k": null}}', {}],
    ['{"a": {"k": 1}, "a": {"m": 2}}', { m: '2' }],
    ['{"1": {"_id": 1}, "a b": 2, "\\u57ce": "\\n"}', { _id: '1', 城: '\n' }],
    ['[[1], 2]', { j_0_0: '1', j_1: '2' }],
    ['{"a": 1, ', {}],
  ])('on %s', async (json, fields) => expect(await added('', json)).toEqual(fields));

  it('makes __proto__ an ordinary field', async () => {
    expect(Object.entries(await added('', '{"__proto__": 1}'))).toEqual([['__proto__', '1']]);
  });

  it('fills only empty fields by default', async () => {
    expect(await added('', '{"a": 1, "b": 2}', { a: 'kept', b: '' })).toEqual({ a: 'kept', b: '2' });
  });

  it.each([
    ['depth=0', 'depth must be'],
    ['fmt="ful"', 'use one of'],
    ['fmt="{curent}"', 'the fields are'],
    ['jmes="a["', 'invalid JMESPath'],
  ])('rejects %s', (options, reason) => expect(compileRules(`e_json("j", ${options})`)).rejects.toThrow(reason));

  it('expands as deep as the limit, and fails beyond', async () => {
    const nested = (levels: number) => `${'{"k":'.repeat(levels)}1${'}'.repeat(levels)}`;
    expect(await added('depth=2000', nested(2000))).toEqual({ k: '1' });
    await expect(added('', nested(2001))).rejects.toThrow('nests deeper');
  });

  it('stops names that would outgrow their JSON without bound', async () => {
    const json = JSON.stringify({ ['k'.repeat(2 ** 20)]: Array(1000).fill([]) });
    await expect(added('', json)).rejects.toThrow('field names would pass');
  });

  it('gives the same with remembered names as with fresh ones', async () => {
    const remembering = await compileRules('e_json("j", depth=3, prefix="p")');
    const fresh = await compileRules('e_json("j", depth=3, prefix=v("absent", default="p"))');
    const key = fc.constantFrom('a', 'b', 'a_0', '1', 'k'.repeat(50_000));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.nat(9),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      ),
    }));
    await fc.assert(
      fc.property(value, (data) => {
        const event = { j: JSON.stringify(data) };
        expect(remembering(event)).toEqual(fresh(event));
      }),
    );
  });
});

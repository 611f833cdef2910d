import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyse } from '../../language/analyse.ts';
import { lint } from '../../language/lint/index.ts';
import { Program } from '../../language/program.ts';
import { LogEvent } from '../../runtime/event.ts';
import { editField } from './edit.ts';

const SETTING = { parameters: new Map([['p', 'a parameter']]) };

async function edited(source, action) {
  const { edits } = editField(await analyse(source), { of: 'results', ...action });
  return edits
    .toSorted((a, b) => b.span.from - a.span.from)
    .reduce((text, { span, insert }) => text.slice(0, span.from) + insert + text.slice(span.to), source);
}

async function run(source, entries) {
  const program = new Program(await analyse(source, SETTING));
  const { deliveries, failure } = program.runOne(LogEvent.fromEntries(entries));
  expect(failure).toBeUndefined();
  return deliveries.map(({ destination, event }) => [destination.name, event.entries()]);
}

const DROP_A = { kind: 'drop', name: 'a' };
const ROUTE = 'e_if(e_search(\'a=="1"\'), e_output("t"))';

describe('where a step goes', () => {
  it.each([
    ['in an empty script', '', 'STEP\n'],
    ['at the end, without outputs', 'e_set("a", 1)  # one', 'e_set("a", 1)  # one\nSTEP\n'],
    ['before an output', 'e_set("a", 1)\ne_output("x")', 'e_set("a", 1)\nSTEP\ne_output("x")'],
    ["above the output's comment", 'KEEP\n\n# Send.\ne_output("x")', 'KEEP\n\nSTEP\n# Send.\ne_output("x")'],
    ['before a copy', 'e_coutput("x")\n', 'STEP\ne_coutput("x")\n'],
    ['once, if routing ignores the field', 'e_if(v("b"), e_output("x"))', 'STEP\ne_if(v("b"), e_output("x"))'],
    [
      'at each exit, if routing reads the field',
      'e_if(e_search("a > 1"), e_output("x"))',
      'e_if(e_search("a > 1"), e_compose(STEP, e_output("x")))\nSTEP\n',
    ],
    [
      'at each exit, if a query searches every field',
      'e_if(e_search("oops"), e_output("x"))\ne_output("y")',
      'e_if(e_search("oops"), e_compose(STEP, e_output("x")))\nSTEP\ne_output("y")',
    ],
    [
      'after a step that may write it',
      'e_if(v("b"), e_compose(e_json("b"), e_output("x")))\nDROP',
      'e_if(v("b"), e_compose(e_json("b"), STEP, e_output("x")))\nDROP',
    ],
    ['inside brackets', '(e_output("x"))', '(e_compose(STEP, e_output("x")))'],
    ['after a semicolon', 'KEEP; e_output("x")', 'KEEP; e_compose(STEP, e_output("x"))'],
  ])('%s', async (_, source, expected) => {
    const script = await edited(source, DROP_A);
    expect(script).toBe(expected.replaceAll('STEP', 'e_drop_fields("a")'));
    expect((await lint(script)).filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  it('at the start for a field of the input, naming the lines that read it', async () => {
    const edit = editField(await analyse('KEEP\ne_json("a")'), { ...DROP_A, of: 'input' });
    expect(edit).toMatchObject({ place: 'start', readers: [2], edits: [{ span: { from: 0, to: 0 } }] });
  });

  it('names a line that reads the field after a copy has gone', async () => {
    const analysis = await analyse('e_set("b", v("a"))\ne_coutput("x")\ne_set("c", v("a"))');
    expect(editField(analysis, { ...DROP_A, of: 'results' }).readers).toEqual([3]);
  });

  it('routes no event past a mask', async () => {
    const masked = await edited('e_if(v("key"), e_output("x"))', { kind: 'mask', name: 'key', text: '*' });
    const routed = await edited(masked, { kind: 'route', name: 'a', value: '1', target: 't' });
    expect(routed).toContain(ROUTE);
    expect(await run(routed, Object.entries({ a: '1', key: 'k' }))).toEqual([
      ['t', Object.entries({ a: '1', key: '*' })],
    ]);
  });
});

describe('for any name or value', () => {
  const awkward = fc.constantFrom(
    ...'"\'\\*?.|()[]{}$:=<>!&~#- \t\r\n\0\u2028\ud800é中😀an1',
    '${p}',
    'and',
    'not ',
    '\\"',
  );
  const text = fc.oneof(fc.string({ unit: awkward, maxLength: 6 }), fc.string({ unit: 'binary', maxLength: 4 }));
  const texts = fc.uniqueArray(
    text.filter((value) => value !== 'via'),
    { minLength: 3, maxLength: 3 },
  );
  const script = fc.constantFrom('', 'e_output("x")', 'e_if(e_search("via: *"), e_output("x"))\ne_json("via")');
  const holds = (check) => fc.assert(fc.property(texts, script, check), { numRuns: 200 });
  const fieldsOf = async (source, entries) => (await run(source, entries)).map(([, fields]) => fields);

  it('drop removes just that field', () =>
    holds(async ([name, other, value], source) => {
      const rules = await edited(source, { kind: 'drop', name });
      expect(
        await fieldsOf(rules, [
          [other, value],
          [name, value],
        ]),
      ).toEqual([[[other, value]]]);
    }));

  it('rename renames just that field', () =>
    holds(async ([name, other, to], source) => {
      const rules = await edited(source, { kind: 'rename', name, to });
      expect(
        await fieldsOf(rules, [
          [other, '1'],
          [name, '2'],
        ]),
      ).toEqual([
        [
          [other, '1'],
          [to, '2'],
        ],
      ]);
    }));

  it('mask replaces the value, and adds no field', () =>
    holds(async ([name, other, text], source) => {
      const rules = await edited(source, { kind: 'mask', name, text });
      expect(await fieldsOf(rules, [[name, 'secret']])).toEqual([[[name, text]]]);
      expect(await fieldsOf(rules, [[other, 'open']])).toEqual([[[other, 'open']]]);
    }));

  it('route takes just the events with that value', () =>
    holds(async ([name, value, other], source) => {
      const target = `to ${other}`;
      const rules = await edited(source, { kind: 'route', name, value, target });
      const isRouted = async (entries) => (await run(rules, entries))[0][0] === target;
      expect(await isRouted([[name, value]])).toBe(true);
      expect(await isRouted([[other, value]])).toBe(false);
      const lookalikes = [other, `${value}x`, value.replace(/[*?]/g, 'x'), value.replaceAll('\\', '')];
      for (const near of lookalikes) expect(await isRouted([[name, near]])).toBe(near === value);
    }));
});

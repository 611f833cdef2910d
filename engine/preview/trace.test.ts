import { describe, expect, it } from 'vitest';
import { PIECES_RULES } from '../../tests/support/pieces.ts';
import { previewOf } from '../../tests/support/preview.ts';

async function traceOf(rules: string, event: object, result = 0) {
  return (await previewOf(rules, [event])).session.trace({ input: 0, result });
}

describe('the selected result', () => {
  const getDetail = async (rules: string, result: number, identity?: string[]) =>
    (await previewOf(rules, [{ items: '1,20,30' }])).session.detail({ input: 0, result }, identity);

  it.each([
    ['a copy', `e_coutput("first")\n${PIECES_RULES}`],
    ['a drop of an earlier piece', PIECES_RULES.replace('"skip"', '"1"')],
    ['another split', `e_set("k", "1")\ne_split("k")\n${PIECES_RULES}`],
    ['an edit of its split', PIECES_RULES.replace('e_split("items")', 'e_coutput("first")\ne_split("items", ",")')],
  ])('is found again after %s is added above', async (_, edited) => {
    for (const result of [0, 2, 3, 4, 5]) {
      const { identity, after } = await getDetail(PIECES_RULES, result);
      const found = await getDetail(edited, result, identity);
      expect([found.after.tab, new Map(found.after.fields).get('items')]).toEqual([
        after.tab,
        new Map(after.fields).get('items'),
      ]);
    }
  });
});

describe('a trace', () => {
  it('of a failed event has the pieces that did not run, and the results that were undone', async () => {
    const { steps } = await traceOf(PIECES_RULES, { items: '10,skip,x,20' });
    expect(steps.find(({ name }) => name === 'e_split')).toMatchObject({ pieces: 4, omitted: 0 });
    expect(
      steps.filter(({ kind }) => kind === 'piece').map(({ piece, edits, isNotRun }) => [piece, edits[0][1], isNotRun]),
    ).toEqual([
      [1, '10', undefined],
      [2, 'skip', undefined],
      [3, 'x', undefined],
      [4, '20', true],
    ]);
    expect(steps.flatMap(({ line, undoneTab }) => (undoneTab ? `${line} ${undoneTab}` : []))).toEqual([
      '1 audit',
      '5 big',
      '6 main',
      '3 dropped',
    ]);
  });

  it('lists only the first pieces that did not run', async () => {
    const { steps } = await traceOf(PIECES_RULES, { items: `x${',1'.repeat(99)}` });
    expect(steps.find(({ name }) => name === 'e_split')).toMatchObject({ pieces: 100, omitted: 79 });
  });

  it('gives each step its values, outermost first, and its edits', async () => {
    const rules = 'e_if(v("a") == "1", e_set("b", op_add(ct_int(v("a")), 1)),\n  v("z"), DROP)\ne_rename("a", "c")';
    const { steps } = await traceOf(rules, { a: '1' });
    expect(
      steps.map(({ name, kind, values, edits }) => [
        name,
        kind,
        values.map(({ depth, value }) => `${depth} ${value}`),
        edits,
      ]),
    ).toEqual([
      ['e_if', 'step', ['0 True', "1 '1'"], []],
      ['e_set', 'step', ['0 2', '1 1', "2 '1'"], [['b', '2']]],
      ['e_if', 'return', ['0 None'], []],
      [
        'e_rename',
        'step',
        [],
        [
          ['c', '1'],
          ['a', undefined],
        ],
      ],
    ]);
  });

  it('makes a tree of pieces and copies, each ending in its tab', async () => {
    const { steps, path } = await traceOf('e_coutput("errors")\ne_split("n")\ne_drop(v("n") == "1")', { n: '1,2' }, 1);
    expect(steps.map(({ kind, previous, result }) => [kind, previous, result?.tab])).toEqual([
      ['step', undefined, undefined],
      ['copy', 0, 'target:errors'],
      ['step', 0, undefined],
      ['piece', 2, undefined],
      ['step', 3, 'dropped'],
      ['piece', 2, undefined],
      ['step', 5, 'target:main'],
    ]);
    expect(path).toEqual([0, 2, 5, 6]);
  });

  it('shows a failure at its step, with the values that were worked out before it', async () => {
    const { steps } = await traceOf('e_if(v("a"), KEEP,\n  ct_int(v("a")), DROP)\nKEEP', { a: 'x' });
    expect(steps.at(-1)).toMatchObject({
      name: 'e_if',
      values: [{ value: "'x'", line: 2 }],
      problems: [{ level: 'error', line: 2 }],
      result: { tab: 'failed' },
    });
  });

  const numbers = Array.from({ length: 200 }, (_, n) => n).join();
  it.each([
    ['selected', '', 39_998],
    ['failing', 'e_if(v("a") == "199" and v("b") == "198", e_set("c", ct_int(v("c"))))', 0],
  ])('leaves out most of a huge fan-out, but not the %s piece', async (_, rule, result) => {
    const { steps, path } = await traceOf(`e_split("a")\ne_split("b")\n${rule}`, { a: numbers, b: numbers }, result);
    expect(steps.length).toBeLessThan(600);
    expect(path.map((at) => steps[at].piece).filter(Boolean)).toEqual([200, 199]);
    const shown = steps.filter(({ previous }) => previous === 0).length;
    expect(steps[0]).toMatchObject({ pieces: 200, omitted: 200 - shown });
  });

  it('shows where an event met the time limit, and gives that line the time', async () => {
    const { session, summary } = await previewOf('e_set("b", 1)\ne_regex("a", r"^(x+x+)+y(?P<b>.)")', [
      { a: 'x'.repeat(60) },
    ]);
    const id = { input: 0, result: 0 };
    expect(await session.trace(id)).toMatchObject({ isStopped: true, path: [0], steps: [{ line: 2 }] });
    expect((await session.whyNot(id, 'target:main')).reasons[0].says.at(-1).text).toContain('time limit');
    expect(summary.lines.map(({ timeShare }) => timeShare)).toEqual([0, 1]);
  });
});

describe("a line's counts", () => {
  const RULES = String.raw`e_regex("a", r"=(?P<n>\S+)")
e_if(v("n"),
  e_set("m",
    op_div_true(6, ct_int(v("n")))))`;
  const EVENTS = [{ a: '=1' }, { a: 'none' }, { a: '=x' }, { a: '=0' }, { b: '' }, { a: '=y' }];
  const inputsOf = async (session, line) =>
    (await session.page({ offset: 0, limit: 9, line })).rows.map(({ id }) => id.input);

  it('counts a match only where the field was there and the regex found something', async () => {
    const { summary } = await previewOf(RULES, EVENTS);
    expect(summary.lines[0]).toMatchObject({ missed: 1, regex: { tried: 6, matched: 4 } });
  });

  it.each([
    [1, 'matched', [0, 2, 3, 5]],
    [1, 'missed', [1]],
    [4, 'reached', [0, 2, 3, 5]],
    [4, 'failed', [2, 3, 5]],
  ])('line %i, %s, opens its events', async (line, outcome, inputs) => {
    expect(await inputsOf((await previewOf(RULES, EVENTS)).session, { line, outcome })).toEqual(inputs);
  });

  it('groups failures by line and reason, and each group opens its own events', async () => {
    const { session, summary } = await previewOf(RULES, EVENTS);
    const groups = summary.problems.filter(({ level }) => level === 'error');
    const opened = [];
    for (const reason of groups)
      opened.push([reason.count, await inputsOf(session, { line: 4, outcome: 'failed', reason })]);
    expect(opened).toEqual([
      [1, [3]],
      [2, [2, 5]],
    ]);
  });
});

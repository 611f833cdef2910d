import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PIECES_INPUTS, PIECES_RULES } from '../../../tests/support/pieces.ts';
import { compileRules } from '../../../tests/support/rules.ts';
import { analyse } from '../../language/analyse.ts';
import { LogEvent } from '../../runtime/event.ts';
import { Frozen } from '../../runtime/frozen.ts';
import { Replayer } from '../replayer.ts';
import { Comparison } from './comparison.ts';

type Input = Record<string, string>;

async function compare(before: string, after: string, inputs: Input[], job = {}, newJob = job) {
  const frozen = new Frozen();
  const { now, randomBytes } = frozen;
  const replayer = async (source: string, job: object) =>
    new Replayer(await analyse(source, { now, randomBytes, job }), frozen);
  const comparison = new Comparison(
    { before: await replayer(before, job), after: await replayer(after, newJob) },
    frozen,
  );
  const events = inputs.map((fields) => LogEvent.fromFields(fields));
  const counts = await comparison.add(events);
  const summary = comparison.summary();
  const said = summary.groups.map(
    ({ sentence, cause }) => `${sentence.join('')} @${cause?.removed ? '-' : ''}${cause?.line ?? ''}`,
  );
  return { ...summary, said, counts, find: (id: string, skip: number) => comparison.find(id, events, 0, skip) };
}

const EVENT = { status: '503', user: 'Ann', list: 'a,b,c' };
const lines = (...steps: string[]) => steps.join('\n');
const ROUTE = 'e_if(e_search("level == high"), e_output("errors"))';

describe('no change', () => {
  it.each([
    ['the order of fields', 'e_set("a", 1, "b", 2)', 'e_set("b", 2, "a", 1)'],
    ['the order of copies', 'e_coutput("a")\ne_coutput("b")', 'e_coutput("b")\ne_coutput("a")'],
    ['what a dropped event held', 'e_set("a", 1)\nDROP', 'e_set("a", 2)\nDROP'],
    ['the line of a failure', 'e_set("n", ct_int(v("user")))', '# note\ne_set("n", ct_int(v("user")))'],
    [
      'the clock and randomness',
      'e_set("id", str_uuid(), "at", dt_now())',
      '\ne_set("id", str_uuid(), "at", dt_now())',
    ],
    ['one more dropped piece', 'e_split("list")\nDROP', 'DROP'],
  ])('is seen in %s', async (_, before, after) => {
    expect(await compare(before, after, [EVENT])).toMatchObject({ unchanged: 1, changed: 0, groups: [] });
  });

  it("is seen in naming a job's default target", async () => {
    const job = { targets: [{ name: 'main', project: 'p', logstore: 'l' }] };
    expect((await compare('', 'e_output("main", logstore="l")', [EVENT], job)).changed).toBe(0);
  });
});

describe('changes and their causes', () => {
  it.each([
    ['an added field', '', '\ne_set("a", 1)', ['Field a is added to 1 event @2']],
    ['a removed step', 'e_set("k", 1)\ne_set("a", 1)', 'e_set("k", 1)', ['Field a is removed from 1 event @-2']],
    [
      'an edited condition',
      lines('e_set("k", 1)', 'e_if(e_search("status == 500"),', '  e_output("errors"))'),
      lines('e_set("k", 1)', '', 'e_if(e_search("status >= 500"),', '  e_output("errors"))'),
      ['1 event moves from default to errors @3'],
    ],
    [
      'an edit that later steps carry on',
      lines('e_set("noise", 1)', 'e_set("a", "low")', 'e_set("level", v("a"))', ROUTE),
      lines('e_set("noise", 2)', 'e_set("a", "high")', 'e_set("level", v("a"))', ROUTE),
      [
        '1 event moves from default to errors @2',
        'Field noise changes in 1 event @1',
        'Field a changes in 1 event @2',
        'Field level changes in 1 event @2',
      ],
    ],
    [
      'a mended failure',
      lines('e_set("level", "high")', 'e_set("n", ct_int(v("user")))', ROUTE),
      lines('e_set("level", "high")', 'e_set("n", v("user"))', ROUTE),
      ['1 event moves from failed to errors @2'],
    ],
    [
      'a condition that now fails',
      '\ne_keep(op_gt(ct_int(v("status")), 1))',
      '\ne_keep(op_gt(ct_int(v("user")), 1))',
      ['1 event moves from default to failed @2'],
    ],
    [
      'a failure for another reason',
      'e_set("n", ct_int(v("user")))',
      'e_set("n", ct_float(v("user")))',
      ['1 event fails for another reason @1'],
    ],
    [
      'e_keep made e_drop',
      'e_keep(e_has("user"))',
      'e_drop(e_has("user"))',
      ['1 event moves from default to dropped @1'],
    ],
    ['a bare DROP', 'e_set("k", 1)', 'e_set("k", 1)\nDROP', ['1 event moves from default to dropped @2']],
    [
      'a new output that skips later steps',
      lines('e_set("a", 1)'),
      lines('e_if(e_has("user"), e_output("people"))', 'e_set("a", 1)'),
      ['1 event moves from default to people @1', 'Field a is removed from 1 event @1'],
    ],
    [
      'a later case of a switch',
      lines('e_switch(', 'e_has("no"), e_output("a"),', 'e_has("nil"), e_output("b"),', 'default=e_output("c"))'),
      lines('e_switch(', 'e_has("no"), e_output("a"),', 'e_has("user"), e_output("b"),', 'default=e_output("c"))'),
      ['1 event moves from c to b @3'],
    ],
    [
      'two lines of one step',
      lines('e_set(', '"a", 1,', '"b", 1)'),
      lines('e_set(', '"a", 2,', '"b", 2)'),
      ['Field a changes in 1 event @2', 'Field b changes in 1 event @3'],
    ],
    ['a new copy', 'e_set("k", 1)', 'e_coutput("archive")\ne_set("k", 1)', ['1 event gains an output to archive @1']],
    ['a lost copy', '\ne_coutput("archive")', '', ['1 event loses an output to archive @-2']],
    [
      'a copy that is made later',
      lines('e_coutput("archive")', 'e_set("k", 1)'),
      lines('e_coutput("archive")', 'e_set("k", 2)'),
      ['Field k changes in 1 event @2'],
    ],
    [
      'a new split',
      'e_set("k", 1)',
      'e_split("list")\ne_set("k", 1)',
      ['1 event gains an output to default @1', 'Field list changes in 1 event @1'],
    ],
    [
      'one piece that moves',
      'e_split("list")',
      'e_split("list")\ne_if(e_search("list == b"), e_output("bees"))',
      ['1 event moves from default to bees @2'],
    ],
    [
      'one piece that is dropped while all change',
      'e_split("list")',
      'e_split("list")\ne_drop(e_search("list == a"))\ne_set("k", 1)',
      ['1 event moves from default to dropped @2', 'Field k is added to 1 event @3'],
    ],
    [
      'pieces that swap targets',
      'e_split("list")\ne_if(e_search("list == a"), e_output("x"))',
      'e_split("list")\ne_if(e_search("list == b"), e_output("x"))',
      ['1 event moves from x to default @2', '1 event moves from default to x @2'],
    ],
    [
      'another logstore',
      'e_output("t", logstore="one")',
      'e_output("t", logstore=v("user"))',
      ['The logstore changes for 1 event @1'],
    ],
  ])('%s', async (_, before, after, expected) => {
    const { said, changed } = await compare(before, after, [EVENT]);
    expect(said.toSorted()).toEqual(expected.toSorted());
    expect(changed).toBe(1);
  });

  it('blames the edited condition, not the split above it, for a lost copy', async () => {
    const { said } = await compare(PIECES_RULES, PIECES_RULES.replace('>= 10', '>= 12'), PIECES_INPUTS);
    expect(said).toEqual(['1 event loses an output to big @5']);
  });

  it('blames the edit that decided, among several on the path of a piece', async () => {
    const [before, after] = [10, 12].map(
      (limit) => `${PIECES_RULES.replace('>= 10', `>= ${limit}`)}\ne_drop_fields("x${limit}")`,
    );
    expect((await compare(before, after, PIECES_INPUTS)).said).toEqual(['1 event loses an output to big @5']);
  });

  it('sees a switch that is cut in two', async () => {
    const cases = ['e_has("user"), e_set("a", 1)', 'e_has("list"), e_set("b", 1)'];
    const { said } = await compare(
      `e_switch(${cases.join(',\n')})`,
      cases.map((one) => `e_switch(${one})`).join('\n'),
      [EVENT],
    );
    expect(said).toEqual(['Field b is added to 1 event @2']);
  });

  it('blames no rule for what a change to the job did', async () => {
    const getJob = (project: string) => ({ targets: [{ name: 'main', project, logstore: 'l' }] });
    const [before, after] = ['x', 'y'].map((field) => `e_drop_fields("${field}")\ne_output("main")`);
    const { said } = await compare(before, after, [EVENT], getJob('one'), getJob('two'));
    expect(said).toEqual(['The project changes for 1 event @']);
  });

  it('sees a target that the job points elsewhere', async () => {
    const jobWith = (project: string) => ({ targets: [{ name: 'main', project, logstore: 'l' }] });
    const { groups } = await compare('', '', [EVENT], jobWith('one'), jobWith('two'));
    expect(groups).toMatchObject([{ kind: 'destination', name: 'project', before: 'one', after: 'two' }]);
  });

  it('tells a target named "dropped" from dropped events', async () => {
    const { matrix } = await compare('DROP', 'e_output("dropped")', [EVENT]);
    expect(matrix.moves).toMatchObject([{ from: { kind: 'dropped' }, to: { kind: 'target' }, count: 1 }]);
  });

  it('finds the events of a group again', async () => {
    const inputs = [{ n: '1' }, { n: '7' }, { n: '2' }, { n: '9' }];
    const { groups, find } = await compare('', 'e_drop(e_search("n > 5"))', inputs);
    expect(await find(groups[0].id, 1)).toMatchObject({
      input: 3,
      results: [{ before: { fields: [['n', '9']] }, after: { route: { kind: 'dropped' } } }],
    });
  });

  it('pairs the pieces of a large split', async () => {
    const list = Array.from({ length: 3000 }, (_, at) => at).join(',');
    const { said } = await compare('e_split("list")', 'e_split("list")\ne_set("k", 1)', [{ list }]);
    expect(said).toEqual(['Field k is added to 1 event @2']);
  });

  it('keeps a bounded tally of names that come from data', async () => {
    const inputs = Array.from({ length: 2000 }, (_, at) => ({ n: `n${at}` }));
    const { groups, matrix } = await compare('', 'e_set(v("n"), 1)\ne_output(v("n"))', inputs);
    expect(groups.length).toBeLessThanOrEqual(501);
    expect(matrix.moves.length).toBeLessThanOrEqual(201);
    expect(matrix.moves.reduce((sum, { count }) => sum + count, 0)).toBe(2000);
  });
});

describe('changed lines that no event reached', () => {
  it.each([
    ['an edited branch', 'e_if(e_has("no"),\ne_set("a", 1))', 'e_if(e_has("no"),\ne_set("a", 2))', [2]],
    ['a step after the end', 'e_output("a")', 'e_output("a")\ne_set("a", 2)', [2]],
    ['a removed branch', 'e_set("k", 1)\ne_if(e_has("no"), e_set("a", 1))', 'e_set("k", 1)', [-2]],
    ['not a change of layout', 'e_if(e_has("no"), e_set("a", 1))', "e_if(e_has('no'),\n  e_set('a',1)) # note", []],
    ['not a condition that was false', 'e_drop(e_has("no"))', 'e_drop(e_has("nil"))', []],
    ['not a condition that failed', '', 'e_drop(ct_int(v("user")))', []],
  ])('%s', async (_, before, after, expected) => {
    const { unreached } = await compare(before, after, [EVENT]);
    expect(unreached.map(({ line, removed }) => (removed ? -line : line))).toEqual(expected);
  });
});

describe('any scripts', () => {
  const name = fc.constantFrom('"a"', '"b"', '"c"');
  const action = fc.oneof(
    fc.tuple(name, name).map(([to, from]) => `e_set(${to}, v(${from}))`),
    name.map((field) => `e_set("n", ct_int(v(${field})))`),
    ...['e_split', 'e_drop_fields', 'e_coutput', 'e_output'].map((step) => name.map((text) => `${step}(${text})`)),
    fc.constant('DROP'),
  );
  const step = fc.oneof(
    action,
    fc.tuple(name, action).map(([field, then]) => `e_if(e_match(${field}, "1"), ${then})`),
  );
  const script = fc.array(step, { maxLength: 5 }).map((steps) => steps.join('\n'));
  const inputs = fc.array(
    fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('1', '2', 'x', '1,2', '2,1,1')),
  );

  it('change nothing against themselves', () =>
    fc.assert(
      fc.property(script, inputs, async (steps, events) => {
        const source = `e_set("id", str_uuid())\n${steps}`;
        const summary = await compare(source, source, events);
        expect(summary).toMatchObject({ unchanged: events.length, changed: 0, groups: [], unreached: [] });
      }),
    ));

  it('have every change blamed on a line that was edited', () =>
    fc.assert(
      fc.property(
        fc.array(step, { minLength: 1, maxLength: 7, size: 'max' }),
        fc.nat(),
        step,
        inputs,
        async (steps, position, replacement, events) => {
          const index = position % steps.length;
          const { groups } = await compare(lines(...steps), lines(...steps.with(index, replacement)), events);
          expect(groups.map(({ cause }) => cause?.line)).toEqual(groups.map(() => index + 1));
        },
      ),
      { numRuns: 300 },
    ));

  it('count as changed just the events whose outputs differ, each with a cause', () =>
    fc.assert(
      fc.property(script, script, inputs, async (before, after, events) => {
        const results = async (source: string) => {
          const run = await compileRules(source);
          return events.map((event) => {
            try {
              return `${run(event)
                .map(({ name, fields }) => `${name} ${Object.entries(fields).sort()};`)
                .sort()}`;
            } catch (error) {
              return `${error}`;
            }
          });
        };
        const [olds, news] = [await results(before), await results(after)];
        const { changed, unchanged, groups, counts, ledgers } = await compare(before, after, events);
        expect(changed).toBe(olds.filter((result, at) => result !== news[at]).length);
        expect([changed + unchanged, ledgers.before.read]).toEqual([events.length, events.length]);
        expect(groups.reduce((sum, { count }) => sum + count, 0)).toBeGreaterThanOrEqual(changed);
        for (const { id, count, cause } of groups) {
          expect(counts.get(id)).toBe(count);
          expect(cause).toBeDefined();
        }
      }),
      { numRuns: 60 },
    ));
});

import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { previewOf } from '../../../tests/support/preview.ts';

const ERRORS = 'target:errors';
const PARSE = String.raw`e_regex("content", r"code=(?P<status>\d+)")`;
const sendIf = (condition: string) => `e_if(${condition}, e_output("errors"))`;
const ON_5XX = sendIf('e_search("status >= 500")');

const textOf = (phrase) => phrase.map(({ kind, text }) => (kind === 'code' ? `\`${text}\`` : text)).join('');
const linesOf = ({ says, because }) => [textOf(says), ...because.flatMap(linesOf).map((line) => `  ${line}`)];
const partsOf = ({ says, because }) => [...says, ...because.flatMap(partsOf)];

async function ask(rules: string[], event: object, tab = ERRORS, result = 0) {
  const { session } = await previewOf(rules.join('\n'), [event]);
  const answer = await session.whyNot({ input: 0, result }, tab);
  return { ...answer, lines: answer.reasons.flatMap(linesOf) };
}

describe('an output that nearly names the target', () => {
  it.each([
    ['e_output("erors")', "`e_output` on line 1 sends to the target 'erors'; did you mean the target 'errors'?"],
    ['e_coutput("Errors")', "`e_coutput` on line 1 sends to the target 'Errors'; did you mean the target 'errors'?"],
    [
      'e_output(logstore="errors")',
      "`e_output` on line 1 sends to the logstore 'errors'; did you mean the target 'errors'?",
    ],
  ])('is named: %s', async (rule, expected) => {
    expect((await ask([rule], { a: '1' })).lines).toEqual(['No rule sends there', expected]);
  });

  it('is not one with a very different name, or another of the job', async () => {
    expect((await ask(['e_output("audit")'], { a: '1' })).lines).toEqual(['No rule sends there']);
    const { session } = await previewOf('e_output("app1")', [{ a: '1' }], {
      targets: [{ name: 'app1' }, { name: 'app2' }],
    });
    expect((await session.whyNot({ input: 0, result: 0 }, 'target:app2')).reasons).toHaveLength(1);
  });
});

describe('the part of a condition that decided', () => {
  const event = { a: '1', b: 'two', status: '404' };
  it.each([
    ['v("a") == "1" and v("b") == "2"', ['`v("b") == "2"` is false: `b` is \'two\', as it came in']],
    [
      'op_and(e_has("a"), e_has("zone"), ct_int(v("b")))',
      ['`e_has("zone")` is false: `zone` is missing: the event came without it'],
    ],
    [
      'v("a") == "2" or op_or(v("a") == "3", False)',
      [
        '`v("a") == "2"` and `v("a") == "3"` are false: `a` is \'1\', as it came in',
        '`False` is false for every event',
      ],
    ],
    ['not e_has("a")', ['`e_has("a")` is true: `a` is \'1\', as it came in']],
    ['op_not(e_search("a==2 or b: two"))', ["`b: two` is true: `b` is 'two', as it came in"]],
    ['e_match_all("a", "1", "b", "2")', ['`"b", "2"` is false: `b` is \'two\', as it came in']],
    [
      'e_match_any("a", "2", "b", "2")',
      ['`"a", "2"` is false: `a` is \'1\', as it came in', '`"b", "2"` is false: `b` is \'two\', as it came in'],
    ],
    [
      'e_match("b", "tw")',
      [
        '`e_match("b", "tw")` is false: `b` is \'two\', as it came in',
        '  The regex matches only a part of it; full=False would accept that',
      ],
    ],
    [
      'e_search("a==1 and (status >= 500 or status = 429)")',
      ["`status >= 500` and `status = 429` are false: `status` is '404', as it came in"],
    ],
    ['e_search("a==1 and not status: [400, 499]")', ["`status: [400, 499]` is true: `status` is '404', as it came in"]],
    ['e_search("b > 1")', ["`b > 1` is false: `b` is 'two', as it came in", '  That is not a number']],
    ['e_search("panic")', ['`panic` is false', '  A term without a field looks in every value, and none holds it']],
    ['e_search(str_format("b=={}", v("a")))', ["`b==1` is false: `b` is 'two', as it came in"]],
    [
      'ct_int(v("status")) > 499',
      ['`ct_int(v("status")) > 499` is false: `ct_int(v("status"))` gives 404', "  `status` is '404', as it came in"],
    ],
    [
      'v("status") == 404',
      [
        '`v("status") == 404` is false: `status` is \'404\', as it came in',
        '  Text never equals a number; quote the number, or convert the text with ct_int',
      ],
    ],
    [
      'v("Status")',
      ['`v("Status")` is false: `Status` is missing: the event came without it', '  The event does have `status`'],
    ],
  ])('%s', async (condition, expected) => {
    const { lines } = await ask([sendIf(condition)], event);
    expect(lines).toEqual(['Line 1 is false', ...expected.map((line) => `  ${line}`)]);
  });

  it('does not try a term that the run skipped', async () => {
    const { lines } = await ask([sendIf(`e_search('a==2 and b~="^(x+x+)+y"')`)], { a: '1', b: 'x'.repeat(60) });
    expect(lines[1]).toContain('`a==2` is false');
  });
});

describe('what made a field so', () => {
  it.each([
    [[PARSE], { content: 'up' }, ['missing, because line 1 did not match', "`content` is 'up', as it came in"]],
    [
      [PARSE],
      { x: '1' },
      ['missing, because line 1 had nothing to read', '`content` is missing: the event came without it'],
    ],
    [[PARSE], { content: 'code=200' }, ["'200', from line 1"]],
    [
      [PARSE],
      { content: 'code=503', status: '0' },
      ["'0', as it came in", 'Line 1 did not replace it, as its mode is `fill-auto`'],
    ],
    [
      [String.raw`e_regex("c", r"\d+", "status")`],
      { c: '' },
      ['missing, because line 1 did not match', "`c` is '', as it came in"],
    ],
    [
      ['e_regex("c", grok("%{INT:status}"))'],
      { c: 'x' },
      ['missing, because line 1 did not match', "`c` is 'x', as it came in"],
    ],
    [['e_drop_fields("stat.*")'], { status: '503', x: '1' }, ['missing, because line 1 removed it']],
    [['e_rename("status", "code")'], { status: '503' }, ['missing, because line 1 renamed it to `code`']],
    [['e_rename("code", "status")'], { x: '1' }, ['missing, because line 1 found no `"code"` to rename']],
    [
      ['e_set("status", v("code"), "y", v("x"))'],
      { x: '1' },
      ['missing, because line 1 gave it None, which writes nothing', '`code` is missing: the event came without it'],
    ],
    [['e_set("status", v("code"))'], { code: '200' }, ["'200', from line 1", "`code` is '200', as it came in"]],
    [
      ['e_json("c")'],
      { c: '{"status' },
      ['missing, because line 1 could not apply (the field is not JSON)', `\`c\` is '{"status', as it came in`],
    ],
    [['e_json("c")'], { c: '{}' }, ['missing, because line 1 found no value for it', "`c` is '{}', as it came in"]],
    [
      ['e_dict_map({"E": 500}, "c", "status")'],
      { c: 'W' },
      ['missing, because line 1 found no value for it', "`c` is 'W', as it came in"],
    ],
    [
      ['e_if(v("c"), e_set("status", 500))'],
      { c: '' },
      [
        'missing, because line 1, which would have set it, did not run',
        'Line 1 is false',
        '  `v("c")` is false: `c` is \'\', as it came in',
      ],
    ],
    [
      ['e_set("status", 200)', 'e_if(False, e_set("status", 500))'],
      { c: '' },
      [
        "'200', from line 1",
        'Line 2, which would have set it, did not run',
        '  Line 2 is false',
        '    `False` is false for every event',
      ],
    ],
  ])('%j on %j', async (before, event, [state, ...because]) => {
    const { lines } = await ask([...before, ON_5XX], event);
    expect(lines).toEqual([
      `Line ${before.length + 1} is false`,
      `  \`status >= 500\` is false: \`status\` is ${state}`,
      ...because.map((line) => `    ${line}`),
    ]);
  });

  it('names a line that sets it too late', async () => {
    expect((await ask([ON_5XX, PARSE], { content: 'code=503' })).lines[1]).toContain('line 2 sets it only later');
  });

  it('blames an earlier pair of e_if, but not another case of e_switch', async () => {
    const pairs = '(v("c"), e_set("s", 1),\n  v("s"), e_output("errors"))';
    expect((await ask([`e_if${pairs}`], { c: '' })).lines[1]).toContain('line 1, which would have set it');
    expect((await ask([`e_switch${pairs}`], { c: '' })).lines[1]).toContain('the event came without it');
  });
});

describe('the answer', () => {
  const IS_1 = ['  Line 1 is true', '    `v("a")` is true: `a` is \'1\', as it came in'];
  it.each([
    ['no rule', ['e_output("other")'], ERRORS, 'not', ['No rule sends there']],
    [
      'an earlier output',
      ['e_if(v("a"), e_output("ok"))', ON_5XX, ON_5XX],
      ERRORS,
      'not',
      ['It left at line 1 through `e_output`', ...IS_1],
    ],
    ['an earlier drop', ['e_drop(v("a"))', ON_5XX], ERRORS, 'not', ['It was dropped at line 1 by `e_drop`', ...IS_1]],
    [
      'an earlier case',
      ['e_switch(v("a"), KEEP,\n  True, e_output("errors"))'],
      ERRORS,
      'not',
      ['An earlier case of `e_switch` took it: line 1 is true', IS_1[1].slice(2)],
    ],
    [
      'the other branch',
      ['e_if_else(v("a"), KEEP, e_output("errors"))'],
      ERRORS,
      'not',
      IS_1.map((line) => line.slice(2)),
    ],
    [
      'a name from the event',
      ['e_output(v("a"))'],
      ERRORS,
      'not',
      ["The name came out as '1'", "  `a` is '1', as it came in"],
    ],
    [
      'a failure',
      ['e_coutput("errors")', 'e_set("n", ct_int(v("b")))'],
      ERRORS,
      'not',
      [
        expect.stringMatching(/^It failed at line 2, in `ct_int`: .*None/),
        '  `b` is missing: the event came without it',
      ],
    ],
    [
      'the default',
      ['e_if(v("a"), e_output("errors"))'],
      'target:main',
      'not',
      ['It left at line 1 through `e_output`', ...IS_1],
    ],
    ['dropped', ['e_keep(v("a"))', 'KEEP'], 'dropped', 'not', IS_1.map((line) => line.slice(2))],
    ['dropped, with no drop', ['KEEP'], 'dropped', 'not', ['No rule drops events']],
    [
      'failed',
      ['e_regex("a", "(?P<x>y)")'],
      'failed',
      'not',
      ['No step failed', '  Line 1 gave only a warning, and the event went on (e_regex: the pattern did not match)'],
    ],
    ['a copy', ['e_coutput("errors")', 'DROP'], 'dropped', 'went', ['It was dropped at line 2 by `e_drop`']],
    [
      'an arrival',
      ['e_if(v("a"), e_coutput("errors"))'],
      ERRORS,
      'went',
      ['A copy of it left at line 1 through `e_coutput`', ...IS_1],
    ],
    ['the end', [''], 'target:main', 'went', ['It came to the end of the rules, and so to the default target']],
    [
      'the end, after a drop that let it by',
      ['e_drop(v("b"))'],
      'target:main',
      'went',
      ['It came to the end of the rules, and so to the default target'],
    ],
  ])('%s', async (_, rules, tab, verdict, lines) => {
    expect(await ask(rules, { a: '1' }, tab)).toMatchObject({ verdict, lines });
  });

  it('explains the selected piece, however far into a fan-out', async () => {
    const n = Array.from({ length: 5000 }, (_, n) => n).join();
    const { verdict, lines } = await ask(['e_split("n")', sendIf('v("n") == "7"')], { n }, ERRORS, 4321);
    expect([verdict, lines[1]]).toEqual(['sibling', '  `v("n") == "7"` is false: `n` is \'4321\', from line 1']);
  });

  it('gives each part its place in the rules', async () => {
    const rules = [PARSE, sendIf('e_search("content: up and status >= 500")')];
    const [reason] = (await ask(rules, { content: 'up' })).reasons;
    const placed = [...reason.rules.flat(), ...partsOf(reason)].filter(({ span }) => span);
    expect(placed.map(({ text, span }) => [text, rules.join('\n').slice(span.from, span.to)])).toEqual([
      ['e_output', 'e_output("errors")'],
      ['line 2', 'e_output("errors")'],
      ['Line 2', 'e_search("content: up and status >= 500")'],
      ['status >= 500', 'status >= 500'],
      ['line 1', PARSE],
    ]);
  });
});

const name = fc.constantFrom('a', 'b', 'c');
const { step } = fc.letrec((tie) => {
  const call = (callee: string, ...args) => fc.tuple(...args).map((given) => `${callee}(${given.join(',\n')})`);
  const [test, step] = [tie('test'), tie('step')];
  const on = (write: (name: string) => string) => name.map(write);
  return {
    test: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(
        on((key) => `v("${key}") == "1"`),
        on((key) => `e_search("${key}: 2 and not b==1")`),
        on((key) => `e_match_all("${key}", "1.*", "b", ".*2")`),
        on((key) => `ct_int(v("${key}"))`),
        fc.constantFrom('True', 'False'),
      ),
      call('op_and', test, test),
      fc.tuple(test, test).map(([a, b]) => `((${a}) or not (${b}))`),
    ),
    step: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(
        on((key) => `e_split("${key}")`),
        on((key) => `e_set("${key}", v("a"))`),
        on((key) => `e_drop_fields("${key}")`),
        fc.constantFrom('e_coutput("errors")', 'e_coutput(v("c"))', 'e_coutput()', 'e_coutput(logstore="x")'),
        fc.constantFrom('e_output("errors")', 'e_output(v("a"))', 'e_output(logstore=v("c"))', 'e_output()', 'DROP'),
      ),
      call('e_if', test, step, test, step),
      call('e_switch', test, step, test, step),
      call('e_if_else', test, step, step),
      call('e_compose', step, step),
      call('e_keep', test),
      call('e_drop', test),
    ),
  };
});

it('says that an event went to a tab exactly when it did, and always gives a reason', async () => {
  const value = fc.constantFrom('1', '2', '1,2', 'errors', '');
  const events = fc.record({ a: value, b: value, c: value }, { requiredKeys: ['a'] });
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 4 }), events, async (steps, event) => {
      const { session, summary } = await previewOf(steps.join('\n'), [event]);
      const { rows } = await session.page({ offset: 0, limit: 4 });
      const isWhole = !steps.join().includes('e_split');
      for (const row of rows) {
        for (const { id, count } of summary.tabs) {
          const { verdict, reasons } = await session.whyNot(row.id, id);
          expect(verdict !== 'not').toBe(count > 0);
          if (isWhole || row.tab === id) expect(verdict === 'went').toBe(count > 0);
          expect(reasons).not.toEqual([]);
          const lines = reasons.flatMap(linesOf).join('\n');
          expect(lines).not.toMatch(/undefined|\[object/);
          if (verdict !== 'went') expect(lines).not.toContain('came to the end');
          if (count) expect(lines).not.toMatch(/^No rule/);
        }
      }
    }),
    { numRuns: 250 },
  );
});

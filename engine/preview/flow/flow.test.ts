import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { previewOf } from '../../../tests/support/preview.ts';

async function flowOf(rules: string, events: object[]) {
  const { session, summary } = await previewOf(rules, events, {});
  const rows = async (selection: object) => (await session.page({ ...selection, offset: 0, limit: 1000 })).rows;
  const told = summary.routes.map(({ kind, line, made, ends }) =>
    [kind, line, made && `+${made}`, ...ends.map(({ tab, count }) => `${tab}=${count}`)].filter(Boolean).join(' '),
  );
  return { ...summary, rows, told };
}

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

describe('the flow', () => {
  it.each([
    ['no rules', '', ['end target:default=2']],
    ['an output', 'e_if(v("n") == "1", e_output("a"))', ['output 1 target:a=1', 'end target:default=1']],
    ['targets from data', 'e_output(v("n"))', ['output 1 target:1=1 target:x=1', 'end']],
    ['an output to the default target', 'e_output()', ['output 1 target:default=2', 'end']],
    ['a copy', 'e_coutput("a")', ['copy 1 +2 target:a=2', 'end target:default=2']],
    ['a drop that takes nothing', 'e_drop(v("none"))', ['drop 1', 'end target:default=2']],
    ['a keep', 'e_keep(v("n") == "1")', ['drop 1 dropped=1', 'end target:default=1']],
    ['a split', 'e_split("list")\nDROP', ['split 1 +2', 'drop 2 dropped=4', 'end']],
    ['a metric of nothing', 'e_to_metric(names=["none"])', ['split 1', 'drop 1 dropped=2', 'end']],
    [
      'a failure, which undoes its copies',
      'e_split("list")\ne_coutput("a")\ne_set("m", ct_int(v("n")))',
      ['split 1 +2', 'copy 2 +3 target:a=3', 'failure 3 failed=1', 'end target:default=3'],
    ],
  ])('counts %s', async (_name, rules, told) => {
    expect((await flowOf(rules, [{ n: '1', list: 'a,b,c' }, { n: 'x' }])).told).toEqual(told);
  });

  it('gives each rule its text and its branch', async () => {
    const { routes } = await flowOf('e_switch(v("a"), e_output(\n  "a"), default=DROP)\ne_keep(v("b"))', [{}]);
    expect(routes.map(({ text, condition }) => [condition, text])).toEqual([
      ['v("a")', 'e_output("a")'],
      ['otherwise', 'DROP'],
      [undefined, 'e_keep(v("b"))'],
      [undefined, 'End of the rules'],
    ]);
  });

  it("keeps a route's id when lines are added above it", async () => {
    const [before, after] = await Promise.all(
      ['', 'e_coutput("b")\n'].map((above) => flowOf(`${above}e_output("a")`, [{}])),
    );
    expect(after.routes[1].id).toBe(before.routes[0].id);
  });

  it('lists for a split all that came of its pieces', async () => {
    const { routes, rows } = await flowOf('e_split("a")\ne_split("b")\ne_coutput("copy")', [
      { a: '1,2', b: '3,4' },
      { b: '5,6' },
    ]);
    expect((await rows({ route: routes[0].id })).map(({ id }) => id.input)).toEqual(Array(8).fill(0));
    expect(await rows({ route: routes[1].id })).toHaveLength(12);
  });

  it('tells the events that a split drops from its pieces that are dropped later', async () => {
    const { routes, rows } = await flowOf('e_to_metric(names=["n"])\nDROP', [{}, { n: '1' }]);
    const inputsOf = async (route) => (await rows({ route: route.id, tab: 'dropped' })).map(({ id }) => id.input);
    expect([await inputsOf(routes[0]), await inputsOf(routes[1])]).toEqual([[1], [0]]);
  });

  it("narrows a route by a line's filter", async () => {
    const { routes, rows } = await flowOf('e_regex("a", "(?P<d>\\\\d)")\ne_output("x")', [{ a: '1' }, { a: 'b' }]);
    const found = await rows({ route: routes[0].id, line: { line: 1, outcome: 'matched' } });
    expect(found.map(({ id }) => id.input)).toEqual([0]);
  });

  const condition = fc.constantFrom('v("n") == "1"', 'e_has("list")', 'v("list") == "a"', 'ct_int(v("n")) > 1');
  const { step } = fc.letrec<{ step: string }>((tie) => ({
    step: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        ...['e_output("a")', 'e_output(v("n"))', 'e_coutput("b")', 'e_coutput(logstore=v("n"))', 'DROP', 'KEEP'],
        ...['e_split("list")', 'e_split("more")', 'e_to_metric(names=["n"])', 'e_set("m", ct_int(v("n")))'],
      ),
      fc.tuple(fc.constantFrom('e_drop', 'e_keep'), condition).map(([name, test]) => `${name}(${test})`),
      fc.tuple(condition, tie('step'), condition, tie('step')).map((parts) => `e_if(${parts.join(',\n')})`),
      fc.tuple(condition, tie('step'), tie('step')).map(([test, a, b]) => `e_switch(${test}, ${a}, default=${b})`),
      fc.tuple(tie('step'), tie('step')).map((parts) => `e_compose(${parts})`),
    ),
  }));
  const event = fc.record(
    { n: fc.constantFrom('1', '2', 'x'), list: fc.constantFrom('a', 'a,b', 'a,b,c'), more: fc.constant('p,q') },
    { requiredKeys: [] },
  );

  it('balances as the ledger does, and each band opens just its events', () =>
    fc.assert(
      fc.property(
        fc.array(step, { maxLength: 5 }),
        fc.array(event, { minLength: 1, maxLength: 8 }),
        async (steps, events) => {
          const { routes, ledger, tabs, rows } = await flowOf(steps.join('\n'), events);
          expect(sum(routes.map(({ made }) => made))).toBe(ledger.copies);
          const ends = routes.flatMap(({ id, ends }) => ends.map((end) => ({ ...end, route: id })));
          for (const { id, count } of tabs) {
            expect(sum(ends.filter(({ tab }) => tab === id).map((end) => end.count))).toBe(count);
          }
          let running = ledger.read;
          for (const { made, ends } of routes) {
            running += made - sum(ends.map(({ count }) => count));
            expect(Math.min(made, running)).toBeGreaterThanOrEqual(0);
          }
          expect(running).toBe(0);
          for (const { route, tab, count } of ends) expect(await rows({ route, tab })).toHaveLength(count);
        },
      ),
      { numRuns: 150 },
    ));
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogEvent } from '../runtime/event.ts';
import { emptyLedger, enterOutcome } from '../runtime/ledger.ts';
import { analyse } from './analyse.ts';
import { Program } from './program.ts';
import { Tracer } from './tracer.ts';

// Each generated step comes with a plain model of it: from one event to the events that go on.
const name = fc.constantFrom('a', 'b');
const condition = fc
  .tuple(name, fc.constantFrom('1', '2'))
  .map(([key, value]) => ({ text: `v("${key}") == "${value}"`, holds: (event) => event[key] === value }));
const inTurn = (models) => (event, out) =>
  models.reduce((events, model) => events.flatMap((each) => model(each, out)), [event]);
const listed = (pairs) => pairs.map(([test, then]) => `${test.text}, ${then.text}`).join(', ');

const { step } = fc.letrec((tie) => {
  const pairs = fc.array(fc.tuple(condition, tie('step')), { minLength: 1, maxLength: 3 });
  return {
    step: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(name, fc.constantFrom('1', '2', '1,2')).map(([key, value]) => ({
        text: `e_set("${key}", "${value}")`,
        model: (event) => [{ ...event, [key]: value }],
      })),
      name.map((key) => ({
        text: `e_split("${key}")`,
        model: (event) => event[key].split(',').map((piece) => ({ ...event, [key]: piece })),
      })),
      condition.map((test) => ({ text: `e_drop(${test.text})`, model: (event) => (test.holds(event) ? [] : [event]) })),
      fc.constant({ text: 'e_output("o")', model: (event, out) => out.push(['o', event]) && [] }),
      fc.constant({ text: 'e_coutput("c")', model: (event, out) => out.push(['c', event]) && [event] }),
      fc.array(tie('step'), { minLength: 1, maxLength: 3 }).map((steps) => ({
        text: `e_compose(${steps.map(({ text }) => text)})`,
        model: inTurn(steps.map(({ model }) => model)),
      })),
      pairs.map((all) => ({
        text: `e_if(${listed(all)})`,
        model: inTurn(
          all.map(
            ([test, then]) =>
              (event, out) =>
                test.holds(event) ? then.model(event, out) : [event],
          ),
        ),
      })),
      fc.tuple(pairs, tie('step')).map(([all, otherwise]) => ({
        text: `e_switch(${listed(all)}, default=${otherwise.text})`,
        model: (event, out) => (all.find(([test]) => test.holds(event))?.[1] ?? otherwise).model(event, out),
      })),
    ),
  };
});

it('gives what a plain model of flow control gives, traced or not, with a ledger that balances', async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), fc.nat(60), async (steps, padding) => {
      const input = { a: '1,2', b: '2,1' };
      const expected = [];
      for (const event of inTurn(steps.map(({ model }) => model))(input, expected)) expected.push([null, event]);

      // The padding moves the place where a long script is cut into parts.
      const lines = [...Array(padding).fill('e_drop_fields("none")'), ...steps.map(({ text }) => text)];
      const analysis = await analyse(lines.join('\n'));
      for (const observer of [undefined, new Tracer(analysis.script.sites)]) {
        const outcome = new Program(analysis, observer).runOne(LogEvent.fromFields(input));
        const delivered = outcome.deliveries.map(({ destination, event }) =>
          JSON.stringify([destination.name, event.toFields()]),
        );
        expect(delivered.sort()).toEqual(expected.map((output) => JSON.stringify(output)).sort());
        const ledger = emptyLedger();
        enterOutcome(ledger, outcome);
        expect(ledger.read + ledger.copies).toBe(ledger.delivered + ledger.dropped);
      }
    }),
    { numRuns: 400 },
  );
});

it('runs each piece of a split through a script of very many parts', async () => {
  const steps = Array(3000).fill('e_set("n", op_add(ct_int(v("n")), 1))');
  const program = new Program(await analyse(steps.toSpliced(1000, 0, 'e_split("a")').join('\n')));
  const [{ deliveries }] = program.runBatch([LogEvent.fromFields({ a: 'x,y', n: '0' })]);
  expect(deliveries.map(({ event }) => event.toFields())).toEqual([
    { a: 'x', n: '3000' },
    { a: 'y', n: '3000' },
  ]);
});

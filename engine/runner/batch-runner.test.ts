import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseBatch } from '../input/index.ts';
import { analyse } from '../language/analyse.ts';
import { Program } from '../language/program.ts';
import { LogEvent } from '../runtime/event.ts';
import { BatchRunner, pagesOf } from './batch-runner.ts';
import { fragmentOf } from './json-bytes.ts';
import { JsonLines } from './json-lines.ts';
import { recycle } from './pages.ts';

const batchOf = (lines) => ({ text: lines.join('\n'), line: 1, format: 'jsonl', encoding: 'utf-8', notices: [] });
const filesOf = ({ writes }) =>
  Object.fromEntries(writes.map(({ file, parts }) => [file, Buffer.concat(parts).toString()]));

it('writes what the program gives for each event, in order', async () => {
  const rules =
    'e_drop(v("a") == "x")\ne_split("b")\ne_if(v("a"), e_compose(e_set("n", ct_int(v("a"))), e_output("n")))';
  const program = new Program(await analyse(rules));
  const value = fc.constantFrom('', 'x', '7', '1,2', '城', '"');
  const line = fc.oneof(fc.record({ a: value, b: value }).map(JSON.stringify), fc.constant('broken'));
  await fc.assert(
    fc.property(fc.array(fc.array(line).map(batchOf)), (batches) => {
      const expected = {};
      const add = (file, fields) => {
        expected[file] = `${expected[file] ?? ''}${JSON.stringify(fields)}\n`;
      };
      const events = batches.flatMap((batch) => parseBatch(batch).events);
      for (const [at, { failure, deliveries }] of program.runBatch(events).entries()) {
        if (failure) add('_failed.jsonl', { fields: events[at].toFields(), message: failure.message, line: 3 });
        for (const { destination, event } of deliveries)
          add(`${destination.name ?? 'default'}.jsonl`, event.toFields());
      }
      const result = new BatchRunner(program, 'files').run(batches);
      expect([filesOf(result), result.ledger.read]).toEqual([expected, events.length]);
    }),
  );
});

it('fails only the event that meets the time limit, and writes the others once', async () => {
  const runner = new BatchRunner(new Program(await analyse('e_regex("a", r"^(x+x+)+y(?P<b>.)")')), 'files');
  const result = runner.run([batchOf(['{"a":"1"}']), batchOf(['{"a":"2"}', `{"a":"${'x'.repeat(60)}"}`, '{"a":"3"}'])]);
  expect(filesOf(result)).toEqual({
    'default.jsonl': '{"a":"1"}\n{"a":"2"}\n{"a":"3"}\n',
    '_failed.jsonl': expect.stringContaining('time limit'),
  });
  expect(result.ledger).toMatchObject({ read: 4, delivered: 3, failed: 1 });
});

it('writes events of any length and width as the UTF-8 of their JSON, in order with other lines', async () => {
  const unit = fc.constantFrom('a', '"', '\\', '\x1f', '\x7f', 'é', '城', '😀', '\ud800');
  const text = fc.oneof(
    fc.string({ unit }),
    fc.tuple(fc.nat(40), unit, fc.nat(5)).map(([before, each, after]) => 'x'.repeat(before) + each + '#'.repeat(after)),
    fc.tuple(unit, fc.oneof(fc.nat(60), fc.nat(60_000))).map(([each, count]) => each.repeat(count)),
  );
  const event = fc.array(fc.tuple(fc.string({ unit }), text), { maxLength: 4 }).map(LogEvent.fromEntries);
  await fc.assert(
    fc.property(fc.array(fc.tuple(event, fc.boolean())), (entries) => {
      const lines = new JsonLines();
      const expected = [...entries, ...entries].map(([each, isLine]) => {
        const line = `城:${each.toJson()}\n`;
        if (isLine) lines.addLine(line);
        else lines.addEvent(fragmentOf('城:'), each, fragmentOf('\n'));
        return line;
      });
      expect(Buffer.concat(lines.finish()).equals(Buffer.from(expected.join('')))).toBe(true);
    }),
  );
});

it('writes the same into pages that held other lines', async () => {
  const runner = new BatchRunner(new Program(await analyse('e_set("a", v("b"))')), 'files');
  const lines = (text) => Array.from({ length: 3000 }, (_, n) => JSON.stringify({ a: text + n, b: text + n }));
  const first = runner.run([batchOf(lines('"first" '.repeat(9)))]);
  recycle(pagesOf(first));
  const second = runner.run([batchOf(lines('second'))]);
  expect(pagesOf(first)).toContain(pagesOf(second)[0]);
  expect(filesOf(second)).toEqual({ 'default.jsonl': `${lines('second').join('\n')}\n` });
});

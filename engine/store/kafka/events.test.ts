import { Reader, readRecordsBatch } from '@platformatic/kafka';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyGroup } from '../../../tests/support/any-group.ts';
import { groupOf, logOf } from '../../../tests/support/store.ts';
import { encodeBatch, splitBatches } from './client/batches.ts';
import { EventDecoder, encodeEvents } from './events.ts';

const SENDER = { producerId: 1n, producerEpoch: 0, sequence: 0 };

const decode = (...values: (string | null)[]) =>
  new EventDecoder().groupsOf(
    values.map((text, offset) => ({ offset, timestamp: 50_999, value: text === null ? null : Buffer.from(text) })),
  );

it("gives any groups back from a batch, which the client's own codec reads too", () =>
  fc.assert(
    fc.property(fc.array(anyGroup, { minLength: 1, maxLength: 20, size: 'max' }), (groups) => {
      const records = groups.flatMap(encodeEvents);
      const bytes = encodeBatch(records, SENDER);
      const [batch, ...more] = splitBatches(Buffer.concat([bytes, bytes.subarray(0, -1)]));
      expect(more).toEqual([]);
      expect(new EventDecoder().groupsOf(batch.records()).map(({ cursor, receiveTime, ...group }) => group)).toEqual(
        groups,
      );
      expect(readRecordsBatch(Reader.from(bytes)).records.map(({ value }) => `${value}`)).toEqual(
        records.map(({ value }) => `${value}`),
      );
    }),
    { numRuns: 40 },
  ));

it('refuses a group that its tags make huge', () => {
  const group = { ...groupOf(...Array(3000).fill(logOf({}))), topic: 't'.repeat(100_000) };
  expect(() => encodeEvents(group)).toThrow(/over 256 MB/);
});

describe("another producer's record", () => {
  it.each([
    ['text', 'GET /', logOf({ content: 'GET /' }, 50)],
    ['nothing', '', logOf({ content: '' }, 50)],
    ['a broken object', '{"a":', logOf({ content: '{"a":' }, 50)],
    ['values of any type', '{"a":1.0,"b":null,"c":[1, 2]}', logOf({ a: '1.0', b: 'null', c: '[1, 2]' }, 50)],
    ['a time', '{"a":"b","__time__":"7"}', logOf({ a: 'b' }, 7)],
    ['a time that is none', '{"__time__":"noon"}', logOf({ __time__: 'noon' }, 50)],
  ])('may hold %s', (_, text, log) => {
    expect(decode(text)).toEqual([{ ...groupOf(log), cursor: 0, receiveTime: 50 }]);
  });

  it('joins its neighbours that have the same source, past tombstones', () => {
    const groups = decode('a', null, 'b', '{"__source__":"s"}');
    expect(groups).toMatchObject([
      { cursor: 0, logs: { length: 2 } },
      { cursor: 3, source: 's' },
    ]);
  });
});

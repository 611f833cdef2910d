import { deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import protobuf from 'protobufjs';
import { describe, expect, it } from 'vitest';
import {
  ApiError,
  COMPRESSIONS,
  compress,
  decodeCursor,
  decodeLogGroup,
  decodeLogGroupList,
  decompress,
  encodeCursor,
  encodeLogGroup,
  encodeLogGroupList,
  MOST_BODY_BYTES,
  MOST_LOGS_IN_GROUP,
} from './index.ts';
import { plainLog } from './wire-log.ts';

const reference = protobuf
  .parse(`syntax = "proto2";
    message Pair { required string key = 1; required string value = 2; }
    message Log { required uint32 time = 1; repeated Pair contents = 2; optional fixed32 nanos = 4; }
    message Group {
      repeated Log logs = 1; optional string topic = 3; optional string source = 4;
      optional string machine = 5; repeated Pair tags = 6; optional fixed64 later = 20;
    }`)
  .root.lookupType('Group');

function encodeByReference({ logs, tags, ...rest }) {
  const message = {
    ...rest,
    tags: tags.map(([key, value]) => ({ key, value })),
    logs: logs.map(({ names, values, ...log }) => ({
      ...log,
      contents: names.map((key, index) => ({ key, value: values[index] })),
    })),
  };
  return Buffer.from(reference.encode(message).finish());
}

const text = fc.oneof(
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.constantFrom(60, 64, 65, 122, 127, 128, 16_380, 70_000).map((length) => 'x'.repeat(length)),
);
const name = fc.constantFrom('a', 'b', 'ab', '', 'é', 'Ã©', '名', '\ufffd', '__proto__');
const log = fc
  .tuple(fc.nat(2 ** 32 - 1), fc.option(fc.nat(999_999_999)), fc.array(fc.tuple(name, text), { maxLength: 4 }))
  .map(([time, nanos, pairs]) => ({
    time,
    ...(nanos === null ? {} : { nanos }),
    names: pairs.map(([key]) => key),
    values: pairs.map(([, value]) => value),
  }));
const group = fc.record({
  topic: text,
  source: text,
  tags: fc.array(fc.tuple(name, text), { maxLength: 2 }),
  logs: fc.array(log),
});
const groupOf = (logs) => ({ topic: '', source: '', tags: [], logs });
const refusal = (code) => expect.objectContaining({ code });

describe('log groups', () => {
  it('are written as a protobuf library writes them', async () => {
    await fc.assert(fc.property(group, (given) => encodeLogGroup(given).equals(encodeByReference(given))));
  });

  it('are read as written, past fields that we do not know', async () => {
    await fc.assert(
      fc.property(group, (given) => {
        const read = decodeLogGroup(encodeByReference({ ...given, machine: 'm', later: 7 }));
        expect({ ...read, logs: read.logs.map(plainLog) }).toEqual(given);
      }),
    );
  });

  it('survive a list', async () => {
    await fc.assert(
      fc.property(fc.array(group, { maxLength: 3 }), (given) => {
        expect(decodeLogGroupList(encodeLogGroupList(given))).toEqual(given);
      }),
    );
  });

  it('share the names of like neighbours', () => {
    const like = { time: 1, names: ['a', '名'], values: ['1', '2'] };
    const { logs } = decodeLogGroup(encodeLogGroup(groupOf([like, like])));
    expect(logs[1].names).toBe(logs[0].names);
  });

  it('are read or refused with a code, whichever byte is damaged', async () => {
    const whole = encodeLogGroup(groupOf([{ time: 1e9, nanos: 5, names: ['a', 'b'], values: ['1', 'é'] }]));
    await fc.assert(
      fc.property(fc.nat(whole.length - 1), fc.nat(255), (at, byte) => {
        try {
          return decodeLogGroup(Buffer.from(whole).fill(byte, at, at + 1)).logs.every(
            ({ names, values }) => names.length === values.length,
          );
        } catch (error) {
          return error instanceof ApiError;
        }
      }),
      { numRuns: 1000 },
    );
  });

  it.each([
    ['cut short', '0a0508', 'PostBodyInvalid'],
    ['with no time', '0a00', 'PostBodyInvalid'],
    ['with a time past 32 bits', '0a06088080808010', 'PostBodyInvalid'],
    ['with a field that has no value', '0a07080112030a0161', 'PostBodyInvalid'],
    ['of zeros', '0000', 'PostBodyInvalid'],
    ['with a value that is not UTF-8', '0a0a080112060a01611201ff', 'InvalidEncoding'],
  ])('%s are refused', (_, hex, code) => {
    expect(() => decodeLogGroup(Buffer.from(hex, 'hex'))).toThrow(refusal(code));
  });

  it('with too many logs are refused', () => {
    const bytes = Buffer.alloc(4 * (MOST_LOGS_IN_GROUP + 1), '0a020801', 'hex');
    expect(() => decodeLogGroup(bytes)).toThrow(refusal('PostBodyTooLarge'));
  });

  it('that were pulled may hold bytes that are not UTF-8', () => {
    const [{ logs }] = decodeLogGroupList(Buffer.from('0a0c0a0a080112060a01611201ff', 'hex'));
    expect(logs[0].values).toEqual(['\ufffd']);
  });
});

describe.each(COMPRESSIONS)('%s', (type) => {
  const raw = Buffer.from('status=200 '.repeat(500));

  it.each([0, 1, raw.length])('gives back %i bytes', async (size) => {
    const part = raw.subarray(0, size);
    expect(await decompress(type, await compress(type, part), size)).toEqual(part);
  });

  it.each([
    ['too small', raw.length - 1, 'PostBodyUncompressError'],
    ['too large', raw.length + 1, 'PostBodyUncompressError'],
    ['absent', Number.NaN, 'PostBodyUncompressError'],
    ['over the limit', MOST_BODY_BYTES + 1, 'PostBodyTooLarge'],
  ])('refuses a raw size that is %s', async (_, size, code) => {
    await expect(decompress(type, await compress(type, raw), size)).rejects.toEqual(refusal(code));
  });
});

it('names a compression that it lacks', async () => {
  await expect(decompress('zstd', deflateSync('a'), 1)).rejects.toThrow('"zstd" is not one of lz4, deflate, gzip');
});

describe('a cursor', () => {
  it('is a decimal number in base64', () => {
    expect([encodeCursor(120), decodeCursor('MTIw')]).toEqual(['MTIw', 120]);
  });

  it.each(['', 'begin', btoa('1.5'), btoa('9'.repeat(19))])('is not "%s"', (text) => {
    expect(() => decodeCursor(text)).toThrow(refusal('InvalidCursor'));
  });
});

import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { readBatches } from '../../engine/input/index.ts';
import { Channel } from '../../engine/remote/channel.ts';
import { Import } from '../../engine/remote/import.ts';
import { KEY } from '../service/serve.ts';
import { ALL, batchesOfEvents, batchesOfText, captured, embeddedService, standIn } from './support.ts';

const service = embeddedService();
const many = (count) => Array.from({ length: count }, (_, n) => ({ __time__: '1000', n: String(n) }));

describe('an import', () => {
  it('is captured as the same events, and those import to the same again', async () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('', 'null', '\0\n\x1e\x1f\u2028\ufeff'));
    const few = fc.constantFrom('', 'a', '名');
    const own = fc.record(
      {
        __topic__: few,
        __source__: few,
        '__tag__:a': few,
        '__tag__:b': few,
        __time_ns_part__: fc.nat(999_999_999).map(String),
      },
      { requiredKeys: ['__topic__', '__source__'] },
    );
    const name = fc.constantFrom('a', 'A', '1', 'b c', '名', '__proto__', '\x1e');
    const event = fc.tuple(own, fc.array(fc.tuple(name, text), { minLength: 1, maxLength: 4 }));
    const events = (await fc.sample(event, { numRuns: 400 })).map(([parts, pairs], n) => ({
      __time__: String(n * 10_000_000),
      ...parts,
      ...Object.fromEntries(pairs),
    }));

    const first = await captured(service.client, await service.newLogstore(events));
    expect(first.rows).toEqual(events);
    const copy = await service.newLogstore();
    await service.client.import(copy, batchesOfText(first.text));
    expect((await captured(service.client, copy)).text).toBe(first.text);
  });

  it('keeps order over many requests and pages, and tells its progress', async () => {
    const ref = await service.newLogstore();
    const sent = [];
    const result = await service.client.import(ref, batchesOfEvents(many(25_000)), {
      onProgress: (progress) => sent.push(progress.sent),
    });
    expect(result).toEqual({
      read: 25_000,
      sent: 25_000,
      refused: 0,
      unsure: 0,
      refusals: [],
      notices: [],
      cancelled: false,
    });
    expect([sent.length > 1, sent.at(-1)]).toEqual([true, 25_000]);
    expect((await captured(service.client, ref)).rows.findIndex(({ n }, at) => Number(n) !== at)).toBe(-1);
  });

  it.each([
    ['a Sluice service in one request', false, ['/groups']],
    ['the cloud in a request each', true, ['/shards/lb', '/shards/lb', '/shards/lb']],
  ])('sends groups that differ to %s', async (_, isCloud, paths) => {
    const ref = await service.newLogstore();
    const { url, requests } = await standIn(async ({ relay }) => (await relay(service.url))());
    const channel = new Channel(async () => ({ endpoint: url, key: KEY }));
    channel.isCloud = async () => isCloud;
    const events = ['a', 'b', 'a', 'c'].map((__source__, n) => ({ __time__: String(n), __source__, n: '' }));
    expect(await new Import(channel, ref, {}).run(batchesOfEvents(events))).toMatchObject({ sent: 4 });
    expect(requests.map((request) => request.url)).toEqual(paths.map((path) => `/logstores/${ref.logstore}${path}`));
    expect((await captured(service.client, ref)).rows).toMatchObject(events);
  });

  it('gives the present time to an event with none, and keeps a fraction of a second', async () => {
    const before = Math.floor(Date.now() / 1000);
    const { rows } = await captured(service.client, await service.newLogstore([{ a: 1 }, { __time__: 5.25, a: 2 }]));
    expect(rows[0]).toMatchObject({ __time__: '5', __time_ns_part__: '250000000' });
    expect(Number(rows[1].__time__)).toBeGreaterThanOrEqual(before);
  });

  it('sends the rest when some events are refused, and says which', async () => {
    const events = [{ a: 1 }, { __time__: 1_700_000_000_000, a: 2 }, { __time__: 'noon', a: 3 }, { a: 4 }];
    expect(await service.client.import(await service.newLogstore(), batchesOfEvents(events))).toMatchObject({
      sent: 2,
      refused: 2,
      refusals: [{ count: 2, firstEvent: 2, message: expect.stringContaining('__time__') }],
    });
  });

  it('sends what it read before the input failed', async () => {
    async function* failing() {
      yield* batchesOfEvents(many(10_000));
      throw new Error('The file broke.');
    }
    const result = await service.client.import(await service.newLogstore(), failing());
    expect(result).toMatchObject({ read: 10_000, sent: 10_000, failure: 'The file broke.' });
  });

  it("stores a pipe's events as they come, and can be cancelled while the pipe is silent", async () => {
    const [ref, pipe, stop] = [await service.newLogstore(), new PassThrough(), new AbortController()];
    const importing = service.client.import(ref, readBatches(pipe, undefined), { signal: stop.signal });
    pipe.write('one\ntwo\n');
    await vi.waitFor(async () => expect((await service.client.query({ ...ref, ...ALL })).rows).toHaveLength(2), 30_000);
    stop.abort();
    expect(await importing).toMatchObject({ sent: 2, cancelled: true });
  });

  it('counts exactly what was stored when it is cancelled', async () => {
    const [ref, stop] = [await service.newLogstore(), new AbortController()];
    const watch = { signal: stop.signal, onProgress: () => setImmediate(() => stop.abort()) };
    const { sent, unsure, failure } = await service.client.import(ref, batchesOfEvents(many(80_000)), watch);
    expect([sent < 80_000, unsure, failure]).toEqual([true, 0, undefined]);
    expect((await captured(service.client, ref)).events).toBe(sent);
  });

  it('waits out a busy service, and stores each event once', async () => {
    const ref = await service.newLogstore();
    const { client } = await standIn(async ({ number, reply, relay }) =>
      number < 3 ? reply(503, { errorCode: 'ServerBusy', errorMessage: 'Busy.' }) : (await relay(service.url))(),
    );
    expect(await client.import(ref, batchesOfEvents(many(3)))).toMatchObject({ sent: 3, unsure: 0 });
    expect((await captured(service.client, ref)).events).toBe(3);
  });

  it.each([
    ['is lost', ({ response }) => response.destroy()],
    ['is a server error', ({ reply }) => reply(500, { errorCode: 'InternalServerError', errorMessage: 'Failed.' })],
  ])('never sends events again when their reply %s', async (_, fail) => {
    const ref = await service.newLogstore();
    const { client, requests } = await standIn((exchange) => exchange.relay(service.url).then(() => fail(exchange)));
    const result = await client.import(ref, batchesOfEvents(many(3)));
    expect(result).toMatchObject({ sent: 0, unsure: 3, failure: expect.any(String) });
    expect([requests.length, (await captured(service.client, ref)).events]).toEqual([1, 3]);
  });

  it('stops at a refusal, and knows that nothing was stored', async () => {
    const result = await service.client.import({ project: 'absent', logstore: 'absent' }, batchesOfEvents(many(3)));
    expect(result).toMatchObject({ sent: 0, unsure: 0, failure: expect.stringContaining('(ProjectNotExist)') });
  });
});

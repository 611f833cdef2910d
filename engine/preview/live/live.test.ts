import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../tests/support/cli.ts';
import { parseBatch, readBatches } from '../../input/index.ts';
import { PreviewSession } from '../session.ts';
import type { PreviewSummary } from '../types.ts';
import { Feed } from './feed.ts';
import { Pacer } from './pacer.ts';

const SETTING = { job: {}, parameters: new Map(), resources: {} };
const SMALL = { events: 100, characters: 1e6, batches: 1000 };
const ODD = 'e_if(op_mod(ct_int(v("content")), 2), e_output("odd"))';

const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });
const batchesOf = (text: string, name?: string, options?) =>
  readBatches(Readable.from([Buffer.from(text)]), name, options);

async function eventsOf(batches) {
  const events = [];
  for await (const batch of batches) events.push(...parseBatch(batch).events.map((event) => event.entries()));
  return events;
}

/** A feed of the numbers from 0, ten to a batch. */
function counting() {
  const source = new Readable({ objectMode: true, read() {} });
  const feed = new Feed({ options: {}, batches: () => source }, SMALL);
  onTestFinished(() => feed.stop());
  let next = 0;
  function write(count: number) {
    for (const end = next + count; next < end;) {
      const text = Array.from({ length: 10 }, () => `${next++}\n`).join('');
      source.push({ text, line: 1, format: 'lines', encoding: 'utf-8', notices: [] });
    }
  }
  return { feed, write, source };
}

function watching(feed: Feed, rules = ODD) {
  const session = new PreviewSession(folderWith());
  onTestFinished(() => session.close());
  session.openFeed(async (from) => structuredClone(feed.read(from)));
  const summaries: PreviewSummary[] = [];
  const evaluate = (rules: string) => session.evaluate(rules, SETTING, (summary) => summaries.push(summary));
  const reaches = (count: number) =>
    until(() => expect(summaries.at(-1).sample.forgotten + summaries.at(-1).ledger.read).toBe(count));
  const values = async (request) =>
    (await session.page({ offset: 0, limit: 500, ...request })).rows.map(({ fields }) => Number(fields[0][1]));
  return { session, summaries, evaluate, reaches, values, ended: evaluate(rules) };
}

describe('a preview of a feed', () => {
  it('goes on after an edit, with the held events evaluated again', async () => {
    const { feed, write } = counting();
    const { evaluate, reaches, values, summaries } = watching(feed);
    write(20);
    await reaches(20);
    void evaluate('e_drop()');
    write(10);
    await until(() => expect(summaries.at(-1).ledger).toMatchObject({ read: 30, dropped: 30 }));
    expect(await values({ tab: 'dropped', anchor: 'end', limit: 2 })).toEqual([28, 29]);
  });

  it('counts just the events that it lists, says how many it let go, and skips none', async () => {
    const { feed, write, source } = counting();
    const { summaries, values, ended } = watching(feed);
    write(1000);
    source.push(null);
    await ended;
    const { ledger, tabs, sample } = summaries.at(-1);
    expect(ledger.read).toBeLessThanOrEqual(110);
    expect(await values({})).toEqual(Array.from({ length: ledger.read }, (_, at) => sample.forgotten + at));
    expect(sample.forgotten + ledger.read).toBe(1000);
    expect(await values({ tab: 'target:odd' })).toHaveLength(tabs.find(({ name }) => name === 'odd').count);
    expect([...feed.jsonLines()].join('').split('\n')).toHaveLength(ledger.read + 1);
    summaries.reduce((seen, { sample, ledger }) => {
      expect(sample.forgotten).toBeLessThanOrEqual(seen);
      expect(sample.forgotten + ledger.read).toBeGreaterThanOrEqual(seen);
      return sample.forgotten + ledger.read;
    }, 0);
  });

  it('finds a row again after those before it were let go', async () => {
    const { feed, write } = counting();
    const { session, reaches, summaries, values } = watching(feed);
    write(90);
    await reaches(90);
    const { rows } = await session.page({ tab: 'target:odd', offset: 40, limit: 1 });
    write(20);
    await until(() => expect(summaries.at(-1).sample.forgotten).toBeGreaterThan(0));
    const anchor = { id: rows[0].id, place: 40 };
    expect(await values({ tab: 'target:odd', offset: 39, limit: 2, anchor })).toEqual([79, 81]);
    expect(await session.detail({ input: 0, result: 0 })).toBeUndefined();
  });

  it('numbers the events of a comparison as its rows are numbered', async () => {
    const { feed, write, source } = counting();
    const { session, summaries, ended } = watching(feed);
    write(200);
    source.push(null);
    await ended;
    const { summary } = await session.compare('');
    const { input } = await session.changedEvent(summary.groups[0].id, 0);
    expect(summary.groups[0].first).toBe(input);
    expect(input).toBe(summaries.at(-1).sample.forgotten + 1);
  });

  it('takes nothing in a pause, and all of it afterwards', async () => {
    const { feed, write } = counting();
    const { reaches } = watching(feed);
    write(10);
    await reaches(10);
    feed.pause(true);
    write(30);
    await sleep(250);
    expect(feed.state).toMatchObject({ status: 'paused', received: 10 });
    feed.pause(false);
    await reaches(40);
  });

  it('waits while nothing reads it', async () => {
    const { feed, write } = counting();
    write(1000);
    await sleep(50);
    expect(feed.state.received).toBe(10);
  });

  it('keeps its events and gives the cause when its source fails', async () => {
    const { feed, write, source } = counting();
    const { reaches, summaries, ended } = watching(feed);
    write(10);
    await reaches(10);
    source.destroy(new Error('The --multiline regex ran for too long.'));
    await ended;
    expect(summaries.at(-1)).toMatchObject({
      ledger: { read: 10 },
      sample: { error: 'The first-line pattern ran for too long.' },
    });
  });
});

it('keeps a feed as text that reads back to the same events', async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'\0\r\n\t"\\\ufeff\u2028 1'), fc.string({ unit: 'binary' })),
  });
  await fc.assert(
    fc.property(fc.array(fc.dictionary(text, text), { maxLength: 5 }), async (events) => {
      const lines = events.map((event) => JSON.stringify(event)).join('\n');
      const feed = new Feed({ options: {}, batches: () => batchesOf(lines, 'in.jsonl') });
      await vi.waitUntil(() => feed.state.status === 'ended', { interval: 1 });
      const kept = [...feed.jsonLines()].join('');
      expect(await eventsOf(batchesOf(kept, 'tail.jsonl'))).toEqual(events.map(Object.entries));
    }),
    { numRuns: 40 },
  );
});

describe('a replay', () => {
  function replaying(times: (number | string | undefined)[], speed: number | undefined) {
    const text = times.map((time, n) => JSON.stringify({ __time__: time, n })).join('\n');
    const pacer = new Pacer(speed);
    const feed = new Feed({ options: {}, batches: (stopped) => pacer.pace(batchesOf(text), stopped) });
    onTestFinished(() => feed.stop());
    const ended = () => until(() => expect(feed.state.status).toBe('ended'));
    return { pacer, feed, text, ended };
  }

  it('holds an event back until its time, and goes faster when told', async () => {
    const { pacer, feed, text, ended } = replaying([1000, 1000, undefined, 900, 4600, '4600.5'], 1);
    await until(() => expect(pacer.state.wait).toBeGreaterThan(3500));
    expect([feed.state.received, pacer.state.time, pacer.state.untimed]).toEqual([4, 1000, 1]);
    pacer.setSpeed(36_000);
    await ended();
    expect(await eventsOf(batchesOf([...feed.jsonLines()].join('')))).toEqual(await eventsOf(batchesOf(text)));
  });

  it('stops its clock in a pause', async () => {
    const { pacer } = replaying([0, 1e9], 1e4);
    await until(() => expect(pacer.state.wait).toBeGreaterThan(0));
    pacer.pause(true);
    pacer.setSpeed(1e12);
    await sleep(120);
    expect(pacer.state.time).toBe(0);
    pacer.pause(false);
    await until(() => expect(pacer.state.time).toBe(1e9));
  });

  it('gives nothing more once it is stopped', async () => {
    const { feed } = replaying([0, 1e6], 1);
    await until(() => expect(feed.state.received).toBe(1));
    feed.stop();
    await until(() => expect(feed.read(0).complete).toBe(true));
    expect(feed.state).toMatchObject({ status: 'stopped', received: 1 });
  });

  it.each([
    ['all at once', [0, 1e6], undefined, { time: 1e6, untimed: 0 }],
    ['without times', [undefined, 'noon'], 1, { time: undefined, untimed: 2 }],
  ])('does not wait %s', async (_, times, speed, state) => {
    const { pacer, feed, ended } = replaying(times, speed);
    await ended();
    expect([feed.state.received, pacer.state]).toMatchObject([2, state]);
  });
});

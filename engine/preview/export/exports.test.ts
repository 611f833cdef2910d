import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluated } from '../../../tests/support/preview.ts';
import type { PreviewSession } from '../session.ts';
import type { ExportFormat } from './types.ts';

const SETTING = { job: {}, parameters: new Map(), resources: {} };

async function piecesOf(session: PreviewSession) {
  const pieces: string[] = [];
  for (let piece = await session.exports.read('1'); piece; piece = await session.exports.read('1')) {
    pieces.push(piece.text);
  }
  return pieces;
}

async function exportOf(session: PreviewSession, format: ExportFormat, selection = {}) {
  const plan = session.openExport('1', { selection, format });
  return { ...plan, text: (await piecesOf(session)).join('') };
}

const csvOf = async (events: object[]) => (await exportOf(await evaluated('', events), 'csv')).text;
const fieldsOf = async (session: PreviewSession) =>
  (await session.page({ offset: 0, limit: 100 })).rows.map(({ fields }) => fields);
const numbered = (count: number) => Array.from({ length: count }, (_, n) => ({ n, pad: 'x'.repeat(100) }));

describe('an export', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('', '__proto__', '7', '\r\n', '\ufeff', '\0', '\ud800', '=1', '12345678901234567890'),
  );

  it('as JSON Lines reads back to the same events', () =>
    fc.assert(
      fc.property(fc.array(fc.dictionary(text, text), { minLength: 1 }), async (events) => {
        const session = await evaluated('', events);
        const before = await fieldsOf(session);
        const { text, fileName } = await exportOf(session, 'jsonl');
        session.open({ bytes: Readable.from([Buffer.from(text)]), name: fileName });
        await session.evaluate('', SETTING, () => {});
        expect(before).toHaveLength(events.length);
        expect(await fieldsOf(session)).toEqual(before);
      }),
      { numRuns: 50 },
    ));

  it('as CSV has the union of the columns, after a byte-order mark', async () => {
    expect(await csvOf([{ a: '1' }, { 城市: '杭州', a: '2' }, {}])).toBe('\ufeffa,城市\r\n1,\r\n2,杭州\r\n,\r\n');
  });

  it.each([
    ['=1+1', "'=1+1"],
    ['+A1', "'+A1"],
    ['-1+A1', "'-1+A1"],
    ['@SUM(A1)', "'@SUM(A1)"],
    ['  =A1', "'  =A1"],
    ['＝A1', "'＝A1"],
    ['\tx', `"'\tx"`],
    ['=T("a,b")', `"'=T(""a,b"")"`],
    ['a;=A1', '"a;=A1"'],
    ['two\nlines', '"two\nlines"'],
    ['-12.5', '-12.5'],
    ['-', '-'],
    ['', '""'],
  ])('as CSV writes %j as %j, in a header or a cell', async (value, cell) => {
    expect(await csvOf([{ [value]: value }])).toBe(`\ufeff${cell}\r\n${cell}\r\n`);
  });

  it('as CSV refuses more columns than a spreadsheet has', async () => {
    const events = Array.from({ length: 16_385 }, (_, n) => ({ [`f${n}`]: '' }));
    await expect(csvOf(events)).rejects.toThrow('16384 columns');
  });

  it("gives a failed event its reason and line, and keeps the event's own fields", async () => {
    const session = await evaluated('e_set("a", 1)\ne_set("n", ct_int(v("n")))', [
      { n: '1' },
      { n: 'x', __error__: 'old' },
    ]);
    expect(JSON.parse((await exportOf(session, 'jsonl', { tab: 'failed' })).text)).toEqual({
      n: 'x',
      __error__: 'old',
      __error__2: expect.stringMatching(/^ct_int: /),
      __error_line__: '2',
    });
  });

  it('keeps to the tab and its filter, with values whole', async () => {
    const long = `find${'x'.repeat(5000)}`;
    const session = await evaluated('e_if(v("to"), e_output(v("to")))', [
      { to: '../a', long },
      { to: '../a' },
      { long },
    ]);
    expect(await exportOf(session, 'jsonl', { tab: 'target:../a', filter: 'FIND' })).toEqual({
      fileName: 'a-filtered.jsonl',
      evaluated: 3,
      isOutdated: false,
      isWhole: true,
      text: `${JSON.stringify({ to: '../a', long })}\n`,
    });
  });

  it('comes in small pieces, and is not changed by an edit meanwhile', async () => {
    const session = await evaluated('', [...numbered(20_000), { last: '1' }]);
    session.openExport('1', { selection: {}, format: 'csv' });
    await session.evaluate('e_set("new", 1)', SETTING, () => {});
    const pieces = await piecesOf(session);
    const lines = pieces.join('').split('\r\n');
    expect([lines.length, lines[0], lines.at(-2)]).toEqual([20_003, '\ufeffn,pad,last', ',,1']);
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(300_000);
  });

  it('of a partly evaluated sample says so', async () => {
    const session = await evaluated('', [{}]);
    async function* bytes() {
      yield Buffer.from('line\n'.repeat(300_000));
      session.cancel();
      yield Buffer.from('line\n');
    }
    session.open({ bytes: bytes(), options: { format: 'lines' } });
    await session.evaluate('', SETTING, () => {});
    const { text, evaluated: count, ...plan } = await exportOf(session, 'jsonl');
    expect(plan).toEqual({ fileName: 'all-partial.jsonl', isWhole: false, isOutdated: false });
    expect(count).toBeGreaterThan(0);
    expect(text.split('\n').length - 1).toBe(count);
  });
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { plotOf, roundTicks, slicesOf, suggestAxes } from './plot.ts';

function table(text: string) {
  const [columns, ...rows] = text.split(';').map((line) => line.trim().split(' '));
  return { columns, rows };
}
const plot = (text: string) => plotOf(table(text), suggestAxes(table(text)));

it.each([
  ['a label and a count', 'n method; 3 GET; 1 PUT', { x: 1, values: [0], split: undefined }],
  ['a numeric label', 'status n; 200 3; 404 1', { x: 0, values: [1], split: undefined }],
  ['a time that repeats', 'm t n; GET 1772442000 3; PUT 1772442000 1', { x: 1, values: [2], split: 0 }],
  ['a numeric series', 't status n; 1772442000 200 3; 1772442000 404 1', { x: 0, values: [2], split: 1 }],
  ['a sum as large as a time', 'host bytes; a 1772442000', { x: 0, values: [1], split: undefined }],
  ['a lone number', 'n; 3', { x: 0, values: [0], split: undefined }],
  ['no number', 'a b; x null', { x: 0, values: [], split: undefined }],
])('suggests axes for %s', (_name, text, axes) => {
  expect(suggestAxes(table(text))).toEqual(axes);
});

it('leaves a gap where a series has no row, or a null', () => {
  const { scale, series, points } = plot('t m n; 1772442000 GET 3; 1772442000 PUT null; 1772442060 PUT 5');
  expect([scale, series]).toEqual(['time', ['PUT', 'GET']]);
  expect(points.map(({ label, values }) => [label, values[0], values[1]])).toEqual([
    ['2026-03-02 09:00:00', undefined, 3],
    ['2026-03-02 09:01:00', 5, undefined],
  ]);
});

it('keeps rows with the same label apart', () => {
  expect(plot('m n; GET 3; GET 4').points.map(({ values }) => values)).toEqual([[3], [4]]);
});

it('keeps every digit for the tooltip', () => {
  expect(plot('m n; GET 9007199254740993').points[0].texts).toEqual(['9007199254740993']);
});

it('counts the series that it leaves out', () => {
  const rows = Array.from({ length: 11 }, (_, n) => `a s${n} ${n}`);
  expect(plot(`x s n; ${rows.join(';')}`)).toMatchObject({ seriesLeftOut: 3, series: { 0: 's10', length: 8 } });
});

it('joins the small slices, and has none for zero', () => {
  const slices = slicesOf(plot(`x n; ${Array.from({ length: 12 }, (_, n) => `s${n} ${n}`).join(';')}`));
  expect(slices.at(-1)).toMatchObject({ label: '3 others', value: 6 });
});

it('covers any range with a few ticks', async () => {
  const bound = fc.integer({ min: 0, max: 1e9 }).map((n) => n / 1000);
  await fc.assert(
    fc.property(bound, bound, (below, above) => {
      const ticks = roundTicks(-below, above, 5);
      return ticks.length <= 8 && ticks[0] <= -below && (ticks.at(-1) as number) >= above;
    }),
  );
});

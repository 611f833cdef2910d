import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { previewOf } from '../../../tests/support/preview.ts';
import { LABEL_HEIGHT, LEFT, layOut } from './layout.ts';

const ROUNDING = 1e-6;

async function layoutOf(rules: string[], count: number) {
  const events = Array.from({ length: count }, (_, n) => ({ n, list: n % 3 ? 'a' : 'a,b,c' }));
  const { ledger, routes } = (await previewOf(rules.join('\n'), events)).summary;
  return layOut(ledger.read, routes, 90);
}

const step = fc.constantFrom('e_output("a")', 'e_output(v("n"))', 'e_coutput("a")', 'e_split("list")', 'DROP');
const rule = fc
  .tuple(fc.integer({ min: 1, max: 9 }), step)
  .map(([n, step]) => `e_if(op_mod(ct_int(v("n")), ${n}) == 0, ${step})`);

describe("the flow's layout", () => {
  it('fills the river with its lanes, and lets no labels overlap', () =>
    fc.assert(
      fc.property(fc.array(rule, { maxLength: 12 }), fc.integer({ min: 1, max: 90 }), async (rules, count) => {
        const { source, bands, widenings, labels, targets, height } = await layoutOf(rules, count);
        const lanes = bands.reduce((total, { width }) => total + width, 0);
        expect(lanes).toBeCloseTo(widenings.reduce((total, { before, after }) => total + after - before, source.width));
        for (const { x, width } of bands)
          expect([x - width > LEFT - ROUNDING, x < LEFT + 90 + ROUNDING]).toEqual([true, true]);
        for (const tops of [
          labels.map(({ y }) => y),
          targets.map(({ y, height }) => y + (height - LABEL_HEIGHT) / 2),
        ]) {
          for (const [at, top] of tops.entries())
            expect((tops[at + 1] ?? height) - top).toBeGreaterThan(LABEL_HEIGHT - ROUNDING);
        }
      }),
      { numRuns: 50 },
    ));

  it('keeps the target of each of 200 rules in sight of it', async () => {
    const rules = Array.from({ length: 200 }, (_, n) => `e_if(v("n") == "${n}", e_output("t${n % 3}"))`);
    const { bands } = await layoutOf(rules, 200);
    expect(bands).toHaveLength(200);
    expect(Math.max(...bands.map(({ y, arrival }) => Math.abs(arrival - y)))).toBeLessThan(120);
  });
});

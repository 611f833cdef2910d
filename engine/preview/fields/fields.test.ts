import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluated, inFull } from '../../../tests/support/preview.ts';
import { fieldsAt } from './presence.ts';
import { TopValues } from './top-values.ts';

const EVENTS = [{ code: '200', city: '杭州' }, { code: '200' }, { code: '500' }, { code: '2000' }];
const RULES = 'e_rename("code", "status")\ne_if(v("status") == "500", e_output("errors"))\ne_set("ok", 1)\n';

async function reportOf(rules, events, scope = { of: 'input' }) {
  const session = await evaluated(rules, events);
  return inFull(() => session.fields(scope));
}

describe('the fields of a preview', () => {
  it('have a count, bytes and top values', async () => {
    expect(await reportOf(RULES, EVENTS)).toMatchObject({
      events: 4,
      isWhole: true,
      fields: [
        { name: 'code', count: 4, bytes: 13, distinct: 3, top: [{ value: '200', count: 2, error: 0 }, {}, {}] },
        { name: 'city', count: 1, bytes: 6, isApproximate: false },
      ],
    });
  });

  it('are those of one tab', async () => {
    const report = await reportOf(RULES, EVENTS, { of: 'results', tab: 'target:errors' });
    expect(report).toMatchObject({ events: 1, fields: [{ name: 'status', top: [{ value: '500' }] }] });
  });

  it.each([
    ['status', false, ['default', 'errors']],
    ['ok', false, ['default']],
    ['code', true, []],
    ['k700', true, ['default']],
  ])('are searched for %s in the input and in every target', async (name, isInInput, targets) => {
    const wideEvents = Array.from({ length: 800 }, (_, index) => ({ [`k${index}`]: 1 }));
    const session = await evaluated(RULES, [...EVENTS, ...wideEvents]);
    expect(await inFull(() => session.findField(name))).toMatchObject({ isInInput, targets, isWhole: true });
  });

  it('say when names or values were too many or too long', async () => {
    const events = Array.from({ length: 2000 }, (_, n) => ({ id: n, long: 'x'.repeat(n), [`k${n}`]: 1 }));
    const { fields, hasOtherFields } = await reportOf('', events);
    expect([fields.length, hasOtherFields]).toEqual([500, true]);
    expect(fields.slice(0, 2)).toMatchObject([{ isApproximate: true, count: 2000 }, { tooLong: 1699 }]);
  });

  it.each([
    [{ of: 'results', name: 'status', value: '200' }, 2],
    [{ of: 'results', name: 'code', value: '200' }, 0],
    [{ of: 'input', name: 'code', value: '500' }, 1],
  ])('filter the events by %j', async (field, total) => {
    const session = await evaluated(RULES, EVENTS);
    expect(await session.page({ field, offset: 0, limit: 9 })).toMatchObject({ total });
  });
});

describe('top values', () => {
  it('bound each true count, and keep a common value that comes late', async () => {
    const stream = fc.array(fc.nat(1500).map(String), { minLength: 3000, maxLength: 3000 });
    await fc.assert(
      fc.property(stream, (early) => {
        const all = [...early, ...early.flatMap((value, at) => (at % 10 ? [value] : [value, 'late']))];
        const values = new TopValues();
        for (const value of all) values.add(value);
        expect(values.top(Infinity).length).toBeLessThanOrEqual(500);
        expect(values.top(1)[0].value).toBe('late');
        for (const { value, count, error } of values.top(20)) {
          const truth = all.filter((other) => other === value).length;
          expect([count <= truth, truth <= count + error]).toEqual([true, true]);
        }
      }),
      { numRuns: 5 },
    );
  });
});

describe('the fields at the cursor', () => {
  it.each([
    ['on the first line', `|${RULES}`, { code: 1, city: 0.25 }],
    ['after a rename', RULES.replace('v("', 'v("|'), { status: 1, city: 0.25 }],
    ['in a branch', RULES.replace('"errors"', '|"errors"'), { status: 1 }],
    ['on a half-typed line', RULES.replace('e_if', 'e_keep(v("|\ne_if'), { status: 1, city: 0.25 }],
    ['below a changed line', `# New.\n${RULES.replace('"ok"', '"ok|"')}`, { status: 1, city: 1 / 3 }],
    ['at the end', `${RULES}e_set("x", v("|`, { status: 1, city: 1 / 3, ok: 1 }],
  ])('%s', async (_, marked, expected) => {
    const session = await evaluated(RULES, EVENTS);
    const fields = fieldsAt(session.fieldsByStep(), { rules: marked.replace('|', ''), offset: marked.indexOf('|') });
    expect(Object.fromEntries(fields.map(({ name, fillRate }) => [name, fillRate]))).toEqual(expected);
  });

  it('are counted exactly over many shapes', async () => {
    const session = await evaluated(
      'KEEP',
      Array.from({ length: 400 }, (_, n) => ({ [`k${n % 100}`]: 1, id: n })),
    );
    const fields = fieldsAt(session.fieldsByStep(), { rules: 'KEEP', offset: 0 });
    expect(fields.map(({ fillRate }) => fillRate).sort()).toEqual([...Array(100).fill(0.01), 1]);
  });
});

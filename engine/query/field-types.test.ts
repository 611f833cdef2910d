import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { casesIn, queriedStore } from '../../tests/support/queries.ts';
import { groupOf, logOf, WEB } from '../../tests/support/store.ts';

const createLogs = (columns: Record<string, string[]>, time: number) =>
  Array.from({ length: Math.max(...Object.values(columns).map(({ length }) => length)) }, (_, index) => {
    const fields = Object.entries(columns).flatMap(([name, values]) =>
      index in values ? [[name, values[index]]] : [],
    );
    return logOf({ row: String(index), ...Object.fromEntries(fields) }, time);
  });

const [ID, PREVIOUS_ID] = ['1234567890123456789', '1234567890123456788'];
const { answer, store } = queriedStore(
  createLogs(
    {
      ms: ['9', '1000', '200', '0.1, 0.2'],
      id: [ID, PREVIOUS_ID, '-'],
      wide: [ID, PREVIOUS_ID, '0.5', '18446744073709551615', 'x', '7'],
      price: ['10', '20', '9.5'],
      took: ['0.5', '1.25', '2'],
      code: ['0x10', '1_000', ' 5', '3', '4', '6'],
      sentinel: ['9223372036854775807', '1', '2'],
      user: ['ann', '10', 'cy', '9', 'bob'],
      wait: ['timeout', 'timeout', 'N/A', 'timeout', '9', '1000', '200'],
      ratio: ['1', '2', 'NaN', '1e30'],
    },
    100,
  ),
  { from: 100, to: 101 },
);

describe('a field with no declared type', () => {
  it.each(
    casesIn(`
      select max(ms), min(ms), sum(ms), avg(ms), max_by(row, ms), max(ms) / 3, max(cast(ms as bigint)) => 1000 9 1209 403.0 1 333 1000
      select ms where ms is not null order by ms desc => 1000; 200; 9; 0.1, 0.2
      select ms where row < 5 order by ms nulls first => null; 0.1, 0.2; 9; 200; 1000
      select count_if(ms > '99'), count_if(ms < wait), count_if(ms = '0.1, 0.2') => 2 0 1
      select sum(ms) over (order by ms range 200 preceding) where row < 3 order by ms => 9; 209; 1000
      select row where id = ${ID} => 0
      select row where id > '${PREVIOUS_ID}' or id in (${ID}, 0.5) => 0
      select max(id), sum(id), max(id) - min(id) => ${ID} 2469135780246913577 1
      select row where wide = 18446744073709551615 or wide = 18446744073709551614 => 3
      select wide + 1, -wide, abs(wide), wide % 10, round(wide), cast(wide as bigint), cast(wide + 0 as varchar) where row = 0 => 1234567890123456790 -${ID} ${ID} 9 ${ID} ${ID} ${ID}
      select wide * 2, wide / 2, floor(wide), sqrt(wide + 0.5), array[wide + 0] where row = 2 => 1 0.25 0 1.0 [0.5]
      select max(wide, 2), approx_percentile(wide, 0.5), sum(wide) filter (where row < 2), greatest(min(wide), 1) => [18446744073709551615,${ID}] ${PREVIOUS_ID} 2469135780246913577 1
      select a.row, b.row as other from log a join log b on a.wide + 1 = b.id => 1 0
      select max(price), sum(price), sum(price) filter (where row < 2), cast(max(price) as varchar), max(price) / 8 => 20 39.5 30 20 2.5
      select cast(array[wide + 0] as json), wide / 2 where row = 0 => [${ID}] 617283945061728394
      select cast(histogram(wide + 0) as json) where row = 0 => {"${ID}":1}
      select sum(sentinel) / 0 => ! failed: Division by zero
      select try(sum(sentinel) % 0) => null
      select max(took), min(took) => 2.0 0.5
      select sum(code), max(code) => 13 6
      select sum(sentinel), sum(sentinel) / 4 => 9223372036854775810 2305843009213693952
      select user where user is not null order by user => 10; 9; ann; bob; cy
      select max(user), min(user), sum(user) => cy 10 19
      select max(wait), min(wait) => 1000 9
      select count_if(is_nan(cast(ratio as double))), max(ratio), min(ratio) => 1 1e+30 1
    `),
  )('$sql', async ({ sql, expected, shown }) => {
    expect(shown(await answer(`* | ${sql}`))).toBe(expected);
  });
});

describe('compared with a model', () => {
  let time = 1000;
  async function load(values: string[]) {
    const range = { from: ++time, to: time + 1 };
    await store().logs.append([{ ...WEB, group: groupOf(...createLogs({ x: values }, time)) }]);
    return (query: string) => answer(query, range);
  }
  const nearBoundary = fc
    .tuple(fc.constantFrom(2n ** 53n, BigInt(ID), -BigInt(ID), 2n ** 63n, 10n ** 25n + 7n), fc.bigInt(-2n, 2n))
    .map(([base, offset]) => base + offset);
  const integer = fc.oneof(fc.bigInt(-20n, 2000n), nearBoundary);
  const text = fc.constantFrom('0.1, 0.2', 'timeout', '0x10', '1_000', ' 5', 'nan', 'Infinity', '12ms');
  const oddValue = fc.oneof(
    text,
    fc.constantFrom('', '-', 'null', '0.5', '-7.25', '1e300', '9'.repeat(38), '9'.repeat(60)),
  );
  /** JavaScript compares a bigint with a number exactly. */
  const parseNumber = (value: string) =>
    /^-?\d+$/.test(value) ? BigInt(value) : /^-?\d+[.e]\d+$/.test(value) ? Number(value) : undefined;
  const compare = <T>(a: T, b: T) => (a < b ? -1 : a > b ? 1 : 0);

  it('odd values leave the numbers of a field unchanged', () =>
    fc.assert(
      fc.property(
        fc.uniqueArray(integer, { minLength: 3, maxLength: 6 }),
        fc.uniqueArray(oddValue, { maxLength: 2 }),
        async (integers, oddValues) => {
          const values = [...integers.map(String), ...oddValues];
          const query = await load(values);
          const rows = values.map((value, row) => ({ row, value, number: parseNumber(value) }));
          const numbers = rows.filter(({ number }) => number !== undefined).sort((a, b) => compare(a.number, b.number));
          const others = rows.filter(({ number }) => number === undefined).sort((a, b) => compare(a.value, b.value));
          const sorted = integers.toSorted(compare);
          const [pivot, min, max] = [integers[0], sorted[0], sorted.at(-1)];
          const sum = integers.reduce((a, b) => a + b);
          const count = (matches: (number: bigint | number) => boolean) =>
            numbers.filter(({ number }) => matches(number)).length;
          const aboveCount = count((number) => number > pivot);
          const isInteger = `row < ${integers.length}`;
          const cases = {
            '* | select row order by x desc': [...numbers.toReversed(), ...others.toReversed()]
              .map(({ row }) => row)
              .join('; '),
            '* | select row from (select row, rank() over (order by x) r from log) order by r': [...numbers, ...others]
              .map(({ row }) => row)
              .join('; '),
            [`* | select min(x), max(x), sum(x), max(x) - 1, abs(avg(x) - ${sum} / ${integers.length}.0) <= 1e-12 * max(abs(x)) where ${isInteger}`]: `${min} ${max} ${sum} ${max - 1n} true`,
            [`* | select min_by(row, x), max_by(row, x), count_if(x = ${pivot}), count_if(x > ${pivot}), count_if(x > '${pivot}'), count_if(x between ${min} and ${pivot}), count_if(x in (${pivot}, 0.125)), count(distinct x)`]: `${numbers[0].row} ${numbers.at(-1).row} 1 ${aboveCount} ${aboveCount} ${count((number) => number >= min && number <= pivot)} 1 ${values.length}`,
            [`* | select x + 0 as k, count(*) where ${isInteger} group by k order by k`]: sorted
              .map((number) => `${number} 1`)
              .join('; '),
            '* | select count(*) from log a join log b on a.x > b.x where b.row = 0': `${aboveCount}`,
            [`* | select row where x in (select max(x) from log where ${isInteger})`]: `${integers.indexOf(max)}`,
            [`x > ${pivot} | select count(*)`]: `${aboveCount}`,
            [`x = ${pivot} | select row`]: '0',
          };
          for (const [sql, expected] of Object.entries(cases)) expect(await query(sql), sql).toBe(expected);
        },
      ),
      { numRuns: 20 },
    ));

  it('some numbers leave a field of text ordered as text', () =>
    fc.assert(
      fc.property(
        fc.uniqueArray(text, { minLength: 3 }),
        fc.array(integer, { maxLength: 2 }),
        async (texts, integers) => {
          const values = [...integers.map(String), ...texts];
          const query = await load(values);
          const sorted = values.toSorted();
          expect(await query('* | select x order by x')).toBe(sorted.join('; '));
          expect(await query('* | select min(x), max(x)')).toBe(`${sorted[0]} ${sorted.at(-1)}`);
        },
      ),
      { numRuns: 15 },
    ));
});

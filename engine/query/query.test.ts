import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { casesIn, queriedStore } from '../../tests/support/queries.ts';
import { groupOf, logOf, WEB } from '../../tests/support/store.ts';
import { execute } from './execution.ts';
import { histogram, QueryError, SQL_FUNCTIONS } from './index.ts';
import { confine } from './sql/confine.ts';

const RANGE = { from: 600, to: 840 };
const event = (time: number, method: string, size: string, took: string) =>
  logOf(
    {
      request_method: method,
      http_method: method,
      bucket: 'bucket6877',
      bucket_storage_type: 'archive',
      content_length_out: size,
      response_size: size,
      took,
      body: `{"n":${size}}`,
    },
    time,
  );
const { run, answer, store } = queriedStore(
  [
    event(300, 'GET', '1', '1'),
    event(600, 'GET', '9', '0.5'),
    event(610, 'GET', '10', '-'),
    event(730, 'PUT', '100', '2'),
  ],
  RANGE,
);
const numbers = (count: number, name: string) => `unnest(split(lpad('', ${count - 1}, ','), ',')) as t${name}(${name})`;
const RUNAWAY = `* | select max(a || b || c) from ${['a', 'b', 'c'].map((name) => numbers(9000, name))}`;
const series = (padding: string) =>
  `select time_series(__time__, '1m', '%H:%i', '${padding}') as t, count(*) as n group by t order by t`;

describe('SQL', () => {
  it.each(
    casesIn(`
      select bucket, http_method, (__time__ - __time__ % 60) as __time__ , sum(content_length_out) as response_size from log group by bucket, http_method, __time__ order by 3 => bucket6877 GET 600 19; bucket6877 PUT 720 100
      select bucket, response_size, DATE_FORMAT(FROM_UNIXTIME(__time__), '%Y-%m-%d %H:%i:%s') AS datetime where bucket ='bucket6877'and bucket_storage_type = 'archive' order by datetime => bucket6877 9 1970-01-01 00:10:00; bucket6877 10 1970-01-01 00:10:10; bucket6877 100 1970-01-01 00:12:10
      select http_method m, sum(response_size) as response_size group by m having response_size < 50 and sum(response_size) > 10 => GET 19
      select response_size from web order by response_size desc limit 1, 2 => 10; 9
      select sum(took), max(took), sum(response_size) / 2, sum(body.n), max("__tag__:host") => 2.5 2.0 59 119 h1
      select distinct http_method order by http_method desc => PUT; GET
      select coalesce(none, (select max(took) from log)) limit 1 => 2.0
      select try((select 1 limit 1)) => ! invalid: TRY can not be used in combination with a scalar subquery
      select count(*) where took * 2 > (select avg(took) from log) => 1
      select count(none), sum(t.none), max(took) from (select * from log) t => 0 null 2.0
      with a as (select * from log), b as (select * from a union all select * from a) select none, count(*) from b where other is null group by none => null 6
      select "body.n" from (select * from log) => ! invalid: There is no column "body.n"
      select none from (select took from log) => ! invalid: There is no column "none"
      select max(s) from (select response_size as s from log) => 100
      with a as (select http_method m, count(*) n from log group by 1) select l.took, a.n from log l join a on a.m = l.http_method order by 2, 1 => 2 1; 0.5 2; - 2
      select took where response_size > (select avg(response_size) from log) and took in (select 2 from log) => 2
      select http_method from log union select 'X' from log order by 1 => GET; PUT; X
      ${series('0')} => 00:10 2; 00:11 0; 00:12 1; 00:13 0
      ${series('null')} => 00:10 2; 00:11 null; 00:12 1; 00:13 null
      ${series('last')} => 00:10 2; 00:11 2; 00:12 1; 00:13 1
      ${series('next')} => 00:10 2; 00:11 1; 00:12 1; 00:13 null
      ${series('avg')} => 00:10 2; 00:11 1; 00:12 1; 00:13 null
      select time_series(__time__, '2m', '%i', '0') t, http_method, count(*) group by 1, 2 order by 1, 2 => 10 GET 2; 10 PUT 0; 12 GET 0; 12 PUT 1
      select compare(n, 300) from (select count(*) n from log) => [3.0,1.0,3.0]
      select m, compare(n, 300)[2] from (select http_method m, count(*) n from log group by m) group by m order by m => GET 1.0; PUT null
      select took, count(*) => ! invalid: "took" must be in GROUP BY
      select sum(bucket) => ! invalid: The field "bucket" is used as a number
      select took as t where t > 1 => ! invalid: WHERE cannot use the alias "t"
      select transform(array[1], x -> x) => ! unsupported: A lambda
      select 1 group by rollup(took) => ! unsupported: ROLLUP
      select * from other => ! invalid: There is no table "other"
      select * from store.main.records => ! invalid: There is no table
      select * from range(3) => ! unsupported: The table function range
      select current_setting('threads') => ! unsupported: The function current_setting
      select 1; select 2 => ! syntax
      select 1 limit 1000001 => ! limit
    `),
  )('$sql', async ({ sql, expected, shown }) => {
    expect(shown(await answer(`*|${sql}`))).toBe(expected);
  });

  it('names columns as they are written', async () => {
    const { columns, rows } = await run('* | SELECT Request_method, COUNT(*) as number GROUP BY Request_method');
    expect(columns).toEqual(['Request_method', 'number']);
    expect(rows).toHaveLength(2);
    expect(rows).toContainEqual({ Request_method: 'GET', number: '2' });
  });

  it('reads only what the search finds, and names fields that no event has', async () => {
    expect(await run('put or "a|b" | select 1, tok')).toMatchObject({
      rows: [{ _col0: '1', tok: 'null' }],
      columnTypes: ['long', 'text'],
      missingFields: ['tok'],
    });
  });

  it.each([
    ['', 100, true],
    ['limit 120', 120, false],
  ])('says whether the default cut its rows: %j', async (limit, length, cut) => {
    expect(await run(`* | select a from ${numbers(150, 'a')} ${limit}`)).toMatchObject({ rows: { length }, cut });
  });
});

it('pages through a search', async () => {
  const { rows, cut } = await run('*', { reverse: true, offset: 1, limit: 1 });
  expect([rows, cut]).toMatchObject([[{ __time__: '610', took: '-', __topic__: 'site', '__tag__:host': 'h1' }], true]);
});

it('counts a search over time', async () => {
  const buckets = await histogram(store().logs, { ...WEB, from: 598, to: 733, query: 'get | select 1' });
  expect([buckets[0], buckets.at(-1), ...buckets.filter(({ count }) => count)].map(Object.values).join(' ')).toBe(
    '598,600,0 730,733,0 600,605,1 610,615,1',
  );
});

describe('confinement', () => {
  it("leaves out another logstore's events", async () => {
    const other = await store().catalog.createLogstore({ ...WEB, logstore: 'other', retentionDays: 1, shardCount: 1 });
    await store().logs.append([{ ...other, group: groupOf(logOf({ secret: 'x' }, 700)) }]);
    expect(await answer('* | select count(*), count(secret)')).toBe('3 0');
  });

  it.each([
    'FROM records',
    'FROM store.main.log',
    'FROM log, range(1)',
    'SELECT (FROM records)',
    'SHOW TABLES',
    'FROM log; FROM log',
    'DELETE FROM log',
    "SELECT current_setting('threads')",
  ])('would refuse %s from the translator', (sql) =>
    expect(
      execute(store().logs, { ...WEB, ...RANGE, query: '' }, RANGE, (execution) => confine(execution, sql)),
    ).rejects.toMatchObject({ code: 'invalid' }),
  );
});

describe('limits', () => {
  const doubling = Array.from(
    { length: 40 },
    (_, n) => `t${n + 1} as (select * from t${n} union all select * from t${n})`,
  );
  it.each([
    ['length', `* | select '${'a'.repeat(70_000)}'`],
    ['nesting', `* | select ${'('.repeat(5000)}1`],
    ['a chain', `* | select 1${'+1'.repeat(5000)}`],
    ['expansion', `* | with t0 as (select 1), ${doubling} select * from t40`],
    ['the result', `* | select lpad(a || b, 10000, 'x') from ${numbers(200, 'a')}, ${numbers(100, 'b')} limit 20000`],
  ])('bound %s', async (_, query) => {
    await expect(run(query)).rejects.toMatchObject({ code: 'limit' });
  });

  it('refuse a query that passes the memory limit, and leave the store writable', async () => {
    const hoard = `select cardinality(array_agg(concat(a, b, '${'x'.repeat(50_000)}'))) from ${numbers(300, 'a')}, ${numbers(300, 'b')}`;
    expect(await answer(`* | ${hoard}`)).toMatch('! limit: The query needs more memory than the store allows.');
    await store().logs.append([{ ...WEB, group: groupOf(logOf({ after: 'x' }, 900)) }]);
    expect(await answer('* | select after', { from: 900, to: 901 })).toBe('x');
  });

  it('stop a query at its time limit', () =>
    expect(run(RUNAWAY, { timeoutSeconds: 0.1 })).rejects.toMatchObject({ code: 'timeout' }));

  it.each([
    ['before it starts', () => AbortSignal.abort()],
    ['as it runs', () => AbortSignal.timeout(100)],
  ])('let a query be cancelled %s', (_, signal) =>
    expect(run(RUNAWAY, { signal: signal() })).rejects.toMatchObject({ code: 'cancelled' }),
  );
});

it('gives a result or a QueryError for any text', () => {
  const value = fc.constantFrom(
    'took',
    'bucket',
    'none',
    '1',
    '-2.5',
    "'a'",
    "'day'",
    "''",
    'null',
    'true',
    'array[1]',
    'now()',
    'count(*)',
  );
  const call = fc
    .tuple(fc.constantFrom(...SQL_FUNCTIONS), fc.array(value, { maxLength: 3 }))
    .map(([{ name }, args]) => `${name}(${args})`);
  const word = fc.constantFrom(
    ...'( ) , + / = [ ] . * as from log where group by order limit case when over'.split(' '),
  );
  const soup = fc
    .array(fc.oneof(value, call, word, fc.string({ unit: 'binary' })), { maxLength: 6 })
    .map((parts) => parts.join(' '));
  const text = fc.oneof(
    fc.string(),
    soup,
    fc.oneof(call, soup).map((sql) => `* | select ${sql}`),
    call.map((sql) => `* | select ${sql}`),
  );
  return fc.assert(
    fc.property(text, async (query) => {
      const outcome = await run(query).catch((error) => error);
      expect(outcome instanceof QueryError || Array.isArray(outcome.rows), String(outcome)).toBe(true);
    }),
    { numRuns: 300 },
  );
});

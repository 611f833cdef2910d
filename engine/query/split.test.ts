import { expect, it } from 'vitest';
import { casesIn, queriedStore } from '../../tests/support/queries.ts';
import { logOf } from '../../tests/support/store.ts';
import { splitQuery } from './split.ts';

const { answer } = queriedStore([logOf({ note: 'select with errors' }), logOf({ note: 'ok' })], { from: 0, to: 200 });

it.each(
  casesIn(`
    select count(*) from log => 2
    SELECT note || '| select 1' WHERE note = 'ok' => ok| select 1
    /* a | b */ (select count(*)) => 2
    with t(n) as (select 1 from log) select sum(n) from t => 2
    select errors | select count(*) => 1
    select count(* from log => ! syntax
    note:ok select count(*) => ! syntax: Put | between the search and the SQL
    * select note from log => ! syntax: Put | between the search and the SQL
  `),
)('answers $sql', async ({ sql, expected, shown }) => {
  expect(shown(await answer(sql))).toBe(expected);
});

it.each(['select', '"select" errors', 'select or insert', 'select  > 1', 'select: x', 'selected x', 'with errors'])(
  'takes %s as a search',
  (query) => expect(splitQuery(query)).toEqual({ search: query }),
);

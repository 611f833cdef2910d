import { expect, it } from 'vitest';
import { evaluated } from '../../tests/support/preview.ts';

const EVENTS = [
  { status: '200', method: 'GET', message: 'see http://shop/a?x=1' },
  { status: '404', method: 'GET', message: 'not found' },
  { status: '500', method: 'POST', message: 'error: connection refused' },
  { status: '503', method: 'PUT', message: 'refused [warn] C:\\data' },
];

async function filterEvents(filter: string, events: object[] = EVENTS) {
  const session = await evaluated('', events);
  let page = await session.page({ filter, offset: 0, limit: 9 });
  while (!page.complete) page = await session.page({ filter, offset: 0, limit: 9 });
  return { ...page.filterStatus, indexes: page.rows.map(({ id }) => id.input) };
}

it.each([
  ['REFUSED', 'text', [2, 3]],
  ['not found', 'text', [1]],
  ['error: connection refused', 'text', [2]],
  ['[warn]', 'text', [3]],
  ['http://shop/a?x=1', 'text', [0]],
  ['/^5\\d\\d$/', 'regex', [2, 3]],
  ['/^p[ou]/i', 'regex', [2, 3]],
  ['/^p[ou]/', 'regex', []],
  ['POST|PUT', 'regex', [2, 3]],
  ['^4', 'regex', [1]],
  ['C:\\data', 'regex', [3]],
  ['status: 404', 'search', [1]],
  ['status >= 500 and not method==PUT', 'search', [2]],
  ['status: [200, 404]', 'search', [0, 1]],
  ['status~="^5\\d+"', 'search', [2, 3]],
  ['method~=POST|PUT', 'search', [2, 3]],
  ['found or warn', 'search', [1, 3]],
])('the filter %s is read as %s', async (filter, syntax, indexes) => {
  expect(await filterEvents(filter)).toMatchObject({ syntax, indexes });
});

it.each([
  ['/(5/', 'not a valid regex'],
  ['status != 200', 'write not status==200'],
])('the invalid filter %s reports its error', async (filter, expected) => {
  expect(await filterEvents(filter)).toEqual({ syntax: 'text', error: expect.stringContaining(expected), indexes: [] });
});

it('stops a regex that backtracks without end', async () => {
  const { error } = await filterEvents('/^(a+)+\\1$/', [{ text: `${'a'.repeat(60)}!` }]);
  expect(error).toContain('The filter ran for more than');
});

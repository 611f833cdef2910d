import { expect, it } from 'vitest';
import { mapLine } from './line-filter.ts';

it.each([
  ['a line added above', 'new|a|e_set("b", 1)|c', 3],
  ['a line removed above', 'e_set("b", 1)|c', 1],
  ['a line added below', 'a|e_set("b", 1)|new|c', 2],
  ['an edit of the line', 'a|e_set("b", 2)|c', 2],
  ['an edit of the line, and lines added beside it', 'a|new|e_set("b", 2)|newer|c', 3],
  ['its removal', 'a|c', undefined],
])('follows a line through %s', (_, after, expected) => {
  expect(mapLine('a\ne_set("b", 1)\nc', after.replaceAll('|', '\n'), 2)).toBe(expected);
});

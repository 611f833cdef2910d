import { EditorState } from '@codemirror/state';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeMinimalChanges } from './minimal-changes.ts';

/** `|` marks the cursor, in `before` and in the result. */
function replaceText(before: string, after: string): string {
  const state = EditorState.create({ doc: before.replace('|', ''), selection: { anchor: before.indexOf('|') } });
  const { doc, selection } = state.update(computeMinimalChanges(state, after)).state;
  return `${doc.sliceString(0, selection.main.head)}|${doc.sliceString(selection.main.head)}`;
}

test.each([
  ['a similar rule is inserted above', 'e_s|et("a", 1)\n', 'e_set("z", 0)\ne_s|et("a", 1)\n'],
  ['a rule is inserted at the cursor', '|e_set("a", 1)\n', '# note\n|e_set("a", 1)\n'],
  ['a rule is appended', 'e_set("a", 1)|', 'e_set("a", 1)|\ne_drop()\n'],
  ['lines change on both sides', 'one\ntw|o\nthree\n', 'first\nsecond\ntw|o\n3\n'],
  ['its own line changes', 'e_set("a", 1)  # no|te\n', 'e_set("abc", 12)  # no|te\n'],
  ['a line above is deleted', 'one\ntwo\nthr|ee', 'two\nthr|ee'],
  ['the script is formatted', 'e_set( "a",1,"b|b",2 )', 'e_set(\n    "a", 1,\n    "b|b", 2,\n)\n'],
  ['an emoji changes', '"😀"|\n', '"😁"|\n'],
])('the cursor stays on its text when %s', (_title, before, expected) => {
  expect(replaceText(before, expected.replace('|', ''))).toBe(expected);
});

test('the changes always produce the new text', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', ',', '\n', '😀', '😁'), maxLength: 12 });
  await fc.assert(
    fc.property(text, text, (before, after) => {
      expect(replaceText(`|${before}`, after).replace('|', '')).toBe(after);
    }),
    { numRuns: 2000 },
  );
});

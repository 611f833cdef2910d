import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Notices } from './batch.ts';
import { blockGrouping, parseBlock } from './blocks.ts';

const name = fc.constantFrom('a', 'b.c', 'd-1', '__tag__', '__tag__:e', '"f: g"', 'h i', '');
const value = fc.string({ unit: fc.constantFrom('x', ':', ' ', '\t', '\u00a0', '"', '`', 'é'), maxLength: 5 });
const line = fc.tuple(name, fc.constantFrom(': ', ': ', ':', ' : '), value).map((parts) => parts.join(''));

it('reads a usual line as it does the same line indented, which takes the general path', async () => {
  const read = (lines) => ({
    roles: blockGrouping(new Notices()).roles(lines, 1),
    fields: lines.map((text) => parseBlock(text, () => {}).entries()),
  });
  const field = line.filter((text) => !/^\s*:|```/.test(text));
  await fc.assert(
    fc.property(fc.array(field), (lines) => {
      expect(read(lines)).toEqual(read(lines.map((text) => ` ${text}`)));
    }),
    { numRuns: 300 },
  );
});

it('begins a new event only at a name that the open block has', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('a: 1', 'b: 1', 'c: 1', ''), { size: 'medium' }), (lines) => {
      let open = [];
      const expected = lines.map((text) => {
        const role = !text ? 'gap' : open.includes(text) ? 'first' : 'more';
        open = role === 'more' ? [...open, text] : [text];
        return role;
      });
      expect(blockGrouping(new Notices()).roles(lines, 1)).toEqual(expected);
    }),
  );
});

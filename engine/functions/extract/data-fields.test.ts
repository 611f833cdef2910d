import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { isExtractableName } from '../write.ts';
import { dataFields } from './data-fields.ts';

it('finds the field for a name, whatever was in its place before', async () => {
  const fieldFor = dataFields('<', '>');
  await fc.assert(
    fc.property(fc.constantFrom('a', 'b', 'ab', '1a', ''), fc.constantFrom(0, 1, 5, 1000), (name, place) => {
      expect(fieldFor(name, place)?.name).toBe(isExtractableName(name) ? `<${name}>` : undefined);
    }),
  );
});

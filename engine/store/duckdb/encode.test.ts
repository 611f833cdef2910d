import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyGroup } from '../../../tests/support/any-group.ts';
import { decodeLogGroup, encodeLogGroup } from '../../protocol/index.ts';
import { encodeGroup } from './encode.ts';

it('values that are copied from the wire are stored as their texts would be', async () => {
  await fc.assert(
    fc.property(anyGroup, (group) => {
      expect(encodeGroup(decodeLogGroup(encodeLogGroup(group)))).toEqual(encodeGroup(group));
    }),
  );
});

import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogEvent } from '../runtime/event.ts';
import { fieldsUnlike } from './journey.ts';

const events = fc.array(fc.tuple(fc.constantFrom(...'abcd'), fc.constantFrom('', 'x'))).map(LogEvent.fromEntries);

it('finds by place the fields that differ by name', async () => {
  await fc.assert(
    fc.property(events, events, (event, other) => {
      const byName = event.names.filter((name) => event.getNamed(name) !== other.getNamed(name));
      expect(fieldsUnlike(event, other)).toEqual(byName);
    }),
  );
});

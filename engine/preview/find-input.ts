import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { LogEvent } from '../runtime/event.ts';
import type { Evaluation } from './evaluation.ts';
import type { Entries } from './types.ts';

/** The index of an evaluated input event with exactly these fields: `lastIndex` if it still is one, or else the first. */
export async function findInput(
  evaluation: Evaluation,
  fields: Entries,
  lastIndex: number,
): Promise<number | undefined> {
  const hasFields = (event: LogEvent | undefined): boolean =>
    event?.shape.size === fields.length &&
    event.getNamed(fields[0]?.[0] ?? '') === fields[0]?.[1] &&
    isDeepStrictEqual(event.entries(), fields);
  if (hasFields(evaluation.event(lastIndex))) return lastIndex;
  for (const { chunk } of [...evaluation.chunks]) {
    const index = chunk.events().slice(0, chunk.count).findIndex(hasFields);
    if (index >= 0) return chunk.first + index;
    await setImmediate();
  }
  return undefined;
}

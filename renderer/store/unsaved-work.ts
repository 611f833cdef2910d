import { plural } from '../format.ts';
import type { IdeState } from './index.ts';

/** Describes the tail's events that no sample holds, if any. A replay's events are still in its sample. */
export function describeUnsavedTail({ live, keptEventCount }: IdeState): string | undefined {
  const eventCount = live && !live.replay ? live.received - keptEventCount : 0;
  if (eventCount <= 0) return undefined;
  return `The tail has ${plural(eventCount, 'event')} that no sample holds; "Keep as a sample" saves its events.`;
}

export function describeUnsavedDraft({ connected, draftKept, hasDraftWriteFailed }: IdeState): string | undefined {
  const isLost = !draftKept && (hasDraftWriteFailed || !connected);
  return isLost ? 'Your last edits could not be written to the draft.' : undefined;
}

/** Returns a sentence for each thing that ends when this page unloads. */
export function describeUnsavedWork(state: IdeState): string[] {
  const importCount = state.imports.filter(({ result }) => !result).length;
  return [
    describeUnsavedTail(state),
    importCount > 0 ? `${plural(importCount, 'import')} will stop.` : undefined,
    describeUnsavedDraft(state),
  ].filter((description) => description !== undefined);
}

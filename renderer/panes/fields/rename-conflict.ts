import type { FieldAction, FieldOccurrences } from '../../../engine/preview/fields/types.ts';
import { formatCount } from '../../format.ts';
import { studio } from '../../store/index.ts';

const MAX_LISTED_TARGETS = 5;

export interface RenameCheck {
  /** Set if the new name is taken. It blocks the rename. */
  readonly conflict?: string;
  /** Set if only a part of the sample could be checked. */
  readonly warning?: string;
}

function describeOwners({ isInInput, targets }: FieldOccurrences, scope: FieldAction['of']): string | undefined {
  if (targets.length === 0) return isInInput && scope === 'input' ? 'the input' : undefined;
  const rest = targets.length > MAX_LISTED_TARGETS ? ` and ${targets.length - MAX_LISTED_TARGETS} more` : '';
  return `the ${targets.length > 1 ? 'targets' : 'target'} ${targets.slice(0, MAX_LISTED_TARGETS).join(', ')}${rest}`;
}

/** Looks for the new name in every target, since the inserted step runs for all of them. */
export async function checkRename(action: FieldAction, signal?: AbortSignal): Promise<RenameCheck> {
  if (action.kind !== 'rename' || !action.to) return {};
  while (!signal?.aborted) {
    const occurrences = await studio.api.fields.find.query(action.to);
    if (!occurrences) break;
    const owners = describeOwners(occurrences, action.of);
    if (owners)
      return { conflict: `There is a field "${action.to}" already in ${owners}, and e_rename never replaces one.` };
    if (occurrences.isWhole) break;
    if (!occurrences.hasMore)
      return { warning: `Only the first ${formatCount(occurrences.scanned)} events were checked for "${action.to}".` };
  }
  return {};
}

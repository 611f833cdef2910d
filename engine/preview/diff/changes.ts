import type { CauseFinder } from './cause.ts';
import { ADDRESS_PARTS, type End, sameRoute } from './ends.ts';
import { differingFields, type Pair } from './pairs.ts';
import type { Change, ResultSide } from './types.ts';

const PART_NAMES = {
  name: 'target',
  endpoint: 'endpoint',
  project: 'project',
  logstore: 'logstore',
  hashKey: 'hash key',
};

function fieldKind(before: string | undefined, after: string | undefined): Change['kind'] {
  if (before === undefined) return 'field-added';
  return after === undefined ? 'field-removed' : 'field-changed';
}

function changesBetween(old: End, fresh: End, causes: CauseFinder): Change[] {
  const paths = [causes.traces.before[old.at], causes.traces.after[fresh.at]] as const;
  const changes: Change[] = [];
  const reasons = { before: old.failure, after: fresh.failure };
  if (!sameRoute(old, fresh)) {
    changes.push({ kind: 'move', from: old.route, to: fresh.route, ...reasons, cause: causes.findEndCause(...paths) });
  } else if (old.failure !== fresh.failure) {
    changes.push({ kind: 'reason', ...reasons, cause: causes.findEndCause(...paths) });
  } else {
    for (const part of ADDRESS_PARTS) {
      const [before, after] = [old.address[part], fresh.address[part]];
      if (before === after) continue;
      changes.push({
        kind: 'destination',
        name: PART_NAMES[part],
        before,
        after,
        cause: causes.findEndCause(...paths),
      });
    }
  }
  if (old.route.kind !== 'target' || fresh.route.kind !== 'target') return changes;
  for (const name of differingFields(old.event, fresh.event)) {
    const [before, after] = [old.event.getNamed(name), fresh.event.getNamed(name)];
    changes.push({ kind: fieldKind(before, after), name, before, after, cause: causes.findFieldCause(name, ...paths) });
  }
  return changes;
}

/** How a pair of results differs, and why. */
export function changesOf({ before, after }: Pair, causes: CauseFinder): Change[] {
  const { traces } = causes;
  if (before && after) return changesBetween(before, after, causes);
  if (before) return [{ kind: 'loss', from: before.route, cause: causes.findLossCause(traces.before[before.at]) }];
  return [{ kind: 'gain', to: after?.route, cause: causes.findGainCause(traces.after[after?.at ?? -1]) }];
}

export function sideOf({ at, route, address, event, failure }: End): ResultSide {
  const destination = ADDRESS_PARTS.flatMap((part) => {
    const value = address[part];
    return value === undefined || part === 'name' ? [] : [[PART_NAMES[part], value] as const];
  });
  return { result: at, route, destination, fields: event.entries(), failure };
}

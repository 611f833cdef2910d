import { logCountOf } from '../../store/packed-logs.ts';
import type { Cursor, StoredGroup } from '../../store/types.ts';

/** A place in a shard: `skip` events past the start of the group at `cursor`. */
export interface Position {
  cursor: Cursor;
  skip: number;
}

/** A stored group, without its first `skip` events. */
export type Piece = StoredGroup & { skip?: number };

export interface ExpiredSpan {
  eventCount: number;
  end: Position;
}

/** Events that follow one another in a shard. */
export interface Slice {
  groups: readonly Piece[];
  /** Where the next slice begins. */
  end: Position;
  /** The events before `groups` that Kafka deleted before they were read, and the position after them. */
  expired?: ExpiredSpan | undefined;
}

export function sizeOf({ groups }: Slice): number {
  return groups.reduce((sum, group) => sum + logCountOf(group), 0);
}

/** The first `count` events, and the others. */
export function split({ groups, end }: Slice, count: number): [Slice, Slice] {
  let left = count;
  for (const [at, group] of groups.entries()) {
    if (left >= logCountOf(group)) {
      left -= logCountOf(group);
      continue;
    }
    const skip = (group.skip ?? 0) + left;
    const head = left > 0 ? [{ ...group, logs: group.logs.slice(0, left) }] : [];
    return [
      { groups: [...groups.slice(0, at), ...head], end: { cursor: group.cursor, skip } },
      { groups: [{ ...group, skip, logs: group.logs.slice(left) }, ...groups.slice(at + 1)], end },
    ];
  }
  return [
    { groups, end },
    { groups: [], end },
  ];
}

import type { Cursor, LogstoreRef, RecordChange, Store, TimeRange } from './types.ts';

/** Selects the events of a logstore that meet all the conditions that are set. */
export interface EventSelector {
  /** One shard, from `skip` events past the start of the group at `cursor`. */
  start?: { shard: number; cursor: Cursor; skip: number };
  receiveTime?: TimeRange;
  logTime?: TimeRange;
}

/** The events of a logstore that one consumer has yet to read. */
export type RetentionClaim = { unread: readonly EventSelector[] } & (
  | {
      /** No unread event expires, nor any later one of its shard. */
      isBlocking: true;
    }
  | {
      isBlocking: false;
      /** Creates the record that is committed with the deletion of `eventCount` unread events. */
      recordLoss(eventCount: number): Promise<RecordChange>;
    }
);

/** No write is committed between this call and the expiry, so it must only read. If it rejects, nothing of `ref` expires. */
export type ListRetentionClaims = (store: Store, ref: LogstoreRef) => Promise<RetentionClaim[]>;

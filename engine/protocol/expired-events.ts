/** Sluice's own: the events of the source that expired before the job's present run read them. */
export interface WireExpiredEvents {
  eventCount: number;
  /** When the last of them was counted. */
  time: number;
}

/** Sluice's own `event_id` for them. Its diagnostic has `level`, `reason` and `count`. */
export const EXPIRED_EVENT_ID = 'shard_worker:expired';

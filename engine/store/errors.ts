export type StoreErrorCode =
  | 'project-exists'
  | 'project-missing'
  | 'logstore-exists'
  | 'logstore-missing'
  | 'shard-missing'
  /** A name, number, key or group that the store does not take. */
  | 'invalid'
  /**
   * Try again shortly: too many writes are waiting, or queries hold the memory, and nothing was stored.
   * Or Kafka does not answer, and some of a write may have been.
   */
  | 'busy'
  /** Nothing was stored. Writing works again once there is room. */
  | 'disk-full'
  /** Another process or thread has the store open: attach to that one. */
  | 'in-use'
  /** A later release wrote the store. It was not touched. */
  | 'newer-format'
  /** A stored record does not match its schema. The message names its key. */
  | 'damaged'
  | 'closed'
  /** Any other failure of what holds the data. */
  | 'storage';

export class StoreError extends Error {
  override name = 'StoreError';
  readonly code: StoreErrorCode;

  constructor(code: StoreErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

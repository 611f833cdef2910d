/** How far one file's events have been given. Stored by `sluice import --follow`, so the keys are a file format. */
export interface FileCheckpoint {
  /** Device and inode. */
  readonly identity: string;
  /** The number of bytes read. */
  readonly offset: number;
  /** The number of lines before `offset` to read again, counting the one that `offset` is in. */
  readonly pendingLineCount: number;
  /** In base64, the first bytes of the file and the last bytes before `offset`. They identify it, and its copies. */
  readonly firstBytes: string;
  readonly lastBytes: string;
  /** The file's modification time when it was last read, in milliseconds since 1970. */
  readonly modifiedAt: number;
}

/** The state of one followed path and of the files that were rotated away from it. */
export interface PathCheckpoint {
  /** Absolute. */
  readonly path: string;
  /** When the first tail of this path began, in milliseconds since 1970. */
  readonly startedAt: number;
  /** Rotated files with a modification time up to this one hold nothing unread, except those in `files`. */
  readonly rotatedUntil: number;
  /** Oldest first. */
  readonly files: readonly FileCheckpoint[];
}

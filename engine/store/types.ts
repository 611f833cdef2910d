import type { DuckDBConnection, DuckDBDataChunk } from '@duckdb/node-api';
import type { LogGroup } from '../protocol/shapes.ts';
import type { ListRetentionClaims } from './retention.ts';

export type { Log, LogGroup, Tag } from '../protocol/shapes.ts';

// Every time here is in whole seconds since 1970.

/** Where a service keeps everything. Each method of its parts rejects with a `StoreError`. */
export interface Store {
  readonly catalog: Catalog;
  readonly logs: LogStore;
  readonly records: Records;
  readonly work: Work;
  /** Whether the server that holds the data answers. Never rejects. Absent if the data is in this process. */
  isReachable?(): Promise<boolean>;
  /** Finishes the writes it has taken, interrupts queries, and lets go of the data. */
  close(): Promise<void>;
}

/** A store that several nodes share. */
export interface ClusterStore extends Store {
  /** Replaces a text that all nodes share with what `change` makes of it, as `Records.update` does, and gives the result. */
  agree(name: string, change: (old: string | undefined) => string): Promise<string>;
}

export interface Project {
  name: string;
  description: string;
  /** The id of the account that owns it. */
  owner: string;
  createTime: number;
  modifyTime: number;
}

export interface LogstoreRef {
  project: string;
  logstore: string;
}

/** JSON that the store keeps and gives back, but does not act on. */
export type Settings = Readonly<Record<string, unknown>>;

export interface Logstore extends LogstoreRef {
  /** How long a group is kept after it was received, from 1 to 3650. 3650 is for ever. */
  retentionDays: number;
  /** In order of id and of key. Fixed when the logstore is made, unless its topic is given more partitions. */
  shards: readonly Shard[];
  /** The Kafka topic that it was laid over. That topic is its owner's: the store never changes, expires or deletes it. */
  topic?: string;
  settings: Settings;
  /** Queries need no index. */
  index?: Settings;
  createTime: number;
  modifyTime: number;
}

export interface Shard {
  id: number;
  /** The first hash key that goes here, as 32 lower-case hex digits. */
  beginKey: string;
  /** The next shard's first key. The last shard's is all `f`, and it takes that key too. */
  endKey: string;
}

export interface NewLogstore extends LogstoreRef {
  retentionDays: number;
  /** From 1 to 256. */
  shardCount: number;
  settings?: Settings;
  /** An existing Kafka topic to lay it over. Its partitions are the shards, whatever `shardCount` says. */
  topic?: string;
}

/** What is left out stays as it is. An `index` of null removes the index. */
export interface LogstoreChange {
  retentionDays?: number;
  settings?: Settings;
  index?: Settings | null;
}

/** What exists. Lists are in order of name. */
export interface Catalog {
  createProject(project: Pick<Project, 'name' | 'description' | 'owner'>): Promise<Project>;
  getProject(name: string): Promise<Project>;
  listProjects(): Promise<Project[]>;
  updateProject(name: string, change: Pick<Project, 'description'>): Promise<Project>;
  /** Deletes its logstores too. */
  deleteProject(name: string): Promise<void>;

  createLogstore(logstore: NewLogstore): Promise<Logstore>;
  getLogstore(ref: LogstoreRef): Promise<Logstore>;
  listLogstores(project: string): Promise<Logstore[]>;
  updateLogstore(ref: LogstoreRef, change: LogstoreChange): Promise<Logstore>;
  /** Deletes its events and checkpoints too. */
  deleteLogstore(ref: LogstoreRef): Promise<void>;
}

export interface RecordRef {
  project: string;
  /** Up to 512 characters. Such as `job/nightly`. */
  key: string;
}

/** A value of null deletes the record. */
export interface RecordChange extends RecordRef {
  value: Settings | null;
}

/** Small JSON documents, such as jobs and their instances. Every node holds all in memory. They go with their project. */
export interface Records {
  get(ref: RecordRef): Promise<Settings | undefined>;
  /** In order of key. */
  list(project: string, prefix: string): Promise<{ key: string; value: Settings }[]>;
  /** The last writer wins. */
  put(changes: readonly RecordChange[]): Promise<void>;
  /**
   * Replaces a record with what `change` makes of it, with no other write in between. `change` may be called again if
   * another node was quicker. What it throws is passed on, and nothing is stored.
   */
  update(ref: RecordRef, change: (old: Settings | undefined) => Settings | null): Promise<void>;
  /** Tells of each record that any node has written or deleted, also with its project. Gives what ends that. */
  watch(listener: (ref: RecordRef) => void): () => void;
}

/** Works until `lost` fires, and then ends soon. It may end earlier, and is not called again for that. It must not reject. */
export type Duty = (lost: AbortSignal) => Promise<void>;

export interface Share {
  /** Fires `lost` for this node's duties, and waits for them. */
  leave(): Promise<void>;
}

/** Which node does what. The embedded store is one node, which gets everything. */
export interface Work {
  /** This node's name. */
  readonly node: string;
  /** Whether there may be other nodes. */
  readonly isShared: boolean;
  /**
   * Spreads a logstore's shards over the nodes that ask under one consumer's name. A shard is handed on once its duty has
   * ended, or its node has fallen silent: so two nodes may hold it for a moment. A duty starts from the shard's checkpoint.
   * Once the shard is handed on, or its checkpoint deleted, the duty's checkpoints are refused as `busy` and `lost` fires.
   */
  shareShards(ref: LogstoreRef, consumer: string, dutyOf: (shard: number) => Duty): Promise<Share>;
  /** Likewise gives one duty to one of the nodes that ask under its name. */
  shareDuty(project: string, name: string, duty: Duty): Promise<Share>;
  /** In order of shard. A shard that nobody holds is left out. */
  holders(ref: LogstoreRef, consumer: string): Promise<{ shard: number; node: string }[]>;
}

export interface StoredGroup extends LogGroup {
  cursor: Cursor;
  /** By the store's clock. It never goes back within a shard. */
  receiveTime: number;
}

/** A place in a shard. It grows with each group: by one in the embedded store, maybe by more in another. */
export type Cursor = number;

export interface ShardRef extends LogstoreRef {
  shard: number;
}

export interface Write extends LogstoreRef {
  /** A group with no logs is not stored. */
  group: LogGroup;
  /** 1 to 32 hex digits, the leading ones of a key. Without it, shards take turns. */
  hashKey?: string;
}

/** How far a consumer has got in a shard. */
export interface Checkpoint extends ShardRef {
  consumer: string;
  cursor: Cursor;
}

export interface SavedCheckpoint extends Checkpoint {
  updateTime: number;
}

export interface ReadLimits {
  /** The most groups to give. Fewer come if they are large, but always one if there is one. */
  count: number;
  /** Stops before this cursor. */
  end?: Cursor;
  /** The caller passes no event on. Replaced rows are then included, and no row is marked as consumed. */
  isScan?: boolean;
}

export interface Page {
  groups: StoredGroup[];
  /** Where to read on. With no groups, the cursor that was asked for, brought within begin and end, and past what holds no event. */
  next: Cursor;
}

/** By log time; `to` is left out. */
export interface TimeRange {
  from: number;
  to: number;
}

/** The events. */
export interface LogStore {
  /** Set on Kafka: expiry waits for no consumer, and cursors count events, so a consumer can count what it has missed. */
  readonly isExpiredByBroker?: boolean;
  /**
   * Resolves once all is durable. If any part names something that does not exist, nothing is stored.
   * The embedded store commits all parts together or not at all; any other stores the writes first.
   * Calls are stored in the order in which they were made. Await them: with too much waiting, a call fails as `busy`.
   */
  append(
    writes: readonly Write[],
    checkpoints?: readonly Checkpoint[],
    records?: readonly RecordChange[],
  ): Promise<void>;
  /**
   * Gives groups as they were written; on Kafka, one of over 1 MB comes as several.
   * Rows that Scheduled SQL has replaced are left out, here and in queries.
   * A cursor whose group has expired reads from the oldest one left.
   */
  read(shard: ShardRef, from: Cursor, limits: ReadLimits): Promise<Page>;
  /** Resolves once the shard may have a group at or after the cursor, or `signal` fires. It may resolve early: read, and ask again. */
  waitFor(shard: ShardRef, cursor: Cursor, signal: AbortSignal): Promise<void>;
  /** `end` is where the next group will go. A receive time gives the first group at or after it, or else `end`. */
  cursor(shard: ShardRef, at: 'begin' | 'end' | number): Promise<Cursor>;
  /** The receive time of the first group at or after a cursor; undefined if there is none yet. */
  receiveTime(shard: ShardRef, cursor: Cursor): Promise<number | undefined>;
  /** In order of consumer and shard. */
  checkpoints(ref: LogstoreRef): Promise<SavedCheckpoint[]>;
  deleteCheckpoints(ref: LogstoreRef, consumer: string): Promise<void>;
  /** Removes what is past its logstore's retention. An open store also does so by itself, now and then. */
  expire(): Promise<void>;
  /** Close the session when done. */
  openQuery(ref: LogstoreRef, range: TimeRange): Promise<QuerySession>;
}

/** Statements fail with DuckDB's own errors. */
export interface QueryConnection extends Pick<DuckDBConnection, 'run' | 'runAndReadAll' | 'interrupt'> {
  /** Hands over a result piece by piece. Throwing from `take` ends the statement, and the session's transaction. */
  stream(sql: string, take: (chunk: DuckDBDataChunk) => void): Promise<void>;
}

/** One query's view of one logstore, unchanged by later writes. */
export interface QuerySession {
  /**
   * The session's own, in a read-only transaction and in UTC, with settings locked and no access to files or extensions.
   * `interrupt()` stops its statement and nothing else. It can make TEMP views and macros. It can also read other
   * logstores' tables and call table functions, so a user's SQL must be checked before it runs here.
   */
  readonly connection: QueryConnection;
  /** A SELECT of the events in the range, in no order. `relation.ts` lists its columns. */
  readonly relation: string;
  /** The logstore's index when the session was opened. */
  readonly index?: Settings;
  /** The names of the fields, and of the tags, that those events have, in order of first use. */
  names(): Promise<{ fields: string[]; tags: string[] }>;
  /**
   * The same snapshot, connection and index, with only the events that satisfy a condition built from `tagSql`.
   * Closes the session if it rejects.
   */
  filterByTags(conditionSql: string): Promise<QuerySession>;
  /** Interrupts what still runs. May be called twice. */
  close(): Promise<void>;
}

export interface StoreOptions {
  /** Asked by the embedded store before it removes expired events, also while it opens. */
  listRetentionClaims?: ListRetentionClaims;
  /** The clock. */
  now?: () => number;
  /** Told when upkeep that nobody waits for, such as expiry, fails. It is tried again later. */
  warn?: (error: Error) => void;
}

import { checkCheckpoint, checkRoom, type EncodedRecord, encodeRecord, shardOfKey } from '../rules.ts';
import type { Checkpoint, Cursor, LogstoreRef, RecordChange, SavedCheckpoint, Write } from '../types.ts';
import type { Contents, LogstoreState } from './contents.ts';
import { type EncodedGroup, encodeGroup } from './encode.ts';
import { keys } from './format.ts';
import { createInserts, type PlacedGroup } from './insert.ts';
import type { Owner } from './owner.ts';
import { enterRecords, recordStatements } from './records.ts';
import { putRecords, type Statement, type Writer } from './writer.ts';

/** A commit takes no more calls once it holds this much. */
const FULL_COMMIT_BYTES = 16 * 2 ** 20;
const CALL_BYTES = 1024;

interface Call {
  /** A group with no logs is left out, but its logstore must still exist. */
  writes: (LogstoreRef & { hashKey?: string; group: EncodedGroup })[];
  checkpoints: readonly Checkpoint[];
  records: readonly EncodedRecord[];
  refusal?: unknown;
}

interface Batch {
  calls: Call[];
  bytes: number;
  committed: Promise<void>;
}

/** Gathers the calls that arrive during one commit into the next. */
export class Appends {
  readonly #owner: Owner;
  #open?: { batch: Batch; change: unknown };
  #waitingBytes = 0;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  async append(
    writes: readonly Write[],
    checkpoints: readonly Checkpoint[] = [],
    records: readonly RecordChange[] = [],
  ): Promise<void> {
    checkRoom(this.#waitingBytes);
    const call: Call = {
      writes: writes.map(({ project, logstore, hashKey, group }) => ({
        project,
        logstore,
        hashKey,
        group: encodeGroup(group),
      })),
      checkpoints,
      records: records.map(encodeRecord),
    };
    const bytes = call.writes.reduce((sum, { group }) => sum + group.bytes, CALL_BYTES);
    const batch = this.#openBatch();
    batch.calls.push(call);
    batch.bytes += bytes;
    this.#waitingBytes += bytes;
    try {
      await batch.committed;
    } finally {
      this.#waitingBytes -= bytes;
    }
    if (call.refusal) throw call.refusal;
  }

  #openBatch(): Batch {
    const open = this.#open;
    // A call that joined a batch from before some other change would overtake that change.
    if (open && open.change === this.#owner.lastChange && open.batch.bytes < FULL_COMMIT_BYTES) return open.batch;
    const calls: Call[] = [];
    const seal = () => {
      if (this.#open?.batch.calls === calls) this.#open = undefined;
    };
    const committed = this.#owner.change((writer) => {
      seal();
      return commit(writer, calls, this.#owner);
    });
    const batch = { calls, bytes: 0, committed: committed.finally(seal) };
    this.#open = { batch, change: this.#owner.lastChange };
    return batch;
  }
}

/** Finds what a call names. It throws before any of its groups has a cursor. */
function resolve(contents: Contents, call: Call, updateTime: number) {
  const writes = call.writes.map(({ hashKey, group, ...ref }) => {
    const state = contents.logstore(ref);
    return { state, group, shard: hashKey === undefined ? undefined : shardOfKey(state.logstore.shards, hashKey) };
  });
  const checkpoints = call.checkpoints.map(({ project, logstore, shard, consumer, cursor }) => {
    const saved: SavedCheckpoint = { project, logstore, shard, consumer, cursor, updateTime };
    checkCheckpoint(saved);
    return { state: contents.shard(saved).state, saved };
  });
  for (const { project } of call.records) contents.project(project);
  return { writes, checkpoints, records: call.records };
}

async function commit(writer: Writer, calls: readonly Call[], owner: Owner): Promise<void> {
  const now = owner.now();
  const accepted = calls.flatMap((call) => {
    try {
      return resolve(writer.contents, call, now);
    } catch (error) {
      call.refusal = error;
      return [];
    }
  });
  const checkpoints = new Map(
    accepted
      .flatMap((call) => call.checkpoints)
      .map((entry) => [keys.checkpoint(entry.state.id, entry.saved.shard, entry.saved.consumer), entry]),
  );
  const placed = place(
    accepted.flatMap((call) => call.writes),
    now,
  );
  const statements: Statement[] = [...placed].flatMap(([{ id }, { groups }]) => [...createInserts(id, groups)]);
  if (checkpoints.size > 0) statements.push(putRecords(Array.from(checkpoints, ([key, { saved }]) => [key, saved])));
  const records = accepted.flatMap((call) => call.records);
  await writer.commit([...statements, ...recordStatements(records)]);
  for (const [state, { ends }] of placed) {
    state.ends = ends;
    state.receiveTime = Math.max(state.receiveTime, now);
  }
  for (const [key, { state, saved }] of checkpoints) state.checkpoints.set(key, saved);
  enterRecords(writer, records, owner);
  for (const { id } of placed.keys()) owner.news.emit(`logstore ${id}`);
}

/** Gives each group its shard and cursor, and tells where each logstore's shards will end. */
function place(writes: ReturnType<typeof resolve>['writes'], now: number) {
  const placed = new Map<LogstoreState, { ends: Cursor[]; groups: PlacedGroup[] }>();
  for (const { state, group, shard: keyed } of writes) {
    if (group.count === 0) continue;
    const into = placed.get(state) ?? { ends: [...state.ends], groups: [] };
    placed.set(state, into);
    const shard = keyed ?? state.turn++ % into.ends.length;
    const cursor = into.ends[shard] as Cursor;
    into.ends[shard] = cursor + 1;
    into.groups.push({ ...group, shard, cursor, receiveTime: Math.max(state.receiveTime, now) });
  }
  return placed;
}

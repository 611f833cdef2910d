import { once } from 'node:events';
import type { StoreError } from '../errors.ts';
import { checkRange, checkRead, checkWhole, inCheckpointOrder } from '../rules.ts';
import type { LogStore, LogstoreRef, ShardRef } from '../types.ts';
import { Appends } from './appends.ts';
import { expireAll, type ListClaims } from './expiry.ts';
import { eventsTable } from './format.ts';
import type { Owner } from './owner.ts';
import { queryGate, startSession } from './query-session.ts';
import { ShardReader } from './reads.ts';
import { deleteRecord, type Writer } from './writer.ts';

export function createLogStore(owner: Owner, listClaims: ListClaims): LogStore {
  const appends = new Appends(owner);
  const gate = queryGate();

  /** A logstore can be deleted just after it was found. The caller then hears that, and not of a missing table. */
  function lookAt<T>(ref: LogstoreRef, work: (writer: Writer) => Promise<T>): Promise<T> {
    return owner.look(work).catch(async (error: StoreError) => {
      if (error.code === 'storage') await owner.change(async ({ contents }) => contents.logstore(ref));
      throw error;
    });
  }

  function reading<T>(ref: ShardRef, read: (reader: ShardReader) => Promise<T>): Promise<T> {
    return lookAt(ref, ({ contents, database }) => {
      const { state, end } = contents.shard(ref);
      return database.using(async (connection) => {
        // One snapshot, so that expiry cannot take rows from between two statements.
        await connection.run('BEGIN TRANSACTION READ ONLY');
        return read(new ShardReader(connection, eventsTable(state.id), ref.shard, end));
      });
    });
  }

  const endOf = (ref: ShardRef) => owner.look(({ contents }) => contents.shard(ref).end);

  return {
    append: (writes, checkpoints, records) => appends.append(writes, checkpoints, records),

    waitFor: (ref, cursor, signal) =>
      owner.look(async ({ contents }) => {
        const { state, end } = contents.shard(ref);
        // It rejects only when the signal fires.
        if (end <= cursor) await once(owner.news, `logstore ${state.id}`, { signal }).catch(() => {});
      }),

    async read(ref, from, { count, end }) {
      checkRead(from, { count, end });
      // Consumers that have caught up ask again and again.
      const next = await endOf(ref);
      return from >= next ? { groups: [], next } : reading(ref, (reader) => reader.page(from, count, end));
    },

    async cursor(ref, at) {
      if (at === 'end') return endOf(ref);
      const receiveTime = at === 'begin' ? 0 : at;
      checkWhole('A receive time', receiveTime, 0);
      return reading(ref, async (reader) => (await reader.first({ receiveTime }))?.cursor ?? reader.end);
    },

    async receiveTime(ref, cursor) {
      checkWhole('A cursor', cursor, 0);
      return reading(ref, async (reader) => (await reader.first({ cursor }))?.receiveTime);
    },

    checkpoints: (ref) =>
      owner.look(({ contents }) =>
        inCheckpointOrder(Array.from(contents.logstore(ref).checkpoints.values(), (saved) => Object.freeze(saved))),
      ),

    deleteCheckpoints: (ref, consumer) =>
      owner.change(async (writer) => {
        const { checkpoints } = writer.contents.logstore(ref);
        const doomed = [...checkpoints].filter(([, saved]) => saved.consumer === consumer).map(([key]) => key);
        await writer.commit(doomed.map(deleteRecord));
        for (const key of doomed) checkpoints.delete(key);
      }),

    expire: () => expireAll(owner, listClaims),

    openQuery: (ref, range) =>
      lookAt(ref, async ({ contents, database }) => {
        checkRange(range);
        const { id, logstore } = contents.logstore(ref);
        return startSession(database, gate, eventsTable(id), range, logstore.index);
      }),
  };
}

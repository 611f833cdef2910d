import { KeyedMutex } from '../../python/keyed-mutex.ts';
import { checkRoom, encodeRecord, shardOfKey } from '../rules.ts';
import type { Checkpoint, Logstore, LogstoreRef, RecordChange, Write } from '../types.ts';
import { type Checkpoints, nameOfPlace } from './checkpoints.ts';
import { type NewRecord, recordBytes } from './client/batches.ts';
import { encodeEvents } from './events.ts';
import type { ClusterNode } from './node.ts';
import { prepareRecord } from './records.ts';

const CALL_BYTES = 1024;

interface EncodedWrite extends LogstoreRef {
  hashKey?: string;
  events: NewRecord[];
}

/** Unlike `Promise.all`, it leaves nothing running when it rejects. */
async function finishAll(running: Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(running)) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Stores a call's writes, then its records, then its checkpoints: whatever fails, a checkpoint passes nothing unsaved. */
export class Appends {
  readonly #node: ClusterNode;
  readonly #checkpoints: Checkpoints;
  readonly #mutex = new KeyedMutex();
  /** By topic, the shard that takes the next write without a key. */
  readonly #nextShard = new Map<string, number>();
  #waitingBytes = 0;

  constructor(node: ClusterNode, checkpoints: Checkpoints) {
    this.#node = node;
    this.#checkpoints = checkpoints;
  }

  async append(
    writes: readonly Write[],
    checkpoints: readonly Checkpoint[] = [],
    changes: readonly RecordChange[] = [],
  ): Promise<void> {
    const node = this.#node;
    const records = changes.map(encodeRecord);
    const claimed = checkpoints.map((checkpoint) => this.#checkpoints.prepare(checkpoint));
    const keys = [...checkpoints.map(nameOfPlace), ...records.map(({ project, key }) => `${project} ${key}`)];
    checkRoom(this.#waitingBytes);
    let bytes = CALL_BYTES;
    const encoded = writes.map(({ project, logstore, hashKey, group }) => {
      const events = encodeEvents(group);
      for (const event of events) bytes += recordBytes(event);
      return { project, logstore, hashKey, events };
    });
    this.#waitingBytes += bytes;
    try {
      await this.#mutex.overlap(keys, (earlier) =>
        node.change(async () => {
          const saveRecords = records.map((record) => prepareRecord(node, record));
          const saveCheckpoints = claimed.map((check) => check());
          await node.orGone(encoded, finishAll(this.#send(encoded)));
          await earlier;
          await finishAll(saveRecords.map((save) => save()));
          await finishAll(saveCheckpoints.map((save) => save()));
        }),
      );
    } finally {
      this.#waitingBytes -= bytes;
    }
  }

  forget(isGone: (topic: string) => boolean): void {
    for (const topic of this.#nextShard.keys()) if (isGone(topic)) this.#nextShard.delete(topic);
  }

  /** Throws before it sends anything if a write names what does not exist. */
  #send(writes: readonly EncodedWrite[]): Promise<void>[] {
    const node = this.#node;
    const found = new Map<string, Logstore>();
    const placed = writes.map((write) => {
      const name = `${write.project}/${write.logstore}`;
      const logstore = found.get(name) ?? node.logstore(write).logstore;
      found.set(name, logstore);
      const keyed = write.hashKey === undefined ? undefined : shardOfKey(logstore.shards, write.hashKey);
      return { logstore, keyed, events: write.events };
    });
    return placed
      .filter(({ events }) => events.length > 0)
      .map(async ({ logstore, keyed, events }) => {
        const topic = node.topicOf(logstore);
        const partition = { topic, index: keyed ?? this.#takeTurn(topic) % logstore.shards.length };
        await node.producer.send(partition, events);
        node.growth.grew(partition);
      });
  }

  #takeTurn(topic: string): number {
    const turn = this.#nextShard.get(topic) ?? 0;
    this.#nextShard.set(topic, turn + 1);
    return turn;
  }
}

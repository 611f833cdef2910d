import { checkRange, checkRead, checkWhole, KEEP_FOR_EVER } from '../rules.ts';
import type { LogStore, ShardRef } from '../types.ts';
import { Appends } from './appends.ts';
import type { QueryCache } from './cache.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { Partition } from './client/brokers.ts';
import { offsetAt } from './client/reading.ts';
import { DAY_MS } from './format.ts';
import type { ClusterNode } from './node.ts';
import { Pages } from './pages.ts';

export interface KafkaLogStore extends LogStore {
  /** Lets go of what it remembers about topics that are gone. */
  forget(isGone: (topic: string) => boolean): void;
}

export function createLogStore(node: ClusterNode, checkpoints: Checkpoints, cache: QueryCache): KafkaLogStore {
  const { brokers } = node;
  const appends = new Appends(node, checkpoints);
  const pages = new Pages(brokers, 'reads');

  const reading = <T>(ref: ShardRef, read: (partition: Partition) => Promise<T>) =>
    node.look(() => node.orGone([ref], read(node.partitionOf(ref))));

  async function firstFrom(partition: Partition, milliseconds: number): Promise<number> {
    // The end is asked for first, or a record that came in between would be passed over.
    const end = await offsetAt(brokers, partition, 'end');
    const found = await offsetAt(brokers, partition, milliseconds);
    return found < 0 ? end : found;
  }

  return {
    isExpiredByBroker: true,

    append: (writes, saved, records) => appends.append(writes, saved, records),

    waitFor: (ref, cursor, signal) => reading(ref, (partition) => node.growth.past(partition, cursor, signal)),

    async read(ref, from, limits) {
      checkRead(from, limits);
      return reading(ref, (partition) => pages.read(partition, from, limits));
    },

    async cursor(ref, at) {
      if (typeof at !== 'number') return reading(ref, (partition) => offsetAt(brokers, partition, at));
      checkWhole('A receive time', at, 0);
      return reading(ref, (partition) => firstFrom(partition, at * 1000));
    },

    async receiveTime(ref, cursor) {
      checkWhole('A cursor', cursor, 0);
      return reading(ref, (partition) => pages.receiveTime(partition, cursor));
    },

    checkpoints: (ref) => node.look(() => checkpoints.list(ref)),

    deleteCheckpoints: (ref, consumer) => node.change(() => checkpoints.delete(ref, consumer)),

    // Left alone, the brokers do this by their own clocks, a segment at a time.
    expire: () =>
      node.change(async () => {
        for (const { logstore } of node.logstores()) {
          if (logstore.topic || logstore.retentionDays === KEEP_FOR_EVER) continue;
          const oldest = Math.max(0, node.now() * 1000 - logstore.retentionDays * DAY_MS);
          for (const { id } of logstore.shards) {
            const partition = { topic: node.topicOf(logstore), index: id };
            await node.topics.deleteBefore(partition, await firstFrom(partition, oldest));
          }
        }
      }),

    openQuery: (ref, range) =>
      node.look(async () => {
        checkRange(range);
        const stored = node.logstore(ref);
        return node.orGone([ref], cache.open(stored, range));
      }),

    forget(isGone) {
      for (const part of [appends, pages, node.producer]) part.forget(isGone);
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Brokers, Partition } from './client/brokers.ts';
import { tryOffsets } from './client/reading.ts';

const HEALTH_TIMEOUT_MS = 3000;

/** Returns a check of whether the leader of `partition` answers. Concurrent calls share one request. */
export function createHealthCheck(brokers: Brokers, { topic, index }: Partition): () => Promise<boolean> {
  // The first request may go to a leader that has been replaced; its failure clears the cached layout.
  const requestOffset = () => tryOffsets(brokers, topic, [index], 'end');
  let pending: Promise<boolean> | undefined;
  return () => {
    pending ??= requestOffset()
      .catch(() => brokers.layoutOf(topic).then(requestOffset))
      .then(
        () => true,
        () => false,
      )
      .finally(() => {
        pending = undefined;
      });
    return Promise.race([pending, sleep(HEALTH_TIMEOUT_MS, false, { ref: false })]);
  };
}

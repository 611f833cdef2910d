import type { WireSqlHealth } from '../../protocol/scheduled-sql.ts';
import type { Records } from '../../store/index.ts';
import { RecordCache } from '../../store/record-cache.ts';
import type { Job, Services } from '../types.ts';
import { getInstancePrefix, type Instance, isFailed, isFinished, isKept, parseInstance } from './instances.ts';

const isRetrying = (instance: Instance) => !isFinished(instance) && instance.error !== undefined;

export const hasProblem = (instance: Instance) => isFailed(instance) || isRetrying(instance) || Boolean(instance.late);

export function summarizeHealth(instances: Iterable<Instance>): WireSqlHealth {
  const health: WireSqlHealth = { failedInstances: 0, retryingInstances: 0, lateWindows: 0, lateEvents: 0 };
  let lastError: Instance | undefined;
  for (const instance of instances) {
    if (!isKept(instance)) continue;
    if (isFailed(instance)) health.failedInstances++;
    if (isRetrying(instance)) health.retryingInstances++;
    if (instance.late) health.lateWindows++;
    health.lateEvents += instance.late?.eventCount ?? 0;
    const isLater = instance.updateTime >= (lastError?.updateTime ?? 0);
    if (isLater && (isFailed(instance) || isRetrying(instance))) lastError = instance;
  }
  return { ...health, ...(lastError?.error && { lastError: lastError.error.message }) };
}

const problemCaches = new WeakMap<Records, RecordCache<Instance[]>>();

/** From the store alone, so that every node gives the same answer. */
export async function getHealth(job: Job, { store: { records } }: Services): Promise<WireSqlHealth> {
  const cache =
    problemCaches.get(records) ??
    new RecordCache(records, (stored) => stored.map(({ key, value }) => parseInstance(key, value)).filter(hasProblem));
  problemCaches.set(records, cache);
  return summarizeHealth(await cache.getValue(job.project, getInstancePrefix(job)));
}

/** Of the jobs that one node runs. It is held in memory, so that it can be read while the store is unavailable. */
export interface SqlMetrics {
  readonly runners: Set<{ getHealth(): WireSqlHealth; readonly isWaiting: boolean }>;
  /** Since the node started. */
  readonly outcomes: { succeeded: number; failed: number };
}

const metricsByServices = new WeakMap<Services, SqlMetrics>();

export function getSqlMetrics(services: Services): SqlMetrics {
  const metrics = metricsByServices.get(services) ?? {
    runners: new Set(),
    outcomes: { succeeded: 0, failed: 0 },
  };
  metricsByServices.set(services, metrics);
  return metrics;
}

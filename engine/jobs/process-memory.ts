import type { ChildProcess } from 'node:child_process';
import type { Services } from './types.ts';

interface JobProcesses {
  pids: Set<number>;
  /** The measurement in progress. Callers share it, because some platforms start a program for each. */
  measurement?: Promise<number> | undefined;
}

const processesByServices = new WeakMap<Services, JobProcesses>();

/** Counts `child` in `getJobProcessBytes` until it exits. */
export function trackJobProcess(services: Services, child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  const processes = processesByServices.get(services) ?? { pids: new Set() };
  processesByServices.set(services, processes);
  processes.pids.add(pid);
  child.once('exit', () => processes.pids.delete(pid));
}

async function measureResidentBytes(pids: number[]): Promise<number> {
  const { default: pidusage } = await import('pidusage');
  // It rejects if all of the processes have exited in the meantime.
  const usages = await pidusage(pids).catch(() => ({}));
  return Object.values<{ memory: number } | undefined>(usages).reduce((sum, usage) => sum + (usage?.memory ?? 0), 0);
}

/** Returns the resident memory of the processes in which this node's jobs run. */
export async function getJobProcessBytes(services: Services): Promise<number> {
  const processes = processesByServices.get(services);
  if (!processes?.pids.size) return 0;
  processes.measurement ??= measureResidentBytes([...processes.pids]).finally(() => {
    processes.measurement = undefined;
  });
  return processes.measurement;
}

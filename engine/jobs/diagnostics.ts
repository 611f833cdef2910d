import {
  DIAGNOSTIC_EVENTS,
  DIAGNOSTIC_TAGS,
  DIAGNOSTICS_LOGSTORE,
  DIAGNOSTICS_TOPIC,
  DIAGNOSTIC_FIELDS as FIELDS,
  type WireHold,
} from '../protocol/jobs.ts';
import type { Write } from '../store/types.ts';
import { nowInSeconds } from './clock.ts';
import { ensureInternal } from './internal.ts';
import type { Job, Services } from './types.ts';

const RETENTION_DAYS = 30;

export type Diagnostic = { [Field in keyof typeof FIELDS]?: string | number | undefined };

export function ensureDiagnostics({ project }: Job, { store }: Services): Promise<void> {
  return ensureInternal(store, { project, logstore: DIAGNOSTICS_LOGSTORE }, RETENTION_DAYS);
}

/** What stores some diagnostics of one shard, or of none. They must be free of secrets. `time` is their `__time__`. */
export function diagnosticsWrite(
  { project, definition, scheduleId }: Job,
  node: string,
  shard: number | 'replay' | undefined,
  diagnostics: readonly Diagnostic[],
  time = nowInSeconds(),
): Write {
  const logstore = definition.type === 'ETL' ? definition.configuration.logstore : undefined;
  const context = JSON.stringify({ project, logstore, shard_id: shard?.toString() });
  const logs = diagnostics.map((diagnostic) => {
    const given = Object.entries({ ...diagnostic, shard, context }).filter(([, value]) => value !== undefined);
    const names = given.map(([field]) => FIELDS[field as keyof typeof FIELDS]);
    return { time, names, values: given.map(([, value]) => String(value)) };
  });
  const tags = [
    [DIAGNOSTIC_TAGS.scheduleId, scheduleId],
    [DIAGNOSTIC_TAGS.scheduleType, definition.schedule?.type ?? 'Resident'],
    [DIAGNOSTIC_TAGS.jobName, definition.name],
  ] as const;
  return { project, logstore: DIAGNOSTICS_LOGSTORE, group: { topic: DIAGNOSTICS_TOPIC, source: node, tags, logs } };
}

export async function report(
  job: Job,
  services: Services,
  shard: number | undefined,
  diagnostic: Diagnostic,
): Promise<void> {
  const { logs, work } = services.store;
  await ensureDiagnostics(job, services);
  await logs.append([diagnosticsWrite(job, work.node, shard, [diagnostic])]);
}

/** Only transformations have diagnostics. */
export async function reportHold(job: Job, services: Services, { shard, message }: WireHold): Promise<void> {
  if (job.definition.type === 'ETL')
    await report(job, services, shard, { event: DIAGNOSTIC_EVENTS.hold, level: 'ERROR', reason: message });
}

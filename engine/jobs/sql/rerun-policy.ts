import type { SqlDefinition } from '../../protocol/jobs.ts';
import { type LateReason, RERUN_PERIOD_SECONDS } from '../../protocol/scheduled-sql.ts';
import { areConsumed } from '../../store/replacements.ts';
import { nowInSeconds } from '../clock.ts';
import { otherEndpointOf } from '../delivery.ts';
import { unlessMissing } from '../records.ts';
import type { Job, Services } from '../types.ts';
import { hasRows, type Instance, instanceIdOf } from './instances.ts';
import type { WindowResult } from './window.ts';

const DAY_SECONDS = 86_400;

/** Identifies what a job reads and where it writes. An update may change either. */
export function getRoute({ definition: { configuration } }: Job<SqlDefinition>, services: Services): string {
  const { sourceLogstore, destEndpoint: endpoint, destProject: project, destLogstore: logstore } = configuration;
  return [sourceLogstore, otherEndpointOf({ endpoint, project, logstore }, services) ?? '', project, logstore].join(
    ' ',
  );
}

/** Returns why the rows that `instance` wrote cannot be withdrawn, or undefined if they can. */
async function findWithdrawalObstacle(
  job: Job<SqlDefinition>,
  services: Services,
  instance: Instance,
): Promise<LateReason | undefined> {
  if (!hasRows(instance)) return undefined;
  const { destEndpoint: endpoint, destProject: project, destLogstore: logstore } = job.definition.configuration;
  if (otherEndpointOf({ endpoint, project, logstore }, services) !== undefined) return 'remote';
  const { catalog, records, logs } = services.store;
  const destination = { project, logstore };
  // A destination that was deleted and created again has none of the rows.
  const createTime = (await catalog.getLogstore(destination).catch(unlessMissing))?.createTime ?? 0;
  if (instance.written && createTime * 1000 > instance.written.time) return undefined;
  if (await areConsumed(records, destination, [instanceIdOf(job, instance.scheduleTime)])) return 'consumed';
  // Releases that stored no `written` did not record reads either, but transformations have checkpoints.
  const checkpoints = instance.written ? [] : ((await logs.checkpoints(destination).catch(unlessMissing)) ?? []);
  return checkpoints.some(({ cursor }) => cursor > 0) ? 'consumed' : undefined;
}

/** Whether events that `instance` counted may no longer be in the source. */
async function mayHaveLostEvents(job: Job<SqlDefinition>, { store }: Services, instance: Instance): Promise<boolean> {
  if (instance.processedRows === 0 && !instance.isRecreated) return false;
  const ref = { project: job.project, logstore: job.definition.configuration.sourceLogstore };
  const { createTime, retentionDays, shards } = await store.catalog.getLogstore(ref);
  if (createTime * 1000 > (instance.written?.time ?? instance.createTime)) return true;
  // Retention goes by receive time, which is not before the window's start or the logstore's creation.
  if (Math.max(instance.from, createTime) >= nowInSeconds() - retentionDays * DAY_SECONDS) return false;
  const begins = await Promise.all(shards.map(({ id }) => store.logs.cursor({ ...ref, shard: id }, 'begin')));
  return begins.some((cursor) => cursor > 0);
}

/**
 * Decides what becomes of a new result of a window that has run before. Returns undefined if it is to be written, and
 * otherwise the properties that change in the instance: a result that differs from the stored rows is reported.
 */
export async function reviewResult(
  job: Job<SqlDefinition>,
  services: Services,
  instance: Instance,
  { digest, processedRows }: WindowResult,
): Promise<Partial<Instance> | undefined> {
  const { trigger, written, checked, late, isRecreated } = instance;
  if (!trigger || (trigger.kind === 'manual' && trigger.force)) return undefined;
  const change = trigger.kind === 'source' ? trigger : undefined;
  const addedEvents = processedRows - (checked ?? instance).processedRows;
  const lastDigest = (checked ?? written)?.digest;
  const isChanged =
    lastDigest === undefined ? addedEvents !== 0 || isRecreated || change?.hasReplacedRows : digest !== lastDigest;
  const isMoved = written !== undefined && written.route !== getRoute(job, services);
  const isExpired = await mayHaveLostEvents(job, services, instance);

  let reason: LateReason | undefined;
  if (change && isMoved) reason = 'moved';
  else if (isExpired && (change || addedEvents < 0)) reason = 'expired';
  else if (!isMoved) reason = await findWithdrawalObstacle(job, services, instance);
  if (change && (isRecreated || Date.now() - instance.createTime > RERUN_PERIOD_SECONDS * 1000)) reason ??= 'period';
  if (!reason && (isChanged || !change)) return undefined;

  const isCountExact = !isExpired && !isMoved && (checked !== undefined || !isRecreated);
  const isReplacedOnly = addedEvents <= 0 && isChanged;
  const newEvents = isCountExact && !isReplacedOnly ? Math.max(addedEvents, 0) : (change?.eventCount ?? 0);
  const eventCount = (late?.eventCount ?? 0) + newEvents;
  // With events missing from the source, an equal result does not show that nothing changed.
  const isReported = isChanged || late || (!isCountExact && newEvents > 0);
  return {
    checked: { digest, processedRows },
    late: isReported ? { eventCount, reason: reason ?? late?.reason ?? 'period' } : undefined,
  };
}

import { ApiError } from '../../protocol/errors.ts';
import type { InstanceSummary, WireInstance } from '../../protocol/jobs.ts';
import { LATE_REASON_TEXTS } from '../../protocol/scheduled-sql.ts';
import type { Records } from '../../store/index.ts';
import type { Job } from '../types.ts';
import { type Instance, Instances, instanceIdOf, isFailed, isFinished, isKept } from './instances.ts';

interface InstanceFilter {
  /** In seconds, both included. An instance passes if it was made, or is scheduled, between them. */
  start?: number;
  end?: number;
  /** `LATE` selects the instances that have a `lateReason`. */
  state?: WireInstance['state'] | 'LATE';
}

function describe(job: Job, instance: Instance): WireInstance {
  const { name, displayName = name, description = '' } = job.definition;
  const { scheduleTime, createTime, beginTime, updateTime, state, error, late, rerunCount, isDismissed } = instance;
  const { from, to, processedRows, resultRows, writtenRows, attempts } = instance;
  const summary: InstanceSummary = {
    ...{ from, to, processedRows, resultRows, writtenRows, attempts },
    reruns: rerunCount,
    lateEvents: late?.eventCount,
    lateReason: late?.reason,
    dismissed: isDismissed,
  };
  return {
    instanceId: instanceIdOf(job, scheduleTime),
    jobName: name,
    displayName,
    description,
    jobScheduleId: job.scheduleId,
    createTimeInMillis: createTime,
    beginTimeInMillis: beginTime,
    updateTimeInMillis: updateTime,
    scheduleTimeInMillis: scheduleTime * 1000,
    state: state === 'RUNNING' && !job.enabled ? 'STARTING' : state,
    errorCode: error?.code ?? '',
    errorMessage: error?.message ?? '',
    summary: JSON.stringify(summary),
    result: '',
  };
}

/** The latest schedule time first. */
export async function listInstances(records: Records, job: Job, filter: InstanceFilter): Promise<WireInstance[]> {
  const { start = 0, end = Infinity, state } = filter;
  const passes = (time: number) => time >= start && time <= end;
  return (await new Instances(records, job).list())
    .filter(
      (instance) =>
        isKept(instance) && (passes(instance.scheduleTime) || passes(Math.floor(instance.createTime / 1000))),
    )
    .filter((instance) => state !== 'LATE' || instance.late)
    .map((instance) => describe(job, instance))
    .filter((instance) => !state || state === 'LATE' || instance.state === state)
    .reverse();
}

const scheduleTimeOf = (id: string) => Number(/-(\d{1,10})$/.exec(id)?.[1] ?? 0);

function found(job: Job, id: string, instance: Instance | undefined): Instance {
  if (instance && isKept(instance) && instanceIdOf(job, instance.scheduleTime) === id) return instance;
  throw new ApiError(
    'JobInstanceNotExist',
    `The job "${job.definition.name}" has no such instance. Each is kept for 7 days.`,
  );
}

export async function getInstance(records: Records, job: Job, id: string): Promise<WireInstance> {
  return describe(job, found(job, id, await new Instances(records, job).get(scheduleTimeOf(id))));
}

function markForRetry(instance: Instance, force: boolean): Instance {
  const trigger = { kind: 'manual', force } as const;
  return { ...instance, state: 'STARTING', updateTime: Date.now(), trigger, isDismissed: undefined };
}

/** Whether a retry without `force` would leave the rows as they are. */
const needsForce = ({ late }: Instance) =>
  late !== undefined && ['remote', 'consumed', 'expired'].includes(late.reason);

/**
 * Whichever node runs the job takes it up, once the job is enabled and its present instance has ended. With `force`
 * the result is written even if the earlier rows cannot be withdrawn.
 */
export function retryInstance(records: Records, job: Job, id: string, force: boolean): Promise<void> {
  return new Instances(records, job).update(scheduleTimeOf(id), (old) => {
    const instance = found(job, id, old);
    if (!isFinished(instance))
      throw new ApiError('ParameterInvalid', 'The instance has not ended, so it cannot be retried.');
    if (instance.late && needsForce(instance) && !force) {
      const hint = 'Retry with force to write the new result anyway, or dismiss the report.';
      throw new ApiError('ParameterInvalid', `${LATE_REASON_TEXTS[instance.late.reason]} ${hint}`);
    }
    return markForRetry(instance, force);
  });
}

const UPDATE_BATCH_SIZE = 100;

/** Applies `change` to each ended instance that `isSelected` accepts. Returns their count. */
async function updateInstances(
  instances: Instances,
  isSelected: (instance: Instance) => boolean,
  change: (instance: Instance) => Instance,
): Promise<number> {
  const isEligible = (instance: Instance) => isFinished(instance) && isKept(instance) && isSelected(instance);
  const selected = (await instances.list()).filter(isEligible);
  for (let index = 0; index < selected.length; index += UPDATE_BATCH_SIZE) {
    await Promise.all(
      selected
        .slice(index, index + UPDATE_BATCH_SIZE)
        .map(({ scheduleTime }) =>
          instances.update(scheduleTime, (old) => (old && isEligible(old) ? change(old) : (old ?? null))),
        ),
    );
  }
  return selected.length;
}

/** Retries every failed instance that is not dismissed, or every late one that a retry can correct. */
export function retryInstances(records: Records, job: Job, selection: 'failed' | 'late', force: boolean) {
  const isSelected = (instance: Instance) =>
    selection === 'failed' ? isFailed(instance) : instance.late !== undefined && (force || !needsForce(instance));
  return updateInstances(new Instances(records, job), isSelected, (instance) => markForRetry(instance, force));
}

/** Stops reporting the failure or the late events of one instance, or of all if `id` is undefined. */
export async function dismissInstances(records: Records, job: Job, id: string | undefined): Promise<number> {
  const instances = new Instances(records, job);
  const only = id === undefined ? undefined : found(job, id, await instances.get(scheduleTimeOf(id)));
  return updateInstances(
    instances,
    (instance) =>
      (isFailed(instance) || Boolean(instance.late)) && (!only || only.scheduleTime === instance.scheduleTime),
    (instance) => ({ ...instance, late: undefined, isDismissed: instance.state === 'FAILED' || undefined }),
  );
}

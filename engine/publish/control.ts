import { setTimeout as sleep } from 'node:timers/promises';
import type { WireEtlJob, WireJob } from '../protocol/jobs.ts';
import { messageOf } from '../python/errors.ts';
import { RemoteError } from '../remote/index.ts';
import { confirmed } from './confirm.ts';
import { historyOf } from './history.ts';
import { onCloud, PublishError, refusalOf, requireJob, type Service } from './service.ts';
import { isAtRest, stateOf, summaryOf } from './summary.ts';
import type { JobRef, JobSummary } from './types.ts';

const POLL_MILLISECONDS = 250;
const PATIENCE_MILLISECONDS = 60_000;

export async function jobSummary(service: Service, ref: JobRef): Promise<JobSummary> {
  return summaryOf(ref.project, await requireJob(service, ref));
}

/** Waits for a start or a stop that is under way. */
async function settled(service: Service, ref: JobRef): Promise<WireJob> {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const job = await requireJob(service, ref);
    const state = stateOf(job);
    if (state !== 'starting' && state !== 'stopping') return job;
    if (performance.now() > deadline) throw new PublishError(`"${ref.name}" is still ${state} after a minute.`);
    await sleep(POLL_MILLISECONDS);
  }
}

/** It goes on from its checkpoints. A job that runs is left alone. Gives the state that the service then reports. */
export async function startJob(service: Service, ref: JobRef): Promise<JobSummary> {
  const job = await settled(service, ref);
  if (stateOf(job) === 'finished') {
    const advice = job.type === 'ETL' ? 'Rerun it to read the range again.' : 'Publish it with a later end to go on.';
    throw new PublishError(`"${ref.name}" has reached the end of its range. ${advice}`);
  }
  if (isAtRest(stateOf(job))) {
    const change = service.client.jobs.act(ref, job.type === 'ETL' ? 'START' : 'ENABLE');
    await confirmed(service, ref, change, (now) => now !== undefined && stateOf(now) !== stateOf(job));
  }
  return jobSummary(service, ref);
}

/** Resolves once the service reports it stopped. */
export async function stopJob(service: Service, ref: JobRef): Promise<JobSummary> {
  // The cloud stops only a job that has started.
  const job = await (onCloud(service) ? settled : requireJob)(service, ref);
  const isEnding = (now: WireJob | undefined) => {
    // A finished Scheduled SQL job is still enabled: a retry or a later end sets it going.
    if (!now || (now.type === 'ScheduledSQL' && now.finished)) return false;
    return stateOf(now) === 'stopping' || isAtRest(stateOf(now));
  };
  if (!isEnding(job))
    await confirmed(service, ref, service.client.jobs.act(ref, job.type === 'ETL' ? 'STOP' : 'DISABLE'), isEnding);
  return summaryOf(ref.project, await settled(service, ref));
}

/** The cloud has no call for a rerun, but a job that starts without checkpoints reads its whole range. */
async function rerunOnCloud(service: Service, ref: JobRef, job: WireEtlJob): Promise<void> {
  const { jobs } = service.client;
  const start = () =>
    confirmed(service, ref, jobs.act(ref, 'START'), (now) => now !== undefined && !isAtRest(stateOf(now)));
  const state = stateOf(job);
  // Only a stopped job is documented to start, so any other is tried while it still has its checkpoints.
  if (state === 'finished' || state === 'failed') {
    await start().catch((error: unknown) => {
      throw new PublishError(
        `Alibaba Cloud refused to start "${ref.name}", whose state is ${state}. ${refusalOf(error).message} Its checkpoints are unchanged. To read the range again, delete the job and publish it again.`,
      );
    });
  }
  await stopJob(service, ref);
  const source = { project: ref.project, logstore: job.configuration.logstore };
  const group = await jobs.consumerGroup(source, job.scheduleId);
  const restoreCheckpoints = group === undefined ? undefined : await jobs.deleteConsumerGroup(source, group);
  await start().catch(async (error: unknown) => {
    // After an unanswered START the job may be reading already.
    if (!restoreCheckpoints || !(error instanceof RemoteError)) throw error;
    const checkpointState = await restoreCheckpoints().then(
      () => 'Its checkpoints were restored.',
      (cause: unknown) =>
        `Its checkpoints could not be restored, so its next start may read the whole range. ${messageOf(cause)}`,
    );
    throw new PublishError(`"${ref.name}" was not rerun, and is not running. ${error.message} ${checkpointState}`);
  });
}

/** Reads a transformation's range again from its start, so its events are delivered again. */
export async function rerunJob(service: Service, ref: JobRef): Promise<JobSummary> {
  const { jobs } = service.client;
  const job = await settled(service, ref);
  if (job.type !== 'ETL')
    throw new PublishError(`"${ref.name}" is a Scheduled SQL job, which is rerun an instance at a time.`);
  if (!onCloud(service)) {
    await confirmed(
      service,
      ref,
      jobs.act(ref, 'RERUN'),
      (now) => now !== undefined && now.scheduleId !== job.scheduleId,
    );
  } else await rerunOnCloud(service, ref, job);
  return jobSummary(service, ref);
}

/** With its checkpoints and failed events. Its logstores stay. */
export async function deleteJob(service: Service, ref: JobRef): Promise<void> {
  await requireJob(service, ref);
  await confirmed(service, ref, service.client.jobs.delete(ref), (now) => now === undefined);
  // A later job of this name is another job.
  await historyOf(service.connection, ref).update((history) => ({ ...history, replaced: [], sent: {} }));
}

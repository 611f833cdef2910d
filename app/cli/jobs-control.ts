import { eventCount } from '../../engine/preview/diff/sentence.ts';
import {
  deleteJob,
  discardFailedEvents,
  dismissInstances,
  failedCount,
  type JobSummary,
  jobSummary,
  replayAndWait,
  rerunJob,
  retryFailedInstances,
  retryInstance,
  retryLateInstances,
  type Service,
  startJob,
  stopJob,
} from '../../engine/publish/index.ts';
import { withService } from './connection-client.ts';
import { EXIT } from './exit.ts';
import type { JobOptions } from './jobs.ts';
import { jobArgument, titleOf } from './jobs-argument.ts';
import { formatCounted } from './jobs-instances.ts';
import { linesOf } from './jobs-report.ts';

interface Request {
  service: Service;
  job: JobSummary;
  options: JobOptions;
  signal: AbortSignal;
}

/** `would` ends the sentence "Would …", and `run` gives what to say once it is done. */
type Action = (request: Request) => Promise<{ would: string; run(): Promise<string> }>;

const stateText = (job: JobSummary): string => `${titleOf(job)} is ${job.state}.`;

const changing =
  (verb: string, change: typeof startJob): Action =>
  async ({ service, job }) => ({
    would: `${verb} ${titleOf(job)}, which is ${job.state}`,
    run: async () => stateText(await change(service, job)),
  });

const rerun: Action = async (request) => {
  const { service, job, options } = request;
  const { instance, failed, late, force = false } = options;
  const selectsInstances = instance !== undefined || failed || late;
  if (job.kind === 'transformation') {
    if (!selectsInstances) return changing('deliver again the whole range of', rerunJob)(request);
    throw new Error(
      'A transformation has no instances. Leave out --instance, --failed and --late to read its whole range again.',
    );
  }
  if (!selectsInstances)
    throw new Error(
      'Scheduled SQL is run again by window. Add --instance ID, --failed or --late: sluice status lists the ids.',
    );
  const when = job.state === 'stopped' ? ' once the job is started' : '';
  if (instance !== undefined) {
    return {
      would: `run the instance ${instance} of ${titleOf(job)} again`,
      run: () =>
        retryInstance(service, job, instance, force).then(() => `The instance ${instance} will run again${when}.`),
    };
  }
  return {
    would: `run the ${failed ? 'failed' : 'late'} instances of ${titleOf(job)} again`,
    async run() {
      const count = await (failed ? retryFailedInstances(service, job) : retryLateInstances(service, job, force));
      const message = `${formatCounted(count, 'instance')} will run again${when}.`;
      const skippedCount = late ? (job.health?.lateWindows ?? 0) - count : 0;
      if (skippedCount <= 0) return message;
      process.exitCode = EXIT.faults;
      const hint = 'See sluice status; add --force to write the new rows anyway, or run sluice dismiss.';
      return `${message} The rows of ${formatCounted(skippedCount, 'window')} cannot be replaced. ${hint}`;
    },
  };
};

const dismiss: Action = async ({ service, job, options: { instance } }) => {
  if (job.kind === 'transformation')
    throw new Error('A transformation has no instances. To delete its failed events, run sluice replay --discard.');
  return {
    would: `dismiss ${instance === undefined ? 'the failed and late instances' : `the instance ${instance}`} of ${titleOf(job)}`,
    run: async () => `Dismissed ${formatCounted(await dismissInstances(service, job, instance), 'instance')}.`,
  };
};

const remove: Action = async ({ service, job, options }) => {
  const keepsFailed = job.kind === 'transformation' && service.connection.kind !== 'region';
  const waiting = keepsFailed && !options.force ? (await failedCount(service, job)).count : 0;
  if (waiting > 0)
    throw new Error(
      `${titleOf(job)} keeps ${eventCount(waiting)} that failed. Save them with sluice failed, or add --force.`,
    );
  return {
    would: `delete ${titleOf(job)}, which is ${job.state}`,
    run: () => deleteJob(service, job).then(() => `Deleted ${titleOf(job)}.`),
  };
};

const replay: Action = async ({ service, job, options, signal }) => {
  if (job.kind !== 'transformation')
    throw new Error('Scheduled SQL has no failed events. To retry its failed instances, run sluice rerun --failed.');
  const { count, more } = await failedCount(service, job);
  const events = `${eventCount(count)}${more ? ' or more' : ''}`;
  return {
    would: `${options.discard ? 'discard' : 'replay'} ${events} of ${titleOf(job)}`,
    async run() {
      if (count === 0) return `${titleOf(job)} has no failed events.`;
      if (options.discard) return discardFailedEvents(service, job).then(() => `Discarded ${events}.`);
      const left = await replayAndWait(service, job, signal);
      if (left.count > 0) process.exitCode = EXIT.faults;
      return `Replayed ${events}.${left.count > 0 ? ` Failed events kept now: ${left.count}.` : ''}`;
    },
  };
};

export const ACTIONS = {
  start: changing('start', startJob),
  stop: changing('stop', stopJob),
  rerun,
  dismiss,
  delete: remove,
  replay,
};

export async function control(name: keyof typeof ACTIONS, given: string, options: JobOptions): Promise<void> {
  const { ref } = await jobArgument(given);
  const said = await withService(options, async (service, signal) => {
    const job = { ...(await jobSummary(service, ref)), ...ref };
    const { would, run } = await ACTIONS[name]({ service, job, options, signal });
    return options.dryRun ? `Would ${would}.` : run();
  });
  console.log(linesOf([said]));
}

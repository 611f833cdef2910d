import { z } from 'zod';
import { INSTANCE_FILTER_NAMES } from '../../../engine/publish/instance-filters.ts';
import { listJobs } from '../../../engine/workspace/job.ts';
import { captureSample } from '../stores/capture.ts';
import { placeOf, type Workspace } from '../workspace.ts';
import { inJob, router } from './base.ts';
import { definitionAt, jobRef, serviceProcedure } from './publishing.ts';

const MOST_FAILED_IN_SAMPLE = 100_000;

const refProcedure = serviceProcedure.input(jobRef);

/** By job name, the workspace's folders that read from a project. */
async function foldersIn(workspace: Workspace, project: string): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const id of await listJobs(workspace.root)) {
    const definition = await definitionAt(placeOf(workspace, id)).catch(() => undefined);
    if (definition?.source.project === project) folders.set(definition.name, id);
  }
  return folders;
}

/** Jobs as a service has them, whether or not the workspace does. */
export const published = router({
  list: serviceProcedure.input(jobRef.pick({ project: true })).query(async ({ ctx, input: { project } }) => {
    const folders = await foldersIn(ctx.workspace, project);
    const jobs = await ctx.engine.listPublished(ctx.service, project);
    return jobs.map((job) => ({ ...job, folder: folders.get(job.name) }));
  }),

  status: refProcedure
    .input(
      z.object({
        seconds: z.int().positive(),
        offset: z.int().nonnegative(),
        filter: z.enum(INSTANCE_FILTER_NAMES).optional(),
      }),
    )
    .query(async ({ ctx: { engine, service }, input: { project, name, seconds, offset, filter } }) => {
      const ref = { project, name };
      const [status, version, canRollBack] = await Promise.all([
        engine.jobStatus(service, ref, { seconds, offset, filter }),
        engine.findPublished(service, ref),
        engine.canRollBack(service, ref),
      ]);
      return { ...status, version, canRollBack };
    }),

  act: refProcedure
    .input(z.object({ action: z.enum(['start', 'stop', 'rerun', 'delete', 'discardFailed']) }))
    .mutation(async ({ ctx: { engine, service }, input: { action, project, name } }) => {
      const { startJob, stopJob, rerunJob, deleteJob, discardFailedEvents: discardFailed } = engine;
      const actions = { start: startJob, stop: stopJob, rerun: rerunJob, delete: deleteJob, discardFailed };
      await actions[action](service, { project, name });
    }),

  retry: refProcedure
    .input(z.object({ instance: z.string(), force: z.boolean().default(false) }))
    .mutation(({ ctx, input }) => ctx.engine.retryInstance(ctx.service, input, input.instance, input.force)),

  /** Returns how many instances changed. */
  changeInstances: refProcedure
    .input(z.object({ action: z.enum(['retryFailed', 'retryLate', 'dismiss']) }))
    .mutation(({ ctx: { engine, service }, input: { action, project, name } }) => {
      const ref = { project, name };
      if (action === 'dismiss') return engine.dismissInstances(service, ref);
      return action === 'retryLate'
        ? engine.retryLateInstances(service, ref, true)
        : engine.retryFailedInstances(service, ref);
    }),

  /** Gives the failed events that are left. */
  replay: refProcedure.mutation(({ ctx, input }) => ctx.engine.replayAndWait(ctx.service, input, ctx.closed)),

  /** Makes a scratch sample of them. They stay on the service. */
  captureFailed: refProcedure
    .input(inJob)
    .mutation(async ({ ctx: { engine, service, jobs, closed }, input }) =>
      captureSample(await jobs.get(input.job), 'failed.jsonl', 'No failed events wait any more.', (write) =>
        engine.captureFailedEvents(service, input, write, { limit: MOST_FAILED_IN_SAMPLE, signal: closed }),
      ),
    ),
});

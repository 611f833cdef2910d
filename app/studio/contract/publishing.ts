import { z } from 'zod';
import { allowLocalHost } from '../../../engine/access/local-hosts.ts';
import type { PlanOptions } from '../../../engine/publish/plan.ts';
import { parseDefinition } from '../../../engine/workspace/definition.ts';
import { isSqlJob, JOB_FILE, loadAnyJob } from '../../../engine/workspace/job.ts';
import { inNewJobFolder } from '../../../engine/workspace/new-job.ts';
import { readEdited } from '../drafts.ts';
import type { AnyTestedJob } from '../preview/tests.ts';
import { inConnection } from '../stores/places.ts';
import { type JobPlace, placeOf } from '../workspace.ts';
import { inJob, procedure, router } from './base.ts';

/** A procedure about jobs on a service. `engine/publish` is loaded late, so that the first preview does not wait for it. */
export const serviceProcedure = procedure.input(inConnection).use(async ({ ctx, input, next }) =>
  next({
    ctx: {
      engine: await import('../../../engine/publish/index.ts'),
      service: await ctx.clients.service(input.connection),
    },
  }),
);

export const jobRef = z.object({ project: z.string(), name: z.string() });

export async function definitionAt(place: JobPlace) {
  return parseDefinition(await readEdited(place, JOB_FILE), JOB_FILE);
}

/** It finds the job's folder and its job.yml, read afresh, in `ctx.files`. */
const folderProcedure = serviceProcedure.input(inJob).use(async ({ ctx, input, next }) => {
  const place = placeOf(ctx.workspace, input.job);
  return next({ ctx: { files: { folder: place.folder, definition: await definitionAt(place) } } });
});

/** It finds the whole job in `ctx.draft`, with the editor's text in place of the rules or the query. */
const draftProcedure = serviceProcedure
  .input(inJob.extend({ script: z.string() }))
  .use(async ({ ctx: { workspace, preview }, input: { job, script }, next }) => {
    const files = await loadAnyJob(placeOf(workspace, job).folder, workspace.root);
    const draft = isSqlJob(files) ? { ...files, query: script } : { ...files, rules: script };
    const inChild = (tested: AnyTestedJob) => preview.child.runAllTests(tested);
    const options: PlanOptions = { root: workspace.root, runRuleTests: inChild, runSqlTests: inChild };
    return next({ ctx: { draft, options } });
  });

/** The revision of a colleague's version, which the user has seen and chosen to replace. */
const overruling = z.object({ overwrite: z.string().optional() });

/** Between a job's folder and a service. */
export const publishing = router({
  /** It opens no store. */
  localHasJobs: procedure.query(({ ctx }) => ctx.clients.localHasJobs()),
  allowHost: procedure.input(z.string()).mutation(({ input }) => allowLocalHost(input)),

  standing: folderProcedure.query(({ ctx }) => ctx.engine.standingOf(ctx.service, ctx.files)),

  /** Separate from the list of jobs, since it takes several requests for each job. */
  jobMetrics: serviceProcedure.input(jobRef.pick({ project: true })).query(async ({ ctx, input }) => {
    const { listJobMetrics } = await import('../../../engine/publish/job-metrics.ts');
    return listJobMetrics(ctx.service, input.project);
  }),

  plan: draftProcedure.query(({ ctx }) => ctx.engine.planPublish(ctx.service, ctx.draft, ctx.options)),
  publish: draftProcedure
    .input(overruling)
    .mutation(({ ctx: { engine, service, draft, options }, input: { overwrite } }) =>
      engine.publish(service, draft, { ...options, overwrite }),
    ),

  planRollback: folderProcedure.query(({ ctx: { engine, service, files } }) =>
    engine.planRollback(service, engine.refOf(files.definition), files.folder),
  ),
  rollBack: folderProcedure
    .input(overruling)
    .mutation(({ ctx: { engine, service, files }, input: { overwrite } }) =>
      engine.rollBack(service, engine.refOf(files.definition), { folder: files.folder, overwrite }),
    ),

  createLogstores: serviceProcedure
    .input(z.object({ places: z.array(z.object({ project: z.string(), logstore: z.string() })) }))
    .mutation(async ({ ctx, input }) => {
      for (const place of input.places) await ctx.service.client.ensureLogstore(place);
    }),

  pull: folderProcedure
    .input(
      z.object({
        dryRun: z.boolean(),
        overwrite: z.boolean(),
        resolutions: z.record(z.string(), z.enum(['ours', 'theirs'])),
      }),
    )
    .mutation(({ ctx: { engine, service, files, workspace }, input: { dryRun, overwrite, resolutions } }) =>
      engine.pull(service, engine.refOf(files.definition), files.folder, {
        root: workspace.root,
        dryRun,
        overwrite,
        resolutions,
      }),
    ),
  pullAsNew: serviceProcedure
    .input(z.object({ ref: jobRef, folder: z.string() }))
    .mutation(({ ctx: { engine, service, workspace }, input }) =>
      inNewJobFolder(workspace.root, input.folder, (folder) =>
        engine.pull(service, input.ref, folder, { root: workspace.root }),
      ),
    ),
});

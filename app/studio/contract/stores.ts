import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { checkOptions, followTyped } from '../live.ts';
import { inputOptions, sampleRef, wholeSample } from '../samples.ts';
import { findAffectedJobs } from '../stores/affected-jobs.ts';
import { captureSample } from '../stores/capture.ts';
import type { ImportState } from '../stores/imports.ts';
import { period, rangeOf } from '../stores/period.ts';
import { inLogstore, inProject } from '../stores/places.ts';
import { inJob, procedure, router } from './base.ts';
import { clientProcedure } from './connections.ts';
import { tailRequest } from './live.ts';

const PROGRESS_MILLISECONDS = 100;

const projectProcedure = clientProcedure.input(inProject);
export const logstoreProcedure = clientProcedure.input(inLogstore);

export const stores = router({
  projects: clientProcedure.query(async ({ ctx }) => (await ctx.client.listProjects()).map(({ name }) => name)),
  deleteProject: projectProcedure.mutation(({ ctx, input }) => ctx.client.deleteProject(input.project)),
  createProject: projectProcedure.mutation(({ ctx, input }) => ctx.client.createProject(input.project)),

  affectedJobs: projectProcedure
    .input(z.object({ logstore: z.string().optional() }))
    .query(({ ctx, input }) => findAffectedJobs(ctx.client, input)),

  logstores: projectProcedure.query(({ ctx, input }) => ctx.client.listLogstores(input.project)),
  deleteLogstore: logstoreProcedure.mutation(({ ctx, input }) => ctx.client.deleteLogstore(input)),
  /** Makes its project too, if that is missing. */
  createLogstore: logstoreProcedure
    .input(z.object({ retentionDays: z.int(), shardCount: z.int() }))
    .mutation(async ({ ctx, input }) => {
      if (!(await ctx.client.ensureLogstore(input)))
        throw new Error(`The logstore "${input.logstore}" already exists.`);
    }),

  /** These three give a ticket. */
  importFile: logstoreProcedure
    .input(z.object({ name: z.string(), options: inputOptions }))
    .mutation(async ({ ctx: { imports, client, closed }, input }) => {
      await checkOptions(input.options);
      return imports.beginFile({ client, closed, place: input }, input.name, input.options);
    }),
  importSample: logstoreProcedure
    .input(inJob.extend({ sample: sampleRef }))
    .mutation(async ({ ctx: { imports, client, closed, jobs }, input }) =>
      imports.beginSample({ client, closed, place: input }, await wholeSample(await jobs.get(input.job), input.sample)),
    ),
  importTail: logstoreProcedure
    .input(tailRequest)
    .mutation(async ({ ctx: { imports, client, closed, workspace }, input }) => {
      await checkOptions(input.options);
      return imports.begin({ client, closed, place: input }, (stopped) => followTyped(input, workspace.root, stopped));
    }),
  cancelImport: procedure.input(z.string()).mutation(({ ctx, input }) => ctx.imports.cancel(input)),
  /** Ends with the state that has the result. */
  importStates: procedure.input(z.string()).subscription(async function* ({ ctx, input, signal }) {
    for (let sent: ImportState | undefined; !signal?.aborted && !sent?.result; await sleep(PROGRESS_MILLISECONDS)) {
      const state = ctx.imports.stateOf(input);
      if (state !== sent) yield state;
      sent = state;
    }
  }),

  /** Gives the count so far, and at last the sample too. Unsubscribing cancels it. */
  capture: logstoreProcedure
    .input(inJob.extend({ query: z.string(), period, limit: z.int().positive().optional() }))
    .subscription(async function* ({ ctx: { client, jobs }, input, signal }) {
      const { project, logstore, query, limit } = input;
      const range = await rangeOf(client, input, input.period, signal);
      let progress = { events: 0 };
      const onProgress = (now: typeof progress): void => {
        progress = now;
      };
      const none = 'No events match. Change the search or the time range.';
      const capturing = captureSample(await jobs.get(input.job), `${logstore}.jsonl`, none, (write) =>
        client.capture({ project, logstore, query, limit, ...range }, write, { signal, onProgress }),
      );
      while (!(await Promise.race([capturing, sleep(PROGRESS_MILLISECONDS)]))) yield { ...progress, sample: undefined };
      yield await capturing;
    }),
});

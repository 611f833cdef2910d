import { createHash } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { scriptFileOf } from '../../../engine/workspace/job.ts';
import { createJob } from '../../../engine/workspace/new-job.ts';
import { withLineFeeds } from '../../../engine/workspace/resave.ts';
import { changesIn } from '../../../engine/workspace/watch.ts';
import { readDraft } from '../drafts.ts';
import { listJobsFollowingRenames } from '../renames.ts';
import { listSamples } from '../samples.ts';
import type { OpenJob } from '../workspace.ts';
import { inJob, procedure, router } from './base.ts';

/** Changes with the definition and the fixtures. */
function versionOf({ definition, setting }: OpenJob): string {
  const hash = createHash('sha256').update(JSON.stringify(definition));
  for (const contents of Object.values(setting.resources).flatMap((files) => Object.values(files ?? {})))
    hash.update(contents).update('\0');
  return hash.digest('hex');
}

export const jobs = router({
  list: procedure.query(async ({ ctx: { workspace } }) => ({
    folder: workspace.root,
    name: path.basename(workspace.root),
    jobs: await listJobsFollowingRenames(workspace),
    renamedJobs: new Map(workspace.renamedJobs),
  })),

  /** Reads the job afresh. */
  open: procedure.input(inJob).query(async ({ ctx, input }) => {
    const job = await ctx.jobs.reload(input.job);
    return {
      id: job.id,
      version: versionOf(job),
      definition: job.definition,
      scriptFile: scriptFileOf(job.definition),
      rules: withLineFeeds(job.rules),
      draft: readDraft(job),
      samples: await listSamples(job),
    };
  }),

  /** Says when to list and open again. */
  changes: procedure
    .input(inJob.partial())
    .subscription(({ ctx, input, signal }) => changesIn(ctx.workspace.root, input.job, signal)),

  create: procedure
    .input(z.object({ name: z.string(), kind: z.enum(['transformation', 'scheduled-sql']).optional() }))
    .mutation(({ ctx, input }) => createJob(ctx.workspace.root, input.name, input.kind)),
});

import { z } from 'zod';
import { secretsOf } from '../preview/stand-ins.ts';
import { sampleRef, sampleSource } from '../samples.ts';
import { jobProcedure, procedure, router } from './base.ts';

const index = z.int().nonnegative();

export const eventId = z.object({ input: index, result: index });

export const selection = z.object({
  tab: z.string().optional(),
  filter: z.string().optional(),
  line: z
    .object({
      line: index,
      outcome: z.enum(['reached', 'matched', 'missed', 'failed']),
      reason: z.object({ column: index, message: z.string() }).optional(),
    })
    .optional(),
  field: z.object({ of: z.enum(['input', 'results']), name: z.string(), value: z.string() }).optional(),
  route: z.string().optional(),
});

const pageRequest = selection.extend({
  offset: index,
  limit: index.max(500),
  anchor: z
    .union([z.literal('end'), z.object({ id: z.object({ input: index, result: index }), place: index })])
    .optional(),
});

const advanced = z.object({ connection: z.string(), hosts: z.array(z.string()).readonly(), round: index });

export const preview = router({
  updates: procedure.subscription(({ ctx, signal }) => ctx.preview.updates(signal)),

  /** Its results come as updates that carry `ticket`. */
  evaluate: jobProcedure
    .input(
      z.object({
        ticket: index,
        sample: z.union([z.object({ feed: index }), sampleRef]),
        rules: z.string(),
        advanced: advanced.optional(),
      }),
    )
    .mutation(({ ctx, input: { ticket, sample, rules, advanced } }) =>
      ctx.preview.evaluate(ticket, async () => ({
        source: 'feed' in sample ? sample : await sampleSource(ctx.job, sample),
        setting: ctx.job.setting,
        rules,
        advanced: advanced && { ...advanced, secrets: secretsOf(ctx.job) },
      })),
    ),

  /** Those that the Advanced preview would read. */
  resources: jobProcedure
    .input(z.object({ rules: z.string() }))
    .query(({ ctx: { preview, job }, input }) => preview.child.listResources(input.rules, job.setting)),

  cancel: procedure.mutation(({ ctx }) => ctx.preview.child.cancel()),
  page: procedure.input(pageRequest).query(({ ctx, input }) => ctx.preview.child.page(input)),
  detail: procedure
    .input(eventId.extend({ identity: z.array(z.string()).readonly().optional() }))
    .query(({ ctx, input: { identity, ...id } }) => ctx.preview.child.detail(id, identity)),
});

import { z } from 'zod';
import { FUNCTIONS } from '../../../engine/functions/index.ts';
import { analyse } from '../../../engine/language/analyse.ts';
import { hasErrors } from '../../../engine/language/diagnostic.ts';
import { EDITOR_MILLISECONDS } from '../../../engine/language/lint/index.ts';
import { editField } from '../../../engine/preview/fields/edit.ts';
import { jobProcedure, procedure, router } from './base.ts';

const of = z.enum(['input', 'results']);
const field = z.object({ of, name: z.string() });

const action = z.discriminatedUnion('kind', [
  field.extend({ kind: z.literal('drop') }),
  field.extend({ kind: z.literal('rename'), to: z.string() }),
  field.extend({ kind: z.literal('mask'), text: z.string() }),
  field.extend({ kind: z.literal('route'), value: z.string(), target: z.string() }),
]);

export const fields = router({
  report: procedure
    .input(z.object({ of, tab: z.string().optional() }))
    .query(({ ctx, input }) => ctx.preview.child.fields(input)),

  find: procedure.input(z.string()).query(({ ctx, input }) => ctx.preview.child.findField(input)),

  edit: jobProcedure.input(z.object({ rules: z.string(), action })).query(async ({ ctx, input }) => {
    const analysis = await analyse(input.rules, ctx.job.setting, FUNCTIONS, EDITOR_MILLISECONDS);
    if (hasErrors(analysis.diagnostics)) throw new Error('The rules have errors. Mend those under Problems first.');
    return editField(analysis, input.action);
  }),
});

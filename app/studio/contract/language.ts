import { z } from 'zod';
import { NOT_READ, NOTHING_READ } from '../../../engine/functions/resources/requests.ts';
import {
  complete,
  format,
  highlight,
  hover,
  lint,
  reference,
  signatureHelp,
  syntaxErrors,
} from '../../../engine/language/service/index.ts';
import { fieldsAt } from '../../../engine/preview/fields/presence.ts';
import { jobProcedure, procedure, router } from './base.ts';

const script = z.object({ rules: z.string() });
export const cursor = script.extend({ offset: z.int().nonnegative() });

/** Answered in the studio's own process, so never behind a preview. */
export const language = router({
  /** In the Advanced preview, live resources need no fixtures. */
  lint: jobProcedure
    .input(script.extend({ isAdvanced: z.boolean().optional() }))
    .query(async ({ ctx: { job }, input }) => {
      const { definition } = job;
      if (definition.kind === 'scheduled-sql')
        return (await import('../../../engine/publish/checks.ts')).checkQueryOf({ definition, query: input.rules });
      if (!input.isAdvanced) return lint(input.rules, job.setting);
      const found = await lint(input.rules, { ...job.setting, live: NOTHING_READ });
      return found.filter(({ message }) => !message.endsWith(NOT_READ));
    }),

  complete: jobProcedure.input(cursor).query(({ ctx: { job, preview }, input }) =>
    complete(input.rules, input.offset, {
      targets: job.setting.job.targets?.map(({ name }) => name),
      fields: preview.fieldsByStep && fieldsAt(preview.fieldsByStep, input),
    }),
  ),

  hover: procedure.input(cursor).query(({ input }) => hover(input.rules, input.offset)),
  signature: procedure.input(cursor).query(({ input }) => signatureHelp(input.rules, input.offset)),
  reference: procedure.query(reference),
  highlight: procedure.input(script).query(({ input }) => highlight(input.rules)),
  format: procedure.input(script).query(({ input }) => {
    const [error] = syntaxErrors(input.rules);
    if (error) throw new Error(`Not formatted: line ${error.line} has a syntax error: ${error.message}`);
    return format(input.rules);
  }),
});

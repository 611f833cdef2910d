import { z } from 'zod';
import { procedure, router } from './base.ts';
import { selection } from './preview.ts';

export const exporting = router({
  /** The file is then at `/exports/<ticket>`. */
  begin: procedure
    .input(
      z.object({
        selection,
        format: z.enum(['jsonl', 'csv']),
        isStoppedReplay: z.boolean().optional(),
        isOutdated: z.boolean().optional(),
        acceptsPart: z.boolean(),
      }),
    )
    .mutation(({ ctx, input }) => ctx.downloads.offer(ctx.preview.child, input, input.acceptsPart)),

  ending: procedure.input(z.string()).query(({ ctx, input }) => ctx.downloads.ending(input)),
});

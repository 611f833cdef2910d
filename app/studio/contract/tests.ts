import { z } from 'zod';
import { getEventDigest } from '../../../engine/preview/detail.ts';
import type { EventDetail, EventId, ResultIdentity } from '../../../engine/preview/types.ts';
import { deleteTest, listTests, requireTest, type TestedJob } from '../../../engine/workspace/test-files.ts';
import type { Connection } from '../connection.ts';
import { addPin, listPins, pinId, pinSource, readPin, removePins, writePin } from '../pins.ts';
import type { AnyTestedJob } from '../preview/tests.ts';
import type { OpenJob } from '../workspace.ts';
import { jobProcedure, router } from './base.ts';
import { eventId } from './preview.ts';
import { outlook } from './sql.ts';

const script = z.object({ rules: z.string() });
const named = z.object({ name: z.string() });
const pinned = z.object({ pins: z.array(pinId).min(1) });

const placeOf = ({ folder, workspace }: OpenJob) => ({ folder, root: workspace.root });
const tested = (job: OpenJob, rules: string): TestedJob => ({ ...placeOf(job), rules, setting: job.setting });

function ofEitherKind(job: OpenJob, rules: string): AnyTestedJob {
  const { definition, samples } = job;
  return definition.kind === 'transformation'
    ? tested(job, rules)
    : { ...placeOf(job), definition, samples, query: rules };
}

async function getDetail({ preview }: Connection, id: EventId, identity?: ResultIdentity): Promise<EventDetail> {
  const detail = await preview.child.detail(id, identity);
  if (!detail) throw new Error('The preview has not come to this event yet. Try again in a moment.');
  return detail;
}

export const tests = router({
  list: jobProcedure.query(({ ctx }) => listTests(placeOf(ctx.job))),

  /** Undefined if the rules have errors. A higher `ticket` stops it. */
  run: jobProcedure.input(script.extend({ ticket: z.int().nonnegative() })).mutation(async ({ ctx, input }) => {
    const [job, names] = [ofEitherKind(ctx.job, input.rules), await listTests(placeOf(ctx.job))];
    if ('query' in job && names.length > 0 && !(await outlook()).runnableSettings(job)) return undefined;
    const { child } = ctx.preview;
    const run = () => ctx.preview.child.runTests(input.ticket, job, names);
    // The process may have been replaced because of the preview, so the tests get one more try.
    return run().catch((error: unknown) => (child.$closed ? run() : Promise.reject(error)));
  }),

  accept: jobProcedure
    .input(
      script.extend({ ...named.shape, digest: z.string(), caseIndexes: z.array(z.int().nonnegative()).readonly() }),
    )
    .mutation(async ({ ctx, input: { rules, name, digest, caseIndexes } }) => {
      await requireTest(placeOf(ctx.job), name);
      await ctx.preview.child.acceptTest(ofEitherKind(ctx.job, rules), name, digest, caseIndexes);
    }),

  delete: jobProcedure.input(named).mutation(({ ctx, input }) => deleteTest(placeOf(ctx.job), input.name)),

  /** `event` is in the sample that is being previewed. */
  fromEvent: jobProcedure
    .input(script.extend({ event: eventId }))
    .mutation(async ({ ctx, input: { rules, event } }) =>
      ctx.preview.child.createTest(tested(ctx.job, rules), [(await getDetail(ctx, event)).before]),
    ),

  /** Pins on several pieces of one event make one case. */
  fromPins: jobProcedure.input(script.extend(pinned.shape)).mutation(async ({ ctx, input: { rules, pins } }) => {
    const stored = await Promise.all(pins.map((id) => readPin(ctx.job, id)));
    const inputs = new Map(stored.map(({ fields }) => [getEventDigest(fields), fields]));
    const creation = await ctx.preview.child.createTest(tested(ctx.job, rules), [...inputs.values()]);
    if ('name' in creation) await removePins(ctx.job, pins);
    return creation;
  }),

  pins: jobProcedure.query(({ ctx }) => listPins(ctx.job)),

  pin: jobProcedure
    .input(pinSource.extend({ event: eventId }))
    .mutation(async ({ ctx, input: { event, ...source } }) => addPin(ctx.job, source, await getDetail(ctx, event))),

  /** Finds the pinned event in the sample that is being previewed, and records where. Undefined if it is not there. */
  locatePin: jobProcedure.input(z.object({ pin: pinId })).mutation(async ({ ctx, input: { pin: id } }) => {
    const pin = await readPin(ctx.job, id);
    const input = await ctx.preview.child.findInput(pin.fields, pin.input);
    if (input === undefined) return undefined;
    const { after, identity } = await getDetail(ctx, { input, result: 0 }, pin.identity);
    await writePin(ctx.job, id, { ...pin, input, identity: after.failure ? pin.identity : identity });
    return after.id;
  }),

  unpin: jobProcedure.input(pinned).mutation(({ ctx, input }) => removePins(ctx.job, input.pins)),
});

import { type ZodType, z } from 'zod';
import type { WireFailedEvents, WireJob } from '../protocol/jobs.ts';

const text = z.string().nullish();
const count = z.number().nullish();
const auth = { roleArn: text, accessKeyId: text };
const common = { name: z.string(), displayName: text, description: text, status: text, scheduleId: text };
const settings = {
  script: text,
  fromTime: count,
  toTime: count,
  parameters: z.record(z.string(), z.unknown()).nullish(),
};

const known = z.discriminatedUnion('type', [
  z.object({
    ...common,
    type: z.literal('ETL'),
    configuration: z.object({
      ...settings,
      ...auth,
      logstore: z.string(),
      sinks: z.array(
        z.object({ ...auth, name: z.string(), project: z.string(), logstore: z.string(), endpoint: text }),
      ),
    }),
  }),
  z.object({
    ...common,
    type: z.literal('ScheduledSQL'),
    configuration: z.object({ ...settings, sourceLogstore: z.string(), destLogstore: z.string() }),
    schedule: z.object({ type: z.string() }),
  }),
]);

/** Checked, and then passed on whole, since an update must send back the members that Sluice does not know. */
export const job = z.custom<WireJob>((reply) => known.safeParse(reply).success);

export const instance = z.object({
  instanceId: z.string(),
  scheduleTimeInMillis: z.number(),
  state: z.string(),
  errorMessage: text,
  summary: text,
});

/** In seconds. The vendor documents seconds and sends microseconds; no time in seconds has 13 digits. */
const updateTime = count.transform((time) => Math.floor(time && time >= 1e12 ? time / 1e6 : (time ?? 0)));

export const checkpoints = z.array(z.object({ shard: z.int(), checkpoint: text, updateTime }));

export const failedEvents: ZodType<WireFailedEvents> = z.object({
  results: z.array(
    z.object({
      // A copy would lose a field named `__proto__`.
      fields: z.custom<Record<string, string>>((fields) => fields instanceof Object),
      reason: z.string(),
      line: z.number().optional(),
      failTime: z.number(),
    }),
  ),
  next: z.string().optional(),
  total: z.number(),
  replaying: z.boolean(),
});

export function pageOf<T>(item: ZodType<T>): ZodType<{ total: number; items: T[] }> {
  return z
    .object({ total: z.number(), results: z.array(item).nullish() })
    .transform(({ total, results }) => ({ total, items: results ?? [] }));
}

import { z } from 'zod';
import type { JobDefinition as WireDefinition } from '../protocol/jobs.ts';
import { job } from '../remote/job-replies.ts';
import { type JobDefinition, writeMode } from '../workspace/definition.ts';

/** A job as a service had it, without its secrets. */
export interface Snapshot {
  job: WireDefinition;
  /** For the names of its secrets and keys. */
  definition: JobDefinition;
}

const optionalText = z.string().optional();
const optionalNames = z.array(z.string()).optional();
const role = z.looseObject({ role: z.string() });
const auth = z.union([role, z.looseObject({ key: z.string() })]).optional();
const logstore = { project: z.string(), logstore: z.string() };
const destination = { ...logstore, endpoint: optionalText, auth };
const common = {
  name: z.string(),
  displayName: optionalText,
  description: optionalText,
  range: z.looseObject({ from: optionalText, to: optionalText }).optional(),
};

/** Has the types of job.yml without its limits: another client may have published a job with 0 or 21 targets. */
const definition = z.discriminatedUnion('kind', [
  z.looseObject({
    ...common,
    kind: z.literal('transformation'),
    source: z.looseObject({ ...logstore, auth }),
    targets: z.array(z.looseObject({ ...destination, name: z.string() })),
    parameters: z.record(z.string(), z.union([z.string(), z.looseObject({ secret: z.string() })])).optional(),
  }),
  z.looseObject({
    ...common,
    kind: z.literal('scheduled-sql'),
    source: z.looseObject({ ...logstore, auth: role.optional() }),
    destination: z.looseObject(destination),
    schedule: z.looseObject({
      every: optionalText,
      cron: optionalText,
      zone: optionalText,
      delay: optionalText,
      immediately: z.enum(['true', 'false']).optional(),
    }),
    window: z.looseObject({ from: z.string(), to: z.string() }),
    retry: z.looseObject({ times: optionalText, timeout: optionalText }).optional(),
    write: z
      .looseObject({
        mode: writeMode,
        timeKey: optionalText,
        metricKeys: optionalNames,
        labelKeys: optionalNames,
        metricName: optionalText,
        hashLabels: optionalNames,
        addLabels: z.record(z.string(), z.string()).optional(),
      })
      .optional(),
    resourcePool: z.enum(['default', 'enhanced']).optional(),
  }),
]);

/** Keeps unknown keys, so that a record from another release survives an update. */
export const snapshotSchema: z.ZodType<Snapshot> = z.looseObject({ job, definition });

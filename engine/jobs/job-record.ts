// The record `job/<name>`. Every later release must read it.

import { z } from 'zod';
import type { JobDefinition } from '../protocol/jobs.ts';
import { parseRecord } from '../store/parse-record.ts';
import type { RecordRef, Records, Settings } from '../store/types.ts';
import { type Ciphertext, ciphertextSchema } from './keyring.ts';
import { JOB_PREFIX } from './records.ts';
import type { Job } from './types.ts';

/** A job as it is stored: `definition` has a placeholder for each secret that is in `encryptedSecrets`. */
export interface StoredJob extends Job {
  /** The same secrets, once for each encryption key. Absent if the job has none, or predates encryption. */
  encryptedSecrets?: Ciphertext[] | undefined;
}

// These schemas check types only, since a definition that the API once accepted must stay readable if its limits
// change. Unknown properties are kept, as the API returns them to the client that sent them.

const text = z.string().optional();
const number = z.number().optional();
const named = { name: z.string(), displayName: text, description: text };
const auth = { roleArn: text, accessKeyId: text, accessKeySecret: text };
const common = {
  script: z.string(),
  fromTime: number,
  toTime: number,
  parameters: z.record(z.string(), z.string()).optional(),
};

const transformationSchema = z.looseObject({
  ...named,
  type: z.literal('ETL'),
  configuration: z.looseObject({
    ...common,
    ...auth,
    logstore: z.string(),
    openParameters: z.array(z.string()).optional(),
    sinks: z
      .array(z.looseObject({ ...auth, name: z.string(), project: z.string(), logstore: z.string(), endpoint: text }))
      .min(1),
  }),
});

const scheduledSqlSchema = z.looseObject({
  ...named,
  type: z.literal('ScheduledSQL'),
  configuration: z.looseObject({
    ...common,
    sourceLogstore: z.string(),
    roleArn: text,
    destEndpoint: text,
    destProject: z.string(),
    destLogstore: z.string(),
    destRoleArn: text,
    destAccessKeyId: text,
    destAccessKeySecret: text,
    fromTimeExpr: z.string(),
    toTimeExpr: z.string(),
    maxRetries: number,
    maxRunTimeInSeconds: number,
    dataFormat: z.enum(['log2log', 'log2metric', 'metric2metric']).optional(),
  }),
  schedule: z.looseObject({
    type: z.enum(['FixedRate', 'Cron', 'Hourly', 'Daily', 'Weekly']),
    interval: text,
    cronExpression: text,
    timeZone: text,
    hour: number,
    dayOfWeek: number,
    delay: number,
    runImmediately: z.boolean().optional(),
  }),
});

const definitionSchema: z.ZodType<JobDefinition> = z.discriminatedUnion('type', [
  transformationSchema,
  scheduledSqlSchema,
]);

const storedJobSchema: z.ZodType<StoredJob> = z.looseObject({
  project: z.string(),
  definition: definitionSchema,
  id: z.string().regex(/^[0-9a-f]{32}$/),
  scheduleId: z.string(),
  revision: z.string(),
  enabled: z.boolean(),
  createTime: z.number(),
  lastModifiedTime: z.number(),
  encryptedSecrets: z.array(ciphertextSchema).min(1).optional(),
});

/** Throws a `StoreError` with the code `damaged` if `value` is not a job. */
export function parseJob(ref: RecordRef, value: Settings): StoredJob {
  return parseRecord(storedJobSchema, ref, value);
}

/** Undefined if the record is damaged. */
export function tryParseJob(value: Settings): StoredJob | undefined {
  return storedJobSchema.safeParse(value).data;
}

/** A project's jobs in order of name, with secrets still encrypted. Skips damaged records, which the supervisor logs. */
export async function listStoredJobs(records: Records, project: string): Promise<StoredJob[]> {
  const stored = await records.list(project, JOB_PREFIX);
  return stored.flatMap(({ value }) => tryParseJob(value) ?? []);
}

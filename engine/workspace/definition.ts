import { z } from 'zod';
import { FIXTURE_FILES, type FixtureReader } from '../functions/resources/fixture.ts';
import { WorkspaceError } from './files.ts';
import { YamlFile } from './yaml-file.ts';

export const MOST_TARGETS = 20;

const name = z.string().min(1);

const auth = z
  .union([z.strictObject({ role: name }), z.strictObject({ key: name })], 'expected { role: ARN } or { key: NAME }')
  .describe("A role's ARN, or the name of a key pair in the secret store. The default role if omitted.");

const role = z
  .strictObject({ role: name }, 'expected { role: ARN }: Scheduled SQL reads with no key pair')
  .describe("A role's ARN. The default role if omitted.");

const logstore = { project: name, logstore: name };
const endpoint = name.optional().describe("The job's own service if omitted.");
const about = {
  name,
  displayName: z.string().optional().describe("What the vendor's console calls it. The name if omitted."),
  description: z.string().optional(),
};
const range = z.strictObject({ from: name.optional(), to: name.optional() }).optional();
const names = z.array(name).optional();

export const fixtureReader = z.enum(Object.keys(FIXTURE_FILES) as FixtureReader[]);
export const writeMode = z.enum(['log2log', 'log2metric', 'metric2metric']);

const target = z.strictObject({
  name: name.describe('What e_output calls it.'),
  endpoint,
  ...logstore,
  auth: auth.optional(),
});

const transformation = z.strictObject({
  kind: z.literal('transformation'),
  ...about,
  source: z.strictObject({ ...logstore, auth: auth.optional() }),
  targets: z
    .array(target)
    .min(1)
    .max(MOST_TARGETS)
    .superRefine((targets, context) => {
      const at = targets.findIndex(({ name }, at) => targets.findIndex((other) => other.name === name) < at);
      if (at >= 0) context.addIssue({ code: 'custom', path: [at, 'name'], message: 'two targets have this name' });
    })
    .describe('The first is the default.'),
  range: range.describe('Receive times to read between, such as 2026-01-01T00:00:00Z.'),
  parameters: z
    .record(z.string(), z.union([z.string(), z.strictObject({ secret: name })], 'expected text or { secret: NAME }'))
    .optional()
    .describe('The values of ${key} and res_local.'),
  fixtures: z
    .partialRecord(fixtureReader, z.record(z.string(), name))
    .optional()
    .describe('Files that stand in for remote data offline, by function and then by resource.'),
});

const schedule = z
  .strictObject({
    every: name.optional().describe('An interval, such as 1m or 2h.'),
    cron: name.optional().describe('Five fields, such as "0 2 * * *".'),
    zone: name.optional().describe('The offset that cron is read in, such as +0800. UTC if omitted.'),
    delay: name.optional().describe('How long an instance waits for late logs, from 0s to 120s. 30s if omitted.'),
    immediately: z.enum(['true', 'false']).optional().describe('Whether to run once as soon as it is published.'),
  })
  .refine(({ every, cron }) => (every === undefined) !== (cron === undefined), 'give either every or cron');

const write = z.strictObject({
  mode: writeMode,
  timeKey: name.optional().describe("log2metric: the column with each point's time."),
  metricKeys: names.describe('log2metric: the columns that become metrics.'),
  labelKeys: names.describe('log2metric: the columns that become labels.'),
  metricName: name.optional().describe("metric2metric: the metric's new name."),
  hashLabels: names.describe('The labels that choose the shard.'),
  addLabels: z.record(z.string(), z.string()).optional().describe('Labels with a fixed value.'),
});

const scheduledSql = z.strictObject({
  kind: z.literal('scheduled-sql'),
  ...about,
  source: z.strictObject({ ...logstore, auth: role.optional() }),
  destination: z.strictObject({ endpoint, ...logstore, auth: auth.optional() }),
  schedule,
  window: z
    .strictObject({ from: name, to: name })
    .describe('The log times that an instance reads, from its schedule time: "@m-1m" to "@m" is the minute before.'),
  range: range.describe('Schedule times to run between. Without from, the job starts when it is first published.'),
  retry: z
    .strictObject({ times: name.optional(), timeout: name.optional() })
    .optional()
    .describe('An instance fails after this many retries, or this long. 20 and 600s if omitted.'),
  write: write.optional().describe('How rows are written. As logs if omitted.'),
  resourcePool: z.enum(['default', 'enhanced']).optional().describe('Which of its pools Alibaba Cloud runs it in.'),
});

/** What job.yml holds. Every scalar is text as written; `engine/publish` reads the times and numbers in it. */
const jobSchema = z
  .discriminatedUnion('kind', [transformation, scheduledSql], {
    error: ({ code }) => (code === 'invalid_union' ? 'expected transformation or scheduled-sql' : undefined),
  })
  .meta({ title: 'Sluice job' });

export type TransformationDefinition = z.infer<typeof transformation>;
export type SqlDefinition = z.infer<typeof scheduledSql>;
export type JobDefinition = z.infer<typeof jobSchema>;

export function jobJsonSchema(): object {
  return z.toJSONSchema(jobSchema, { target: 'draft-7' });
}

/** Reads job.yml. A fault is reported with `file`, its line and its key. */
export function parseDefinition(text: string, file: string): JobDefinition {
  return new YamlFile(text, file).read(jobSchema, []);
}

/** As `parseDefinition`, but a fault is given, not thrown. */
export function attemptDefinition(text: string, file: string): JobDefinition | WorkspaceError {
  try {
    return parseDefinition(text, file);
  } catch (error) {
    if (error instanceof WorkspaceError) return error;
    throw error;
  }
}

/** As `parseDefinition`, for what only a transformation job has. */
export function parseTransformation(text: string, file: string): TransformationDefinition {
  const definition = parseDefinition(text, file);
  if (definition.kind === 'transformation') return definition;
  throw new WorkspaceError(`${file} describes a Scheduled SQL job, which has no rules or targets.`);
}

/** Each parameter that is a secret, with the secret's name. */
export function secretParameters(definition: JobDefinition): [key: string, name: string][] {
  const parameters = definition.kind === 'transformation' ? Object.entries(definition.parameters ?? {}) : [];
  return parameters.flatMap(([key, value]) => (typeof value === 'string' ? [] : [[key, value.secret]]));
}

import { z } from 'zod';
import { ApiError } from '../../protocol/errors.ts';
import { HIDDEN_VALUE, type SqlDefinition } from '../../protocol/jobs.ts';
import { MAX_QUERY_LENGTH } from '../../query/limits.ts';
import { nowInSeconds, untilAborted } from '../clock.ts';
import { Holder } from '../holds.ts';
import { destinationName, endpoint, logstoreName, members, NAMED, parameters, projectName } from '../schema.ts';
import type { JobKind } from '../types.ts';
import { outletOf } from './attempt.ts';
import { getHealth } from './health.ts';
import { faultIn } from './plan.ts';
import { hasFinished, SqlRunner } from './runner.ts';
import { getWait } from './upstream.ts';

const text = z.string().optional();
const whole = z.int().min(0).optional();

const schema = members({
  ...NAMED,
  type: z.literal('ScheduledSQL'),
  configuration: members({
    script: z.string().max(MAX_QUERY_LENGTH),
    sqlType: text,
    sourceLogstore: logstoreName,
    roleArn: text,
    destEndpoint: endpoint.optional(),
    destProject: projectName,
    destLogstore: destinationName,
    destRoleArn: text,
    destAccessKeyId: text,
    destAccessKeySecret: text,
    fromTimeExpr: z.string(),
    toTimeExpr: z.string(),
    fromTime: whole,
    toTime: whole,
    maxRetries: whole,
    maxRunTimeInSeconds: whole,
    resourcePool: text,
    dataFormat: z.enum(['log2log', 'log2metric', 'metric2metric']).optional(),
    parameters,
  }),
  schedule: members({
    type: z.enum(['FixedRate', 'Cron', 'Hourly', 'Daily', 'Weekly']),
    interval: text,
    cronExpression: text,
    timeZone: text,
    hour: whole,
    dayOfWeek: whole,
    delay: whole,
    runImmediately: z.boolean().optional(),
  }),
});

/** A secret goes only to the endpoint that it was given for. */
function withSecret(sent: SqlDefinition, old: SqlDefinition | undefined): SqlDefinition {
  const { destAccessKeyId: id, destAccessKeySecret: secret, destEndpoint, destRoleArn } = sent.configuration;
  if (id && destRoleArn) throw new ApiError('ParameterInvalid', 'Give the destination a role or a key pair, not both.');
  if (!id || (secret && secret !== HIDDEN_VALUE)) return sent;
  const kept = old?.configuration;
  if (kept?.destAccessKeyId !== id || kept.destEndpoint !== destEndpoint)
    throw new ApiError('ParameterInvalid', 'destAccessKeyId needs its destAccessKeySecret.');
  return { ...sent, configuration: { ...sent.configuration, destAccessKeySecret: kept.destAccessKeySecret } };
}

export const SCHEDULED_SQL: JobKind<SqlDefinition> = {
  schema,
  sourceOf: ({ configuration }) => configuration.sourceLogstore,
  authsOf: ({ configuration }) => [{ roleArn: configuration.roleArn }, outletOf(configuration)],

  complete(sent, old) {
    const fault = faultIn(sent, nowInSeconds());
    if (fault) throw new ApiError('ParameterInvalid', fault);
    return withSecret(sent, old);
  },

  async run(job, services, signal, started) {
    const share = await services.store.work.shareDuty(job.project, `sql-${job.id}`, async (lost) => {
      const holder = new Holder(job, services, { slot: 'windows' });
      const run = () => new SqlRunner(job, services, lost).run(() => holder.release());
      // It rejects only once the duty is lost.
      await holder.retry(lost, run).catch(() => {});
    });
    await started();
    await untilAborted(signal);
    await share.leave();
  },

  async describe(job, services, common) {
    const { definition, enabled } = job;
    const { destAccessKeySecret: _, ...configuration } = definition.configuration;
    const status = enabled
      ? ({ status: 'ENABLED', state: 'Enabled', finished: await hasFinished(job, services) } as const)
      : ({ status: 'DISABLED', state: 'Disabled', finished: false } as const);
    const [health, waiting] = await Promise.all([getHealth(job, services), getWait(job, services)]);
    const defaults = { displayName: definition.name, description: '' };
    return { ...defaults, ...definition, configuration, ...common, ...status, health, ...(waiting && { waiting }) };
  },
};

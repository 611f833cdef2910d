import { z } from 'zod';
import {
  dismissInstances,
  getInstance,
  listInstances,
  retryInstance,
  retryInstances,
} from '../../../engine/jobs/sql/instance-replies.ts';
import { INSTANCE_ACTIONS } from '../../../engine/protocol/scheduled-sql.ts';
import { type Call, listReply, type Operation, parametersOf, whole } from '../operation.ts';
import { jobOf, jobOperations, theJob } from './jobs.ts';

const LIST = '/jobs/{job}/jobinstances';

const state = z.string().toUpperCase();
const filter = z
  .object({
    start: whole,
    end: whole,
    state: state.pipe(z.enum(['RUNNING', 'STARTING', 'SUCCEEDED', 'FAILED', 'LATE'])),
  })
  .partial();
const force = z.stringbool().default(false);
const retry = z.object({ state: state.pipe(z.literal('RUNNING', 'only RUNNING, which retries the instance')), force });
const bulkChange = z
  .object({
    action: z.string().toUpperCase().pipe(z.enum(INSTANCE_ACTIONS)),
    instanceId: z.string().optional(),
    force,
  })
  .refine(({ action, instanceId }) => action === 'DISMISS' || instanceId === undefined, {
    path: ['instanceId'],
    error: 'only the action DISMISS takes it',
  });

const sqlJobOf = (call: Call) => call.jobs.get(jobOf(call, 'ScheduledSQL'));

export const SQL_OPERATIONS: Operation[] = [
  ...jobOperations('/scheduledsqls', 'ScheduledSQL', 'ScheduledSQL', 10),
  {
    name: 'ListJobInstances',
    route: `GET ${LIST}`,
    action: 'log:ListJobInstances',
    resource: theJob,
    async run(call) {
      const { end, ...others } = parametersOf(call, filter);
      const instances = await listInstances(call.store.records, await sqlJobOf(call), {
        ...others,
        end: end || undefined,
      });
      return listReply(call, 'results', instances, 100);
    },
  },
  {
    name: 'GetJobInstance',
    route: `GET ${LIST}/{instance}`,
    action: 'log:GetJobInstance',
    resource: theJob,
    run: async (call) => ({
      body: await getInstance(call.store.records, await sqlJobOf(call), call.places.instance as string),
    }),
  },
  {
    name: 'ModifyJobInstanceState',
    route: `PUT ${LIST}/{instance}`,
    action: 'log:ModifyJobInstance',
    resource: theJob,
    async run(call) {
      const { force } = parametersOf(call, retry);
      await retryInstance(call.store.records, await sqlJobOf(call), call.places.instance as string, force);
    },
  },
  {
    // Sluice's own.
    name: 'ModifyJobInstances',
    route: `PUT ${LIST}`,
    action: 'log:ModifyJobInstance',
    resource: theJob,
    async run(call) {
      const { action, instanceId, force } = parametersOf(call, bulkChange);
      const job = await sqlJobOf(call);
      const count = await (action === 'DISMISS'
        ? dismissInstances(call.store.records, job, instanceId)
        : retryInstances(call.store.records, job, action === 'RETRY_FAILED' ? 'failed' : 'late', force));
      return { body: { count } };
    },
  },
];

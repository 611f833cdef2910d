import { z } from 'zod';
import { jobResource } from '../../../engine/access/arn.ts';
import { kindOf } from '../../../engine/jobs/kinds.ts';
import { describeListEntry } from '../../../engine/jobs/list-entry.ts';
import type { JobRef } from '../../../engine/jobs/registry.ts';
import { credentialOf } from '../../../engine/jobs/secrets.ts';
import {
  ApiError,
  IF_REVISION,
  type JobAction,
  type JobDefinition,
  type JobType,
} from '../../../engine/protocol/index.ts';
import { type Call, jsonOf, listReply, type Operation, parametersOf, projectOf } from '../operation.ts';

const jobType = z.enum(['ETL', 'ScheduledSQL'], { error: 'Sluice runs the types ETL and ScheduledSQL' });
const actions = z.enum(['START', 'STOP', 'ENABLE', 'DISABLE', 'RESTART', 'RERUN'] satisfies JobAction[]);
const change = z.object({ action: z.string().toUpperCase().pipe(actions).optional() });
const filter = z.object({ jobType, jobName: z.string(), displayName: z.string(), logstore: z.string() }).partial();

/** The job in a route's `{job}`. */
export function jobOf(call: Call, type?: JobType): JobRef {
  return {
    project: projectOf(call),
    name: call.places.job as string,
    type,
    ifRevision: call.parameters.get(IF_REVISION),
  };
}

export const theJob = (call: Call) => jobResource(projectOf(call), call.places.job as string);

/** The job in the body, whose roles the caller may pass. */
function definitionOf(call: Call, routeType: JobType | undefined): JobDefinition {
  const type = routeType ?? jsonOf(call, z.object({ type: jobType })).type;
  const kind = kindOf(type);
  const name = call.places.job;
  const definition = jsonOf(
    call,
    z.preprocess((sent) => ({ name, ...(sent as object), type }), kind.schema),
  );
  if (name !== undefined && name !== definition.name)
    throw new ApiError('ParameterInvalid', 'A job cannot be renamed.');
  for (const auth of kind.authsOf(definition)) call.access.checkPass(call.caller, credentialOf(auth));
  return definition;
}

async function changeJob(call: Call, type: JobType | undefined): Promise<undefined> {
  const { action } = parametersOf(call, change);
  const ref = jobOf(call, type);
  if (!action || action === 'RESTART') await call.jobs.update(ref, definitionOf(call, type), action === 'RESTART');
  else if (action === 'RERUN') await call.jobs.startOver({ ...ref, type: 'ETL' }, true);
  else await call.jobs.setEnabled(ref, action === 'START' || action === 'ENABLE');
}

/**
 * Create, list, get, update, start, stop and delete under one path, for one type of job or for both.
 * `noun` ends the operations' names.
 */
export function jobOperations(path: string, noun: string, type?: JobType, usualSize = 100): Operation[] {
  const one = `${path}/{job}`;
  return [
    {
      name: `Create${noun}`,
      route: `POST ${path}`,
      action: 'log:CreateJob',
      resource: (call) => jobResource(projectOf(call), jsonOf(call, z.object({ name: z.string() })).name),
      async run(call) {
        await call.jobs.create(projectOf(call), definitionOf(call, type));
      },
    },
    {
      name: `List${noun}s`,
      route: `GET ${path}`,
      action: 'log:ListJobs',
      resource: (call) => jobResource(projectOf(call), '*'),
      async run(call) {
        const { jobType, jobName = '', displayName = '', logstore } = parametersOf(call, filter);
        const jobs = (await call.jobs.list(projectOf(call), type ?? jobType)).filter(
          ({ definition }) =>
            definition.name.includes(jobName) &&
            (definition.displayName ?? '').includes(displayName) &&
            (!logstore || logstore === kindOf(definition.type).sourceOf(definition)),
        );
        return listReply(
          call,
          'results',
          await Promise.all(jobs.map((job) => describeListEntry(call.jobs, job))),
          usualSize,
        );
      },
    },
    {
      name: `Get${noun}`,
      route: `GET ${one}`,
      action: 'log:GetJob',
      resource: theJob,
      run: async (call) => ({ body: await call.jobs.describe(await call.jobs.get(jobOf(call, type)), 'one') }),
    },
    {
      name: `Update${noun}`,
      route: `PUT ${one}`,
      action: 'log:UpdateJob',
      resource: theJob,
      run: (call) => changeJob(call, type),
    },
    {
      name: `Delete${noun}`,
      route: `DELETE ${one}`,
      action: 'log:DeleteJob',
      resource: theJob,
      async run(call) {
        await call.jobs.delete(jobOf(call, type));
      },
    },
  ];
}

export const JOB_OPERATIONS = [...jobOperations('/jobs', 'Job'), ...jobOperations('/etls', 'ETL', 'ETL')];

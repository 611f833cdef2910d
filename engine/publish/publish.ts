import type { WireJob } from '../protocol/jobs.ts';
import { messageOf } from '../python/errors.ts';
import { allow } from '../remote/errors.ts';
import type { LogstoreRef } from '../remote/index.ts';
import type { Job, SqlJob } from '../workspace/job.ts';
import { hasErrors } from './checks.ts';
import { confirmed } from './confirm.ts';
import { snapshotOf } from './draft.ts';
import { digestOf, fromWire, sameVersion } from './from-wire.ts';
import { folderKey, type History, historyOf, recordVersion } from './history.ts';
import { type PlanOptions, type Prepared, preparePublish, prepareRollback } from './plan.ts';
import { PublishError, type Service } from './service.ts';
import { stateOf } from './summary.ts';
import type { JobRef, Plan, PublishResult } from './types.ts';

interface PublishOptions extends PlanOptions {
  /** Overrules a conflict: the `revision` of the published version that the user has seen, or true for any. */
  overwrite?: string | true;
  /** Makes the missing logstores, if nothing else is in the way. */
  createLogstores?: boolean;
}

type Ready = NonNullable<Prepared['ready']>;

/** Makes the logstores that a plan found missing, and their projects. */
export async function createMissing({ client }: Service, { places }: Pick<Plan, 'places'>): Promise<LogstoreRef[]> {
  const created: LogstoreRef[] = [];
  for (const { project, logstore, state } of places)
    if (state === 'missing' && (await client.ensureLogstore({ project, logstore })))
      created.push({ project, logstore });
  return created;
}

/** Gives false if someone else's change came first. */
async function send(service: Service, ref: JobRef, { context, draft, current }: Ready): Promise<boolean> {
  const { jobs } = service.client;
  const isRunning = current?.type === 'ETL' && ['starting', 'running', 'held'].includes(stateOf(current));
  const change = current
    ? jobs.update(ref, draft.body, { restart: isRunning, revision: current.revision })
    : jobs.create(ref, draft.body);
  const stampOf = (job: WireJob | undefined) => job?.revision ?? job?.lastModifiedTime;
  // A new secret shows only in the stamp.
  const showsNothing = current !== undefined && sameVersion(fromWire(current, context), draft.version);
  const isDone = (job: WireJob | undefined) =>
    job !== undefined &&
    sameVersion(fromWire(job, context), draft.version) &&
    !(showsNothing && stampOf(job) === stampOf(current));
  return !(await confirmed(service, ref, change, isDone).catch(allow('JobChanged', 'JobAlreadyExist')));
}

async function carryOut(
  service: Service,
  prepare: () => Promise<Prepared>,
  { overwrite, createLogstores, folder }: PublishOptions & { folder?: string },
  direction: 'forward' | 'back',
): Promise<PublishResult> {
  const isInConflict = ({ conflict, published }: Plan) =>
    conflict && overwrite !== true && overwrite !== published?.revision;
  let { plan, ready } = await prepare();
  let created: LogstoreRef[] = [];
  const others = plan.findings.filter(({ fix }) => fix?.kind !== 'create-logstore');
  if (createLogstores && others.length < plan.findings.length && !hasErrors(others) && !isInConflict(plan)) {
    created = await createMissing(service, plan);
    ({ plan, ready } = await prepare());
  }
  if (!ready || hasErrors(plan.findings)) return { outcome: 'blocked', plan, created };
  if (isInConflict(plan)) return { outcome: 'conflict', plan, created };

  const { context, draft, current } = ready;
  if (!draft.isSame && !(await send(service, plan.job, ready))) {
    const later = (await prepare()).plan;
    if (later.conflict) return { outcome: 'conflict', plan: later, created };
    throw new PublishError('Someone changed the job at the same moment, so nothing was published. Try again.');
  }
  const latest = snapshotOf(draft.body, context);
  const advanceHistory = (history: History): History => {
    const before = current ? recordVersion(history, current, snapshotOf(current, context), context) : history;
    return direction === 'back'
      ? { ...before, replaced: before.replaced.slice(0, -1) }
      : recordVersion(before, draft.body, latest, context);
  };
  const base = folder === undefined ? {} : { [await folderKey(folder)]: latest };
  const remembering = historyOf(service.connection, plan.job).update((history) => ({
    ...advanceHistory(history),
    latest,
    bases: { ...history.bases, ...base },
    sent: { ...history.sent, ...Object.fromEntries(draft.sending.map(({ id, value }) => [id, digestOf(value)])) },
  }));
  // The service has the job, whatever becomes of this computer's record of it.
  await remembering.catch((error: unknown) => {
    const message = `${messageOf(error)} So this version cannot be rolled back, and the next will be taken for a conflict.`;
    plan.findings.unshift({ severity: 'warning', about: 'settings', message });
  });
  return { outcome: draft.isSame ? 'unchanged' : 'published', plan, created };
}

/** Plans afresh, and creates or updates the job if nothing is in the way. Rejects if the service does not confirm it. */
export function publish(service: Service, job: Job | SqlJob, options: PublishOptions = {}): Promise<PublishResult> {
  return carryOut(service, () => preparePublish(service, job, options), { ...options, folder: job.folder }, 'forward');
}

/**
 * Publishes the version that this computer saw before the service's present one; done again, it goes further back.
 * No local file is changed: what is in `folder` then counts as an edit of that version.
 */
export function rollBack(
  service: Service,
  ref: JobRef,
  options: Pick<PublishOptions, 'overwrite' | 'createLogstores'> & { folder?: string } = {},
): Promise<PublishResult> {
  return carryOut(service, () => prepareRollback(service, ref, options.folder), options, 'back');
}

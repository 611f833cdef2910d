import { addAbortListener } from 'node:events';
import { ApiError } from '../../protocol/errors.ts';
import type { SqlDefinition, WireSqlConfiguration } from '../../protocol/jobs.ts';
import type { Tag } from '../../protocol/shapes.ts';
import { messageOf } from '../../python/errors.ts';
import { QueryError } from '../../query/errors.ts';
import { type LogStore, type RecordChange, sqlText, tagSql } from '../../store/index.ts';
import { logCountOf } from '../../store/packed-logs.ts';
import { INSTANCE_TAG, REVISION_TAG } from '../../store/replacements.ts';
import { Delivery, type Outlet, otherEndpointOf } from '../delivery.ts';
import { causeOf } from '../holds.ts';
import { credentialOf, maskerFor } from '../secrets.ts';
import type { Job, Services } from '../types.ts';
import { getJobKey, hasRows, type Instance, instanceIdOf } from './instances.ts';
import type { Plan } from './plan.ts';
import { beginReplacement } from './replacement.ts';
import { getRoute, reviewResult } from './rerun-policy.ts';
import { queryWindow, type WindowResult } from './window.ts';

const MOST_MESSAGE_LENGTH = 1000;
const NO_LOGS = { topic: '', source: '', tags: [], logs: [] };

export function outletOf(configuration: WireSqlConfiguration): Outlet {
  return {
    endpoint: configuration.destEndpoint,
    project: configuration.destProject,
    logstore: configuration.destLogstore,
    roleArn: configuration.destRoleArn,
    accessKeyId: configuration.destAccessKeyId,
    accessKeySecret: configuration.destAccessKeySecret,
  };
}

interface AttemptOptions {
  /** Returns the records that store the instance as succeeded, with these properties changed. */
  createRecords(changes: Partial<Instance>): RecordChange[];
  onQueried: (() => void) | undefined;
  /** An earlier attempt may have stored rows without storing the instance, as can happen on a cluster. */
  mayHaveOrphanRows: boolean;
}

/** The attempts at one instance, under its time limit. Dispose of it when they are over. */
export class Attempts {
  readonly #stop = new AbortController();
  readonly #release: () => void;
  /** What another service has taken a part of. The next attempt sends only the rest. */
  #begun?: { result: WindowResult; delivery: Delivery };
  private readonly job: Job<SqlDefinition>;
  private readonly services: Services;
  private readonly plan: Plan;

  constructor(job: Job<SqlDefinition>, services: Services, plan: Plan, lost: AbortSignal) {
    this.job = job;
    this.services = services;
    this.plan = plan;
    const timer = setTimeout(() => this.#stop.abort(), plan.timeoutSeconds * 1000);
    const listener = addAbortListener(lost, () => this.#stop.abort());
    this.#release = () => {
      clearTimeout(timer);
      listener[Symbol.dispose]();
    };
  }

  /** Fires when the time is up, or the duty is lost. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  dispose(): void {
    this.#release();
  }

  /**
   * Runs the window's query, and writes the result unless `reviewResult` decides otherwise. A first result is stored
   * together with the records. Another service gets its rows first, and so does a logstore whose rows are replaced.
   */
  async make(instance: Instance, { createRecords, onQueried, mayHaveOrphanRows }: AttemptOptions): Promise<void> {
    const { job, services, signal } = this;
    const { records } = services.store;
    const outlet = outletOf(job.definition.configuration);
    const isElsewhere = otherEndpointOf(outlet, services) !== undefined;
    const result = this.#begun?.result ?? (await this.#query(instance).finally(onQueried));
    const report = this.#begun ? undefined : await reviewResult(job, services, instance, result);
    signal.throwIfAborted();
    if (report) return records.put(createRecords(report));

    const { processedRows, resultRows, groups, digest, logTimes } = result;
    const changes: Partial<Instance> = {
      processedRows,
      resultRows,
      writtenRows: groups.reduce((sum, { group }) => sum + logCountOf(group), 0),
      written: { time: Date.now(), digest, route: getRoute(job, services), logTimes },
      checked: undefined,
      late: undefined,
      isRecreated: undefined,
    };
    const isReplacing = !isElsewhere && (hasRows(instance) || mayHaveOrphanRows);
    const replacement = isReplacing ? await this.#beginReplacement(instance, outlet, result) : undefined;
    const delivery = this.#begun?.delivery ?? this.#createDelivery(instance, outlet, result, replacement?.revision);
    if (isElsewhere) this.#begun = { result, delivery };
    await delivery.attempt(signal, () => ({ records: replacement ? [replacement.commit] : createRecords(changes) }));
    if (!replacement) return;
    // A cluster stores the records of one call in any order, and the instance must not succeed before its revision.
    await records.put(createRecords(changes));
  }

  /** What the instance shows of an attempt's failure. */
  explain(error: unknown): NonNullable<Instance['error']> {
    if (this.signal.aborted) {
      const message = `The instance ran for over ${this.plan.timeoutSeconds} s. Raise the timeout, or shorten the window.`;
      return { code: 'Timeout', message };
    }
    const message = maskerFor(this.job.definition)(messageOf(error)).slice(0, MOST_MESSAGE_LENGTH);
    return { code: codeOf(error), message };
  }

  async #query({ from, to, scheduleTime }: Instance): Promise<WindowResult> {
    const { job, plan, signal } = this;
    const { project, definition } = job;
    const { access, store } = this.services;
    const { roleArn, destProject, destLogstore } = definition.configuration;
    await access.authorizeJob(project, credentialOf({ roleArn }), {
      use: 'sql-source',
      project,
      logstore: plan.logstore,
    });
    const writesToSource = destProject === project && destLogstore === plan.logstore;
    const logs = writesToSource ? hideOwnRows(store.logs, job, scheduleTime) : store.logs;
    return queryWindow(logs, plan, { project, from, to, signal });
  }

  async #beginReplacement(instance: Instance, outlet: Outlet, { logTimes }: WindowResult) {
    const { job, services } = this;
    const destination = { project: outlet.project, logstore: outlet.logstore };
    // It stores nothing, and rejects if the destination is missing or refused.
    await new Delivery(job, services, [{ group: NO_LOGS, outlet }]).attempt(this.signal, () => ({}));
    const oldLogTimes = instance.written?.logTimes ?? { from: instance.from, to: instance.to };
    return beginReplacement(services.store, {
      destination,
      instanceId: instanceIdOf(job, instance.scheduleTime),
      logTimes: logTimes ? [oldLogTimes, logTimes] : [oldLogTimes],
      hasUnknownRows: hasRows(instance) && !instance.written,
    });
  }

  #createDelivery(
    instance: Instance,
    outlet: Outlet,
    { groups }: WindowResult,
    revision: number | undefined,
  ): Delivery {
    const { job, services } = this;
    const { scheduleTime, beginTime } = instance;
    const own = new Map([
      [INSTANCE_TAG, instanceIdOf(job, scheduleTime)],
      ['__job__', job.definition.name],
      ['__project__', job.project],
      ['__schedule_time__', String(scheduleTime)],
      ['__trigger_time__', String(Math.floor(beginTime / 1000))],
    ]);
    if (revision !== undefined) own.set(REVISION_TAG, String(revision));
    const isFromQuery = ([name]: Tag) => !own.has(name) && name !== REVISION_TAG;
    for (const { group } of groups) group.tags = [...group.tags.filter(isFromQuery), ...own];
    // An empty parcel has the outlet checked.
    const parcels = (groups.length > 0 ? groups : [{ group: NO_LOGS }]).map((keyed) => ({ ...keyed, outlet }));
    return new Delivery(job, services, parcels);
  }
}

/** Hides what `job` wrote for `scheduleTime` and later, so that a window that runs again does not read its own result. */
function hideOwnRows(logs: LogStore, job: Job, scheduleTime: number): LogStore {
  const idSql = `coalesce(${tagSql(INSTANCE_TAG)}, '')`;
  const conditionSql = `split_part(${idSql}, '-', 1) <> ${sqlText(getJobKey(job))}
    OR try_cast(split_part(${idSql}, '-', 2) AS BIGINT) < ${scheduleTime}`;
  return { ...logs, openQuery: async (ref, range) => (await logs.openQuery(ref, range)).filterByTags(conditionSql) };
}

function codeOf(error: unknown): string {
  if (error instanceof ApiError) return error.code;
  if (error instanceof QueryError) return error.code === 'limit' ? 'QueryTooLarge' : 'InvalidQueryString';
  const cause = causeOf(error);
  return cause === 'missing' ? 'LogStoreNotExist' : cause === 'refused' ? 'Unauthorized' : 'ServerBusy';
}

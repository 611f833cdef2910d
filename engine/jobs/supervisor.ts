import { setMaxListeners } from 'node:events';
import { messageOf } from '../python/errors.ts';
import { reportHold } from './diagnostics.ts';
import { type DecryptedJob, decryptJob } from './encryption.ts';
import { Hold, Holder, runOf } from './holds.ts';
import { parseJob } from './job-record.ts';
import { kindOf } from './kinds.ts';
import { JOB_PREFIX, jobKey, stateKey, unlessMissing } from './records.ts';
import { reportExpiry } from './retention.ts';
import type { Job, Services } from './types.ts';

/** All that this node knows of one job's name. */
interface Slot {
  /** As it was last acted on. */
  job?: DecryptedJob | undefined;
  run?: { stop: AbortController; ended: Promise<unknown> } | undefined;
  /** Changes are acted on one after another. */
  last: Promise<void>;
}

const LOOK_AGAIN_MILLISECONDS = 1000;

/** Differs whenever the runner has to be started, stopped or replaced. */
const getDesiredRun = (job: DecryptedJob | undefined) =>
  job?.enabled ? `${runOf(job)} ${job.secretsError}` : undefined;

/** Keeps a runner going on this node for each enabled job, whichever node changed its record. */
export class Supervisor {
  readonly #slots = new Map<string, Slot>();
  #unwatch = () => {};
  #closed = false;
  private readonly services: Services;

  constructor(services: Services) {
    this.services = services;
  }

  /** The jobs that have a runner here. */
  get running(): Job[] {
    return [...this.#slots.values()].flatMap(({ job, run }) => (job && run ? [job] : []));
  }

  async start(): Promise<void> {
    const { catalog, records } = this.services.store;
    const notice = (project: string, key: string) => {
      if (key.startsWith(JOB_PREFIX)) void this.catchUp(project, key.slice(JOB_PREFIX.length));
    };
    this.#unwatch = records.watch(({ project, key }) => notice(project, key));
    for (const { name } of await catalog.listProjects())
      for (const { key } of (await records.list(name, JOB_PREFIX).catch(unlessMissing)) ?? []) notice(name, key);
  }

  /** Resolves once this node runs the job as its record now says. Never rejects. */
  catchUp(project: string, name: string): Promise<void> {
    const key = `${project}/${name}`;
    const slot = this.#slots.get(key) ?? { last: Promise.resolve() };
    this.#slots.set(key, slot);
    const last: Promise<void> = slot.last
      .then(() => this.#adjust(slot, project, name))
      .catch((error: unknown) => this.services.warn({ project, definition: { name } }, messageOf(error)))
      .then(() => {
        if (!slot.job && slot.last === last) this.#slots.delete(key);
      });
    slot.last = last;
    return last;
  }

  /** Stops every runner, and waits for what they are storing. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#unwatch();
    await Promise.all([...this.#slots.values()].map((slot) => slot.last.then(() => this.#stop(slot))));
  }

  async #adjust(slot: Slot, project: string, name: string): Promise<void> {
    if (this.#closed) return;
    const value = await this.services.store.records
      .get(jobKey(project, name))
      .catch(unlessMissing)
      .catch((error: unknown) => {
        // A cluster's store may be away for a while, and the change is not announced again.
        setTimeout(() => this.catchUp(project, name), LOOK_AGAIN_MILLISECONDS).unref();
        throw error;
      });
    const old = slot.job;
    const job = value && decryptJob(parseJob(jobKey(project, name), value), this.services.keyring);
    if (getDesiredRun(job) !== getDesiredRun(old)) await this.#stop(slot);
    slot.job = job;
    if (job?.enabled) slot.run ??= this.#run(job);
    if (old && old.scheduleId !== job?.scheduleId) await this.#retire(old, old.id !== job?.id).catch(unlessMissing);
    if (old && old.id !== job?.id) await this.services.noteEnabled?.(old.id, false);
    if (job) await this.services.noteEnabled?.(job.id, job.enabled);
  }

  #run(job: DecryptedJob): Slot['run'] {
    const { services } = this;
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const holder = new Holder(job, services, { slot: 'job', onHold: (hold) => reportHold(job, services, hold) });
    const run = async () => {
      if (!job.secretsError) return kindOf(job.definition.type).run(job, services, stop.signal, () => holder.release());
      // Replaces this run once the key is available.
      void this.catchUp(job.project, job.definition.name);
      throw new Hold('secrets', job.secretsError);
    };
    const tasks = [holder.retry(stop.signal, run), reportExpiry(job, services, stop.signal)];
    return { stop, ended: Promise.allSettled(tasks) };
  }

  async #stop(slot: Slot): Promise<void> {
    slot.run?.stop.abort();
    await slot.run?.ended;
    slot.run = undefined;
  }

  async #retire(old: Job, deleted: boolean): Promise<void> {
    await kindOf(old.definition.type).retire?.(old, this.services, deleted);
    if (!deleted) return;
    const { records } = this.services.store;
    const state = await records.list(old.project, stateKey(old, '').key);
    await records.put(state.map(({ key }) => ({ project: old.project, key, value: null })));
  }
}

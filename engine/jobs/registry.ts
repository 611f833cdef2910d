import { randomBytes } from 'node:crypto';
import { ApiError } from '../protocol/errors.ts';
import { type JobDefinition, type JobType, MOST_JOBS_IN_PROJECT, type WireJob } from '../protocol/jobs.ts';
import type { Settings } from '../store/types.ts';
import { nowInSeconds } from './clock.ts';
import { type DecryptedJob, decryptJob, encryptJob, listMissingSecrets } from './encryption.ts';
import { holdsOf } from './holds.ts';
import { listStoredJobs, parseJob, type StoredJob, tryParseJob } from './job-record.ts';
import { EncryptionKeyError } from './keyring.ts';
import { kindOf } from './kinds.ts';
import { jobKey } from './records.ts';
import { findExpiredEvents } from './retention.ts';
import type { Supervisor } from './supervisor.ts';
import type { Job, Services } from './types.ts';

export interface JobRef {
  project: string;
  name: string;
  /** If given, a job of the other kind is not found. */
  type?: JobType | undefined;
  /** If given, a change fails as `JobChanged` unless the job has this revision. */
  ifRevision?: string | undefined;
}

const newId = () => randomBytes(16).toString('hex');

function found(value: Settings | undefined, { project, name, type, ifRevision }: JobRef): StoredJob {
  const job = value && parseJob(jobKey(project, name), value);
  if (!job) throw new ApiError('JobNotExist', `The project "${project}" has no job "${name}".`);
  if (type && job.definition.type !== type)
    throw new ApiError('JobNotExist', `The job "${name}" is of type ${job.definition.type}, not ${type}.`);
  if (ifRevision && ifRevision !== job.revision)
    throw new ApiError('JobChanged', `The job "${name}" has been changed since that revision.`);
  return job;
}

/** The jobs of all projects. Both kinds share a project's names. Methods reject with an `ApiError` or a `StoreError`. */
export class Registry {
  readonly services: Services;
  private readonly supervisor: Supervisor;

  constructor(services: Services, supervisor: Supervisor) {
    this.services = services;
    this.supervisor = supervisor;
  }

  async get(ref: JobRef): Promise<DecryptedJob> {
    const { store, keyring } = this.services;
    return decryptJob(found(await store.records.get(jobKey(ref.project, ref.name)), ref), keyring);
  }

  /** In order of name. */
  async list(project: string, type?: JobType): Promise<DecryptedJob[]> {
    const { store, keyring } = this.services;
    const jobs = await listStoredJobs(store.records, project);
    return jobs.filter(({ definition }) => !type || definition.type === type).map((job) => decryptJob(job, keyring));
  }

  async describe(job: DecryptedJob, view: 'one' | 'list'): Promise<WireJob> {
    const { scheduleId, revision, createTime, lastModifiedTime } = job;
    const holds = await holdsOf(job, this.services);
    // A stopped job stores no hold, but publishing must still know to send its secrets again.
    if (job.secretsError && !holds.some(({ cause }) => cause === 'secrets'))
      holds.unshift({
        node: this.services.store.work.node,
        cause: 'secrets',
        message: job.secretsError,
        since: nowInSeconds(),
      });
    const expired = await findExpiredEvents(this.services.store, job);
    const common = { scheduleId, revision, createTime, lastModifiedTime, expired, holds };
    return kindOf(job.definition.type).describe(job, this.services, common, view);
  }

  /** A new job starts by itself. */
  async create(project: string, sent: JobDefinition): Promise<void> {
    const { name, type } = sent;
    const definition = kindOf(type).complete?.(sent, undefined) ?? sent;
    const isFull = (await this.list(project, type)).length >= MOST_JOBS_IN_PROJECT;
    await this.#store({ project, name }, (old) => {
      if (old) throw new ApiError('JobAlreadyExist', `The project "${project}" already has a job "${name}".`);
      if (isFull)
        throw new ApiError('ParameterInvalid', `A project may have at most ${MOST_JOBS_IN_PROJECT} ${type} jobs.`);
      const times = { createTime: nowInSeconds(), lastModifiedTime: nowInSeconds() };
      const ids = { id: newId(), scheduleId: newId(), revision: newId() };
      return this.#encrypt({ project, definition, ...ids, enabled: true, ...times });
    });
  }

  /** A stopped job stays stopped, unless `start` is set. */
  update(ref: JobRef, sent: JobDefinition, start: boolean): Promise<void> {
    const kind = kindOf(sent.type);
    return this.#change({ ...ref, type: sent.type }, (stored) => {
      const { secretsError, ...old } = decryptJob(stored, this.services.keyring);
      const definition = kind.complete?.(sent, old.definition) ?? sent;
      const missing = secretsError ? listMissingSecrets(definition) : [];
      if (missing.length > 0)
        throw new ApiError('ParameterInvalid', `${secretsError} This update has no value for ${missing.join(', ')}.`);
      const scheduleId = kind.startsOver?.(old.definition, definition) ? newId() : old.scheduleId;
      const enabled = start || old.enabled;
      return this.#encrypt({
        ...old,
        definition,
        scheduleId,
        enabled,
        revision: newId(),
        lastModifiedTime: nowInSeconds(),
      });
    });
  }

  setEnabled(ref: JobRef, enabled: boolean): Promise<void> {
    return this.#change(ref, (old) => ({ ...old, enabled }));
  }

  /** Forgets how far the job has got. */
  startOver(ref: JobRef, start: boolean): Promise<void> {
    return this.#change(ref, (old) => ({ ...old, scheduleId: newId(), enabled: start || old.enabled }));
  }

  /** Also deletes a job whose record is damaged, whatever its type and revision were. */
  delete(ref: JobRef): Promise<void> {
    return this.#store(ref, (old) => {
      if (!old || tryParseJob(old)) found(old, ref);
      return null;
    });
  }

  #encrypt(job: Job): StoredJob {
    try {
      return encryptJob(job, this.services.keyring);
    } catch (error) {
      throw error instanceof EncryptionKeyError ? new ApiError('ParameterInvalid', error.message) : error;
    }
  }

  #change(ref: JobRef, change: (old: StoredJob) => StoredJob): Promise<void> {
    return this.#store(ref, (old) => change(found(old, ref)));
  }

  async #store({ project, name }: JobRef, change: (old: Settings | undefined) => StoredJob | null): Promise<void> {
    await this.services.store.records.update(jobKey(project, name), (old) => {
      const job = change(old);
      return job && { ...job };
    });
    await this.supervisor.catchUp(project, name);
  }
}

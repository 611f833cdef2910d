import { z } from 'zod';
import { ApiError } from '../protocol/errors.ts';
import type { HoldCause, WireHold } from '../protocol/jobs.ts';
import { messageOf } from '../python/errors.ts';
import { RemoteError } from '../remote/errors.ts';
import { nowInSeconds, pause } from './clock.ts';
import { isMissing, stateKey } from './records.ts';
import { maskerFor } from './secrets.ts';
import type { Job, Services } from './types.ts';

const FIRST_PAUSE_MILLISECONDS = 100;
const LONGEST_PAUSE_MILLISECONDS = 2000;
const MOST_MESSAGE_LENGTH = 2000;

/** A failure that says what kind of hold it causes. */
export class Hold extends Error {
  readonly why: HoldCause;
  readonly missing: WireHold['missing'] | undefined;

  constructor(why: HoldCause, message: string, missing?: WireHold['missing']) {
    super(message);
    this.why = why;
    this.missing = missing;
  }
}

/** Stored under the job's `hold/<slot>`. It counts only for the run that wrote it. */
const storedHoldSchema = z.object({
  run: z.string(),
  hold: z.object({
    shard: z.int().optional(),
    node: z.string(),
    cause: z.enum(['rules', 'resource', 'missing', 'refused', 'secrets', 'unavailable']),
    message: z.string(),
    since: z.int(),
    missing: z.object({ project: z.string(), logstore: z.string() }).optional(),
  }),
});

/** Differs whenever a job's runner has to begin anew. */
export const runOf = ({ scheduleId, revision }: Job) => `${scheduleId} ${revision}`;

export function causeOf(error: unknown): HoldCause {
  if (error instanceof Hold) return error.why;
  if (isMissing(error)) return 'missing';
  if (error instanceof RemoteError) {
    if (error.code === 'ProjectNotExist' || error.code === 'LogStoreNotExist') return 'missing';
    return error.outcome === 'refused' && error.code !== 'DiskFull' ? 'refused' : 'unavailable';
  }
  return error instanceof ApiError ? 'refused' : 'unavailable';
}

export async function holdsOf(job: Job, { store }: Services): Promise<WireHold[]> {
  if (!job.enabled) return [];
  const records = await store.records.list(job.project, stateKey(job, 'hold/').key);
  // A damaged hold is skipped: its step stores it again if it is still blocked.
  return records
    .flatMap(({ value }) => storedHoldSchema.safeParse(value).data ?? [])
    .flatMap(({ run, hold }) => (run === runOf(job) ? [hold] : []))
    .sort((a, b) => (a.shard ?? -1) - (b.shard ?? -1));
}

/** Forgets what earlier holders of some slots have left. The steps that held them may never be made again. */
export async function releaseHolds(job: Job, { store }: Services, slotPrefix: string): Promise<void> {
  const left = await store.records.list(job.project, stateKey(job, `hold/${slotPrefix}`).key);
  if (left.length > 0) await store.records.put(left.map(({ key }) => ({ project: job.project, key, value: null })));
}

/** Deletes the holds of shards from `firstShard` on, which a source that was deleted has left. */
export async function releaseShardHolds(job: Job, { store }: Services, firstShard: number): Promise<void> {
  const records = await store.records.list(job.project, stateKey(job, 'hold/').key);
  const stale = records.filter(({ value }) => (storedHoldSchema.safeParse(value).data?.hold.shard ?? -1) >= firstShard);
  if (stale.length > 0) await store.records.put(stale.map(({ key }) => ({ project: job.project, key, value: null })));
}

interface Place {
  /** Names one step of a job's work, such as `3/write`. Whichever node does that step next ends its hold. */
  slot: string;
  shard?: number | undefined;
  /** Told when a hold begins, or its reason changes. */
  onHold?: ((hold: WireHold) => Promise<void>) | undefined;
}

/** Tries one step of a job until it works, and meanwhile shows why it does not. */
export class Holder {
  #shown: WireHold | undefined;
  /** At first there may be a record that another node, or an earlier run, has left. */
  #mayBeStored = true;
  #pause = FIRST_PAUSE_MILLISECONDS;
  private readonly job: Job;
  private readonly services: Services;
  private readonly place: Place;

  constructor(job: Job, services: Services, place: Place) {
    this.job = job;
    this.services = services;
    this.place = place;
  }

  /** Rejects only when the signal has fired. */
  async retry<T>(signal: AbortSignal, step: () => Promise<T>): Promise<T> {
    try {
      for (;;) {
        signal.throwIfAborted();
        try {
          const result = await step();
          await this.release();
          return result;
        } catch (error) {
          signal.throwIfAborted();
          await this.#show(error);
          await pause(this.#pause, signal);
          this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MILLISECONDS);
        }
      }
    } finally {
      if (this.#shown && this.#isCommon) await this.#withdraw();
      this.#forget();
    }
  }

  /** Never rejects, as the step that has worked must not be made again. */
  async release(): Promise<void> {
    this.#forget();
    this.#pause = FIRST_PAUSE_MILLISECONDS;
    if (!this.#mayBeStored) return;
    const { records } = this.services.store;
    try {
      if (await records.get(this.#ref)) await records.put([{ ...this.#ref, value: null }]);
      this.#mayBeStored = false;
    } catch {
      // Tried again after the next step.
    }
  }

  get #ref() {
    return stateKey(this.job, `hold/${this.place.slot}`);
  }

  /** Whether other nodes may be making this step too. Those for which it has worked do not make it again. */
  get #isCommon(): boolean {
    return this.services.store.work.isShared && this.place.shard === undefined;
  }

  /** Otherwise a node that has left would show the job as held for ever. */
  async #withdraw(): Promise<void> {
    const { records, work } = this.services.store;
    const isOwn = (stored: unknown) => storedHoldSchema.safeParse(stored).data?.hold.node === work.node;
    await records.update(this.#ref, (stored) => (isOwn(stored) ? null : (stored ?? null))).catch(() => {});
  }

  /** Another node may have ended the hold, which still stands on this one. */
  async #restore(hold: WireHold): Promise<void> {
    if (!(await this.services.store.records.get(this.#ref))) await this.#store(hold);
  }

  #store(hold: WireHold): Promise<void> {
    const value: z.infer<typeof storedHoldSchema> = { run: runOf(this.job), hold };
    return this.services.store.records.put([{ ...this.#ref, value }]);
  }

  #forget(): void {
    if (this.#shown) this.services.totals.holds--;
    this.#shown = undefined;
  }

  async #show(error: unknown): Promise<void> {
    const { job, services, place } = this;
    const message = maskerFor(job.definition)(messageOf(error)).slice(0, MOST_MESSAGE_LENGTH);
    if (message === this.#shown?.message) {
      if (this.#isCommon) await this.#restore(this.#shown).catch(() => {});
      return;
    }
    const since = this.#shown?.since ?? nowInSeconds();
    const missing = error instanceof Hold ? error.missing : undefined;
    const hold = { shard: place.shard, node: services.store.work.node, cause: causeOf(error), message, since, missing };
    services.warn(job, message);
    this.#mayBeStored = true;
    try {
      await this.#store(hold);
      if (!this.#shown) services.totals.holds++;
      this.#shown = hold;
      await place.onHold?.(hold);
    } catch {
      // The store may be what fails. The operator's log has the reason.
    }
  }
}

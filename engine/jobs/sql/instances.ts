import { z } from 'zod';
import { LATE_REASONS } from '../../protocol/scheduled-sql.ts';
import type { Run } from '../../schedule/index.ts';
import type { RecordChange, RecordRef, Records, Settings } from '../../store/index.ts';
import { parseRecord, readRecord } from '../../store/parse-record.ts';
import { timeRangeSchema } from '../../store/replacements.ts';
import { stateKey } from '../records.ts';
import type { Job } from '../types.ts';

/*
 * A job's records, under its `stateKey`. Every later release must read them.
 *
 *   progress                 `progressSchema`
 *   instance/<scheduleTime>  `instanceSchema`; the time has ten digits, so that keys are in order
 *   scan                     `scanSchema` in late-scanner.ts
 *   wait                     `waitSchema` in upstream.ts
 */

/** Schedule times before `next` have had their instance. In seconds. */
const progressSchema = z.object({ next: z.number() });

/** What happened in the source to a window that had run. */
export const sourceChangeSchema = z.object({
  /** New events, whether or not the job's search finds them. */
  eventCount: z.number(),
  /** An upstream job replaced rows. */
  hasReplacedRows: z.boolean().optional(),
});
export type SourceChange = z.infer<typeof sourceChangeSchema>;

const instanceSchema = z.object({
  /** In seconds, as the window is. The other times are in milliseconds. */
  scheduleTime: z.number(),
  from: z.number(),
  to: z.number(),
  createTime: z.number(),
  /** Of the last attempt. */
  beginTime: z.number(),
  updateTime: z.number(),
  state: z.enum(['RUNNING', 'STARTING', 'SUCCEEDED', 'FAILED']),
  /** Of the last attempt, if it failed. */
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  /** These three describe the last result that was written. */
  processedRows: z.number(),
  resultRows: z.number(),
  writtenRows: z.number(),
  attempts: z.number(),
  /** More about that result. Absent if none was written, or an earlier release wrote it. */
  written: z
    .object({ time: z.number(), digest: z.number(), route: z.string(), logTimes: timeRangeSchema.optional() })
    .optional(),
  /** A later result that was not written. */
  checked: z.object({ digest: z.number(), processedRows: z.number() }).optional(),
  /** The destination's rows are out of date, and the user has not dismissed that. */
  late: z.object({ eventCount: z.number(), reason: z.enum(LATE_REASONS) }).optional(),
  /** Why an instance that had ended is running again. */
  trigger: z
    .discriminatedUnion('kind', [
      sourceChangeSchema.extend({ kind: z.literal('source') }),
      z.object({ kind: z.literal('manual'), force: z.boolean() }),
    ])
    .optional(),
  /** How often a change in the source has made it run again. */
  rerunCount: z.number().optional(),
  /** The user has accepted its failure. */
  isDismissed: z.boolean().optional(),
  /** Its first record had expired when late events arrived, so what it wrote is not known. */
  isRecreated: z.boolean().optional(),
});
export type Instance = Readonly<z.infer<typeof instanceSchema>>;

export const parseInstance = (key: string, value: Settings): Instance => parseRecord(instanceSchema, key, value);

export const KEPT_MILLISECONDS = 7 * 86_400_000;

export const isFinished = ({ state }: Instance) => state === 'SUCCEEDED' || state === 'FAILED';

export const isFailed = ({ state, isDismissed }: Instance) => state === 'FAILED' && !isDismissed;

/** A disabled job prunes nothing, so a stored instance may be past its retention. */
export const isKept = (instance: Instance) =>
  !isFinished(instance) || instance.updateTime > Date.now() - KEPT_MILLISECONDS;

export const hasRows = ({ writtenRows, isRecreated }: Instance) => writtenRows > 0 || Boolean(isRecreated);

/** The part that all instance ids of a job share. */
export const getJobKey = ({ id }: Job) => id.slice(0, 16);

/** An instance's id holds its schedule time, so that it can be found by its id. */
export const instanceIdOf = (job: Job, scheduleTime: number) => `${getJobKey(job)}-${scheduleTime}`;

export const getInstancePrefix = (job: Job) => stateKey(job, 'instance/').key;

export function createInstance({ scheduleTime, window }: Run): Instance {
  const times = { createTime: Date.now(), beginTime: 0, updateTime: Date.now() };
  const counts = { processedRows: 0, resultRows: 0, writtenRows: 0, attempts: 0 };
  return { scheduleTime, ...window, state: 'STARTING', ...times, ...counts };
}

/** One job's instances and progress. */
export class Instances {
  readonly #records: Records;
  readonly #project: string;
  readonly #prefix: string;
  readonly #progress: RecordRef;

  constructor(records: Records, job: Job) {
    this.#records = records;
    this.#project = job.project;
    this.#prefix = getInstancePrefix(job);
    this.#progress = stateKey(job, 'progress');
  }

  async next(): Promise<number | undefined> {
    return (await readRecord(this.#records, this.#progress, progressSchema))?.next;
  }

  /** Oldest first. */
  async list(): Promise<Instance[]> {
    return (await this.#records.list(this.#project, this.#prefix)).map(({ key, value }) => parseInstance(key, value));
  }

  async get(scheduleTime: number): Promise<Instance | undefined> {
    return readRecord(this.#records, this.#refOf(scheduleTime), instanceSchema);
  }

  update(scheduleTime: number, change: (old: Instance | undefined) => Instance | null): Promise<void> {
    const ref = this.#refOf(scheduleTime);
    return this.#records.update(ref, (old) => change(old && parseInstance(ref.key, old)));
  }

  /** Tells of each instance that any node writes or deletes. Gives what ends that. */
  watch(listener: (scheduleTime: number) => void): () => void {
    return this.#records.watch(({ project, key }) => {
      if (project === this.#project && key.startsWith(this.#prefix)) listener(Number(key.slice(this.#prefix.length)));
    });
  }

  saving(instance: Instance): RecordChange {
    return { ...this.#refOf(instance.scheduleTime), value: instance };
  }

  advancing(next: number): RecordChange {
    return { ...this.#progress, value: { next } };
  }

  removing(scheduleTime: number): RecordChange {
    return { ...this.#refOf(scheduleTime), value: null };
  }

  #refOf(scheduleTime: number): RecordRef {
    return { project: this.#project, key: this.#prefix + String(scheduleTime).padStart(10, '0') };
  }
}

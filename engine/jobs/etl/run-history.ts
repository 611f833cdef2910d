// A job's record `runs` says which part of which source each run reads. A failed event that a later run reads again is
// superseded: that run gives it a new outcome, so it is neither listed nor replayed.

import { z } from 'zod';
import { parseRecord } from '../../store/parse-record.ts';
import type { Cursor, Logstore, Store, StoredGroup } from '../../store/types.ts';
import { stateKey } from '../records.ts';
import { decodeFailedLog, type FailureRecord, type InitialRun } from './failure-record.ts';
import type { EtlJob } from './progress.ts';

const MAX_RUN_COUNT = 100;

const runSchema = z.object({
  scheduleId: z.string(),
  logstore: z.string(),
  /** The source's. */
  createTime: z.int(),
  fromTime: z.int(),
  toTime: z.int(),
  /** By shard, the first cursor in the run's range when it began. */
  startCursors: z.array(z.int()),
});

const historySchema = z.object({
  /** Oldest first. */
  runs: z.array(runSchema).default([]),
  /** The run that ended when the job first started over with this record. */
  initialRun: z.object({ scheduleId: z.string(), logstore: z.string() }).optional(),
  /** No failed event before this cursor waits, so that a list need not scan superseded ones. */
  supersededUntil: z.int().default(0),
});

export type Run = z.infer<typeof runSchema>;
type StoredHistory = z.infer<typeof historySchema>;

const getHistoryKey = (job: EtlJob) => stateKey(job, 'runs');

function updateHistory(store: Store, job: EtlJob, change: (old: StoredHistory) => Partial<StoredHistory>) {
  return store.records.update(getHistoryKey(job), (stored) => {
    const history = parseRecord(historySchema, getHistoryKey(job), stored ?? {});
    return { ...history, ...change(history) };
  });
}

const toInitialRun = ({ scheduleId, definition }: EtlJob): InitialRun => ({
  scheduleId,
  logstore: definition.configuration.logstore,
});

function isReadBy(run: Run, { logstore, receiveTime, position }: FailureRecord['origin']): boolean {
  const { createTime, fromTime, toTime, startCursors } = run;
  if (logstore !== run.logstore) return false;
  // With no position, only a run that reads all that the source has ever held is certain to read the event.
  if (!position) return createTime < receiveTime && !fromTime && !toTime && startCursors.every((cursor) => !cursor);
  const isInRange = receiveTime >= fromTime && receiveTime < (toTime || Infinity);
  return isInRange && position.createTime === createTime && position.cursor >= (startCursors[position.shard] ?? 0);
}

/** A snapshot of the record. */
export class RunHistory {
  readonly initialRun: InitialRun;
  readonly supersededUntil: Cursor;
  readonly #runs: readonly Run[];
  readonly #scheduleId: string;

  private constructor(job: EtlJob, { runs, initialRun, supersededUntil }: StoredHistory) {
    this.initialRun = initialRun ?? toInitialRun(job);
    this.supersededUntil = supersededUntil;
    this.#runs = runs;
    this.#scheduleId = job.scheduleId;
  }

  static async load(store: Store, job: EtlJob): Promise<RunHistory> {
    const ref = getHistoryKey(job);
    return new RunHistory(job, parseRecord(historySchema, ref, (await store.records.get(ref)) ?? {}));
  }

  /** Undefined until the job's present run has begun on `source`. */
  findCurrentRun(source: Logstore): Run | undefined {
    return this.#runs.find((run) => run.scheduleId === this.#scheduleId && run.createTime === source.createTime);
  }

  /** `group` is of the failed events. Its events have one origin. */
  isSuperseded(group: StoredGroup): boolean {
    if (this.initialRun.scheduleId === this.#scheduleId && this.#runs.length <= 1) return false;
    const [log] = group.logs;
    const failure = log && decodeFailedLog(log, group, this.initialRun).failure;
    if (!failure || failure.scheduleId === this.#scheduleId) return false;
    const runIndex = this.#runs.findLastIndex(({ scheduleId }) => scheduleId === failure.scheduleId);
    return this.#runs.slice(runIndex + 1).some((run) => isReadBy(run, failure.origin));
  }
}

/** Adds the job's present run unless it is there. Call it before the run reads `source`. */
export async function registerRun(store: Store, job: EtlJob, source: Logstore): Promise<Run> {
  const existing = (await RunHistory.load(store, job)).findCurrentRun(source);
  if (existing) return existing;
  const { scheduleId } = job;
  const { project, logstore, createTime, shards } = source;
  const { fromTime = 0, toTime = 0 } = job.definition.configuration;
  const startCursors: Cursor[] = [];
  for (const { id } of shards)
    startCursors.push(await store.logs.cursor({ project, logstore, shard: id }, fromTime || 'begin'));
  const run = { scheduleId, logstore, createTime, fromTime, toTime, startCursors };
  await updateHistory(store, job, ({ runs }) => {
    const isRegistered = runs.some((other) => other.scheduleId === scheduleId && other.createTime === createTime);
    return isRegistered ? {} : { runs: [...runs, run].slice(-MAX_RUN_COUNT) };
  });
  return run;
}

/** Call it when the job starts over. `endedJob` is the job before that. */
export function recordEndedRun(store: Store, endedJob: EtlJob): Promise<void> {
  return updateHistory(store, endedJob, ({ initialRun }) => ({ initialRun: initialRun ?? toInitialRun(endedJob) }));
}

export function saveSupersededUntil(store: Store, job: EtlJob, cursor: Cursor): Promise<void> {
  return updateHistory(store, job, ({ supersededUntil }) => ({ supersededUntil: Math.max(supersededUntil, cursor) }));
}

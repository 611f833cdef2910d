import { z } from 'zod';
import type { SqlDefinition } from '../../protocol/jobs.ts';
import { runsReading, type Schedule } from '../../schedule/index.ts';
import type { Logstore, RecordRef, Store, TimeRange } from '../../store/index.ts';
import { countLogTimes, type LogTimeCount } from '../../store/log-times.ts';
import { readRecord } from '../../store/parse-record.ts';
import { getReplacementPrefix, parseInstanceId, parseReplacement } from '../../store/replacements.ts';
import type { EventSelector } from '../../store/retention.ts';
import { nowInSeconds } from '../clock.ts';
import { stateKey, unlessMissing } from '../records.ts';
import type { Job } from '../types.ts';
import { getJobKey, type SourceChange, sourceChangeSchema } from './instances.ts';
import type { WindowIndex } from './window-index.ts';

/** How far the clocks of two nodes may differ. */
const CLOCK_SKEW_SECONDS = 60;
/** Keeps the record below the store's size limit. */
const MAX_CHANGED_WINDOWS = 30_000;

const scanSchema = z.object({
  logstore: z.string(),
  /** Of the source, to tell it from a later logstore of the same name. */
  createTime: z.number(),
  /** By shard. Events before these cursors have been scanned. */
  cursors: z.array(z.number()),
  /** In seconds. Replacements in the source before this time have been scanned. */
  scanTime: z.number(),
  /** By schedule time, the windows that have not been checked since their source changed. */
  changes: z.array(z.tuple([z.number(), sourceChangeSchema])),
});

/** Selects the events of `source` in `logTime` that no scan has seen. There are none before the job's first scan. */
export async function selectUnscannedEvents(
  { records }: Store,
  job: Job<SqlDefinition>,
  source: Logstore,
  logTime: TimeRange,
): Promise<EventSelector[]> {
  const stored = await readRecord(records, stateKey(job, 'scan'), scanSchema);
  if (stored?.logstore !== source.logstore) return [];
  const cursors = stored.createTime === source.createTime ? stored.cursors : [];
  return source.shards.map(({ id }) => ({ start: { shard: id, cursor: cursors[id] ?? 0, skip: 0 }, logTime }));
}

interface ScannerOptions {
  job: Job<SqlDefinition>;
  store: Store;
  schedule: Schedule;
  windows: WindowIndex;
  /** In seconds. Where the scan starts for a job that has instances but no `scan` record. */
  lastRunTime: number | undefined;
}

/**
 * Follows a job's source, and finds the windows that have run and then received events or lost replaced rows.
 * It looks at each new event once. It may report a window whose query already saw the event, but it misses none.
 */
export class LateScanner {
  /** By schedule time. The runner deletes an entry once the window's instance has recorded it. */
  readonly changes = new Map<number, SourceChange>();
  readonly #options: ScannerOptions;
  readonly #ref: RecordRef;
  readonly #replacementKeys = new Set<string>();
  #position: { createTime: number; cursors: number[] } | undefined;
  #savedState = '';
  #unwatch = () => {};

  constructor(options: ScannerOptions) {
    this.#options = options;
    this.#ref = stateKey(options.job, 'scan');
  }

  /** False until a scan has found the source. */
  get hasPosition(): boolean {
    return this.#position !== undefined;
  }

  async open(): Promise<void> {
    const { job, store } = this.#options;
    const { sourceLogstore } = job.definition.configuration;
    const prefix = getReplacementPrefix(sourceLogstore);
    this.#unwatch = store.records.watch(({ project, key }) => {
      if (project === job.project && key.startsWith(prefix)) this.#replacementKeys.add(key);
    });
    const stored = await readRecord(store.records, this.#ref, scanSchema);
    if (stored?.logstore !== sourceLogstore) return;
    this.#position = { createTime: stored.createTime, cursors: stored.cursors };
    for (const [scheduleTime, change] of stored.changes) this.changes.set(scheduleTime, change);
    for (const { key, value } of await store.records.list(job.project, prefix))
      if (parseReplacement(key, value).updateTime >= stored.scanTime - CLOCK_SKEW_SECONDS)
        this.#replacementKeys.add(key);
  }

  close(): void {
    this.#unwatch();
  }

  /** `next` is the job's progress. Does nothing while the source is missing. */
  async scan(next: number | undefined, signal: AbortSignal): Promise<void> {
    const { job, store } = this.#options;
    const ref = { project: job.project, logstore: job.definition.configuration.sourceLogstore };
    await store.catalog
      .getLogstore(ref)
      .then((source) => this.#scanSource(source, next, signal))
      .catch(unlessMissing);
  }

  async #scanSource(source: Logstore, next: number | undefined, signal: AbortSignal): Promise<void> {
    const { store, schedule, windows, lastRunTime } = this.#options;
    const { project, logstore, createTime } = source;
    const scanTime = nowInSeconds();
    const getCursors = (time: number | 'end') =>
      Promise.all(source.shards.map(({ id }) => store.logs.cursor({ project, logstore, shard: id }, time)));
    this.#position ??= { createTime, cursors: await getCursors(lastRunTime ?? 'end') };
    const ends = await getCursors('end');
    const isRecreated =
      this.#position.createTime !== createTime || this.#position.cursors.some((cursor, id) => cursor > (ends[id] ?? 0));
    const cursors = isRecreated ? [] : this.#position.cursors;
    const beforeTime = next === undefined ? 0 : Math.max(windows.endTime, schedule.at(next - 1).window.to);
    for (const [id, end] of beforeTime > 0 ? ends.entries() : []) {
      const shard = { project, logstore, shard: id };
      for await (const counts of countLogTimes(store, { shard, from: cursors[id] ?? 0, end, beforeTime })) {
        signal.throwIfAborted();
        for (const count of counts) this.#recordEvents(count, next ?? 0);
      }
    }
    this.#position = { createTime, cursors: ends };
    const hadReplacements = this.#replacementKeys.size > 0;
    await this.#scanReplacements(project);
    await this.#save(logstore, scanTime, hadReplacements);
  }

  #isOwnOutput(instanceId = ''): boolean {
    return parseInstanceId(instanceId)?.jobKey === getJobKey(this.#options.job);
  }

  #recordEvents({ time, eventCount, instanceId }: LogTimeCount, next: number): void {
    if (this.#isOwnOutput(instanceId)) return;
    const { job, schedule, windows } = this.#options;
    const scheduleTimes = windows.findOverlapping({ from: time, to: time + 1 });
    if (scheduleTimes.length === 0 && this.changes.size < MAX_CHANGED_WINDOWS) {
      // The window may have run, with an instance that is no longer kept.
      const first = job.definition.configuration.fromTime || job.createTime;
      for (const { scheduleTime } of runsReading(schedule, [time]))
        if (scheduleTime >= first && scheduleTime < next) scheduleTimes.push(scheduleTime);
    }
    for (const scheduleTime of scheduleTimes) this.#getChange(scheduleTime).eventCount += eventCount;
  }

  async #scanReplacements(project: string): Promise<void> {
    const { store, windows } = this.#options;
    for (const key of [...this.#replacementKeys]) {
      this.#replacementKeys.delete(key);
      const value = await store.records.get({ project, key });
      const replacement = value && parseReplacement(key, value);
      if (!replacement?.revision || this.#isOwnOutput(key.slice(key.lastIndexOf('/') + 1))) continue;
      for (const scheduleTime of windows.findOverlapping(replacement.logTimes))
        this.#getChange(scheduleTime).hasReplacedRows = true;
    }
  }

  #getChange(scheduleTime: number): SourceChange {
    const change = this.changes.get(scheduleTime) ?? { eventCount: 0 };
    this.changes.set(scheduleTime, change);
    return change;
  }

  async #save(logstore: string, scanTime: number, isForced: boolean): Promise<void> {
    const value = { logstore, ...this.#position, changes: [...this.changes] };
    const state = JSON.stringify(value);
    if (state === this.#savedState && !isForced) return;
    await this.#options.store.records.put([{ ...this.#ref, value: { ...value, scanTime } }]);
    this.#savedState = state;
  }
}

/*
 * Replacement of the rows that a Scheduled SQL instance wrote. Logstores are append-only, so the new rows are appended
 * under a higher revision, and one record selects the revision that counts. Every later release must read these records,
 * which are in the logstore's project:
 *
 *   replacement/<logstore>/<instance id>  Replacement
 *   consumed/<logstore>                   ConsumedRanges
 *
 * The record exists before a row with a revision does, and selects a revision only when all of its rows are stored.
 */

import { z } from 'zod';
import { parseRecord } from './parse-record.ts';
import type { LogGroup, LogstoreRef, RecordRef, Records, Settings } from './types.ts';

/** Its value is the first 16 hex digits of the job's id, `-`, and the schedule time. */
export const INSTANCE_TAG = '__instance_id__';
/** Absent on revision 0. */
export const REVISION_TAG = '__revision__';
export const REPLACEMENT_PREFIX = 'replacement/';

const INSTANCE_ID = /^([\da-f]{16})-(\d{1,10})$/;
const MAX_CONSUMED_JOBS = 1000;

export const timeRangeSchema = z.object({ from: z.number(), to: z.number() });

const replacementSchema = z.object({
  /** The revision that queries count. */
  revision: z.int(),
  /** The highest revision that a write was started for. */
  lastRevision: z.int(),
  /** Covers the log times of all revisions' rows, unless `hasUnknownRows`. */
  logTimes: timeRangeSchema,
  /** Revision 0 may have rows at any log time. */
  hasUnknownRows: z.boolean(),
  /** In seconds. */
  updateTime: z.number(),
});
export type Replacement = z.infer<typeof replacementSchema>;

/** For each job, the first and last schedule time whose rows `LogStore.read` has returned. Most recently read last. */
const consumedRangesSchema = z.object({
  jobs: z.array(z.object({ jobKey: z.string(), first: z.number(), last: z.number() })),
});

export const parseReplacement = (key: string, value: Settings): Replacement =>
  parseRecord(replacementSchema, key, value);

export const getReplacementPrefix = (logstore: string) => `${REPLACEMENT_PREFIX}${logstore}/`;

export function getReplacementRef({ project, logstore }: LogstoreRef, instanceId: string): RecordRef {
  return { project, key: getReplacementPrefix(logstore) + instanceId };
}

export function parseInstanceId(instanceId: string): { jobKey: string; scheduleTime: number } | undefined {
  const [, jobKey, scheduleTime] = INSTANCE_ID.exec(instanceId) ?? [];
  return jobKey === undefined ? undefined : { jobKey, scheduleTime: Number(scheduleTime) };
}

export function findTag({ tags }: LogGroup, name: string): string | undefined {
  return tags.find((tag) => tag[0] === name)?.[1];
}

const getConsumedRef = ({ project, logstore }: LogstoreRef) => ({ project, key: `consumed/${logstore}` });

const parseConsumedRanges = (ref: LogstoreRef, value: Settings | undefined) =>
  value ? parseRecord(consumedRangesSchema, getConsumedRef(ref), value).jobs : [];

/** Whether a cursor-based reader may have received rows of every one of `instanceIds`. */
export async function areConsumed(
  records: Records,
  ref: LogstoreRef,
  instanceIds: readonly string[],
): Promise<boolean> {
  const ranges = parseConsumedRanges(ref, await records.get(getConsumedRef(ref)));
  return instanceIds
    .flatMap((instanceId) => parseInstanceId(instanceId) ?? [])
    .every(({ jobKey, scheduleTime }) =>
      ranges.some((range) => range.jobKey === jobKey && range.first <= scheduleTime && scheduleTime <= range.last),
    );
}

export async function markConsumed(records: Records, ref: LogstoreRef, instanceIds: readonly string[]): Promise<void> {
  if (await areConsumed(records, ref, instanceIds)) return;
  await records.update(getConsumedRef(ref), (old) => {
    const ranges = new Map(parseConsumedRanges(ref, old).map((range) => [range.jobKey, range]));
    for (const { jobKey, scheduleTime } of instanceIds.flatMap((instanceId) => parseInstanceId(instanceId) ?? [])) {
      const { first = scheduleTime, last = scheduleTime } = ranges.get(jobKey) ?? {};
      ranges.delete(jobKey);
      ranges.set(jobKey, { jobKey, first: Math.min(first, scheduleTime), last: Math.max(last, scheduleTime) });
    }
    return { jobs: [...ranges.values()].slice(-MAX_CONSUMED_JOBS) };
  });
}

/*
 * A failed event is stored with its own time, topic, source and tags, in one log group for each group of the source.
 * Fields are added before its own. Every later release must read both versions:
 *
 *   version 2   `__failure__`, a `FailureRecord` as JSON
 *   version 1   `__reason__`, then `__line__`, which is empty if no rule failed
 */

import { z } from 'zod';
import type { Log } from '../../protocol/shapes.ts';
import { parseRecord } from '../../store/parse-record.ts';
import type { StoredGroup } from '../../store/types.ts';

const FAILURE_FIELD = '__failure__';

const reasonSchema = z.object({ reason: z.string(), line: z.int().optional() });

const failureSchema = reasonSchema.extend({
  /** The run that counts the event as failed. */
  scheduleId: z.string(),
  /** The `__time__` of the diagnostics that count it. */
  countTime: z.int(),
  /** Where the diagnostic that counts it has another reason, or another line: 0 for none. Unknown in version 1. */
  countedAs: reasonSchema.partial().optional(),
  origin: z.object({
    logstore: z.string(),
    /** In version 1, the time of the failure, which is not earlier. */
    receiveTime: z.int(),
    /** Of its group in the source. `createTime` is the source's. Unknown in version 1. */
    position: z.object({ createTime: z.int(), shard: z.int(), cursor: z.int() }).optional(),
  }),
});

export type FailureRecord = z.infer<typeof failureSchema>;

/** An event as it was read from the source. It has `failure` if it comes from the failed events. */
export type InputLog = Log & { failure?: FailureRecord };

/** The run to which failed events of version 1 belong. */
export interface InitialRun {
  scheduleId: string;
  logstore: string;
}

export function encodeFailedLog({ time, nanos, names, values }: Log, failure: FailureRecord): Log {
  return { time, nanos, names: [FAILURE_FIELD, ...names], values: [JSON.stringify(failure), ...values] };
}

export function decodeFailedLog(
  { time, nanos, names, values }: Log,
  { receiveTime }: Pick<StoredGroup, 'receiveTime'>,
  { scheduleId, logstore }: InitialRun,
): Log & { failure: FailureRecord } {
  const isVersion2 = names[0] === FAILURE_FIELD;
  const [first = '', line] = values;
  const failure = parseRecord(
    failureSchema,
    `failed event of ${logstore}`,
    isVersion2
      ? JSON.parse(first)
      : {
          reason: first,
          line: line ? Number(line) : undefined,
          scheduleId,
          countTime: receiveTime,
          origin: { logstore, receiveTime },
        },
  );
  const addedCount = isVersion2 ? 1 : 2;
  return { time, nanos, names: names.slice(addedCount), values: values.slice(addedCount), failure };
}

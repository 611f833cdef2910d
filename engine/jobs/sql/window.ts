import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { decodeLogGroup } from '../../protocol/decode.ts';
import { ApiError } from '../../protocol/errors.ts';
import { NO_SQL } from '../../query/check.ts';
import { hasEvents, QueryError, type QueryRequest, type QueryResult, runQuery } from '../../query/index.ts';
import { MAX_RESULT_SIZE, MAX_ROWS, ROWS_AT_A_TIME } from '../../query/limits.ts';
import { CLOUD_LIMITS, Grouper } from '../../remote/groups.ts';
import { figure } from '../../runner/figure.ts';
import type { LogStore, TimeRange } from '../../store/index.ts';
import type { KeyedGroup } from '../../store/joining.ts';
import { groupOfPacked, packedLogsOf } from '../../store/packed-logs.ts';
import type { Output } from './format.ts';
import type { Plan } from './plan.ts';

export interface WindowResult {
  /** Events in the window that the search finds. */
  processedRows: number;
  resultRows: number;
  /** Fields that the SQL names and no event in the window has. */
  missingFields: string[];
  /** What to write, but for the job's tags. */
  groups: KeyedGroup[];
  /** Equal for results with the same rows, in any order. */
  digest: number;
  /** Covers the log times of `groups`. Undefined if there are none. */
  logTimes: TimeRange | undefined;
}

/** A plan's last result, if any window with no events would give it. A back-fill may cross thousands of those. */
const resultsOfNothing = new WeakMap<Plan, QueryResult>();

async function resultOf(logs: LogStore, plan: Plan, request: QueryRequest): Promise<QueryResult> {
  const known = resultsOfNothing.get(plan);
  if (known && !(await hasEvents(logs, request))) return known;
  resultsOfNothing.delete(plan);
  const result = await runQuery(logs, request);
  if (result.isForAnyEmptyRange) resultsOfNothing.set(plan, result);
  return result;
}

/** Runs a job's query on one window. Rejects unless all of the result can be written. */
export async function queryWindow(
  logs: LogStore,
  plan: Plan,
  request: TimeRange & Pick<QueryRequest, 'project' | 'signal' | 'now'>,
): Promise<WindowResult> {
  const { logstore, query, schedule, format, timeoutSeconds } = plan;
  if (!query) throw new QueryError('syntax', NO_SQL);
  const asked = { logstore, query, timeoutSeconds, zone: schedule.zone.name, limit: MAX_ROWS, counts: true };
  const result = await resultOf(logs, plan, { ...asked, ...request });
  if (result.cut) {
    const advice = 'Nothing was written. Shorten the window, or group by fewer columns.';
    throw new QueryError('limit', `The window gives more than ${figure(MAX_ROWS)} rows. ${advice}`);
  }
  const { processedRows = 0, missingFields = [], rows } = result;
  return { processedRows, resultRows: rows.length, missingFields, ...(await groupsOf(format(result, request.from))) };
}

const DIGEST_MODULUS = 2 ** 48;

function hashRow({ shape, values }: Output['event']): number {
  return Number.parseInt(hash('md5', JSON.stringify([shape.names, values])).slice(0, 12), 16);
}

async function groupsOf(outputs: Iterable<Output>): Promise<Pick<WindowResult, 'groups' | 'digest' | 'logTimes'>> {
  let digest = 0;
  const logTimes = { from: Infinity, to: 0 };
  const groupers = new Map<string | undefined, Grouper>();
  const groups: KeyedGroup[] = [];
  const take = (grouper: Grouper, hashKey: string | undefined) => {
    for (const { body } of grouper.take()) {
      const group = decodeLogGroup(body);
      for (const { time } of group.logs) {
        logTimes.from = Math.min(logTimes.from, time);
        logTimes.to = Math.max(logTimes.to, time + 1);
      }
      // Packed now, a little at a time: the store would pack the whole window at once.
      groups.push({ group: groupOfPacked(group, packedLogsOf(group)), hashKey });
    }
  };
  let [count, size] = [0, 0];
  for (const { event, hashKey } of outputs) {
    const grouper = groupers.get(hashKey) ?? new Grouper(CLOUD_LIMITS);
    groupers.set(hashKey, grouper);
    const refusal = grouper.add(event, 0);
    if (refusal) throw new ApiError('ParameterInvalid', `A row of the result cannot be written. ${refusal}`);
    digest = (digest + hashRow(event)) % DIGEST_MODULUS;
    for (const value of event.values) size += value.length;
    if (size > MAX_RESULT_SIZE) {
      throw new QueryError('limit', `The window gives over ${MAX_RESULT_SIZE >> 20} MB to write. Shorten the window.`);
    }
    if (grouper.hasFullLoad) take(grouper, hashKey);
    if (++count % ROWS_AT_A_TIME === 0) await setImmediate();
  }
  for (const [hashKey, grouper] of groupers) while (!grouper.isEmpty) take(grouper, hashKey);
  return { groups, digest, logTimes: groups.length > 0 ? logTimes : undefined };
}

/** Whether `queryWindow` failed for the job's query, settings or data, and not for the store's own trouble. */
export const isJobsFault = (error: unknown): error is Error => error instanceof QueryError || error instanceof ApiError;

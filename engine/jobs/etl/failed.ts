import { z } from 'zod';
import { ApiError } from '../../protocol/errors.ts';
import { MOST_FAILED_COUNTED, type WireFailedEvent, type WireFailedEvents } from '../../protocol/jobs.ts';
import { parseRecord, readRecord } from '../../store/parse-record.ts';
import type { Cursor, Store } from '../../store/types.ts';
import { stateKey, unlessMissing } from '../records.ts';
import type { Job } from '../types.ts';
import { EventMaker } from './events.ts';
import { decodeFailedLog } from './failure-record.ts';
import { type EtlJob, progressOf, replayTrack } from './progress.ts';
import { Reader } from './reader.ts';
import { RunHistory, saveSupersededUntil } from './run-history.ts';
import { type Position, type Slice, sizeOf, split } from './slice.ts';

/** A page of a list ends once it holds this much. */
const PAGE_BYTES = 4 * 2 ** 20;

/** Stored at `replayKey`: the failed events before the cursor `until` are to be replayed. */
const replayOrderSchema = z.object({ until: z.int() }).optional();

export const replayKey = (job: Job) => stateKey(job, 'replay/order');

function removeSuperseded({ groups, end }: Slice, history: RunHistory): Slice {
  return { groups: groups.filter((group) => !history.isSuperseded(group)), end };
}

/** Converts a slice of the failed events to the input of their replay. */
export function restoreFailed(slice: Slice, history: RunHistory): Slice {
  const groups = removeSuperseded(slice, history).groups.map((group) => ({
    ...group,
    logs: group.logs.map((log) => decodeFailedLog(log, group, history.initialRun)),
  }));
  return { groups, end: slice.end };
}

/** Where the replay that is under way will end; undefined if none is. */
export async function replayEnd(store: Store, job: Job): Promise<Cursor | undefined> {
  const order = await readRecord(store.records, replayKey(job), replayOrderSchema);
  if (!order) return undefined;
  const { position } = await progressOf(store, replayTrack(job));
  return position.cursor < order.until ? order.until : undefined;
}

const endOf = (store: Store, job: Job) => store.logs.cursor(replayTrack(job).shard, 'end').catch(unlessMissing);

/** One that fails again is kept again, and waits for the next order. */
export async function orderReplay(store: Store, job: Job): Promise<void> {
  if (!job.enabled) throw new ApiError('ParameterInvalid', 'Start the job before replaying its failed events.');
  const end = await endOf(store, job);
  if (end === undefined) return;
  await store.records.update(replayKey(job), (old) => ({
    until: Math.max(end, parseRecord(replayOrderSchema, replayKey(job), old)?.until ?? 0),
  }));
}

export async function discardFailed(store: Store, job: Job): Promise<void> {
  if (job.enabled && (await replayEnd(store, job)) !== undefined)
    throw new ApiError('ParameterInvalid', 'Failed events are being replayed. Wait for that, or stop the job.');
  const cursor = await endOf(store, job);
  const { shard, consumer } = replayTrack(job);
  if (cursor !== undefined) await store.logs.append([], [{ ...shard, consumer, cursor }]);
}

function parsePosition(text: string): Position {
  const [, cursor, skip] = /^(\d{1,15})\.(\d{1,9})$/.exec(text) ?? [];
  if (!cursor) throw new ApiError('InvalidCursor', 'The cursor is not the "next" of a page of failed events.');
  return { cursor: Number(cursor), skip: Number(skip) };
}

function* wireEvents({ groups }: Slice, { initialRun }: RunHistory): Generator<WireFailedEvent> {
  const maker = new EventMaker();
  for (const group of groups) {
    for (const storedLog of group.logs) {
      const log = decodeFailedLog(storedLog, group, initialRun);
      const { reason, line } = log.failure;
      const fields = maker.eventOf(group, log).toFields();
      yield { fields, reason, ...(line && { line }), failTime: group.receiveTime };
    }
  }
}

async function getFirstWaitingPosition(store: Store, job: Job, { supersededUntil }: RunHistory): Promise<Position> {
  const { position } = await progressOf(store, replayTrack(job));
  return position.cursor < supersededUntil ? { cursor: supersededUntil, skip: 0 } : position;
}

/** Records where the leading superseded events end, so that each list need not scan them. */
export async function skipSuperseded(store: Store, job: EtlJob, signal: AbortSignal): Promise<void> {
  const toCursor = await endOf(store, job);
  if (toCursor === undefined) return;
  const history = await RunHistory.load(store, job);
  const start = await getFirstWaitingPosition(store, job, history);
  const reader = new Reader(store.logs, replayTrack(job).shard, start, { toCursor }, PAGE_BYTES);
  let { cursor } = start;
  while (!reader.finished && !signal.aborted) {
    const { groups, end } = await reader.next(async () => {});
    const firstWaiting = groups.find((group) => !history.isSuperseded(group));
    cursor = firstWaiting?.cursor ?? end.cursor;
    if (firstWaiting || groups.length === 0) break;
  }
  if (cursor > start.cursor) await saveSupersededUntil(store, job, cursor);
}

export async function listFailed(store: Store, job: EtlJob, size: number, cursor?: string): Promise<WireFailedEvents> {
  const asked = cursor === undefined ? undefined : parsePosition(cursor);
  const toCursor = await endOf(store, job);
  if (toCursor === undefined) return { results: [], total: 0, replaying: false };
  const replaying = (await replayEnd(store, job)) !== undefined;
  const track = replayTrack(job);
  const history = await RunHistory.load(store, job);
  const start = asked ?? (await getFirstWaitingPosition(store, job, history));
  const reader = new Reader(store.logs, track.shard, start, { toCursor }, PAGE_BYTES);
  const results: WireFailedEvent[] = [];
  let [total, bytes, next] = [0, 0, start];
  while (!reader.finished && total < MOST_FAILED_COUNTED) {
    const stored = await reader.next(async () => {});
    if (stored.groups.length === 0) break;
    const slice = removeSuperseded(stored, history);
    const before = results.length;
    for (const event of total === before ? wireEvents(slice, history) : []) {
      if (results.length === size || bytes >= PAGE_BYTES) break;
      results.push(event);
      for (const value of Object.values(event.fields)) bytes += value.length;
    }
    if (results.length > before) next = split(slice, results.length - before)[0].end;
    total += sizeOf(slice);
  }
  const hasMore = total > results.length;
  const counted = Math.min(total, MOST_FAILED_COUNTED);
  return { results, total: counted, replaying, ...(hasMore && { next: `${next.cursor}.${next.skip}` }) };
}

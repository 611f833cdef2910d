import { setTimeout as sleep } from 'node:timers/promises';
import { MOST_FAILED_COUNTED } from '../protocol/jobs.ts';
import { jobSummary } from './control.ts';
import { onCloud, PublishError, type Service } from './service.ts';
import type { FailedCount, FailedEvent, JobRef } from './types.ts';

const PAGE = 500;
const POLL_MILLISECONDS = 200;

function callsOf(service: Service) {
  if (!onCloud(service)) return service.client.jobs;
  throw new PublishError(
    'Alibaba Cloud does not keep failed events. Its internal-etl-log has a copy of each, as text.',
  );
}

/** Those that wait for a replay, oldest first. `next` is the cursor of the following page. */
export async function failedEvents(
  service: Service,
  ref: JobRef,
  { size = PAGE, cursor }: { size?: number; cursor?: string } = {},
): Promise<{ events: FailedEvent[]; next?: string }> {
  const { results, next } = await callsOf(service).failedEvents(ref, size, cursor);
  return { events: results, next };
}

export async function failedCount(service: Service, ref: JobRef): Promise<FailedCount> {
  const { total, replaying } = await callsOf(service).failedEvents(ref, 1);
  return { count: total, more: total >= MOST_FAILED_COUNTED, replaying };
}

/** Gives them to `write` as a sample in JSON Lines, and awaits it. They stay on the service. */
export async function captureFailedEvents(
  service: Service,
  ref: JobRef,
  write: (lines: string) => unknown,
  { limit = Infinity, signal }: { limit?: number; signal?: AbortSignal } = {},
): Promise<{ events: number; cut: boolean }> {
  let cursor: string | undefined;
  for (let count = 0; ;) {
    signal?.throwIfAborted();
    const { events, next } = await failedEvents(service, ref, { cursor });
    const taken = events.slice(0, limit - count);
    await write(taken.map(({ fields }) => `${JSON.stringify(fields)}\n`).join(''));
    count += taken.length;
    if (next === undefined || next === cursor || count >= limit)
      return { events: count, cut: taken.length < events.length || next !== undefined };
    cursor = next;
  }
}

/** Has the service send each through the published rules, once. Those that fail again wait again. */
export async function replayFailedEvents(service: Service, ref: JobRef): Promise<void> {
  await callsOf(service).replayFailedEvents(ref);
}

/** Gives what waits once the replay has ended. */
export async function replayAndWait(service: Service, ref: JobRef, signal?: AbortSignal): Promise<FailedCount> {
  await replayFailedEvents(service, ref);
  for (;;) {
    const left = await failedCount(service, ref);
    if (!left.replaying) return left;
    const { state, holds } = await jobSummary(service, ref);
    if (state === 'held' || state === 'stopped') {
      const why = holds.map(({ message }) => ` ${message}`).join('');
      throw new PublishError(`The replay waits, as the job is ${state}, and will go on when the job does.${why}`);
    }
    await sleep(POLL_MILLISECONDS, undefined, { signal });
  }
}

export async function discardFailedEvents(service: Service, ref: JobRef): Promise<void> {
  await callsOf(service).discardFailedEvents(ref);
}

import { addAbortListener, setMaxListeners } from 'node:events';
import { consumerGroupOf, type WireHold } from '../../protocol/jobs.ts';
import { messageOf } from '../../python/errors.ts';
import { describeLogstore } from '../../store/rules.ts';
import type { Cursor, Logstore } from '../../store/types.ts';
import { nowInSeconds, pause, untilAborted } from '../clock.ts';
import { ensureDiagnostics, reportHold } from '../diagnostics.ts';
import { causeOf, Hold, Holder, releaseHolds, releaseShardHolds } from '../holds.ts';
import { unlessMissing } from '../records.ts';
import { credentialOf } from '../secrets.ts';
import type { Services } from '../types.ts';
import { replayEnd, replayKey, restoreFailed, skipSuperseded } from './failed.ts';
import { Lane, type Workplace } from './lane.ts';
import { OutputBudget } from './output-budget.ts';
import { type EtlJob, replayTrack, shardTrack, sourceOf } from './progress.ts';
import { RunHistory, registerRun } from './run-history.ts';
import { Script } from './script.ts';
import type { Slice } from './slice.ts';

const MEBI = 2 ** 20;
/** What one read of each shard may take: all together, and each at the least and the most. */
const READ_BYTES = { all: 16 * MEBI, least: MEBI / 8, most: 4 * MEBI };
/** A node that has lost a shard may yet store an old checkpoint, so a finished shard is looked at now and then. */
const LOOK_AGAIN_MILLISECONDS = 15_000;
const LEAST_FAILED_RETENTION_DAYS = 30;

/** Runs this node's shards of a transformation until the signal fires. It rejects if the job has to begin anew. */
export async function runTransformation(
  job: EtlJob,
  services: Services,
  signal: AbortSignal,
  started: () => Promise<void>,
): Promise<void> {
  const { store } = services;
  const ending = new AbortController();
  const script = new Script(job, services);
  ending.signal.addEventListener('abort', () => script.close());
  const listener = addAbortListener(signal, () => ending.abort());
  try {
    await ensureDiagnostics(job, services);
    // Before anything else can hold the job, so that what expires meanwhile is known.
    const initialSource = await findSource(job, services, signal);
    await registerRun(store, job, initialSource);
    await checkRights(job, services);
    // Held here, so that the process lives on, and with it the back-off of its resources.
    const onHold = (hold: WireHold) => started().then(() => reportHold(job, services, hold));
    await new Holder(job, services, { slot: 'rules', onHold }).retry(signal, () => script.check());
    const source = await findSource(job, services, signal);
    const { startCursors } = await registerRun(store, job, source);
    await releaseShardHolds(job, services, source.shards.length);
    const place = workplaceOf(job, services, script, source, ending);
    const share = await store.work.shareShards(source, consumerGroupOf(job.scheduleId), (shard) => (lost) => {
      const over = AbortSignal.any([lost, ending.signal]);
      setMaxListeners(0, over);
      const fail = (error: unknown) => over.aborted || ending.abort(error);
      // Whoever has the first shard also does the replays, so they need no sharing of their own.
      const parts = [
        runShard(place, shard, startCursors[shard], over),
        ...(shard === 0 ? [replayWhenAsked(place, over)] : []),
      ];
      return Promise.all(parts.map((part) => part.catch(fail))).then(() => {});
    });
    await started();
    await untilAborted(ending.signal);
    await share.leave();
    if (!signal.aborted) throw ending.signal.reason;
  } finally {
    listener[Symbol.dispose]();
    ending.abort();
  }
}

function reading<T>(job: EtlJob, step: () => Promise<T>): Promise<T> {
  return step().catch((error: unknown) => {
    throw new Hold(causeOf(error), `Cannot read the ${describeLogstore(sourceOf(job))}. ${messageOf(error)}`);
  });
}

/** A source is told from a later one of its name by `createTime`, so this waits until that second is over. */
async function findSource(job: EtlJob, services: Services, signal: AbortSignal): Promise<Logstore> {
  for (;;) {
    const source = await reading(job, () => services.store.catalog.getLogstore(sourceOf(job))).catch(async (error) => {
      if (causeOf(error) === 'missing') await releaseShardHolds(job, services, 0);
      throw error;
    });
    if (source.createTime !== nowInSeconds()) return source;
    await pause(1000 - (Date.now() % 1000), signal);
    signal.throwIfAborted();
  }
}

function checkRights(job: EtlJob, { access }: Services): Promise<void> {
  const use = { use: 'transformation-source', ...sourceOf(job) } as const;
  return reading(job, () => access.authorizeJob(job.project, credentialOf(job.definition.configuration), use));
}

function workplaceOf(
  job: EtlJob,
  services: Services,
  script: Script,
  source: Logstore,
  ending: AbortController,
): Workplace {
  const { store } = services;
  const { all, least, most } = READ_BYTES;
  const checkSource = async () => {
    const present = await store.catalog.getLogstore(source).catch(unlessMissing);
    if (present?.createTime === source.createTime) return;
    // Its checkpoints went with it, and the lanes' cursors mean nothing in a new logstore of that name.
    ending.abort(new Hold('missing', `The ${describeLogstore(source)} was deleted.`));
    ending.signal.throwIfAborted();
  };
  return {
    job,
    services,
    script,
    budget: new OutputBudget(),
    sourceCreateTime: source.createTime,
    sliceBytes: Math.min(most, Math.max(least, all / source.shards.length)),
    failedRetentionDays: Math.max(source.retentionDays, LEAST_FAILED_RETENTION_DAYS),
    checkSource,
    checkRights: () => checkRights(job, services),
  };
}

async function runShard(
  place: Workplace,
  shard: number,
  fromCursor: Cursor | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { job, services } = place;
  const { fromTime, toTime } = job.definition.configuration;
  const bounds = { fromTime, toTime, fromCursor };
  await releaseHolds(job, services, `${shard}/`);
  while (!signal.aborted) {
    await new Lane(place, { track: shardTrack(job, shard), bounds }, signal).run();
    await pause(LOOK_AGAIN_MILLISECONDS, signal);
  }
}

async function replayWhenAsked(place: Workplace, signal: AbortSignal): Promise<void> {
  const { job, services } = place;
  const { store } = services;
  const holder = new Holder(job, services, { slot: 'replay' });
  const order = replayKey(job);
  let wake = () => {};
  const unwatch = store.records.watch(({ project, key }) => project === order.project && key === order.key && wake());
  signal.addEventListener('abort', () => wake());
  try {
    await releaseHolds(job, services, 'replay/');
    await holder.retry(signal, () => skipSuperseded(store, job, signal));
    while (!signal.aborted) {
      const asked = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const toCursor = await holder.retry(signal, () => replayEnd(store, job));
      if (toCursor === undefined) {
        await asked;
        continue;
      }
      const history = await holder.retry(signal, () => RunHistory.load(store, job));
      const restore = (slice: Slice) => restoreFailed(slice, history);
      await new Lane(place, { track: replayTrack(job), bounds: { toCursor }, restore }, signal).run();
    }
  } finally {
    unwatch();
  }
}

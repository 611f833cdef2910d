import { z } from 'zod';
import { consumerGroupOf, type EtlDefinition, type SqlDefinition } from '../../protocol/jobs.ts';
import type { WireWait } from '../../protocol/scheduled-sql.ts';
import type { Run } from '../../schedule/index.ts';
import type { Cursor, LogstoreRef } from '../../store/index.ts';
import { readRecord } from '../../store/parse-record.ts';
import { nowInSeconds } from '../clock.ts';
import { holdsOf, runOf } from '../holds.ts';
import { stateKey, unlessMissing } from '../records.ts';
import type { Job, Services } from '../types.ts';
import { Instances } from './instances.ts';
import { type Feeder, JobGraph } from './job-graph.ts';
import { findNextRun, planOf } from './plan.ts';

/** A shorter wait is routine, and is not stored. */
const SHOWN_AFTER_SECONDS = 2;
/** A held transformation that only might write to the source blocks the job for at most this long. */
const UNCERTAIN_FEEDER_TIMEOUT_SECONDS = 600;
/** An upstream window that ends after this job's is waited for only if it runs this soon. */
const MAX_UPSTREAM_LEAD_SECONDS = 3600;

const waitSchema = z.object({
  /** The record counts only for the run of the job that wrote it. */
  run: z.string(),
  wait: z.object({ scheduleTime: z.number(), since: z.number(), message: z.string() }),
});

export async function getWait(job: Job, { store }: Services): Promise<WireWait | undefined> {
  const stored = await readRecord(store.records, stateKey(job, 'wait'), waitSchema);
  return job.enabled && stored?.run === runOf(job) ? stored.wait : undefined;
}

/** The wait of one run. */
interface Barrier {
  run: Run;
  since: number;
  /** By a transformation's schedule id, the cursor that it must reach in each shard of its source. */
  targets: Map<string, Cursor[]>;
  hasSqlFeeder: boolean;
}

/**
 * Delays each run until the enabled jobs that feed its source have processed what they had when it became due.
 * The targets are fixed, so a busy feeder cannot delay a run for ever. A job never waits for one that it feeds.
 */
export class UpstreamGate {
  readonly #job: Job<SqlDefinition>;
  readonly #services: Services;
  readonly #graph: JobGraph;
  #barrier: Barrier | undefined;
  /** Runs that start by this time need no barrier of their own. That keeps a back-fill fast. */
  #settledTime = 0;
  /** Of the stored record; empty if there is none, and undefined while that is not known. */
  #shownMessage: string | undefined;

  constructor(job: Job<SqlDefinition>, services: Services) {
    this.#job = job;
    this.#services = services;
    this.#graph = JobGraph.getShared(services);
  }

  get isWaiting(): boolean {
    return Boolean(this.#shownMessage);
  }

  /** Call it again with the same run until it returns true. */
  async isReady(run: Run): Promise<boolean> {
    if (run.startTime <= this.#settledTime) return true;
    if (this.#barrier?.run.scheduleTime !== run.scheduleTime)
      this.#barrier = { run, since: nowInSeconds(), targets: new Map(), hasSqlFeeder: false };
    const barrier = this.#barrier;
    const { project, id, definition } = this.#job;
    const source = { project, logstore: definition.configuration.sourceLogstore };
    const blocker = await this.#findBlocker(source, barrier, new Set([id]));
    if (blocker) {
      if (nowInSeconds() - barrier.since >= SHOWN_AFTER_SECONDS)
        await this.#show(barrier, await this.#explain(blocker));
      return false;
    }
    await this.#show(barrier, '');
    if (!barrier.hasSqlFeeder) this.#settledTime = barrier.since;
    return true;
  }

  async #findBlocker(ref: LogstoreRef, barrier: Barrier, visitedIds: Set<string>): Promise<Feeder | undefined> {
    for (const feeder of await this.#graph.findFeeders(ref)) {
      const { job } = feeder;
      const { definition } = job;
      if (visitedIds.has(job.id)) continue;
      visitedIds.add(job.id);
      if (definition.type === 'ScheduledSQL') {
        // It waits for its own feeders.
        barrier.hasSqlFeeder = true;
        if (await this.#isSqlBehind({ ...job, definition }, barrier.run)) return feeder;
      } else if (!(await this.#hasTimedOut(feeder))) {
        const blocker = await this.#findBlocker(feeder.source, barrier, visitedIds);
        if (blocker) return blocker;
        if (await this.#isTransformationBehind(feeder, definition, barrier).catch(unlessMissing)) return feeder;
      }
    }
    return undefined;
  }

  async #hasTimedOut({ job, isCertain }: Feeder): Promise<boolean> {
    if (isCertain) return false;
    const holds = await holdsOf(job, this.#services);
    return holds.some(({ since }) => nowInSeconds() - since >= UNCERTAIN_FEEDER_TIMEOUT_SECONDS);
  }

  async #isSqlBehind(feeder: Job<SqlDefinition>, { window, startTime }: Run): Promise<boolean> {
    const next = await new Instances(this.#services.store.records, feeder).next().catch(unlessMissing);
    const pending = findNextRun(feeder, planOf(feeder.definition), next);
    if (!pending || pending.window.from >= window.to) return false;
    const writesSoon = pending.window.from >= window.from && pending.startTime <= startTime + MAX_UPSTREAM_LEAD_SECONDS;
    if (pending.window.to > window.to && !writesSoon) return false;
    return !(await this.#graph.findDownstreamIds(this.#job)).has(feeder.id);
  }

  async #isTransformationBehind(
    { job, source }: Feeder,
    definition: EtlDefinition,
    barrier: Barrier,
  ): Promise<boolean> {
    const { catalog, logs } = this.#services.store;
    const { fromTime = 0, toTime } = definition.configuration;
    const { shards } = await catalog.getLogstore(source);
    const getCursors = (time: number | 'end') =>
      Promise.all(shards.map(({ id }) => logs.cursor({ ...source, shard: id }, time)));
    const targets = barrier.targets.get(job.scheduleId) ?? (await getCursors(toTime || 'end'));
    barrier.targets.set(job.scheduleId, targets);
    const consumer = consumerGroupOf(job.scheduleId);
    const checkpoints = (await logs.checkpoints(source)).filter((checkpoint) => checkpoint.consumer === consumer);
    const cursors = new Map(checkpoints.map(({ shard, cursor }) => [shard, cursor]));
    for (const { id } of shards) {
      const shard = { ...source, shard: id };
      const cursor = cursors.get(id) ?? (await logs.cursor(shard, fromTime));
      // The source may have been deleted and created again since the target was fixed.
      if (cursor < (targets[id] ?? 0) && cursor < (await logs.cursor(shard, 'end'))) return true;
    }
    return false;
  }

  async #explain({ job, source }: Feeder): Promise<string> {
    const { catalog } = this.#services.store;
    const [own, other] = await Promise.all([this.#job, job].map(({ project }) => catalog.getProject(project)));
    if (own?.owner !== other?.owner) return 'A job of another account feeds the source, and is behind.';
    const isHeld = (await holdsOf(job, this.#services)).length > 0;
    const title = `${job.project}/${job.definition.name}`;
    const state =
      job.definition.type === 'ETL'
        ? `The transformation ${title} has not yet processed the events in "${source.logstore}".`
        : `The Scheduled SQL job ${title} has not yet run its windows for that time.`;
    return isHeld ? `${state} That job is held: fix it, or stop it to go on without its events.` : state;
  }

  /** An empty `message` deletes the record. */
  async #show({ run, since }: Barrier, message: string): Promise<void> {
    if (message === this.#shownMessage) return;
    const { records } = this.#services.store;
    const ref = stateKey(this.#job, 'wait');
    const wait = { scheduleTime: run.scheduleTime, since, message };
    if (message) await records.put([{ ...ref, value: { run: runOf(this.#job), wait } }]);
    else if (await records.get(ref)) await records.put([{ ...ref, value: null }]);
    this.#shownMessage = message;
  }
}

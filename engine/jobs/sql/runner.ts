import { addAbortListener } from 'node:events';
import type { SqlDefinition } from '../../protocol/jobs.ts';
import type { WireSqlHealth } from '../../protocol/scheduled-sql.ts';
import type { RecordChange } from '../../store/index.ts';
import { pause } from '../clock.ts';
import type { Job, Services } from '../types.ts';
import { Attempts } from './attempt.ts';
import { getSqlMetrics, hasProblem, summarizeHealth } from './health.ts';
import { History } from './history.ts';
import { createInstance, type Instance, Instances, isFinished } from './instances.ts';
import { LateScanner } from './late-scanner.ts';
import { findNextRun, type Plan, planOf } from './plan.ts';
import { pruneReplacements } from './replacement.ts';
import { Turns } from './turns.ts';
import { UpstreamGate } from './upstream.ts';
import { WindowIndex } from './window-index.ts';

const FIRST_PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 30_000;
/** How often the source is scanned for late events. It also bounds each sleep: timers stop while a laptop sleeps. */
const SCAN_INTERVAL_MILLISECONDS = 2000;
const UPSTREAM_POLL_MILLISECONDS = 250;
/** A window that keeps receiving late events runs again after 1 s, then twice as long each time, up to this. */
const MAX_RERUN_BACKOFF_MILLISECONDS = 60_000;
const PRUNE_INTERVAL_MILLISECONDS = 3_600_000;
/** A quicker instance is stored only once, with its rows. */
const SHOWN_AFTER_MILLISECONDS = 500;
const LATE_AFTER_SECONDS = 180;

/** All jobs' back-fills share one of the store's query threads, which leaves the others to punctual windows and users. */
const catchingUp = new Turns();

/** Runs one job's instances, one at a time. All that it knows is in the store, so another node can go on from it. */
export class SqlRunner {
  readonly #plan: Plan;
  readonly #instances: Instances;
  readonly #gate: UpstreamGate;
  readonly #windows = new WindowIndex();
  /** Schedule times of instances whose records have changed, or that an earlier run left unfinished. */
  readonly #touched = new Set<number>();
  /** By schedule time, the instances that count towards the job's health. */
  readonly #problems = new Map<number, Instance>();
  /** By schedule time, when a changed window may next be checked. */
  readonly #rerunTimes = new Map<number, number>();
  readonly #history = new History([]);
  #scanner: LateScanner | undefined;
  /** Undefined until an instance has ended. */
  #next: number | undefined;
  #scanTime = -Infinity;
  #pruneTime = -Infinity;
  /** Whether this runner has yet to start a new window. Its predecessor may have been stopped in that window. */
  #isFirstWindow = true;
  /** Whether the last step ran a new window. */
  #wasReady = false;
  #wake = () => {};
  #unwatch = () => {};
  private readonly job: Job<SqlDefinition>;
  private readonly services: Services;
  private readonly lost: AbortSignal;

  constructor(job: Job<SqlDefinition>, services: Services, lost: AbortSignal) {
    this.job = job;
    this.services = services;
    this.lost = lost;
    this.#plan = planOf(job.definition);
    this.#instances = new Instances(services.store.records, job);
    this.#gate = new UpstreamGate(job, services);
  }

  get isWaiting(): boolean {
    return this.#gate.isWaiting;
  }

  getHealth(): WireSqlHealth {
    return summarizeHealth(this.#problems.values());
  }

  /** Rejects if the store fails. `going` is called after each step that has worked. */
  async run(going: () => Promise<void>): Promise<void> {
    const listener = addAbortListener(this.lost, () => this.#wake());
    try {
      while (!this.lost.aborted) {
        const idleMilliseconds = await this.runStep();
        await going();
        if (idleMilliseconds <= 0 || this.#touched.size > 0 || this.lost.aborted) continue;
        const woken = new AbortController();
        this.#wake = () => woken.abort();
        await pause(idleMilliseconds, woken.signal);
      }
    } finally {
      listener[Symbol.dispose]();
      this.close();
    }
  }

  /**
   * Runs at most one retry, one window with late events and one new window, so that none of these starves the others.
   * Returns the milliseconds until there may be more to do. Call `close` after the last step.
   */
  async runStep(): Promise<number> {
    const scanner = this.#scanner ?? (await this.#open());
    const hasRetried = await this.#runRetry();
    await this.#removeExpired();
    const run = findNextRun(this.job, this.#plan, this.#next);
    const dueMilliseconds = run ? run.startTime * 1000 - Date.now() : Infinity;
    const isReady = run !== undefined && dueMilliseconds <= 0 && (await this.#gate.isReady(run));
    // A scan just before a window runs passes the events that the window reads, so they do not look late afterwards.
    const endsIdleTime = isReady && !this.#wasReady;
    this.#wasReady = isReady;
    if (!scanner.hasPosition || endsIdleTime || Math.abs(Date.now() - this.#scanTime) >= SCAN_INTERVAL_MILLISECONDS) {
      await scanner.scan(this.#next, this.lost);
      this.#scanTime = Date.now();
    }
    if (isReady) {
      await this.#finish(createInstance(run));
      this.#isFirstWindow = false;
    }
    const hasRerun = await this.#runChangedWindow(scanner);
    if (hasRetried || isReady || hasRerun) return 0;
    return dueMilliseconds <= 0 ? UPSTREAM_POLL_MILLISECONDS : Math.min(dueMilliseconds, SCAN_INTERVAL_MILLISECONDS);
  }

  close(): void {
    this.#unwatch();
    this.#scanner?.close();
    getSqlMetrics(this.services).runners.delete(this);
  }

  async #open(): Promise<LateScanner> {
    const { job, services } = this;
    this.#unwatch = this.#instances.watch((scheduleTime) => {
      this.#touched.add(scheduleTime);
      this.#wake();
    });
    const stored = await this.#instances.list();
    for (const instance of stored.toSorted((a, b) => a.updateTime - b.updateTime)) {
      this.#track(instance);
      if (!isFinished(instance)) this.#touched.add(instance.scheduleTime);
    }
    this.#next = await this.#instances.next();
    const last = stored.at(-1);
    this.#scanner = new LateScanner({
      job,
      store: services.store,
      schedule: this.#plan.schedule,
      windows: this.#windows,
      lastRunTime: last && Math.floor(last.createTime / 1000),
    });
    await this.#scanner.open();
    getSqlMetrics(services).runners.add(this);
    return this.#scanner;
  }

  #track(instance: Instance): void {
    this.#history.note(instance);
    this.#windows.add(instance);
    if (hasProblem(instance)) this.#problems.set(instance.scheduleTime, instance);
    else this.#problems.delete(instance.scheduleTime);
  }

  /** Returns whether an instance was waiting to run. */
  async #runRetry(): Promise<boolean> {
    for (const scheduleTime of this.#touched) {
      this.#touched.delete(scheduleTime);
      const instance = await this.#instances.get(scheduleTime);
      if (!instance) continue;
      this.#track(instance);
      if (isFinished(instance)) continue;
      await this.#finish(instance);
      return true;
    }
    return false;
  }

  async #removeExpired(): Promise<void> {
    const { store } = this.services;
    const expired = this.#history.takeExpired(Date.now());
    for (const scheduleTime of expired) {
      this.#windows.delete(scheduleTime);
      this.#problems.delete(scheduleTime);
    }
    if (expired.length > 0) await store.records.put(expired.map((time) => this.#instances.removing(time)));
    if (Date.now() - this.#pruneTime < PRUNE_INTERVAL_MILLISECONDS) return;
    this.#pruneTime = Date.now();
    await pruneReplacements(store, this.job.definition.configuration.destProject);
  }

  /** Returns whether a window was due whose source had changed. */
  async #runChangedWindow({ changes }: LateScanner): Promise<boolean> {
    for (const [scheduleTime, change] of changes) {
      if ((this.#rerunTimes.get(scheduleTime) ?? 0) > Date.now()) continue;
      this.#rerunTimes.delete(scheduleTime);
      const stored = await this.#instances.get(scheduleTime);
      const backoff = Math.min(1000 * (2 ** (stored?.rerunCount ?? 0) - 1), MAX_RERUN_BACKOFF_MILLISECONDS);
      if (stored && stored.updateTime + backoff > Date.now()) {
        this.#rerunTimes.set(scheduleTime, Math.min(stored.updateTime, Date.now()) + backoff);
        continue;
      }
      await this.#instances.update(scheduleTime, (old) => {
        // A failed instance is reported already, and one that waits for a retry will see the change.
        if (old && old.state !== 'SUCCEEDED') return old;
        const instance = old ?? { ...createInstance(this.#plan.schedule.at(scheduleTime)), isRecreated: true };
        const rerunCount = (instance.rerunCount ?? 0) + 1;
        return { ...instance, state: 'STARTING', trigger: { kind: 'source', ...change }, rerunCount };
      });
      changes.delete(scheduleTime);
      const instance = await this.#instances.get(scheduleTime);
      if (instance && !isFinished(instance)) await this.#finish(instance);
      return true;
    }
    return false;
  }

  /** Takes an instance to its end, unless the duty is lost. */
  async #finish(waiting: Instance): Promise<void> {
    const { job, services, lost } = this;
    const isLate = Date.now() / 1000 - waiting.scheduleTime > LATE_AFTER_SECONDS;
    const endTurn = isLate ? await catchingUp.take(lost) : undefined;
    const attempts = new Attempts(job, services, this.#plan, lost);
    const { outcomes } = getSqlMetrics(services);
    let instance = waiting;
    try {
      for (let retries = 0; ; retries++) {
        instance = await this.#attempt(instance, attempts, endTurn);
        if (instance.state === 'SUCCEEDED') outcomes.succeeded++;
        if (instance.state === 'SUCCEEDED' || lost.aborted) break;
        if (retries < this.#plan.retries && !attempts.signal.aborted) {
          await this.#save(instance);
          this.#track(instance);
          await pause(Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** retries, LONGEST_PAUSE_MILLISECONDS), attempts.signal);
          if (lost.aborted) break;
          if (!attempts.signal.aborted) continue;
        }
        instance = { ...instance, state: 'FAILED', updateTime: Date.now() };
        await this.#save(instance);
        outcomes.failed++;
        services.warn(
          job,
          `The instance of ${new Date(instance.scheduleTime * 1000).toISOString()} failed. ${instance.error?.message}`,
        );
        break;
      }
    } finally {
      endTurn?.();
      attempts.dispose();
    }
    this.#track(instance);
  }

  /** Gives the instance as succeeded and stored, or as waiting for a retry and not yet stored. */
  async #attempt(waiting: Instance, attempts: Attempts, onQueried?: () => void): Promise<Instance> {
    const [beginTime, updateTime] = [Date.now(), Date.now()];
    const running: Instance = { ...waiting, state: 'RUNNING', attempts: waiting.attempts + 1, beginTime, updateTime };
    // If this cannot be stored, the instance's end will say why.
    const showing = setTimeout(() => this.#save(running).catch(() => {}), SHOWN_AFTER_MILLISECONDS);
    let succeeded = running;
    const createRecords = (changes: Partial<Instance>) => {
      clearTimeout(showing);
      succeeded = {
        ...running,
        ...changes,
        state: 'SUCCEEDED',
        error: undefined,
        trigger: undefined,
        updateTime: Date.now(),
      };
      return this.#saving(succeeded);
    };
    const mayHaveOrphanRows = this.services.store.work.isShared && (waiting.attempts > 0 || this.#isFirstWindow);
    try {
      await attempts.make(running, { createRecords, onQueried, mayHaveOrphanRows });
      return succeeded;
    } catch (error) {
      return { ...running, state: 'STARTING', error: attempts.explain(error), updateTime: Date.now() };
    } finally {
      clearTimeout(showing);
    }
  }

  #save(instance: Instance): Promise<void> {
    return this.services.store.records.put(this.#saving(instance));
  }

  /**
   * Progress passes an instance only at its end, as a cluster may store one record and not the other.
   * If these are not stored, the instance gets another end, or the next run reads its progress from the store.
   */
  #saving(instance: Instance): RecordChange[] {
    if (!isFinished(instance)) return [this.#instances.saving(instance)];
    this.#next = Math.max(this.#next ?? 0, instance.scheduleTime + 1);
    return [this.#instances.saving(instance), this.#instances.advancing(this.#next)];
  }
}

/** Whether a runner would find nothing more to run. */
export async function hasFinished(job: Job<SqlDefinition>, { store }: Services): Promise<boolean> {
  if (!job.definition.configuration.toTime) return false;
  const instances = new Instances(store.records, job);
  if (findNextRun(job, planOf(job.definition), await instances.next())) return false;
  return (await instances.list()).every(isFinished);
}

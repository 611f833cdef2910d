import { addLedger } from '../../runtime/ledger.ts';
import { nowInSeconds } from '../clock.ts';
import { type Alongside, Delivery, type Outlet } from '../delivery.ts';
import { diagnosticsWrite, reportHold } from '../diagnostics.ts';
import { addLoss, createLossWrites, logLoss } from '../expired-events.ts';
import { Holder } from '../holds.ts';
import { ensureInternal, failedStoreOf } from '../internal.ts';
import type { Services } from '../types.ts';
import { ahead } from './ahead.ts';
import { Batch } from './batch.ts';
import { dropsMissing } from './definition.ts';
import type { BudgetAccount, OutputBudget } from './output-budget.ts';
import { type EtlJob, type Progress, progressOf, type Track } from './progress.ts';
import { type Bounds, Reader } from './reader.ts';
import type { Script } from './script.ts';
import type { ExpiredSpan, Position, Slice } from './slice.ts';
import { Counter, diagnosticsOf } from './tally.ts';
import { transformAll } from './transform-slice.ts';
import type { Input } from './transformer.ts';
import { createWithdrawalWrites } from './withdrawals.ts';

/** The least time between a lane's diagnostics. */
const REPORT_MILLISECONDS = 3000;
/** A tally has the time of its first event, so an older one takes no more events. */
const MAX_TALLY_AGE_SECONDS = 10;
/** A batch takes no more events once its outputs are this many times `sliceBytes`. */
const MAX_OUTPUT_RATIO = 4;

/** What the lanes of one job share on a node. */
export interface Workplace {
  job: EtlJob;
  services: Services;
  script: Script;
  budget: OutputBudget;
  sourceCreateTime: number;
  /** How much each lane reads at a time. */
  sliceBytes: number;
  failedRetentionDays: number;
  /** Rejects unless the source is still the logstore that the run began with. */
  checkSource(): Promise<void>;
  /** Rejects unless the job may read its source. */
  checkRights(): Promise<void>;
}

interface Course {
  track: Track;
  bounds: Bounds;
  /** Gives the events as they were in the source. */
  restore?: (slice: Slice) => Slice;
}

interface Commit extends Required<Alongside> {
  /** Call it once all is stored. */
  done(): void;
}

/** Reads, transforms and delivers one track, in order. The three overlap, and each is held until it works. */
export class Lane {
  readonly #holders: Record<'read' | 'rules' | 'write', Holder>;
  readonly #account: BudgetAccount;
  #progress: Progress = { position: { cursor: 0, skip: 0 }, finished: false };
  #reportedAt = -Infinity;
  private readonly place: Workplace;
  private readonly course: Course;
  private readonly signal: AbortSignal;

  constructor(place: Workplace, course: Course, signal: AbortSignal) {
    this.place = place;
    this.course = course;
    this.signal = signal;
    this.#account = place.budget.openAccount();
    const { job, services } = place;
    const { name } = course.track;
    const shard = name === 'replay' ? undefined : name;
    const holder = (step: string) =>
      new Holder(job, services, {
        slot: `${name}/${step}`,
        shard,
        onHold: (hold) => reportHold(job, services, hold),
      });
    this.#holders = { read: holder('read'), rules: holder('rules'), write: holder('write') };
  }

  /** Ends at the end of its bounds, or when the signal fires. */
  async run(): Promise<void> {
    const { signal, course, place } = this;
    const { store } = place.services;
    const { read, write } = this.#holders;
    try {
      const { fromTime, fromCursor } = course.bounds;
      this.#progress = await read.retry(signal, () => progressOf(store, course.track, fromTime, fromCursor));
      if (this.#progress.finished) return;
      const reader = new Reader(
        store.logs,
        course.track.shard,
        this.#progress.position,
        course.bounds,
        place.sliceBytes,
      );
      for await (const item of ahead(this.#transformed(ahead(this.#slices(reader), signal)), signal)) {
        if (item instanceof Batch) await this.#deliver(item);
        else if ('eventCount' in item) await write.retry(signal, () => this.#skipExpired(item));
        else if (this.#hasNews(item))
          await write.retry(signal, () => this.#save({ ...this.#progress, position: item }));
      }
      const finished = course.track.name !== 'replay';
      await write.retry(signal, () => this.#save({ ...this.#progress, finished }, true));
    } catch (error) {
      if (!signal.aborted) throw error;
      await this.#reportLast().catch(() => {});
    } finally {
      this.#account.close();
    }
  }

  async *#slices(reader: Reader): AsyncGenerator<Slice> {
    const { signal, place } = this;
    const { records } = place.services.store;
    // Any write will do: it is stored after those that were made before it.
    const barrier = () => records.put([{ project: place.job.project, key: 'barrier', value: null }]);
    while (!reader.finished) {
      const slice = await this.#holders.read.retry(signal, async () => {
        await place.checkSource();
        await place.checkRights();
        return reader.next(barrier);
      });
      yield this.course.restore?.(slice) ?? slice;
      if (slice.groups.length === 0 && !reader.finished) await reader.wait(signal);
    }
  }

  /** A slice with no events gives just its position. */
  async *#transformed(slices: AsyncIterable<Slice>): AsyncGenerator<Batch | Position | ExpiredSpan> {
    const { signal } = this;
    const { script, job, sliceBytes, checkSource } = this.place;
    const transform = (pack: () => Input[]) =>
      this.#holders.rules.retry(signal, () =>
        this.#account
          .produce(signal, () => script.transform(pack, MAX_OUTPUT_RATIO * sliceBytes))
          .catch(async (error: unknown) => {
            await checkSource();
            throw error;
          }),
      );
    for await (const slice of slices) {
      if (slice.expired) yield slice.expired;
      if (slice.groups.length === 0) yield slice.end;
      for await (const [part, result] of transformAll(slice, transform)) yield new Batch(part, result, job);
    }
  }

  async #deliver(batch: Batch): Promise<void> {
    const { job, services, checkSource } = this.place;
    const delivery = new Delivery(job, services, batch.createParcels(), dropsMissing(job.definition.configuration), {
      hasCopies: batch.hasCopies,
      fail(errorMessages) {
        batch.failEvents(errorMessages);
        return batch.createParcels();
      },
    });
    let commit: Commit | undefined;
    await this.#holders.write.retry(this.signal, async () => {
      try {
        const { unreported } = this.#progress;
        if (unreported && nowInSeconds() - (unreported.time ?? 0) > MAX_TALLY_AGE_SECONDS)
          await this.#save(this.#progress, true);
        await delivery.attempt(this.signal, async () => {
          commit = await this.#createBatchCommit(batch, delivery.dropped);
          return commit;
        });
      } catch (error) {
        this.#account.block();
        // The reader, which waits for this batch, cannot notice that the source was deleted.
        await checkSource();
        // What went before must not wait for the hold to end.
        if (this.#hasNews(this.#progress.position)) await this.#save(this.#progress);
        throw error;
      }
    });
    commit?.done();
    batch.releaseOutputs();
    this.#account.release(batch.byteCount);
  }

  /** Creates what is stored with a batch's outputs: its failed events, its counts and the checkpoint. */
  async #createBatchCommit(batch: Batch, droppedOutlets: ReadonlySet<Outlet>): Promise<Commit> {
    const { job, services, failedRetentionDays, sourceCreateTime, checkSource } = this.place;
    const { store, totals } = services;
    const { name } = this.course.track;
    const isReplay = name === 'replay';
    await checkSource();
    const counter = new Counter(this.#progress.unreported);
    const sourceShard = isReplay ? undefined : { createTime: sourceCreateTime, shard: name };
    const { ledger, failedGroups } = batch.count(counter, droppedOutlets, sourceShard);
    if (failedGroups.length > 0) await ensureInternal(store, failedStoreOf(job), failedRetentionDays);
    // A replay reports at once, so that an event's new outcome is stored with the withdrawal of its failure.
    const commit = this.#commitOf({ position: batch.slice.end, finished: false, unreported: counter.tally }, isReplay);
    return {
      ...commit,
      writes: [
        ...failedGroups.map((group) => ({ ...failedStoreOf(job), group })),
        ...(isReplay ? createWithdrawalWrites(job, store.work.node, batch.earlierFailures) : []),
        ...commit.writes,
      ],
      done() {
        commit.done();
        addLedger(totals.events, isReplay ? { ...ledger, read: 0, failed: 0 } : ledger);
        if (isReplay) totals.recoveredEventCount += ledger.read - ledger.failed;
      },
    };
  }

  async #skipExpired({ eventCount, end }: ExpiredSpan): Promise<void> {
    const { job, services, checkSource } = this.place;
    const { shard } = this.course.track.shard;
    await checkSource();
    const { writes, checkpoints, records, done } = this.#commitOf({ ...this.#progress, position: end });
    const loss = await addLoss(services.store, job, shard, eventCount);
    const lossWrites = createLossWrites(job, services, shard, eventCount);
    await services.store.logs.append([...writes, ...lossWrites], checkpoints, [...records, loss]);
    done();
    logLoss(job, services, eventCount);
  }

  get #isReportDue(): boolean {
    return performance.now() - this.#reportedAt >= REPORT_MILLISECONDS;
  }

  #hasNews({ cursor }: Position): boolean {
    const { position, unreported } = this.#progress;
    return cursor !== position.cursor || (unreported !== undefined && this.#isReportDue);
  }

  /** What stores some progress, and its diagnostics if they are due. */
  #commitOf(given: Progress, mustReport = false): Commit {
    const { job, services } = this.place;
    const { name, shard, consumer, record } = this.course.track;
    const told = mustReport || this.#isReportDue ? given.unreported : undefined;
    const progress = told ? { ...given, unreported: undefined } : given;
    return {
      writes: told ? [diagnosticsWrite(job, services.store.work.node, name, diagnosticsOf(told), told.time)] : [],
      checkpoints: [{ ...shard, consumer, cursor: progress.position.cursor }],
      records: [{ ...record, value: progress }],
      done: () => {
        this.#progress = progress;
        if (told) this.#reportedAt = performance.now();
      },
    };
  }

  async #save(progress: Progress, mustReport = false): Promise<void> {
    await this.place.checkSource();
    const { writes, checkpoints, records, done } = this.#commitOf(progress, mustReport);
    await this.place.services.store.logs.append(writes, checkpoints, records);
    done();
  }

  /** Leaves the checkpoint alone, which may be another node's by now. */
  async #reportLast(): Promise<void> {
    if (!this.#progress.unreported) return;
    const { writes, records } = this.#commitOf(this.#progress, true);
    await this.place.services.store.logs.append(writes, [], records);
  }
}

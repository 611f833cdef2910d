import { type Instance, KEPT_MILLISECONDS } from './instances.ts';

/** Seven days of one-minute windows. */
const MOST_KEPT = 10_080;

/** Knows which finished instances to forget. The failed and late are counted apart, so a back-fill cannot push them out. */
export class History {
  /** Update times by schedule time, oldest update first. */
  readonly #succeeded = new Map<number, number>();
  readonly #failed = new Map<number, number>();

  constructor(instances: readonly Instance[]) {
    for (const instance of instances.toSorted((a, b) => a.updateTime - b.updateTime)) this.note(instance);
  }

  note({ scheduleTime, updateTime, state, late }: Instance): void {
    this.#succeeded.delete(scheduleTime);
    this.#failed.delete(scheduleTime);
    if (state === 'SUCCEEDED') (late ? this.#failed : this.#succeeded).set(scheduleTime, updateTime);
    if (state === 'FAILED') this.#failed.set(scheduleTime, updateTime);
  }

  /** Gives the schedule times of those that are too old or too many, once. */
  takeExpired(now: number): number[] {
    const expired: number[] = [];
    for (const kept of [this.#succeeded, this.#failed]) {
      for (const [scheduleTime, updateTime] of kept) {
        if (kept.size <= MOST_KEPT && updateTime > now - KEPT_MILLISECONDS) break;
        kept.delete(scheduleTime);
        expired.push(scheduleTime);
      }
    }
    return expired;
  }
}

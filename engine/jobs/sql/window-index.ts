import type { TimeRange } from '../../store/index.ts';

interface Window extends TimeRange {
  scheduleTime: number;
}

/** Finds instances by log time. It uses their stored windows, because an update may have changed the schedule. */
export class WindowIndex {
  /** Sorted by `from`. */
  readonly #windows: Window[] = [];
  readonly #byScheduleTime = new Map<number, Window>();
  #maxSpan = 0;
  #endTime = 0;

  /** The latest end of any window that was added. */
  get endTime(): number {
    return this.#endTime;
  }

  add({ scheduleTime, from, to }: Window): void {
    if (this.#byScheduleTime.has(scheduleTime)) return;
    const window = { scheduleTime, from, to };
    this.#byScheduleTime.set(scheduleTime, window);
    this.#windows.splice(this.#findFirstFrom(from + 1), 0, window);
    this.#maxSpan = Math.max(this.#maxSpan, to - from);
    this.#endTime = Math.max(this.#endTime, to);
  }

  delete(scheduleTime: number): void {
    const window = this.#byScheduleTime.get(scheduleTime);
    if (!window) return;
    this.#byScheduleTime.delete(scheduleTime);
    this.#windows.splice(this.#windows.indexOf(window, this.#findFirstFrom(window.from)), 1);
  }

  /** Returns the schedule times of the windows that overlap `range`. */
  findOverlapping(range: TimeRange): number[] {
    return this.#windows
      .slice(this.#findFirstFrom(range.from - this.#maxSpan + 1), this.#findFirstFrom(range.to))
      .filter(({ to }) => to > range.from)
      .map(({ scheduleTime }) => scheduleTime);
  }

  /** Returns the index of the first window that starts at or after `time`. */
  #findFirstFrom(time: number): number {
    let [low, high] = [0, this.#windows.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#windows[middle] as Window).from < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

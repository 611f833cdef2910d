import type { LogEvent } from './event.ts';
import { Field } from './field.ts';
import type { SuspectValueCode } from './suspect-values.ts';

/** Allows for clock skew. A wrong zone is off by 30 minutes or more. */
const TOLERANCE_SECONDS = 15 * 60;
/** As seconds, the year 5138; as milliseconds, 1973. */
const MIN_MILLISECONDS = 1e11;

/** Finds a `__time__` in the future. It reads the clock only for a time later than the last limit. */
export class FutureTimeDetector {
  readonly #field = new Field('__time__');
  readonly #getNow: () => number;
  #limitSeconds = 0;
  /** The integer part of `#limitSeconds`. */
  #limitText = '';

  constructor(getNow: () => number) {
    this.#getNow = getNow;
  }

  detect(event: LogEvent): SuspectValueCode | undefined {
    const text = event.get(this.#field);
    if (text === undefined) return undefined;
    // Integers of equal length sort as text does, and this comparison costs far less than `Number`.
    if (text.length === this.#limitText.length && text <= this.#limitText) return undefined;
    const seconds = Number(text);
    if (!(seconds > this.#limitSeconds)) return undefined;
    // A preview's clock is frozen, while a tail goes on adding current events.
    this.#limitSeconds = Math.max(this.#getNow(), Date.now()) / 1000 + TOLERANCE_SECONDS;
    this.#limitText = String(Math.floor(this.#limitSeconds));
    if (seconds <= this.#limitSeconds) return undefined;
    return seconds >= MIN_MILLISECONDS ? 'time-in-milliseconds' : 'future-time';
  }
}

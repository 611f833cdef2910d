import { PyError } from '../errors.ts';
import { repr } from '../repr.ts';
import { DAY, HOUR, MINUTE, twoDigits } from './calendar.ts';

/** How far a zone's clocks are from UTC for a stretch of time. */
export interface Offset {
  /** East of UTC. */
  readonly seconds: number;
  /** What `%Z` prints. */
  readonly name: string;
  readonly zone: Zone;
}

/** Python's `tzinfo`. Times are seconds since 1970, on the UTC clock for an instant and on the zone's for a wall time. */
export interface Zone {
  atInstant(instant: number): Offset;
  /** A time that is skipped or repeated takes the offset from before the change, as with Python's `fold=0`. */
  atWall(wall: number): Offset;
  repr(): string;
}

/** Such as `+08:00`; seconds follow only if there are any. */
export function offsetText(seconds: number, separator: string): string {
  const size = Math.abs(seconds);
  const hours = twoDigits(Math.floor(size / HOUR));
  const minutes = twoDigits(Math.floor((size % HOUR) / MINUTE));
  const rest = size % MINUTE ? separator + twoDigits(size % MINUTE) : '';
  return `${seconds < 0 ? '-' : '+'}${hours}${separator}${minutes}${rest}`;
}

/** Python's `timezone`: a zone with one offset. */
export class FixedOffset implements Offset, Zone {
  readonly seconds: number;
  /** Made from the offset if omitted. dateutil's offsets have an empty one. */
  private readonly label: string | undefined;

  constructor(seconds: number, label?: string) {
    this.seconds = seconds;
    this.label = label;
    if (Math.abs(seconds) >= DAY) throw new PyError('an offset from UTC must be less than 24 hours');
  }

  get name(): string {
    return this.label ?? (this.seconds ? `UTC${offsetText(this.seconds, ':')}` : 'UTC');
  }

  get zone(): Zone {
    return this;
  }

  atInstant(): Offset {
    return this;
  }

  atWall(): Offset {
    return this;
  }

  repr(): string {
    const { seconds, label } = this;
    if (seconds === 0 && label === undefined) return 'datetime.timezone.utc';
    const delta = seconds < 0 ? `days=-1, seconds=${seconds + DAY}` : seconds && `seconds=${seconds}`;
    return `datetime.timezone(datetime.timedelta(${delta})${label ? `, ${repr(label)}` : ''})`;
  }
}

export const UTC = new FixedOffset(0);

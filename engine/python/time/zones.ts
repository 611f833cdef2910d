import type { MomentZone } from 'moment-timezone';
import { PatternError } from '../errors.ts';
import { Library } from '../library.ts';
import { brief, repr } from '../repr.ts';
import { likelyTypoOf } from '../typo.ts';
import { CYCLE_DAYS, DAY, epochDayOf, MINUTE } from './calendar.ts';
import { type Offset, UTC, type Zone } from './offset.ts';

/** The data lists changes up to 2499. Rules stay the same from then on, so a later time is looked up whole cycles earlier. */
const END_OF_DATA = epochDayOf(2499, 1, 1) * DAY;
const CYCLE = CYCLE_DAYS * DAY;

class NamedZone implements Zone {
  readonly #name: string;
  readonly #offsets: readonly Offset[];
  /** When each offset ends, in UTC and on the clock. The last never does. */
  readonly #instantEnds: readonly number[];
  readonly #wallEnds: readonly number[];

  constructor({ name, abbrs, offsets: minutesWest, untils }: MomentZone) {
    const seconds = minutesWest.map((minutes) => 0 - Math.round(minutes * MINUTE));
    this.#name = name;
    this.#offsets = seconds.map((seconds, at) => ({ seconds, name: abbrs[at] ?? '', zone: this }));
    this.#instantEnds = untils.map((milliseconds) => Math.round(milliseconds / 1000));
    this.#wallEnds = this.#instantEnds.map((end, at) => end + Math.max(...seconds.slice(at, at + 2)));
  }

  atInstant(instant: number): Offset {
    return this.#find(this.#instantEnds, instant);
  }

  atWall(wall: number): Offset {
    return this.#find(this.#wallEnds, wall);
  }

  repr(): string {
    return `zoneinfo.ZoneInfo(key=${repr(this.#name)})`;
  }

  #find(ends: readonly number[], time: number): Offset {
    const listed = time < END_OF_DATA ? time : END_OF_DATA - CYCLE + ((time - END_OF_DATA) % CYCLE);
    let low = 0;
    for (let high = ends.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (listed < (ends[middle] ?? Infinity)) high = middle;
      else low = middle + 1;
    }
    return this.#offsets[low] ?? UTC;
  }
}

function unknownZone(name: string, names: readonly string[]): PatternError {
  const short = name.slice(0, 100);
  const city = `/${short.toLowerCase().replaceAll(' ', '_').split('/').at(-1)}`;
  const replacement = names.find((known) => known.toLowerCase().endsWith(city)) ?? likelyTypoOf(short, names);
  // An offset such as UTC+8 is near GMT+0 and UTC in spelling only.
  if (!replacement || /\d/.test(short))
    return new PatternError(`there is no time zone ${brief(name)}; use an IANA name, such as Asia/Shanghai or UTC`);
  const fault = { span: { from: 0, to: name.length }, replacement };
  return new PatternError(`there is no time zone ${brief(name)}. Did you mean ${repr(replacement)}?`, fault);
}

/**
 * Finds an IANA zone by its name, in any case.
 *
 * `Temporal` cannot replace moment-timezone here: it has no zone abbreviations, which `%Z` and `tzname` print, and
 * `Intl` gives `GMT+2` for `CEST`. Its rules would also vary with the host's ICU data.
 */
export const zones = new Library<(name: string) => Zone>(async () => {
  const { tz } = (await import('moment-timezone')).default;
  const names = tz.names();
  const lowerCaseNames = new Set(names.map((name) => name.toLowerCase()));
  const opened = new Map<string, Zone>();
  return (name) => {
    const key = name.toLowerCase();
    const known = opened.get(key);
    if (known) return known;
    const data = lowerCaseNames.has(key) && tz.zone(key);
    if (!data) throw unknownZone(name, names);
    const zone = new NamedZone(data);
    opened.set(data.name.toLowerCase(), zone);
    return zone;
  };
});

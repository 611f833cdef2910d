import type { TimeRange } from '../../store/index.ts';
import { invalid, QueryError } from '../errors.ts';
import type { Execution } from '../execution.ts';
import { MAX_ROWS } from '../limits.ts';
import type { Call } from './call.ts';
import { clause } from './expression.ts';
import { formatted } from './functions/time-format.ts';
import type { Column, Relation, Translation } from './translation.ts';
import { isNumber, literal, type Value, varchar } from './value.ts';
import { computeWide, toWide } from './wide-number.ts';
import { wallClock, zoneOf } from './zone.ts';

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };
const PADDINGS = ['0', 'null', 'last', 'next', 'avg'] as const;

/** Clients that set no end send the greatest time of 32 bits, signed or not. */
const MIN_OPEN_END = 2 ** 31 - 1;

/** Moves a start of 0 to the first event, and an open end to just after the last. With no events, such a range is empty. */
export async function findSeriesRange(execution: Execution, { from, to }: TimeRange): Promise<TimeRange> {
  if (from > 0 && to < MIN_OPEN_END) return { from, to };
  const [[first = null, last = null] = []] = await execution.rows(
    `SELECT min(__time__), max(__time__) FROM (${execution.session.relation}) WHERE __time__ >= ${from}`,
  );
  if (first === null) return { from: 0, to: 0 };
  return { from: from || Number(first), to: to < MIN_OPEN_END ? to : Number(last) + 1 };
}

/** A call of `time_series`: a key of the group, whose missing values are added afterwards. */
export class TimeSeries {
  readonly #translation: Translation;
  readonly #call: Call;
  readonly #width: number;

  constructor(translation: Translation, call: Call) {
    this.#translation = translation;
    this.#call = call;
    const [, count, unit = ''] = /^(\d{1,9})([smhd])$/.exec(call.constantText(1)) ?? [];
    this.#width = Number(count) * (UNIT_SECONDS[unit] ?? 0);
    if (!(this.#width > 0)) throw invalid("The window of time_series is a number and s, m, h or d, such as '5m'.");
    const { from, to } = translation.seriesRange;
    if ((to - from) / this.#width > MAX_ROWS) {
      throw new QueryError(
        'limit',
        `time_series would make over ${MAX_ROWS} windows of ${call.constantText(1)} between __time__ ${from} and ${to}. Widen them, or narrow the time range.`,
      );
    }
  }

  get key(): Value {
    const seconds = `epoch(${this.#call.time(0).sql})`;
    return varchar(this.#label(`CAST(floor(${seconds} / ${this.#width}) AS BIGINT) * ${this.#width}`));
  }

  #label(start: string): string {
    const zone = zoneOf(this.#translation, this.#call.time(0).type);
    return formatted(wallClock(`epoch_ms(${start} * 1000)`, zone), this.#call.constantText(2));
  }

  /** Adds a row for each window of the range that has none, for each combination of the `kept` columns. */
  pad({ sql, columns }: Relation, label: Column, kept: Column[]): string {
    const { from, to } = this.#translation.seriesRange;
    const starts = `SELECT unnest(range(${from - (from % this.#width)}, ${to}, ${this.#width})) AS start`;
    const windows = `SELECT ${this.#label('start')} AS ${label.sql}, min(start) AS start FROM (${starts}) GROUP BY 1`;
    const keptNames = kept.map((column) => column.sql);
    const grid =
      kept.length > 0 ? `SELECT * FROM (${windows}), (SELECT DISTINCT ${keptNames.join(', ')} FROM (${sql}))` : windows;
    const keys = [label.sql, ...keptNames];
    const items = columns.map((column) => {
      const name = column.sql;
      if (keys.includes(name)) return `coalesce(found.${name}, grid.${name}) AS ${name}`;
      return `CASE WHEN found.present THEN found.${name} ELSE ${this.#filler(column, keptNames)} END AS ${name}`;
    });
    const on = keys.map((name) => `grid.${name} IS NOT DISTINCT FROM found.${name}`).join(' AND ');
    return `SELECT ${items.join(', ')} FROM (${grid}) AS grid FULL JOIN (SELECT *, true AS present FROM (${sql})) AS found ON ${on} ORDER BY grid.start`;
  }

  #filler({ sql, type }: Column, kept: string[]): string {
    const nearest = (direction: string) =>
      `last_value(found.${sql} IGNORE NULLS) OVER (${clause(
        'PARTITION BY',
        kept.map((name) => `grid.${name}`),
      )} ORDER BY grid.start ${direction} ROWS UNBOUNDED PRECEDING)`;
    const padding = this.#call.choice(3, PADDINGS);
    if (padding === 'last' || padding === 'next') return nearest(padding === 'last' ? 'ASC' : 'DESC');
    if (padding === 'null' || !isNumber(type)) return 'NULL';
    if (type.kind === 'wide') {
      if (padding === '0') return toWide(this.#translation, literal(0n)).sql;
      return computeWide(this.#translation, [nearest('ASC'), nearest('DESC')], type.integers, ([last, next], kind) =>
        kind === 'double' ? `(${last} + ${next}) / 2` : type.integers === 'all' ? `(${last} + ${next}) // 2` : 'NULL',
      ).sql;
    }
    return padding === '0' ? '0' : `(${nearest('ASC')} + ${nearest('DESC')}) ${type.kind === 'bigint' ? '//' : '/'} 2`;
  }
}

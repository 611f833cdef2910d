import { z } from 'zod';
import { DIAGNOSTIC_EVENTS as EVENTS } from '../../protocol/jobs.ts';
import { reasonOf } from '../../runner/problems.ts';
import { addLedger, emptyLedger, type Ledger } from '../../runtime/ledger.ts';
import type { LogstoreRef } from '../../store/types.ts';
import { nowInSeconds } from '../clock.ts';
import type { Diagnostic } from '../diagnostics.ts';
import type { Reason } from './transformer.ts';

/** Of one report. Further reasons are counted by their line, and at twice as many, all together. */
const MOST_PROBLEMS = 20;
/** Of one report. Further logstores are counted by their target. */
const MOST_DESTINATIONS = 100;
const OTHER_REASONS = 'Other reasons';

export interface Problem extends Reason {
  level: 'WARNING' | 'ERROR';
}

const destinationSchema = z.object({
  target: z.string(),
  targetProject: z.string(),
  targetLogstore: z.string(),
  targetDelivered: z.int(),
});

const problemSchema = z.object({
  level: z.enum(['WARNING', 'ERROR']),
  line: z.int().optional(),
  reason: z.string(),
  message: z.string(),
  count: z.int(),
});

/** Counts that no diagnostic holds yet. They are stored with each checkpoint, so that none is lost or told twice. */
export const tallySchema = z.object({
  /** When its first event was counted. */
  time: z.int().optional(),
  ledger: z.object({ read: z.int(), copies: z.int(), delivered: z.int(), dropped: z.int(), failed: z.int() }),
  lag: z.number(),
  /** Both are lists of a key and what is counted under it. */
  destinations: z.array(z.tuple([z.string(), destinationSchema])),
  problems: z.array(z.tuple([z.string(), problemSchema])),
});

export type Tally = z.infer<typeof tallySchema>;

/** Adds to a copy of a tally. */
export class Counter {
  /** The `__time__` that the tally's diagnostics will have. */
  readonly time: number;
  readonly #ledger: Ledger;
  readonly #destinations: Map<string, Tally['destinations'][number][1]>;
  readonly #problems: Map<string, Tally['problems'][number][1]>;
  #lag: number;

  constructor(before: Tally | undefined) {
    const copy = structuredClone(before);
    this.time = copy?.time ?? nowInSeconds();
    this.#ledger = copy?.ledger ?? emptyLedger();
    this.#lag = copy?.lag ?? 0;
    this.#destinations = new Map(copy?.destinations);
    this.#problems = new Map(copy?.problems);
  }

  /** Undefined if there is nothing to tell. */
  get tally(): Tally | undefined {
    if (this.#ledger.read === 0) return undefined;
    return {
      time: this.time,
      ledger: this.#ledger,
      lag: this.#lag,
      destinations: [...this.#destinations],
      problems: [...this.#problems],
    };
  }

  events(ledger: Ledger, lag: number): void {
    addLedger(this.#ledger, ledger);
    this.#lag = lag;
  }

  /** `target` is empty for a destination that the rules name without one. */
  delivered(target: string, place: LogstoreRef, count: number): void {
    const keyOf = ({ project, logstore }: LogstoreRef) => `${project}/${logstore}/${target}`;
    const fits = this.#destinations.has(keyOf(place)) || this.#destinations.size < MOST_DESTINATIONS;
    const shown = fits ? place : { project: '*', logstore: '*' };
    const entry = this.#destinations.get(keyOf(shown)) ?? {
      target,
      targetProject: shown.project,
      targetLogstore: shown.logstore,
      targetDelivered: 0,
    };
    entry.targetDelivered += count;
    this.#destinations.set(keyOf(shown), entry);
  }

  /** `example` is asked for only if this is the first of its kind. Returns the line and reason that it is counted under. */
  problem({ level, line, reason }: Problem, count: number, example: () => string): Reason {
    const problems = this.#problems;
    let shown: Problem = { level, line, reason };
    let key = `${level} ${line} ${level === 'ERROR' ? reasonOf(reason) : reason}`;
    if (!problems.has(key) && problems.size >= MOST_PROBLEMS)
      [key, shown] = [`${level} ${line}`, { level, line, reason: OTHER_REASONS }];
    if (!problems.has(key) && problems.size >= 2 * MOST_PROBLEMS)
      [key, shown] = [level, { level, reason: OTHER_REASONS }];
    const entry = problems.get(key) ?? { ...shown, message: example(), count: 0 };
    entry.count += count;
    problems.set(key, entry);
    return entry;
  }
}

export function diagnosticsOf({ ledger, lag, destinations, problems }: Tally): Diagnostic[] {
  const { read, ...ends } = ledger;
  return [
    { event: EVENTS.progress, level: 'INFO', accept: read, ...ends, lag },
    ...destinations.map(([, counts]) => ({ event: EVENTS.target, level: 'INFO', ...counts })),
    ...problems.map(([, problem]) => ({ event: EVENTS.problem, ...problem })),
  ];
}

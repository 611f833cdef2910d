import { setImmediate } from 'node:timers/promises';
import { TIME_LIMIT_MESSAGE } from '../../language/program.ts';
import type { LogEvent } from '../../runtime/event.ts';
import type { Outcome } from '../../runtime/outcome.ts';
import type { Evaluation } from '../evaluation.ts';
import { resultsOf } from '../results.ts';
import { Scan } from '../scan.ts';
import type { EventId } from '../types.ts';
import { groupSpansOf } from './pattern.ts';
import { matchIn, PATIENCE_MILLISECONDS, patiently, read } from './reading.ts';
import type { Reading, RegexReport, Verdict } from './types.ts';
import { type RegexUse, watchTexts } from './uses.ts';

const EXAMPLES: Readonly<Record<Verdict, number>> = { match: 30, miss: 30, slow: 5 };
const MOST_PIECES = 5;

/** A text that came to the call. */
interface Arrival {
  readonly input: number;
  readonly text: string;
  readonly event: LogEvent;
  /** The event passed its time limit in this call. */
  readonly ranAway?: boolean;
}

/** What one regex of the script makes of the texts that reach it. */
export class RegexStudy {
  readonly scan: Scan;
  readonly #counts = { match: 0, miss: 0, slow: 0 };
  readonly #examples: Reading[] = [];
  private readonly evaluation: Evaluation;
  readonly use: RegexUse;

  constructor(evaluation: Evaluation, use: RegexUse) {
    this.evaluation = evaluation;
    this.use = use;
    this.scan = new Scan(evaluation, async ({ chunk }, signal) => {
      const { arrivals } = await this.#run(chunk.events().slice(0, chunk.count), chunk.first, signal);
      for (let done = 0; done < arrivals.length && !signal.aborted; await setImmediate()) {
        for (const verdict of this.#judgeSome(arrivals, done)) {
          const { input, text } = arrivals[done++] as Arrival;
          if (++this.#counts[verdict] > EXAMPLES[verdict]) continue;
          this.#examples.push(read(use.pattern, input, text, verdict));
          await setImmediate();
        }
      }
    });
  }

  async report(selected: EventId | undefined): Promise<RegexReport> {
    const { call, subject, pattern } = this.use;
    const arrivals = selected ? await this.#arrivalsOf(selected) : [];
    return {
      selected: arrivals.map(({ input, text, ranAway }) => read(pattern, input, text, ranAway ? 'slow' : undefined)),
      ...(await this.scan.advance()),
      call: call.definition.name,
      line: this.evaluation.replayer.analysis.script.sites[call.site]?.line ?? 1,
      subject: subject.label,
      pattern: pattern.written,
      patternGroups: groupSpansOf(pattern),
      groups: pattern.groups,
      counts: { ...this.#counts },
      examples: [...this.#examples],
    };
  }

  async #arrivalsOf({ input, result }: EventId): Promise<Arrival[]> {
    const { sample, tabs } = this.evaluation;
    const original = this.evaluation.event(input);
    if (!original) {
      // A pattern that runs away keeps the evaluation in the first chunk, and that is when it most needs showing.
      const chunk = await sample.chunk(0);
      const waiting = chunk?.events()[input - chunk.first];
      return waiting ? this.#runToCall(waiting, input) : [];
    }
    const { arrivals, outcomes } = await this.#run([original], input);
    const piece = resultsOf(input, original, outcomes[0] as Outcome, tabs)[result]?.event;
    const own = arrivals.filter(({ event }) => event === piece);
    return (own.length ? own : arrivals).slice(0, MOST_PIECES);
  }

  async #run(
    events: readonly LogEvent[],
    first: number,
    signal?: AbortSignal,
  ): Promise<{ arrivals: Arrival[]; outcomes: Outcome[] }> {
    const { replayer } = this.evaluation;
    const arrivals: Arrival[] = [];
    const watch = watchTexts(this.use, (text, event) => arrivals.push({ input: replayer.position, text, event }));
    const outcomes = await replayer.run(replayer.program(watch), events, first, signal);

    // The replayer skips an event that ran away, so its text must be fetched apart.
    const site = replayer.analysis.script.sites[this.use.call.site];
    for (const [at, { failure }] of outcomes.entries()) {
      const ranAwayHere =
        failure?.message.endsWith(TIME_LIMIT_MESSAGE) && failure.line === site?.line && failure.column === site.column;
      if (!ranAwayHere) continue;
      for (const arrival of this.#runToCall(events[at] as LogEvent, first + at))
        arrivals.push({ ...arrival, ranAway: true });
    }
    return { arrivals, outcomes };
  }

  /** Stops the event before the pattern is tried. */
  #runToCall(original: LogEvent, input: number): Arrival[] {
    const arrivals: Arrival[] = [];
    const stopHere = watchTexts(this.use, (text, event) => {
      arrivals.push({ input, text, event });
      throw new Error('The text has been seen.');
    });
    this.evaluation.replayer.program(stopHere).runBatch([original]);
    return arrivals;
  }

  /** The verdicts on the next texts: at least one, and no more than a moment's worth. */
  #judgeSome(arrivals: readonly Arrival[], from: number): Verdict[] {
    const verdicts: Verdict[] = [];
    const finished = patiently(() => {
      const lastStart = Date.now() + PATIENCE_MILLISECONDS / 10;
      do {
        const { text, ranAway } = arrivals[from + verdicts.length] as Arrival;
        verdicts.push(ranAway ? 'slow' : matchIn(this.use.pattern, text) ? 'match' : 'miss');
      } while (from + verdicts.length < arrivals.length && Date.now() < lastStart);
    });
    return finished || from + verdicts.length === arrivals.length ? verdicts : [...verdicts, 'slow'];
  }
}

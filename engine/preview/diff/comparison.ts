import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { LogEvent } from '../../runtime/event.ts';
import type { Frozen } from '../../runtime/frozen.ts';
import { emptyLedger, enterOutcome } from '../../runtime/ledger.ts';
import type { Outcome } from '../../runtime/outcome.ts';
import type { Replayer } from '../replayer.ts';
import { CauseFinder } from './cause.ts';
import { changesOf, sideOf } from './changes.ts';
import { Router } from './ends.ts';
import { type Pair, pairEnds } from './pairs.ts';
import { alignScripts } from './points.ts';
import { Tally } from './tally.ts';
import type { Change, ChangedEvent, DiffSummary, RuleLine, Sides } from './types.ts';
import { Version } from './version.ts';

/** The longest that tracing keeps other work waiting, but for one slow event. */
const TURN_MILLISECONDS = 100;
const MOST_RESULTS = 10;

interface Compared {
  readonly input: number;
  readonly outcomes: Sides<Outcome>;
  readonly pairs: readonly Pair[];
  /** For each pair that differs. */
  readonly changes?: ReadonlyMap<Pair, readonly Change[]>;
}

/** Runs two versions of a script on the same events, and keeps only counts. */
export class Comparison {
  readonly #versions: Sides<Version>;
  readonly #routers: Sides<Router>;
  readonly #tally: Tally;
  readonly #ledgers = { before: emptyLedger(), after: emptyLedger() };
  readonly #isSameEnvironment: boolean;
  #changed = 0;

  /**
   * Both scripts must have been analysed with the clock and randomness of `frozen`. The target of an output that
   * names none is called `defaultName`, or else by the job's name for it.
   */
  constructor(replayers: Sides<Replayer>, frozen: Frozen, defaultName?: string) {
    const points = alignScripts({ before: replayers.before.analysis, after: replayers.after.analysis });
    const getSettings = ({ analysis: { environment } }: Replayer): unknown => [
      environment.job.targets,
      environment.parameters,
    ];
    this.#isSameEnvironment = isDeepStrictEqual(getSettings(replayers.before), getSettings(replayers.after));
    const routerOf = ({ analysis }: Replayer): Router => new Router(analysis.environment.job, defaultName);
    this.#routers = { before: routerOf(replayers.before), after: routerOf(replayers.after) };
    const declared = replayers.after.analysis.environment.job.targets?.map(({ name }) => name) ?? [];
    this.#tally = new Tally(defaultName === undefined ? declared : [defaultName, ...declared]);
    this.#versions = {
      before: new Version(replayers.before, points.before, frozen),
      after: new Version(replayers.after, points.after, frozen),
    };
  }

  /** Compares the next events. Gives how many of them changed in each group and cell, by its id. */
  async add(events: readonly LogEvent[], first = this.#ledgers.after.read): Promise<Map<string, number>> {
    const counts = new Map<string, number>();
    await this.#compare(events, first, ({ input, outcomes, pairs, changes }) => {
      enterOutcome(this.#ledgers.before, outcomes.before);
      enterOutcome(this.#ledgers.after, outcomes.after);
      for (const pair of pairs) this.#tally.cellOf(pair)?.all.add(input);
      if (!changes) return;
      this.#changed++;
      for (const [pair, found] of changes) {
        for (const { id, counter } of this.#countersOf(pair, found, input)) {
          const before = counter.count;
          counter.add(input);
          if (counter.count > before) counts.set(id, (counts.get(id) ?? 0) + 1);
        }
      }
    });
    return counts;
  }

  /** Runs events that were added again, to find one of a group or cell after `skip` others of it. */
  async find(id: string, events: readonly LogEvent[], first: number, skip: number): Promise<ChangedEvent | undefined> {
    let event: ChangedEvent | undefined;
    let seen = 0;
    await this.#compare(events, first, ({ input, changes = [] }) => {
      const pairs = [...changes].filter(([pair, found]) =>
        this.#countersOf(pair, found, input).some((counter) => counter.id === id),
      );
      if (!pairs.length || seen++ !== skip) return;
      const results = pairs
        .slice(0, MOST_RESULTS)
        .map(([{ before, after }]) => ({ before: before && sideOf(before), after: after && sideOf(after) }));
      event = { input, results, moreResults: pairs.length - results.length };
    });
    return event;
  }

  summary(): DiffSummary {
    const { before, after } = this.#ledgers;
    return {
      unchanged: after.read - this.#changed,
      changed: this.#changed,
      matrix: this.#tally.matrix,
      groups: this.#tally.groups,
      unreached: this.#unreached(),
      ledgers: { before: { ...before }, after: { ...after } },
    };
  }

  #unreached(): RuleLine[] {
    const { before, after } = this.#versions;
    const points = [...after.unreached, ...before.unreached.filter(({ successor }) => !successor)];
    const lines = points.flatMap(({ lines }) => lines);
    return [...new Map(lines.map((line) => [line.removed ? -line.line : line.line, line])).values()];
  }

  #countersOf(pair: Pair, changes: readonly Change[], input: number) {
    const cell = this.#tally.cellOf(pair);
    const groups = changes.map((change) => this.#tally.groupOf(change, input));
    return cell ? [...groups, { id: cell.id, counter: cell.changed }] : groups;
  }

  async #compare(events: readonly LogEvent[], first: number, take: (compared: Compared) => void): Promise<void> {
    const [versions, routers] = [this.#versions, this.#routers];
    const olds = await versions.before.run(events, first);
    const news = await versions.after.run(events, first);
    let turnEnd = Date.now() + TURN_MILLISECONDS;
    for (const [at, event] of events.entries()) {
      const input = first + at;
      const outcomes = { before: olds[at] as Outcome, after: news[at] as Outcome };
      const pairs = pairEnds(
        routers.before.endsOf(event, outcomes.before),
        routers.after.endsOf(event, outcomes.after),
      );
      const changes = pairs.every(({ same }) => same) ? undefined : this.#explain(event, input, outcomes, pairs);
      take({ input, outcomes, pairs, changes });
      if (!changes || Date.now() < turnEnd) continue;
      await setImmediate();
      turnEnd = Date.now() + TURN_MILLISECONDS;
    }
  }

  #explain(event: LogEvent, input: number, outcomes: Sides<Outcome>, pairs: readonly Pair[]): Map<Pair, Change[]> {
    const traces = {
      before: this.#versions.before.trace(event, input, outcomes.before),
      after: this.#versions.after.trace(event, input, outcomes.after),
    };
    const causes = new CauseFinder(traces, this.#isSameEnvironment);
    const changes = new Map<Pair, Change[]>();
    for (const pair of pairs) if (!pair.same) changes.set(pair, changesOf(pair, causes));
    return changes;
  }
}

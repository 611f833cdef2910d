import type { Call, Script } from '../language/check/tree.ts';
import { constantText, givenTo } from '../language/lint/nodes.ts';
import type { ProblemGroup } from '../runner/problems.ts';
import type { Observer } from '../runtime/context.ts';
import type { LogEvent } from '../runtime/event.ts';
import { Field } from '../runtime/field.ts';
import type { Problem } from '../runtime/outcome.ts';
import { StepTimer } from './step-timer.ts';
import type { LineCounts } from './types.ts';

/** For each line, the first of these calls that begins on it. */
function firstOnEachLine({ sites }: Script, calls: readonly Call[]): Map<number, Call> {
  const lastFirst = calls.toSorted((a, b) => b.syntax.from - a.syntax.from);
  return new Map(lastFirst.map((call) => [sites[call.site]?.line ?? 0, call]));
}

export function firstSteps(script: Script): Map<number, Call> {
  return firstOnEachLine(
    script,
    script.calls.filter(({ definition }) => definition.kind !== 'expression'),
  );
}

/** Tells of each time that a line's first `e_regex` matches: it had its field, and did not warn. */
export class MatchWatch implements Observer {
  readonly byLine: ReadonlyMap<number, Call>;
  /** By site; null where the event picks the field. */
  readonly #subjects: (Field | null | undefined)[];
  #matching = false;
  private readonly matched: (site: number) => void;

  constructor(script: Script, matched: (site: number) => void) {
    this.matched = matched;
    this.byLine = firstOnEachLine(
      script,
      script.calls.filter(({ definition }) => definition.name === 'e_regex'),
    );
    this.#subjects = script.sites.map(() => undefined);
    for (const call of this.byLine.values()) {
      const name = constantText(givenTo(call, 'field')[0]?.node);
      this.#subjects[call.site] = name === undefined ? null : new Field(name);
    }
  }

  enter(site: number, event: LogEvent): void {
    const subject = this.#subjects[site];
    this.#matching = subject === null || (subject !== undefined && event.get(subject) !== undefined);
  }

  problem(site: number): void {
    if (this.#subjects[site] !== undefined) this.#matching = false;
  }

  leave(site: number): void {
    if (this.#matching) this.matched(site);
  }
}

/** Counts and times what happens at each line. */
export class LineCounter implements Observer {
  /** Both by site. */
  readonly #visits: Float64Array;
  readonly #matches: Float64Array;
  readonly #watch: MatchWatch;
  readonly #timer: StepTimer;
  private readonly script: Script;

  constructor(script: Script) {
    this.script = script;
    this.#visits = new Float64Array(script.sites.length);
    this.#matches = new Float64Array(script.sites.length);
    this.#timer = new StepTimer(script.sites.length);
    this.#watch = new MatchWatch(script, (site) => {
      this.#matches[site] = (this.#matches[site] ?? 0) + 1;
    });
  }

  begin(): void {
    this.#timer.begin();
  }

  enter(site: number, event: LogEvent): void {
    this.#visits[site] = (this.#visits[site] ?? 0) + 1;
    this.#watch.enter(site, event);
    this.#timer.enter(site);
  }

  leave(site: number): void {
    this.#watch.leave(site);
  }

  value(site: number): void {
    this.#timer.value(site);
  }

  end(): void {
    this.#timer.pause();
  }

  problem(site: number, problem: Problem): void {
    this.#watch.problem(site);
    if (problem.level === 'error') this.#timer.fail(site, problem);
  }

  /** A line inside a step is listed only if it had problems; its time goes to the last step that began above it. */
  counts(problems: readonly ProblemGroup[]): LineCounts[] {
    const steps = firstSteps(this.script);
    const lines = [...new Set([...steps.keys(), ...problems.map(({ line }) => line)])].sort((a, b) => a - b);
    const shares = this.#sharesByLine(steps);
    const counts = new Map<number, LineCounts & { missed: number; failed: number }>();
    let reached = 0;
    for (const line of lines) {
      reached = this.#visits[steps.get(line)?.site ?? -1] ?? reached;
      const site = this.#watch.byLine.get(line)?.site;
      const regex =
        site === undefined ? {} : { regex: { tried: this.#visits[site] ?? 0, matched: this.#matches[site] ?? 0 } };
      counts.set(line, { line, reached, missed: 0, failed: 0, timeShare: shares.get(line) ?? 0, ...regex });
    }
    for (const { line, level, count } of problems) {
      const entry = counts.get(line);
      if (entry) entry[level === 'error' ? 'failed' : 'missed'] += count;
    }
    return [...counts.values()];
  }

  #sharesByLine(steps: ReadonlyMap<number, Call>): Map<number, number> {
    const bySite = this.#timer.shares();
    const places = this.script.sites.map(({ line }, site) => ({ line, share: bySite[site] ?? 0 }));
    const shares = new Map<number, number>();
    let stepLine = 0;
    for (const { line, share } of places.sort((a, b) => a.line - b.line)) {
      if (steps.has(line)) stepLine = line;
      shares.set(stepLine, (shares.get(stepLine) ?? 0) + share);
    }
    return shares;
  }
}

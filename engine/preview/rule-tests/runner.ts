import { setImmediate } from 'node:timers/promises';
import { type Analysis, analyse } from '../../language/analyse.ts';
import { Program } from '../../language/program.ts';
import { DEFAULT_TARGET } from '../../runner/file-names.ts';
import type { JobSetting } from '../../runtime/environment.ts';
import { LogEvent } from '../../runtime/event.ts';
import { Frozen } from '../../runtime/frozen.ts';
import type { Outcome } from '../../runtime/outcome.ts';
import { pairResults } from './compare.ts';
import type { CaseRunner, Coverage, Pairing, Result, RuleTest } from './types.ts';

/** Runs any number of tests against one script, and counts the steps that they reach. */
export class TestRunner implements CaseRunner {
  readonly takes = 'input';
  readonly #program: Program;
  readonly #visits: Float64Array;

  /** Rejects with a `CompileError` if the script has errors. */
  static async of(source: string, setting: JobSetting, { requiresTargets = true } = {}): Promise<TestRunner> {
    const world = { frozen: new Frozen() };
    const analysis = await analyse(source, {
      ...setting,
      requiresTargets,
      now: () => world.frozen.now(),
      randomBytes: (count) => world.frozen.randomBytes(count),
    });
    return new TestRunner(analysis, world);
  }

  private readonly analysis: Analysis;
  private readonly world: { frozen: Frozen };

  private constructor(analysis: Analysis, world: { frozen: Frozen }) {
    this.analysis = analysis;
    this.world = world;
    const visits = new Float64Array(analysis.script.sites.length);
    this.#visits = visits;
    this.#program = new Program(analysis, {
      enter(site) {
        visits[site] = (visits[site] ?? 0) + 1;
      },
    });
  }

  async run({ now, seed, cases }: RuleTest, signal?: AbortSignal): Promise<Pairing[][]> {
    const pairings: Pairing[][] = [];
    for (const { input, expect } of cases) {
      await setImmediate();
      signal?.throwIfAborted();
      // Each case starts from the seed, so that adding or moving one changes no other.
      this.world.frozen = new Frozen(now, seed);
      const [outcome] = this.#program.runBatch([LogEvent.fromEntries(input)]);
      const expected = expect.map((result) => this.#resolved(result));
      pairings.push(pairResults(expected, this.#resultsOf(outcome as Outcome)));
    }
    return pairings;
  }

  coverage(): Coverage {
    const { calls, sites } = this.analysis.script;
    const lines = new Map<number, number>();
    for (const { definition, site } of calls) {
      if (definition.kind === 'expression') continue;
      const line = sites[site]?.line ?? 0;
      lines.set(line, Math.min(lines.get(line) ?? Infinity, this.#visits[site] ?? 0));
    }
    return Array.from(lines, ([line, hits]) => ({ line, hits })).sort((a, b) => a.line - b.line);
  }

  get #firstTarget(): string {
    return this.analysis.environment.job.targets?.[0]?.name ?? DEFAULT_TARGET;
  }

  /** `sluice run` calls the first target "default", so a test may too. */
  #resolved(result: Result): Result {
    if (result.kind !== 'output' || result.target !== DEFAULT_TARGET) return result;
    const isDeclared = this.analysis.environment.job.targets?.some(({ name }) => name === DEFAULT_TARGET);
    return isDeclared ? result : { ...result, target: this.#firstTarget };
  }

  #resultsOf({ deliveries, dropped, failure }: Outcome): Result[] {
    if (failure) return [{ kind: 'failed', message: failure.message, line: failure.line }];
    const outputs = deliveries.map(
      ({ destination: { name = this.#firstTarget, ...place }, event }): Result => ({
        kind: 'output',
        target: name,
        ...place,
        fields: event.entries(),
      }),
    );
    return [...outputs, ...dropped.map((): Result => ({ kind: 'dropped' }))];
  }
}

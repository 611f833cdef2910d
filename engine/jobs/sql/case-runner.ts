import { pairResults } from '../../preview/rule-tests/compare.ts';
import type { CaseRunner, Coverage, Pairing, Result, RuleTest } from '../../preview/rule-tests/types.ts';
import type { Entries } from '../../preview/types.ts';
import { DEFAULT_TARGET } from '../../runner/file-names.ts';
import { LogEvent } from '../../runtime/event.ts';
import type { SqlSettings } from './plan.ts';
import type { SqlPreview } from './preview.ts';
import { isJobsFault } from './window.ts';

/** Runs a Scheduled SQL job's tests. A case whose windows give no row is `dropped`. */
export class SqlCaseRunner implements CaseRunner {
  readonly takes = 'events';
  private readonly preview: SqlPreview;
  private readonly settings: SqlSettings;

  constructor(preview: SqlPreview, settings: SqlSettings) {
    this.preview = preview;
    this.settings = settings;
  }

  async run({ now, cases }: RuleTest, signal?: AbortSignal): Promise<Pairing[][]> {
    const pairings: Pairing[][] = [];
    for (const { events = [], expect } of cases) {
      pairings.push(pairResults(expect, await this.#resultsOf(events, Math.floor(now / 1000), signal)));
    }
    return pairings;
  }

  coverage(): Coverage {
    return [];
  }

  async #resultsOf(events: readonly Entries[], now: number, signal?: AbortSignal): Promise<Result[]> {
    const { preview, settings } = this;
    await preview.load([events.map(LogEvent.fromEntries)], now, signal);
    const results: Result[] = Array.from(preview.refusals.keys(), (message) => ({ kind: 'failed', message }));
    for (const run of preview.runs(settings)) {
      try {
        const { logs } = await preview.window(settings, run, signal);
        for (const fields of logs) results.push({ kind: 'output', target: DEFAULT_TARGET, fields });
      } catch (error) {
        signal?.throwIfAborted();
        if (!isJobsFault(error)) throw error;
        results.push({ kind: 'failed', message: error.message });
      }
    }
    return results.length > 0 ? results : [{ kind: 'dropped' }];
  }
}

import { setImmediate } from 'node:timers/promises';
import { SampleLint } from '../language/lint/sample.ts';
import { namedTargets } from '../language/lint/targets.ts';
import type { Program } from '../language/program.ts';
import { ProblemTally } from '../runner/problems.ts';
import type { LogEvent } from '../runtime/event.ts';
import { emptyLedger, enterOutcome } from '../runtime/ledger.ts';
import { DEFAULT_DESTINATION, type Outcome } from '../runtime/outcome.ts';
import { FieldPresence } from './fields/presence.ts';
import { FlowCounter } from './flow/counter.ts';
import { LineCounter } from './line-counts.ts';
import type { Replayer } from './replayer.ts';
import type { Chunk, Sample } from './sample.ts';
import { Tabs } from './tabs.ts';
import type { PreviewSummary } from './types.ts';

const REPORT_MILLISECONDS = 100;

/** All that is kept of an evaluated chunk: enough to find the rows of a page. */
export interface ChunkCounts {
  readonly chunk: Chunk;
  /** By tab id. */
  readonly rows: ReadonlyMap<string, number>;
}

function partOf(chunk: Chunk, from: number, to: number): Chunk {
  if (to - from === chunk.count) return chunk;
  return { ...chunk, first: chunk.first + from, count: to - from, events: () => chunk.events().slice(from, to) };
}

/** One script run over one sample, from the start, until it ends or is cancelled. */
export class Evaluation {
  readonly tabs: Tabs;
  readonly chunks: ChunkCounts[] = [];
  readonly problems = new ProblemTally();
  readonly presence: FieldPresence;
  readonly flow: FlowCounter;
  readonly #ledger = emptyLedger();
  readonly #lines: LineCounter;
  readonly #lint: SampleLint;
  readonly #cancel = new AbortController();
  #status: PreviewSummary['status'] = 'running';
  #milliseconds = 0;
  #chunksTaken = 0;
  /** Slow events are counted and reported a few at a time; this is what remains of their chunk. */
  #rest: Chunk | undefined;
  readonly run: number;
  readonly sample: Sample;
  readonly replayer: Replayer;

  constructor(run: number, sample: Sample, replayer: Replayer) {
    this.run = run;
    this.sample = sample;
    this.replayer = replayer;
    const { script, environment } = replayer.analysis;
    this.tabs = new Tabs(environment.job, namedTargets(script));
    this.#lint = new SampleLint(replayer.analysis);
    this.presence = new FieldPresence(replayer.analysis);
    this.flow = new FlowCounter(replayer, this.tabs);
    this.#lines = new LineCounter(script);
  }

  /** Reports now and then, and last when it has ended. */
  async evaluate(report: (summary: PreviewSummary) => void): Promise<void> {
    const { signal } = this.#cancel;
    const lines = this.#lines;
    const lint = this.#lint;
    const { presence, flow } = this;
    const program = this.replayer.program({
      begin: () => lines.begin(),
      enter(site, event) {
        presence.enter(site, event.shape);
        flow.enter(site);
        lines.enter(site, event);
        lint.enter(site, event);
      },
      end(event) {
        lines.end();
        flow.end(event);
      },
      problem(site, problem) {
        lines.problem(site, problem);
        lint.problem(site, problem);
      },
      value(site, value, event) {
        lint.value(site, value, event);
        lines.value(site);
      },
      leave(site) {
        lines.leave(site);
        flow.leave(site);
      },
      ignoredWrite: (site, name) => lint.ignoredWrite(site, name),
    });
    do {
      await this.#catchUp(program, report);
      if (signal.aborted) break;
      this.#status = 'done';
      report(this.summary());
    } while (await this.sample.grows?.(signal));
    if (!signal.aborted) return;
    this.#status = 'cancelled';
    report(this.summary());
  }

  get status(): PreviewSummary['status'] {
    return this.#status;
  }

  /** By its place in the sample. Undefined if the evaluation has not come to it. */
  event(input: number): LogEvent | undefined {
    const chunk = this.chunks.find(({ chunk }) => input < chunk.first + chunk.count)?.chunk;
    return chunk?.events()[input - chunk.first];
  }

  cancel(): void {
    this.#cancel.abort();
  }

  summary(): PreviewSummary {
    const sample = this.sample.state;
    const problems = this.problems.groups;
    const evaluatedBytes = this.chunks.at(-1)?.chunk.bytesRead ?? 0;
    return {
      run: this.run,
      status: this.#status,
      progress: this.#status === 'done' ? 1 : Math.min(1, evaluatedBytes / (sample.bytesTotal || Infinity)),
      milliseconds: Math.round(this.#milliseconds),
      ledger: { ...this.#ledger },
      tabs: this.tabs.list(),
      lines: this.#lines.counts(problems),
      routes: this.flow.counts(),
      problems,
      findings: this.#status === 'done' ? this.#lint.findings() : [],
      sample,
    };
  }

  async #catchUp(program: Program, report: (summary: PreviewSummary) => void): Promise<void> {
    const { signal } = this.#cancel;
    const start = performance.now() - this.#milliseconds;
    let nextReport = this.#milliseconds + REPORT_MILLISECONDS / 2;
    for (let chunk = await this.#nextChunk(); chunk && !signal.aborted; chunk = await this.#nextChunk()) {
      const outcomes = this.replayer.runBriefly(program, chunk.events(), chunk.first);
      this.#enter(partOf(chunk, 0, outcomes.length), outcomes);
      this.#rest = outcomes.length < chunk.count ? partOf(chunk, outcomes.length, chunk.count) : undefined;
      this.#milliseconds = performance.now() - start;
      if (this.#milliseconds >= nextReport) {
        nextReport = this.#milliseconds + REPORT_MILLISECONDS;
        report(this.summary());
      }
      await setImmediate();
    }
  }

  async #nextChunk(): Promise<Chunk | undefined> {
    if (this.#rest) return this.#rest;
    const chunk = await this.sample.chunk(this.#chunksTaken);
    if (!chunk) return undefined;
    this.#chunksTaken++;
    if (this.replayer.analysis.environment.live)
      await this.replayer.fetchKeys(chunk.events(), chunk.first, this.#cancel.signal);
    return chunk;
  }

  #enter(chunk: Chunk, outcomes: readonly Outcome[]): void {
    const { tabs } = this;
    const before = new Map(tabs.list().map(({ id, count }) => [id, count]));
    for (const outcome of outcomes) {
      enterOutcome(this.#ledger, outcome);
      this.problems.enter(outcome);
      for (const { destination, event } of outcome.deliveries) {
        tabs.of(destination).count++;
        if (destination === DEFAULT_DESTINATION) this.presence.finish(event.shape);
      }
    }
    this.flow.settle(chunk.first, outcomes);
    tabs.dropped.count = this.#ledger.dropped;
    tabs.failed.count = this.#ledger.failed;
    this.chunks.push({ chunk, rows: new Map(tabs.list().map(({ id, count }) => [id, count - (before.get(id) ?? 0)])) });
  }
}

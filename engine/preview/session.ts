import { isDeepStrictEqual } from 'node:util';
import { type Analysis, analyse } from '../language/analyse.ts';
import { CompileError, hasErrors } from '../language/diagnostic.ts';
import type { Environment, JobSetting } from '../runtime/environment.ts';
import { Frozen } from '../runtime/frozen.ts';
import { offsetIn } from './cursor.ts';
import { detailOf } from './detail.ts';
import { SampleDiff } from './diff/sample-diff.ts';
import type { ChangedEvent, DiffProgress } from './diff/types.ts';
import { Evaluation } from './evaluation.ts';
import { Exports } from './export/exports.ts';
import type { ExportPlan, ExportRequest } from './export/types.ts';
import { FieldCensus } from './fields/census.ts';
import { FieldNameIndex } from './fields/name-index.ts';
import type { FieldsByStep } from './fields/presence.ts';
import type { FieldOccurrences, FieldReport, FieldScope } from './fields/types.ts';
import { findInput } from './find-input.ts';
import { findResult, type Journey, journeyOf } from './journey.ts';
import { FeedWindow, Mirror } from './live/mirror.ts';
import type { ReadFeed } from './live/types.ts';
import { RegexStudy } from './regex/study.ts';
import type { RegexReport, RegexRequest } from './regex/types.ts';
import { nearestUse, usesIn } from './regex/uses.ts';
import { Replayer } from './replayer.ts';
import { type Sample, type SampleSource, SpooledSample } from './sample.ts';
import { type Suggestion, suggestParsers } from './starter/suggest.ts';
import { type Trace, traceOf } from './trace.ts';
import type { Entries, EventDetail, EventId, Page, PageRequest, PreviewSummary, ResultIdentity } from './types.ts';
import { View } from './view.ts';
import { whyNot } from './why/answer.ts';
import type { Answer } from './why/types.ts';

export type Analyser = (source: string, environment: Partial<Environment>) => Promise<Analysis>;

async function* nothing(): AsyncGenerator<Uint8Array> {}

/** One sample and the latest good script's evaluation of it. It belongs in a process that may be killed. */
export class PreviewSession {
  readonly exports = new Exports();
  readonly #frozen = new Frozen();
  #source: SpooledSample | Mirror;
  #evaluation: Evaluation | undefined;
  /** Of the events that a feed still holds. It takes over when it has caught up. */
  #successor: Evaluation | undefined;
  #view: View | undefined;
  #census: FieldCensus | undefined;
  #nameIndex: FieldNameIndex | undefined;
  #study: RegexStudy | undefined;
  #diff: SampleDiff | undefined;
  #runs = 0;
  #requests = 0;
  #newestBegun = 0;
  private readonly spoolFolder: string;

  /** Samples too large for memory are spooled in `spoolFolder`. */
  constructor(spoolFolder: string) {
    this.spoolFolder = spoolFolder;
    this.#source = new SpooledSample({ bytes: nothing() }, spoolFolder);
  }

  /** Replaces the sample, and forgets the evaluation. Nothing is read until the next one. */
  open(source: SampleSource): void {
    this.close();
    this.#source = new SpooledSample(source, this.spoolFolder);
  }

  /** Like `open`, for a tail or a replay. An evaluation of it goes on until it ends. */
  openFeed(read: ReadFeed): void {
    this.close();
    this.#source = new Mirror(read);
  }

  /**
   * Evaluates a script in place of the last one, and resolves when that ends or is replaced.
   * A script with errors rejects with a `CompileError`, and the last good evaluation stays.
   * `check` may give the script live resources.
   */
  async evaluate(
    source: string,
    setting: JobSetting,
    onProgress: (summary: PreviewSummary) => void,
    check: Analyser = analyse,
  ): Promise<void> {
    const request = ++this.#requests;
    const { now, randomBytes } = this.#frozen;
    const analysis = await check(source, { ...setting, now, randomBytes });
    if (hasErrors(analysis.diagnostics)) throw new CompileError(analysis.diagnostics);
    if (request < this.#newestBegun) return;
    this.#newestBegun = request;
    this.cancel();
    await this.#run(new Replayer(analysis, this.#frozen), onProgress);
  }

  /** Stops evaluating; what has been evaluated can still be paged. */
  cancel(): void {
    this.#evaluation?.cancel();
    this.#successor?.cancel();
    this.#successor = undefined;
  }

  async page({ offset, limit, anchor, ...selection }: PageRequest): Promise<Page> {
    const evaluation = this.#evaluation;
    if (!evaluation) return { run: 0, offset, rows: [], total: 0, complete: true };
    if (this.#view?.evaluation !== evaluation || !isDeepStrictEqual(this.#view.selection, selection)) {
      this.#view = new View(evaluation, selection);
    }
    return this.#view.page(offset, limit, anchor);
  }

  /** Read it, and then close it, through `exports`. */
  openExport(id: string, request: ExportRequest): ExportPlan {
    return this.exports.open(id, this.#evaluation, request);
  }

  /** With `identity`, of the event's result that best fits it. */
  async detail(id: EventId, identity?: ResultIdentity): Promise<EventDetail | undefined> {
    const journey = await this.#follow(id, (journey) => journey);
    if (!journey) return undefined;
    const result = identity ? findResult(journey, identity) : journey.chosen;
    return result === journey.chosen ? detailOf(journey) : this.#follow(result.id, detailOf);
  }

  async findInput(fields: Entries, lastIndex: number): Promise<number | undefined> {
    return this.#evaluation && findInput(this.#evaluation, fields, lastIndex);
  }

  async fields(scope: FieldScope): Promise<FieldReport | undefined> {
    const evaluation = this.#evaluation;
    if (!evaluation) return undefined;
    if (!this.#census || !isDeepStrictEqual(this.#census.scope, scope)) {
      this.#census?.scan.stop();
      this.#census = new FieldCensus(evaluation, scope);
    }
    return this.#census.report();
  }

  async findField(name: string): Promise<FieldOccurrences | undefined> {
    if (!this.#evaluation) return undefined;
    this.#nameIndex ??= new FieldNameIndex(this.#evaluation);
    return this.#nameIndex.find(name);
  }

  /** As far as the evaluation has got. */
  fieldsByStep(): FieldsByStep | undefined {
    return this.#evaluation?.presence.byStep();
  }

  /** Undefined if the script has no regex. */
  async regex({ selected, ...cursor }: RegexRequest): Promise<RegexReport | undefined> {
    const evaluation = this.#evaluation;
    if (!evaluation) return undefined;
    const { analysis } = evaluation.replayer;
    const use = nearestUse(usesIn(analysis), analysis.source, offsetIn(analysis.source, cursor));
    if (!use) return undefined;
    if (this.#study?.use.subject.node !== use.subject.node) {
      this.#study?.scan.stop();
      this.#study = new RegexStudy(evaluation, use);
    }
    return this.#study.report(selected);
  }

  suggestParsers(nginxConfig: string): Promise<Suggestion> {
    return suggestParsers(this.#sample(), nginxConfig);
  }

  trace(id: EventId): Promise<Trace | undefined> {
    return this.#follow(id, traceOf);
  }

  whyNot(id: EventId, tab: string): Promise<Answer | undefined> {
    return this.#follow(id, (journey) => whyNot(journey, tab));
  }

  /** Compares the evaluated script with `base` on a little more of the sample. */
  async compare(base: string): Promise<DiffProgress | undefined> {
    const evaluation = this.#evaluation;
    if (!evaluation) return undefined;
    if (this.#diff?.evaluation !== evaluation || this.#diff.base !== base) {
      this.#diff = new SampleDiff(evaluation, base, this.#frozen);
    }
    return this.#diff.advance();
  }

  async changedEvent(id: string, place: number): Promise<ChangedEvent | undefined> {
    return this.#diff?.event(id, place);
  }

  close(): void {
    this.cancel();
    this.#evaluation = undefined;
    this.#view = undefined;
    this.#diff = undefined;
    this.#dropScans();
    if (this.#source instanceof SpooledSample) this.#source.close();
  }

  #sample(): Sample {
    return this.#source instanceof Mirror ? new FeedWindow(this.#source) : this.#source;
  }

  /** Resolves when the evaluation and all its successors have ended. */
  #run(replayer: Replayer, onProgress: (summary: PreviewSummary) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let running = 0;
      const begin = (): Evaluation => {
        const evaluation = new Evaluation(++this.#runs, this.#sample(), replayer);
        running++;
        evaluation.evaluate((summary) => take(evaluation, summary)).then(() => --running || resolve(), reject);
        return evaluation;
      };
      const take = (evaluation: Evaluation, summary: PreviewSummary): void => {
        const hasCaughtUp = summary.status === 'done';
        if (evaluation === this.#successor && hasCaughtUp) this.#show(evaluation);
        if (evaluation !== this.#evaluation) return;
        onProgress(summary);
        const { sample } = evaluation;
        if (!(sample instanceof FeedWindow)) return;
        sample.forgetEarlier();
        if (hasCaughtUp && sample.isOutdated) this.#successor ??= begin();
      };
      this.#show(begin());
    });
  }

  #show(evaluation: Evaluation): void {
    this.#evaluation?.cancel();
    this.#dropScans();
    this.#evaluation = evaluation;
    this.#successor = undefined;
  }

  #dropScans(): void {
    this.#census?.scan.stop();
    this.#study?.scan.stop();
    this.#nameIndex?.scan.stop();
    this.#census = undefined;
    this.#nameIndex = undefined;
    this.#study = undefined;
  }

  async #follow<T>(id: EventId, tell: (journey: Journey) => T): Promise<T | undefined> {
    const journey = this.#evaluation && (await journeyOf(this.#evaluation, id));
    return journey && tell(journey);
  }
}

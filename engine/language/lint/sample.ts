import { attempt } from '../../python/errors.ts';
import { compileRegex } from '../../python/regex/index.ts';
import type { Value } from '../../python/values.ts';
import type { Observer } from '../../runtime/context.ts';
import type { LogEvent } from '../../runtime/event.ts';
import type { Problem } from '../../runtime/outcome.ts';
import type { Analysis } from '../analyse.ts';
import type { Call } from '../check/tree.ts';
import { type Diagnostic, Findings } from '../diagnostic.ts';
import { LineIndex } from '../lines.ts';
import { Branches } from './branches.ts';
import { listed, reportMissing } from './missing.ts';
import { addKeywordArgument, argumentOf, constantText, givenTo, type Linting } from './nodes.ts';
import { readsOf } from './reads.ts';
import { checkNoneAsText, constantSubjects, reportNameAsText } from './stored.ts';
import { SuspectValueCollector } from './suspect-values.ts';
import { Watch } from './watch.ts';

const OVERWRITE = 'mode="overwrite"';

/** Give it to a `Program` made from the same analysis, run the sample, and then ask for its findings. */
export class SampleLint implements Observer {
  readonly #watches: readonly Watch[];
  readonly #suspectValues = new SuspectValueCollector();
  #hasEvents = false;
  private readonly analysis: Analysis;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
    const { script } = analysis;
    this.#watches = script.sites.map(() => new Watch());
    for (const read of readsOf(script)) this.#at(read.call.site).reads.push(read);
    for (const call of script.calls) this.#at(call.site).subjects = constantSubjects(call);
    for (const call of script.calls.filter(({ definition }) => definition.name === 'e_regex')) {
      const [field, pattern] = (['field', 'regex'] as const).map((role) => constantText(givenTo(call, role)[0]?.node));
      const regex = pattern === undefined ? undefined : attempt(() => compileRegex(pattern));
      if (field && regex) this.#at(call.site).unmatched = { field, regex, wasTried: false };
    }
  }

  enter(site: number, event: LogEvent): void {
    this.#hasEvents = true;
    const watch = this.#at(site);
    watch.see(event);
    watch.unwarned++;
  }

  problem(site: number, problem: Problem): void {
    if (problem.code) this.#suspectValues.add(problem);
    if (problem.code || problem.level !== 'warning') return;
    const watch = this.#at(site);
    watch.warning = problem.message;
    watch.unwarned--;
  }

  value(site: number, value: Value, event: LogEvent): void {
    const watch = this.#at(site);
    watch.see(event);
    watch.gave(value);
  }

  ignoredWrite(site: number, name: string): void {
    this.#at(site).keep(name);
  }

  /** Only what the sample adds to `lint`, for the events run so far. */
  findings(): Diagnostic[] {
    if (!this.#hasEvents) return [];
    const { source, script } = this.analysis;
    const linting = { ...this.analysis, findings: new Findings() };
    for (const call of script.calls) {
      const { unmet, names, namedSubjects } = this.#at(call.site);
      for (const read of unmet) reportMissing(read, names, linting);
      this.#checkMatches(call, linting);
      this.#checkWrites(call, linting);
      this.#checkWarnings(call, linting);
      for (const subject of namedSubjects) reportNameAsText(subject, linting);
      checkNoneAsText(call, (site) => this.#at(site), linting);
    }
    this.#suspectValues.report(linting);
    new Branches(linting, (site) => this.#at(site)).check(script.steps);
    return linting.findings.located(new LineIndex(source));
  }

  #at(site: number): Watch {
    return this.#watches[site] as Watch;
  }

  #checkMatches(call: Call, { findings }: Linting): void {
    const { name } = call.definition;
    const { unmatched, isReached, gaveValue, gaveTrue } = this.#at(call.site);
    const [subject, pattern] = givenTo(call).map(({ node }) => node);
    const hadText = isReached && subject?.kind === 'call' && this.#at(subject.call.site).gaveValue;
    const selectsNothing = (name === 'regex_select' && !gaveValue) || (name === 'regex_findall' && !gaveTrue);
    if (!pattern || !(unmatched?.wasTried || (hadText && selectsNothing))) return;
    const subjectName = unmatched ? ` the field "${unmatched.field}"` : '';
    findings.warn('never-matches', pattern, `This regex never matches${subjectName} in the sample.`);
  }

  #checkWarnings({ site, definition, syntax }: Call, { findings }: Linting): void {
    const { warning, unwarned, unmatched } = this.#at(site);
    if (definition.kind !== 'step' || !warning || unwarned > 0 || unmatched) return;
    findings.warn('always-warns', syntax.callee, `Every event of the sample draws a warning here. ${warning}`);
  }

  /** A mode that the script gives is a choice, and draws no finding. */
  #checkWrites(call: Call, { source, findings }: Linting): void {
    const { kept } = this.#at(call.site);
    if (!kept.size || argumentOf(call, 'mode')) return;
    const message = `${call.definition.name} did not write ${listed([...kept])}: its default mode, fill-auto, keeps the value that a field has. Add ${OVERWRITE} to replace it, or write mode="fill-auto" out if this is meant.`;
    findings.warn('ignored-write', call.syntax.callee, message, addKeywordArgument(source, call, OVERWRITE));
  }
}

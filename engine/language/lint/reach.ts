import type { Bound, Query } from '../../functions/search/tree.ts';
import type { Span } from '../../python/errors.ts';
import type { Node, Step } from '../check/tree.ts';
import { replaceWith } from '../diagnostic.ts';
import { type Choice, codeAt, fixedTruth, type Linting, operationOf, spanOf, stepsIn } from './nodes.ts';
import { queriesOf } from './patterns.ts';

/** The numbers of one field that a query lets through. An end that is left out has `opens…` set. */
interface Interval {
  readonly field: string;
  readonly least: Bound;
  readonly most: Bound;
  readonly opensLow?: boolean;
  readonly opensHigh?: boolean;
}

/** A condition in a form that can be compared with others. */
interface Test {
  readonly code: string;
  readonly interval: Interval | undefined;
}

/** Only so many earlier conditions are remembered, to keep the work linear in the script. */
const REMEMBERED = 100;

function intervalOf(query: Query): Interval | undefined {
  if (query.kind === 'range') return { field: query.field.name, least: query.least, most: query.most };
  if (query.kind === 'equals' && /^\d{1,15}$/.test(query.value.text)) {
    return { field: query.field.name, least: Number(query.value.text), most: Number(query.value.text) };
  }
  if (query.kind !== 'compare') return undefined;
  const { field, operator, bound } = query;
  const [least, most] = [operator.startsWith('<') ? -Infinity : bound, operator.startsWith('>') ? Infinity : bound];
  return { field: field.name, least, most, opensLow: operator === '>', opensHigh: operator === '<' };
}

function testOf(node: Node, source: string): Test {
  const query = node.kind === 'call' && operationOf(node) === 'e_search' ? queriesOf(node.call)[0]?.query : undefined;
  const words = codeAt(source, node).map(({ text }) => text);
  return { code: words.join(' '), interval: query && intervalOf(query) };
}

/** Whether each event that passes `later` would have passed `earlier`. */
function covers(earlier: Test, later: Test): boolean {
  if (earlier.code === later.code) return true;
  const [outer, inner] = [earlier.interval, later.interval];
  // `f==7` is about text: it does not cover `f=7`, which "07" passes too.
  if (!outer || !inner || outer.field !== inner.field || outer.least === outer.most) return false;
  const fitsLow = outer.opensLow && !inner.opensLow ? outer.least < inner.least : outer.least <= inner.least;
  const fitsHigh = outer.opensHigh && !inner.opensHigh ? outer.most > inner.most : outer.most >= inner.most;
  return fitsLow && fitsHigh;
}

function endsEvent(step: Step): boolean {
  return step.kind === 'action' && step.call.definition.kind === 'step' && step.call.definition.flow === 'ends';
}

/** Follows the paths through a script, and reports the steps and branches that lie on none. */
class Paths {
  /** Conditions that every event still here has failed, and nothing has changed the event since. */
  #failed: readonly Test[] = [];
  private readonly linting: Linting;

  constructor(linting: Linting) {
    this.linting = linting;
  }

  /** Whether an event can come out of the step. */
  passes(step: Step): boolean {
    switch (step.kind) {
      case 'drop':
        return false;
      case 'action':
        this.#failed = [];
        return !endsEvent(step);
      case 'flow':
        return this.passes(step.body);
      case 'sequence':
        return this.#sequence(step.steps);
      case 'choice':
        return this.#choice(step);
    }
  }

  #sequence(steps: readonly Step[]): boolean {
    const at = steps.findIndex((step) => !this.passes(step));
    const ending = steps[at];
    if (!ending) return true;
    const rest = steps.slice(at + 1).flatMap((step) => spanOf(step) ?? []);
    const [first, last] = [rest[0], rest.at(-1)];
    if (first && last) {
      const cause = stepsIn(ending).some(endsEvent)
        ? 'e_output ends an event; e_coutput sends a copy and goes on.'
        : 'The step before this drops every event.';
      const fix = ending.kind === 'action' ? replaceWith(ending.call.syntax.callee, 'e_coutput') : undefined;
      this.linting.findings.warn(
        'unreachable',
        { from: first.from, to: last.to },
        `This is unreachable. ${cause}`,
        fix,
      );
    }
    return false;
  }

  #choice({ cases, otherwise }: Choice): boolean {
    const { source, findings } = this.linting;
    const never = (span: Span | undefined, cause: string): void =>
      span && findings.warn('unreachable', span, `This branch is unreachable: ${cause}.`);
    let failed = this.#failed;
    let [anyPasses, isDecided] = [false, false];

    for (const [condition, then] of cases) {
      const [truth, test] = [fixedTruth(source, condition), testOf(condition, source)];
      if (isDecided) never(condition, 'an earlier condition is always true');
      else if (truth === false) never(spanOf(then) && condition, 'its condition is always false');
      else if (!condition.constant && failed.some((earlier) => covers(earlier, test))) {
        never(condition, 'an earlier condition has taken every event that this one fits');
      } else {
        this.#failed = failed;
        anyPasses = this.passes(then) || anyPasses;
        failed = [...failed.slice(-REMEMBERED), test];
        isDecided = truth === true;
      }
    }

    this.#failed = failed;
    if (isDecided) never(spanOf(otherwise), 'an earlier condition is always true');
    const restPasses = !isDecided && (!otherwise || this.passes(otherwise));
    if (anyPasses) this.#failed = [];
    return anyPasses || restPasses;
  }
}

/** Gives whether an event can reach the end of the script, and so the default target. */
export function checkReach(linting: Linting): boolean {
  return new Paths(linting).passes({ kind: 'sequence', steps: linting.script.steps });
}

/** `KEEP` reads as if it ended the script for an event, or dropped the others. */
export function checkIdleKeep({ script, findings }: Linting): void {
  for (const { definition, syntax } of script.calls) {
    const [, operation, more] = syntax.positional;
    if (definition.name !== 'e_if' || more || operation?.kind !== 'name' || operation.name !== 'KEEP') continue;
    const message = 'KEEP does nothing, and other events go on too. To keep only these, write e_keep(condition).';
    findings.add('hint', 'no-effect', operation, message);
  }
}

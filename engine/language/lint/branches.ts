import type { Node, Step } from '../check/tree.ts';
import { Findings } from '../diagnostic.ts';
import { LineIndex } from '../lines.ts';
import { mayBeAbsent } from './missing.ts';
import { argumentOf, type Choice, type Linting, nodesIn, operationOf, spanOf } from './nodes.ts';
import { checkReach } from './reach.ts';
import type { Watch } from './watch.ts';

const OUTCOMES = new Map([
  ['e_keep', 'Every event of the sample is dropped'],
  ['e_drop', 'No event of the sample is dropped'],
]);
const NEVER_TAKEN = 'This branch is never taken in the sample';

/** Reports the branches that no event of a sample took. */
export class Branches {
  /** Where lint already says that no event at all can get. */
  readonly #unreachable: ReadonlySet<number>;
  private readonly linting: Linting;
  private readonly watchAt: (site: number) => Watch;

  constructor(linting: Linting, watchAt: (site: number) => Watch) {
    this.linting = linting;
    this.watchAt = watchAt;
    const findings = new Findings();
    checkReach({ ...linting, findings });
    this.#unreachable = new Set(findings.located(new LineIndex(linting.source)).map(({ span }) => span.from));
  }

  /** A branch that is never taken draws one finding, which stands for all that lies in it. */
  check(steps: readonly Step[], owner = ''): void {
    for (const step of steps) {
      if (this.#unreachable.has(spanOf(step)?.from ?? -1)) return;
      if (step.kind === 'sequence') this.check(step.steps, owner);
      else if (step.kind === 'choice') this.#choice(step, owner);
      else if (step.kind === 'flow') this.check([step.body], step.call.definition.name);
    }
  }

  #watchOf(node: Node): Watch | undefined {
    if (node.constant) return undefined;
    if (node.kind === 'call') return this.watchAt(node.call.site);
    return node.kind === 'compound' ? this.watchAt(node.site) : undefined;
  }

  #choice({ cases, otherwise }: Choice, owner: string): void {
    const { findings } = this.linting;
    let last: Watch | undefined;
    for (const [condition, then] of cases) {
      last = this.#watchOf(condition);
      if (last?.gaveTrue || (!last && this.#wasEntered(then))) this.check([then]);
      if (!last || last.gaveTrue || this.#unreachable.has(condition.from)) continue;
      const outcome = (last.isReached && OUTCOMES.get(owner)) || NEVER_TAKEN;
      const cause = last.isReached ? 'the condition is never true' : 'no event gets as far as this condition';
      const isExpected = owner === 'e_keep' ? !last.isReached : owner === 'e_drop' || this.#isGuard(condition);
      findings.add(
        isExpected ? 'hint' : 'warning',
        'never-taken',
        condition,
        `${outcome}: ${cause}.${this.#adviceOn(condition)}`,
      );
    }

    const span = spanOf(otherwise);
    if (!otherwise || !span) return;
    if (this.#wasEntered(otherwise)) this.check([otherwise]);
    else if (last?.gaveTrue) {
      // A default is there for events that nobody expects.
      const severity = owner === 'e_switch' ? 'hint' : 'warning';
      findings.add(severity, 'never-taken', span, `${NEVER_TAKEN}: every event takes a branch before it.`);
    }
  }

  #adviceOn(condition: Node): string {
    if (condition.kind !== 'call' || !operationOf(condition).startsWith('e_match')) return '';
    const { isReached, unmet } = this.watchAt(condition.call.site);
    const isOpen = isReached && !unmet.length && !argumentOf(condition.call, 'full');
    return isOpen ? ' The regex must match the whole value; full=False looks for a part.' : '';
  }

  #wasEntered(step: Step): boolean {
    return 'call' in step && this.watchAt(step.call.site).isReached;
  }

  /** Whether the condition only asks which fields exist, or hangs on one that the sample may rightly lack. */
  #isGuard(condition: Node): boolean {
    const watches = nodesIn(condition).flatMap((node) => this.#watchOf(node) ?? []);
    const reads = watches.flatMap((watch) => watch.reads);
    const lacksOptional = watches.some(({ unmet, names }) => unmet.some((read) => mayBeAbsent(read, names)));
    return lacksOptional || (reads.length > 0 && reads.every(({ asksIfPresent }) => asksIfPresent));
  }
}

import type { Analysis } from '../../language/analyse.ts';
import type { Argument, Call, Known, Node } from '../../language/check/tree.ts';
import { LineIndex } from '../../language/lines.ts';
import { type Choice, textAt } from '../../language/lint/nodes.ts';
import type { Visit } from '../../language/tracer.ts';
import { attempt, type Span } from '../../python/errors.ts';
import { isTruthy, type Value } from '../../python/values.ts';
import { code, words } from './phrase.ts';
import { type Route, routesOf } from './routes.ts';
import type { Phrase } from './types.ts';

/** A condition that kept an event from a step. */
export interface Block {
  readonly flow: Call;
  readonly condition: Node;
}

export function siteOf(node: Node): number | undefined {
  if (node.kind === 'call') return node.call.site;
  return node.kind === 'compound' ? node.site : undefined;
}

/** One event's path, to be asked by place in the rules. The rules have no loops, so it passes each place once. */
export class Trail {
  readonly routes: readonly Route[];
  readonly #lines: LineIndex;
  /** By site: the visit that entered the step, or that worked out the value. */
  readonly #visits = new Map<number | undefined, Visit>();
  readonly #taken = new Map<Choice, number>();
  readonly analysis: Analysis;
  readonly path: readonly Visit[];

  constructor(analysis: Analysis, path: readonly Visit[]) {
    this.analysis = analysis;
    this.path = path;
    this.routes = routesOf(analysis.script);
    this.#lines = new LineIndex(analysis.source);
    for (const visit of path) {
      if (visit.kind === 'step') this.#visits.set(visit.site, visit);
      for (const site of visit.values.keys()) this.#visits.set(site, visit);
    }
  }

  visitAt(site: number | undefined): Visit | undefined {
    return this.#visits.get(site);
  }

  /** Undefined if it was not worked out. */
  resultOf(node: Node): Known<Value> | undefined {
    const site = siteOf(node);
    const value = this.visitAt(site)?.values.get(site ?? -1);
    return node.constant ?? (value === undefined ? undefined : { value });
  }

  isTrue(node: Node): boolean | undefined {
    const result = this.resultOf(node);
    return result && isTruthy(result.value);
  }

  /** What the function's body was given. Undefined if that is not known. */
  received({ node, type, converted }: Argument): unknown {
    const result = node && this.resultOf(node);
    return converted ? converted.value : result && attempt(() => type.convert(result.value));
  }

  /** Undefined if the event took the route, or ended before a condition could turn it away. */
  blockOn({ guards }: Route): Block | undefined {
    for (const { flow, choice, branch } of guards) {
      if (!this.visitAt(flow.site)) return undefined;
      const at = Math.min(branch, this.#firstNotFalse(choice));
      const condition = choice.cases[at]?.[0];
      if (!condition) continue;
      const isTrue = this.isTrue(condition);
      if (isTrue === undefined) return undefined;
      if (isTrue !== (at === branch)) return { flow, condition };
    }
    return undefined;
  }

  spanOf({ site }: Visit): Span {
    return this.analysis.script.sites[site] as Span;
  }

  /** "line 3". */
  line(span: Span): Phrase {
    return words(`line ${this.#lines.positionOf(span.from).line}`, span);
  }

  quote(span: Span): Phrase {
    return code(textAt(this.analysis.source, span), span);
  }

  /** The case that was taken, or at which the event failed; one past the last if all were false. */
  #firstNotFalse(choice: Choice): number {
    const at = this.#taken.get(choice) ?? choice.cases.findIndex(([condition]) => this.isTrue(condition) !== false);
    this.#taken.set(choice, at);
    return at < 0 ? choice.cases.length : at;
  }
}

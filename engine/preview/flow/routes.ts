import type { Analysis } from '../../language/analyse.ts';
import type { Call, Step } from '../../language/check/tree.ts';
import type { Span } from '../../python/errors.ts';
import type { Site } from '../../runtime/context.ts';
import type { Problem } from '../../runtime/outcome.ts';
import type { Route } from './types.ts';

const LONGEST_TEXT = 160;

export const END: Route = { id: 'end', kind: 'end', line: undefined, text: 'End of the rules', condition: undefined };

function kindOf({ definition }: Call): Route['kind'] | undefined {
  if (definition.kind !== 'step') return undefined;
  if (definition.flow === 'splits') return 'split';
  if (definition.flow === 'ends') return 'output';
  return Object.values(definition.params).some(({ types }) => types[0].role === 'target') ? 'copy' : undefined;
}

/** The routes of one script. Any call or operator may fail, so each has a route for that. */
export class Routes {
  /** By site; undefined for a step that routes nothing. */
  readonly steps: (Route | undefined)[];
  /** By site: where an event goes that the step ends. It is the step's own route, except for a split. */
  readonly exits: (Route | undefined)[];
  /** By its exit: a split drops an event of which it makes no piece. */
  readonly splits = new Map<Route, Route>();
  /** By line and column. */
  readonly #failures = new Map<string, Route>();
  readonly #offsets = new Map<Route, number>();
  readonly #namesakes = new Map<string, number>();
  private readonly analysis: Analysis;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
    const { steps, sites } = analysis.script;
    this.steps = sites.map(() => undefined);
    this.exits = [...this.steps];
    for (const step of steps) this.#walk(step, undefined, undefined);
    for (const site of sites) this.#failures.set(`${site.line}:${site.column}`, this.#add('failure', site));
  }

  /** In the order of the script, which is the order that events meet them in. */
  get all(): Route[] {
    return [...[...this.#offsets].sort(([, a], [, b]) => a - b).map(([route]) => route), END];
  }

  ofFailure({ line, column }: Problem): Route {
    return this.#failures.get(`${line}:${column}`) ?? END;
  }

  /** `holder` is the flow control that the step is part of, and `branch` the condition under which that runs. */
  #walk(step: Step, holder: { call: Call; branch: string | undefined } | undefined, branch: string | undefined): void {
    switch (step.kind) {
      case 'action':
        this.#addStep(kindOf(step.call), step.call, branch);
        break;
      case 'drop':
        if (holder) this.#addStep('drop', holder.call, holder.branch);
        break;
      case 'flow':
        this.#walk(step.body, { call: step.call, branch }, branch);
        break;
      case 'sequence':
        for (const inner of step.steps) this.#walk(inner, holder, branch);
        break;
      case 'choice':
        for (const [condition, then] of step.cases) this.#walk(then, holder, this.#textOf(condition));
        if (step.otherwise) this.#walk(step.otherwise, holder, 'otherwise');
    }
  }

  #addStep(kind: Route['kind'] | undefined, { site }: Call, condition: string | undefined): void {
    if (!kind) return;
    const add = (kind: Route['kind']) => this.#add(kind, this.analysis.script.sites[site] as Site, condition);
    const route = add(kind);
    const exit = kind === 'split' ? add('drop') : route;
    this.steps[site] = route;
    this.exits[site] = exit;
    if (exit !== route) this.splits.set(exit, route);
  }

  #add(kind: Route['kind'], site: Site, condition?: string): Route {
    const text = this.#textOf(site);
    const name = `${kind} ${text}`;
    const number = (this.#namesakes.get(name) ?? 0) + 1;
    this.#namesakes.set(name, number);
    const route = { id: `${name} ${number}`, kind, line: site.line, text, condition };
    this.#offsets.set(route, site.from);
    return route;
  }

  #textOf({ from, to }: Span): string {
    const text = this.analysis.source.slice(from, Math.min(to, from + LONGEST_TEXT));
    const oneLine = text.replace(/\(\s*\n\s*/g, '(').replace(/\s*\n\s*/g, ' ');
    return to - from > LONGEST_TEXT ? `${oneLine}…` : oneLine;
  }
}

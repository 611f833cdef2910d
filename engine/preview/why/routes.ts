import type { Call, Script, Step } from '../../language/check/tree.ts';
import { argumentOf, type Choice } from '../../language/lint/nodes.ts';
import { likelyTypoOf } from '../../python/typo.ts';
import type { JobInfo } from '../../runtime/environment.ts';
import { Tabs } from '../tabs.ts';
import type { Tab } from '../types.ts';

/** A branch that an event must take. `branch` is the case's index; one past the last for "otherwise". */
export interface Guard {
  readonly flow: Call;
  readonly choice: Choice;
  readonly branch: number;
}

/** The way to an action, or to the drop of an `e_drop` or `e_keep`. */
export interface Route {
  readonly call: Call;
  /** The outermost first. */
  readonly guards: readonly Guard[];
}

const PLACING = ['name', 'project', 'logstore'] as const;

function routesIn(step: Step, flow: Call | undefined, guards: readonly Guard[]): Route[] {
  if (step.kind === 'action') return [{ call: step.call, guards }];
  if (step.kind === 'flow') return routesIn(step.body, step.call, guards);
  if (step.kind === 'sequence') return step.steps.flatMap((inner) => routesIn(inner, flow, guards));
  if (!flow) return [];
  if (step.kind === 'drop') return [{ call: flow, guards }];
  return [...step.cases.map(([, then]) => then), step.otherwise].flatMap((then, branch) =>
    then ? routesIn(then, flow, [...guards, { flow, choice: step, branch }]) : [],
  );
}

/** In the order in which they would run. */
export function routesOf({ steps }: Script): Route[] {
  return steps.flatMap((step) => routesIn(step, undefined, []));
}

/** The arguments that decide an output's tab, and that come from the event. */
export function placingFromEvent(output: Call): (typeof PLACING)[number][] {
  if (argumentOf(output, 'name')?.constant?.value) return [];
  return PLACING.filter((parameter) => output.args.get(parameter)?.some(({ converted }) => !converted));
}

function canDrop({ definition, syntax }: Call): boolean {
  const isBare = !syntax.positional.length && !syntax.keywords.length;
  return definition.kind === 'flow' && !(definition.name === 'e_keep' && isBare);
}

const isOutput = ({ definition }: Call): boolean => definition.params.name?.types[0].role === 'target';

const getConstantArgument = (call: Call, parameter: (typeof PLACING)[number]): string | undefined =>
  (call.args.get(parameter)?.[0]?.converted?.value as string | null) || undefined;

function canSend(call: Call, tab: Tab, tabs: readonly Tab[], job: JobInfo): boolean {
  if (!isOutput(call)) return false;
  const varying = placingFromEvent(call);
  // The default target has its own rule, the end of the script; names that might be empty would only add noise.
  if (varying.length) return tab.id !== tabs[0]?.id && (tab.kind !== 'target' || varying.includes('name'));
  const [name, project, logstore] = PLACING.map((parameter) => getConstantArgument(call, parameter));
  // Asking the evaluation's own tabs would open one for a destination that no event has had.
  const { id } = new Tabs(job, name ? [name] : []).of({ name, project, logstore });
  return id === tab.id || (tab.kind === 'others' && tabs.every((known) => known.id !== id));
}

/** The rules that could put an event in a tab, besides the end of the script. */
export function routesTo(tab: Tab, routes: readonly Route[], tabs: readonly Tab[], job: JobInfo): Route[] {
  if (tab.kind === 'failed') return [];
  return routes.filter(({ call }) => (tab.kind === 'dropped' ? canDrop(call) : canSend(call, tab, tabs, job)));
}

export interface NearMiss {
  readonly call: Call;
  readonly parameter: 'name' | 'logstore';
  readonly value: string;
}

/** The outputs that probably meant the target `tab`: they misspell its name, or give it as a logstore. */
export function findNearMisses(tab: Tab, routes: readonly Route[], job: JobInfo): NearMiss[] {
  if (tab.kind !== 'target' || tab.missing) return [];
  return routes.flatMap(({ call }): NearMiss[] => {
    if (!isOutput(call) || placingFromEvent(call).length) return [];
    const parameter = getConstantArgument(call, 'name') === undefined ? 'logstore' : 'name';
    const value = getConstantArgument(call, parameter);
    if (value === undefined || likelyTypoOf(value, [tab.name]) === undefined) return [];
    const isTarget = value === tab.name || job.targets?.some(({ name }) => name === value);
    return parameter === 'name' && isTarget ? [] : [{ call, parameter, value }];
  });
}

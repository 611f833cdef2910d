import type { Span } from '../../python/errors.ts';
import { isTruthy } from '../../python/values.ts';
import type { Role } from '../../runtime/types.ts';
import type { Analysis } from '../analyse.ts';
import type { Argument, Call, Node, Script, Step } from '../check/tree.ts';
import { type Findings, type Fix, replaceWith } from '../diagnostic.ts';
import { lex, type Token } from '../parse/lex.ts';
import { spanWithin } from '../parse/syntax.ts';

/** What each of lint's checks is given. */
export type Linting = Analysis & { readonly findings: Findings };

export type Choice = Step & { readonly kind: 'choice' };

/** An argument that the script gives, as against a default. */
type Given = Argument & { readonly node: Node; readonly parameter: string };

export function textAt(source: string, { from, to }: Span): string {
  return source.slice(from, to);
}

/** Source text that is short enough for a message. */
export function excerpt(source: string, span: Span): string {
  const text = textAt(source, span);
  return text.length > 60 || text.includes('\n') ? '…' : text;
}

/** The tokens of a part of the script, without comments. Their offsets count from that part's start. */
export function codeAt(source: string, span: Span): Token[] {
  return Array.from(lex(textAt(source, span))).filter(({ kind }) => !/^(comment|newline|continuation)$/.test(kind));
}

export function wrapIn(name: string, source: string, node: Node): Fix {
  return replaceWith(node, `${name}(${textAt(source, node)})`);
}

/** Returns a fix that appends `argument`, such as `mode="overwrite"`, to a call that has other arguments. */
export function addKeywordArgument(source: string, { syntax }: Call, argument: string): Fix {
  const last = codeAt(source, syntax).at(-2);
  const end = syntax.from + (last?.to ?? 0);
  const insert = `${last?.text === ',' ? '' : ','} ${argument}`;
  return { title: `Add ${argument}`, edits: [{ span: { from: end, to: end }, insert }] };
}

export function givenTo({ args }: Call, role?: Role): Given[] {
  const given: Given[] = [];
  for (const [parameter, all] of args) {
    for (const argument of all) {
      const { node, type } = argument;
      if (node && (!role || type.role === role)) given.push({ ...argument, node, parameter });
    }
  }
  return given;
}

export function argumentOf({ args }: Call, parameter: string): Node | undefined {
  return args.get(parameter)?.[0]?.node;
}

export function operandsOf(node: Node): readonly Node[] {
  if (node.kind === 'call') return givenTo(node.call).map((given) => given.node);
  return node.kind === 'compound' ? node.operands : [];
}

/** The function or operator that gives a node's value. */
export function operationOf(node: Node): string {
  if (node.kind === 'call') return node.call.definition.name;
  return node.kind === 'compound' ? node.operator : '';
}

export function isLogic(node: Node): boolean {
  return /^(op_)?(and|or|not)$/.test(operationOf(node));
}

export function constantText(node: Node | undefined): string | undefined {
  return typeof node?.constant?.value === 'string' ? node.constant.value : undefined;
}

/** The name in `v("name")`, if the node is just that. */
export function fieldReadBy(node: Node): string | undefined {
  const [only, another] = operationOf(node) === 'v' ? operandsOf(node) : [];
  return another ? undefined : constantText(only);
}

/** Where a part of a constant string is written; the whole argument if the string is computed. */
export function spanIn({ syntax }: Node, part: Span): Span {
  return syntax.kind === 'literal' ? spanWithin(syntax, part) : syntax;
}

export function nodesIn(node: Node): Node[] {
  return [node, ...operandsOf(node).flatMap(nodesIn)];
}

export function stepsIn(step: Step): Step[] {
  if (step.kind === 'flow') return [step, ...stepsIn(step.body)];
  if (step.kind === 'sequence') return [step, ...step.steps.flatMap(stepsIn)];
  if (step.kind !== 'choice') return [step];
  const branches = [...step.cases.map(([, then]) => then), ...(step.otherwise ? [step.otherwise] : [])];
  return [step, ...branches.flatMap(stepsIn)];
}

/** The part of the script that a step takes up; undefined for one that flow control only implies. */
export function spanOf(step: Step | undefined): Span | undefined {
  if (step?.kind === 'action' || step?.kind === 'flow') return step.call.syntax;
  return step?.kind === 'choice' ? step.cases[0]?.[0] : undefined;
}

export function conditionsOf({ steps }: Script): Node[] {
  return steps.flatMap(stepsIn).flatMap((step) => (step.kind === 'choice' ? step.cases.map(([test]) => test) : []));
}

/** Every expression in the script. */
export function nodesOf(script: Script): Node[] {
  const actions = script.calls.filter(({ definition }) => definition.kind === 'step');
  const roots = [...conditionsOf(script), ...actions.flatMap((call) => givenTo(call).map(({ node }) => node))];
  return roots.flatMap(nodesIn);
}

/** Such a constant is a setting: the same script has another value in another job. */
export function comesFromJob(source: string, node: Node): boolean {
  return /\$\{|\bres_\w+\s*\(|\bC_JOB_/.test(textAt(source, node));
}

/** A condition's truth, if it is the same for every event of every job. */
export function fixedTruth(source: string, node: Node): boolean | undefined {
  return node.constant && !comesFromJob(source, node) ? isTruthy(node.constant.value) : undefined;
}

import { diffArrays } from 'diff';
import type { Analysis } from '../../language/analyse.ts';
import type { Node, Step } from '../../language/check/tree.ts';
import { LineIndex } from '../../language/lines.ts';
import type { Expression } from '../../language/parse/syntax.ts';
import type { Span } from '../../python/errors.ts';
import { repr } from '../../python/repr.ts';
import type { RuleLine, Sides } from './types.ts';

/** A step or a condition: the smallest part of a script that a change is blamed on. */
export interface Point extends Span {
  readonly site: number;
  readonly kind: 'step' | 'split' | 'condition';
  /** The function that it calls, or whose condition it is. */
  readonly name: string;
  /** The same for two points that differ only in layout, comments or the order of keywords. */
  readonly print: string;
  /** The texts and words in its strings, and so the fields that it may read. */
  readonly words: ReadonlySet<string>;
  /** The condition that decides whether an event comes here. */
  readonly guard: Point | undefined;
  /** Its order among the points of both scripts. */
  rank: number;
  /** The same point in the other script. One without is edited. */
  twin?: Point;
  /** What a point of the old script is in the new one: its twin, or what it was edited into. */
  successor?: Point;
  /** Those of its lines that were edited; else its first. */
  lines: readonly RuleLine[];
}

/** Past this many edits the scripts count as wholly different, as aligning them takes quadratic time. */
const MOST_EDITS = 2000;
const LONGEST_CODE = 200;

function printOf(syntax: Expression, words: Set<string>): string {
  const all = (items: readonly Expression[]): string[] => items.map((item) => printOf(item, words));
  switch (syntax.kind) {
    case 'literal':
      if (typeof syntax.value === 'string')
        for (const word of [syntax.value, ...syntax.value.split(/[^\p{L}\p{N}_.-]+/u)]) words.add(word);
      return repr(syntax.value);
    case 'call': {
      const keywords = syntax.keywords.map(({ name, value }) => `${name.name}=${printOf(value, words)}`);
      return `${syntax.callee.name}(${[...all(syntax.positional), ...keywords.sort()]})`;
    }
    case 'compound':
      return `${syntax.operator}[${all(syntax.operands)}]`;
    default:
      return syntax.kind === 'name' ? syntax.name : '';
  }
}

function siteOf(node: Node): number | undefined {
  if (node.constant) return undefined;
  if (node.kind === 'call') return node.call.site;
  return node.kind === 'compound' ? node.site : undefined;
}

/** Where a step sits in flow control. */
interface Setting {
  readonly guard: Point | undefined;
  /** Part of the print, so that moving a step into another kind of branch is an edit. */
  readonly branch: string;
  readonly flow?: { readonly name: string; readonly site: number };
}

function pointsOf({ script }: Analysis): Point[] {
  const points: Point[] = [];

  function add(kind: Point['kind'], name: string, site: number, syntax: Expression, setting: Setting): Point {
    const [words, { from, to }, { guard, branch }] = [new Set<string>(), syntax, setting];
    const print = `${branch} ${name} ${printOf(syntax, words)}`;
    const point = { kind, name, site, from, to, print, words, guard, rank: 0, lines: [] };
    points.push(point);
    return point;
  }

  function walkChoice({ cases, otherwise }: Step & { kind: 'choice' }, { guard, branch, flow }: Setting): void {
    for (const [index, [node, then]] of cases.entries()) {
      // A later case runs only if the earlier ones are false, so it differs from the same condition on its own.
      const setting = { guard, branch: index ? `${branch}|` : branch };
      // A constant is never evaluated, so it counts as reached when its flow control is.
      guard = add('condition', flow?.name ?? '', siteOf(node) ?? flow?.site ?? -1, node.syntax, setting);
      walk(then, { guard, branch: `${branch}+` });
    }
    if (otherwise) walk(otherwise, { guard, branch: `${branch}-` });
  }

  function walk(step: Step, setting: Setting): void {
    if (step.kind === 'sequence') for (const inner of step.steps) walk(inner, setting);
    if (step.kind === 'choice') walkChoice(step, setting);
    if (step.kind !== 'flow' && step.kind !== 'action') return;
    const { definition, site, syntax } = step.call;
    const splits = definition.kind === 'step' && definition.flow === 'splits';
    if (step.kind === 'flow') walk(step.body, { ...setting, flow: { name: definition.name, site } });
    else add(splits ? 'split' : 'step', definition.name, site, syntax, setting);
  }

  for (const step of script.steps) walk(step, { guard: undefined, branch: '' });
  return points;
}

function findSuccessors(removed: readonly Point[], added: readonly Point[]): void {
  const free = new Set(added);
  for (const [at, point] of removed.entries()) {
    const inPlace = removed.length === added.length ? added[at] : undefined;
    const successor = inPlace ?? added.find((other) => free.has(other) && other.name === point.name);
    if (!successor) continue;
    point.successor = successor;
    free.delete(successor);
  }
}

/** The common suffix is matched first: otherwise an edited step could be paired with an equal one further down. */
function diffPoints(
  before: readonly Point[],
  after: readonly Point[],
): { removed: boolean; added: boolean; count: number }[] {
  const maxLength = Math.min(before.length, after.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < maxLength && before[prefixLength]?.print === after[prefixLength]?.print) prefixLength++;
  while (
    prefixLength + suffixLength < maxLength &&
    before.at(-1 - suffixLength)?.print === after.at(-1 - suffixLength)?.print
  )
    suffixLength++;
  const getPrints = (points: readonly Point[]): string[] =>
    points.slice(0, points.length - suffixLength).map(({ print }) => print);
  const [oldPrints, newPrints] = [getPrints(before), getPrints(after)];
  const runs = diffArrays(oldPrints, newPrints, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: oldPrints.length },
    { removed: false, added: true, count: newPrints.length },
  ];
  return [...runs, { removed: false, added: false, count: suffixLength }];
}

function align(before: readonly Point[], after: readonly Point[]): void {
  const runs = diffPoints(before, after);
  let [oldAt, newAt, rank] = [0, 0, 0];
  let justRemoved: Point[] = [];
  for (const { added, removed, count } of runs) {
    const olds = added ? [] : before.slice(oldAt, oldAt + count);
    const news = removed ? [] : after.slice(newAt, newAt + count);
    for (let at = 0; at < count; at++, rank++) {
      const [old, fresh] = [olds[at], news[at]];
      if (old) Object.assign(old, { rank, twin: fresh, successor: fresh });
      if (fresh) Object.assign(fresh, { rank, twin: old });
    }
    if (added) findSuccessors(justRemoved, news);
    justRemoved = removed ? olds : [];
    oldAt += olds.length;
    newAt += news.length;
  }
}

function locate(points: readonly Point[], source: string, otherSource: string, removed: boolean): void {
  const index = new LineIndex(source);
  const kept = new Set(otherSource.split(/[\r\n]/).map((text) => text.trim()));
  for (const point of points) {
    const [first, last] = [index.positionOf(point.from).line, index.positionOf(point.to).line];
    const all = Array.from({ length: last - first + 1 }, (_, at) => first + at);
    const edited = point.twin ? [] : all.filter((line) => !kept.has(index.textOf(line).trim()));
    point.lines = (edited.length ? edited : [first]).map((line) => {
      const code = index.textOf(line).trim();
      return {
        line,
        removed,
        code: code.length > LONGEST_CODE ? `${code.slice(0, LONGEST_CODE)}…` : code,
      };
    });
  }
}

/** The points of two scripts, in the order that they run, each matched with its twin in the other. */
export function alignScripts(scripts: Sides<Analysis>): Sides<readonly Point[]> {
  const [before, after] = [pointsOf(scripts.before), pointsOf(scripts.after)];
  align(before, after);
  locate(before, scripts.before.source, scripts.after.source, true);
  locate(after, scripts.after.source, scripts.before.source, false);
  return { before, after };
}

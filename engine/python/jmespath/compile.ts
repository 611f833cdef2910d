import type { Node } from 'jmespath';
import { memoize } from '../cache.ts';
import { equals, order } from '../compare.ts';
import { checkSize, limits } from '../limits.ts';
import { slice } from '../sequences.ts';
import { Dict, isList, isTruthy, type List, type Value } from '../values.ts';
import { requireWatchdog } from '../watchdog.ts';
import { bindFunction, isNumber, type Search } from './functions.ts';
import { invalid, parseJmespath } from './parse.ts';

/** Each multi-select can double the data, so an expression with more than these may never finish. */
const FEW_MULTI_SELECTS = 3;

const identity: Search = (value) => value;

/** Unlike in Python, zero is true. */
const isTrue = (value: Value): boolean => isNumber(value) || isTruthy(value);

const same = (a: Value, b: Value): boolean => (typeof a === 'boolean') === (typeof b === 'boolean') && equals(a, b);
const isOrdered = (value: Value): boolean => typeof value === 'string' || isNumber(value);

function ordering(operator: string, holds: (sign: number) => boolean) {
  return (a: Value, b: Value) => (isOrdered(a) && isOrdered(b) ? holds(order(a, b, operator)) : null);
}

const COMPARATORS = {
  EQ: same,
  NE: (a: Value, b: Value) => !same(a, b),
  LT: ordering('<', (sign) => sign < 0),
  LTE: ordering('<=', (sign) => sign <= 0),
  GT: ordering('>', (sign) => sign > 0),
  GTE: ordering('>=', (sign) => sign >= 0),
};

function project(items: Iterable<Value>, search: Search): List {
  const found: Value[] = [];
  for (const item of items) {
    const value = search(item);
    if (value !== null) found.push(value);
  }
  return found;
}

function flatten(list: List): List {
  checkSize(list.reduce<number>((size, item) => size + (isList(item) ? item.length : 1), 0));
  return list.flat();
}

function chain(first: Search, second: Search): Search {
  return first === identity ? second : (value) => second(first(value));
}

function onList(work: (list: List) => Value): Search {
  return (value) => (isList(value) ? work(value) : null);
}

/** Python's package starts no projection at a slice that directly follows an index, as in `a[0][1:]`. */
function isSliceOfIndex(node: Node | undefined): boolean {
  if (node?.type !== 'IndexExpression') return false;
  return node.children[0]?.type === 'IndexExpression' && node.children[1]?.type === 'Slice';
}

class Compiler {
  multiSelects = 0;
  private readonly literals: readonly (Value | undefined)[];

  constructor(literals: readonly (Value | undefined)[]) {
    this.literals = literals;
  }

  compile(node: Node | undefined, depth: number): Search {
    if (!node) throw invalid('a name or value is missing');
    if (depth > limits.scriptNesting) throw invalid(`it nests deeper than the limit of ${limits.scriptNesting} levels`);
    const child = (inner: Node | undefined): Search => this.compile(inner, depth + 1);

    switch (node.type) {
      case 'Identity':
        return identity;
      case 'Field': {
        const { name } = node;
        return (value) => (value instanceof Dict ? (value.get(name) ?? null) : null);
      }
      case 'Literal': {
        const literal = this.literals[Number(node.value)];
        return literal === undefined ? identity : () => literal;
      }
      case 'Index':
        return onList((list) => list.at(node.value) ?? null);
      case 'Slice': {
        const [start, stop, step] = node.children;
        if (step === 0) throw invalid("a slice's step cannot be zero");
        return onList((list) => slice(list, start, stop, step ?? 1));
      }
      case 'Subexpression':
      case 'IndexExpression':
      case 'Pipe':
        return chain(child(node.children[0]), child(node.children[1]));
      case 'Flatten':
        return chain(child(node.children[0]), onList(flatten));
      case 'Projection': {
        const each = child(node.children[1]);
        const rest = isSliceOfIndex(node.children[0]) ? each : onList((list) => project(list, each));
        return chain(child(node.children[0]), rest);
      }
      case 'ValueProjection': {
        const each = child(node.children[1]);
        return chain(child(node.children[0]), (base) => (base instanceof Dict ? project(base.values(), each) : null));
      }
      case 'FilterProjection': {
        const [each, test] = [child(node.children[1]), child(node.children[2])];
        const ifPassed: Search = (item) => (isTrue(test(item)) ? each(item) : null);
        const filter = onList((list) => project(list, ifPassed));
        return chain(child(node.children[0]), filter);
      }
      case 'Comparator': {
        const [left, right, compare] = [child(node.children[0]), child(node.children[1]), COMPARATORS[node.name]];
        return (value) => compare(left(value), right(value));
      }
      case 'OrExpression':
      case 'AndExpression': {
        const [left, right, decisive] = [
          child(node.children[0]),
          child(node.children[1]),
          node.type === 'OrExpression',
        ];
        return (value) => {
          const first = left(value);
          return isTrue(first) === decisive ? first : right(value);
        };
      }
      case 'NotExpression':
        return chain(child(node.children[0]), (value) => !isTrue(value));
      case 'MultiSelectList': {
        if (node.children.length === 0) throw invalid('the brackets are empty');
        this.multiSelects++;
        const parts = node.children.map(child);
        return (value) => (value === null ? null : parts.map((part) => part(value)));
      }
      case 'MultiSelectHash': {
        this.multiSelects++;
        const parts = node.children.map(({ name, value }) => [name, child(value)] as const);
        return (value) => (value === null ? null : new Dict(parts.map(([name, part]) => [name, part(value)])));
      }
      case 'Function': {
        const operands = node.children.map((inner) => {
          const isReference = inner?.type === 'ExpressionReference';
          return { isReference, search: child(isReference ? inner.children[0] : inner) };
        });
        return bindFunction(node.name ?? '', operands);
      }
      case 'ExpressionReference':
        throw invalid('& belongs only before an argument of map, sort_by, min_by or max_by');
    }
  }
}

/** Python's `jmespath.compile(expression).search`. `jmespathParser` must be loaded. */
export const compileJmespath = memoize((expression): Search => {
  const { tree, literals } = parseJmespath(expression);
  const compiler = new Compiler(literals);
  const search = compiler.compile(tree, 0);
  if (compiler.multiSelects <= FEW_MULTI_SELECTS) return search;
  return (value) => {
    requireWatchdog();
    return search(value);
  };
});

import { invalid, unsupported } from '../errors.ts';
import { contains, type Expression, type FunctionCall, type Window } from './ast.ts';
import { Call, type Gather } from './call.ts';
import { castToNamed } from './cast.ts';
import { condition, getSortKeys, ordered, unify } from './coerce.ts';
import { FUNCTIONS, findFunction } from './functions/index.ts';
import { matching } from './nan.ts';
import { OPERATORS } from './operators.ts';
import type { Scope, Translation } from './translation.ts';
import { boolean, literal, orNull, type Value } from './value.ts';
import { narrowWide } from './wide-number.ts';

export const hasAggregate = (expression: Expression) =>
  contains(expression, (part) => part.kind === 'call' && !part.over && FUNCTIONS.get(part.name)?.kind === 'aggregate');

export function translateExpression(translation: Translation, scope: Scope, expression: Expression): Value {
  return translation.step(() => scope.known?.(expression) ?? translateAfresh(translation, scope, expression));
}

export function translateCondition(translation: Translation, scope: Scope, expression: Expression | undefined): string {
  return expression ? condition(translateExpression(translation, scope, expression), scope.clause) : 'true';
}

export function callOf(
  translation: Translation,
  scope: Scope,
  { name, args }: { name: string; args: Expression[] },
): Call {
  return new Call(
    translation,
    name,
    args.map((arg) => translateExpression(translation, scope, arg)),
  );
}

function translateAfresh(translation: Translation, scope: Scope, expression: Expression): Value {
  switch (expression.kind) {
    case 'literal':
      return literal(expression.value);
    case 'column':
      return scope.column(expression.path);
    case 'call':
      return translateCall(translation, scope, expression);
    case 'operator': {
      const operator = OPERATORS[expression.name];
      if (!operator) throw unsupported(expression.name);
      return operator(callOf(translation, scope, expression));
    }
    case 'cast': {
      const result = castToNamed(
        translation,
        translateExpression(translation, scope, expression.args[0]),
        expression.to,
      );
      return expression.lenient ? orNull(translation, result) : result;
    }
    case 'subquery': {
      const { sql, columns } = translation.subquery(expression.query, {
        definitions: scope.definitions,
        column: scope.find,
      });
      if (expression.form === 'exists') return boolean(`(EXISTS (${sql}))`);
      const [column, second] = columns;
      if (!column || second) throw invalid('A subquery that is used as a value must have one column.');
      const [left] = expression.args;
      if (!left) return { sql: `(${sql})`, type: column.type };
      const {
        sqls: [sought = '', item],
        type,
      } = unify(translation, [translateExpression(translation, scope, left), column], 'IN');
      return matching(translation, { sql: sought, type }, (x) => `${x} IN (SELECT ${item} FROM (${sql}))`);
    }
  }
}

/** Checks a call against its function's signature. */
export function checkedFunction({ name, args, distinct, filter, over }: FunctionCall) {
  const found = findFunction(name);
  if (args.length < found.leastArgs || args.length > found.mostArgs) {
    throw invalid(
      `${name} does not take ${args.length} argument${args.length === 1 ? '' : 's'}. Write ${found.signature}.`,
    );
  }
  if (found.kind !== 'aggregate' && (distinct || filter))
    throw invalid(`${name} is no aggregate, so it takes no DISTINCT or FILTER.`);
  if (found.kind === 'scalar' && over) throw invalid(`${name} takes no OVER.`);
  if (found.kind === 'window' && !over) throw invalid(`${name} needs OVER (...).`);
  return found;
}

function translateCall(translation: Translation, scope: Scope, call: FunctionCall): Value {
  const { kind, translate } = checkedFunction(call);
  const { aggregates, addWindow } = scope;
  const misplaced = () => invalid(`${call.name} is not allowed in ${scope.clause}.`);
  let inner = scope;
  if (call.over) inner = { ...scope, clause: 'a window function', addWindow: undefined };
  else if (kind === 'aggregate') {
    if (!aggregates) throw misplaced();
    inner = aggregates.rows;
  }
  const filter = call.filter && translateCondition(translation, inner, call.filter);
  const gather: Gather = (name, args, past) => {
    const sql = `${name}(${call.distinct ? 'DISTINCT ' : ''}${args.join(', ')})`;
    if (aggregates && !call.over) return aggregates.add(sql, filter, past?.secondsAgo);
    if (!addWindow || !call.over) throw misplaced();
    if (past) throw unsupported(`${call.name} with OVER`);
    return addWindow(`${sql}${filter ? ` FILTER (${filter})` : ''} OVER (${windowSql(translation, inner, call.over)})`);
  };
  return translate(callOf(translation, inner, call), gather);
}

function windowSql(translation: Translation, scope: Scope, { partition, order, frame }: Window): string {
  const parts = partition.map((key) => translateExpression(translation, scope, key).sql);
  // A RANGE frame with a distance takes one key, and does arithmetic on it.
  const hasDistance = /^range.*\d/i.test(frame);
  const keys = order.flatMap(({ by, direction }) => {
    const value = translateExpression(translation, scope, by);
    if (!hasDistance) return getSortKeys(translation, value, direction);
    return `${narrowWide(ordered(translation, value)).sql} ${direction}`;
  });
  return `${clause('PARTITION BY', parts)} ${clause('ORDER BY', keys)} ${frame}`;
}

/** Nothing, if there are no items. */
export const clause = (keyword: string, items: readonly string[]) =>
  items.length > 0 ? `${keyword} ${items.join(', ')}` : '';

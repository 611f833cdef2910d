import { invalid } from '../errors.ts';
import { type Query, type SetOperation, type SortKey, sameName } from './ast.ts';
import { getSortKeys, unify } from './coerce.ts';
import { clause } from './expression.ts';
import { bareName, byPosition, SelectTranslator, type Sortable } from './select.ts';
import type { Relation, Surroundings, Translation } from './translation.ts';

export function translateQuery(translation: Translation, query: Query, outer: Surroundings): Relation {
  const around = { ...outer, definitions: [...outer.definitions, ...query.with] };
  const { sql, columns, isOpen, sortBy } = translateBody(translation, query.body, around, query.order);
  const keys = sortBy.flatMap((key, i) => getSortKeys(translation, key, `${query.order[i]?.direction}`));
  const page = `${query.limit === undefined ? '' : ` LIMIT ${query.limit}`}${query.offset ? ` OFFSET ${query.offset}` : ''}`;
  return {
    sql: `SELECT ${columns.map((column) => column.sql).join(', ')} FROM (${sql}) ${clause('ORDER BY', keys)}${page}`,
    columns,
    isOpen,
  };
}

function translateBody(
  translation: Translation,
  body: Query['body'],
  around: Surroundings,
  order: SortKey[] = [],
): Sortable {
  if (body.kind === 'select') return new SelectTranslator(translation, body, around).translate(order);
  const relation =
    body.kind === 'query'
      ? translation.subquery(body, around)
      : translation.step(() => combine(translation, body, around));
  const sortBy = order.map(({ by }) => {
    const column =
      byPosition(by, relation.columns) ?? relation.columns.find(({ name }) => sameName(name, bareName(by)));
    if (!column) throw invalid("This ORDER BY takes only the names or positions of the result's columns.");
    return column;
  });
  return { ...relation, sortBy };
}

function combine(translation: Translation, { operator, left, right }: SetOperation, around: Surroundings): Relation {
  const [first, second] = [translateBody(translation, left, around), translateBody(translation, right, around)];
  if (first.columns.length !== second.columns.length)
    throw invalid(`Both sides of ${operator} must have the same number of columns.`);
  const pairs = first.columns.map((column, i) => ({
    ...unify(translation, [column, ...second.columns.slice(i, i + 1)], operator),
    name: column.name,
    sql: translation.newName(),
  }));
  const sides = [first, second].map(
    ({ sql }, side) => `(SELECT ${pairs.map((pair) => `${pair.sqls[side]} AS ${pair.sql}`).join(', ')} FROM (${sql}))`,
  );
  return {
    sql: sides.join(` ${operator} `),
    columns: pairs.map(({ name, sql, type }) => ({ name, sql, type })),
    isOpen: first.isOpen && second.isOpen,
  };
}

import type { DeclaredTypes } from '../declared-types.ts';
import { conditionSql } from './condition.ts';
import { parseSearch } from './parse.ts';

export { SearchError } from './syntax.ts';

/**
 * Turns the part of a query before its pipe into a condition on the store's relation. The condition is never NULL,
 * and holds the user's text only in constants. Throws a `SearchError`.
 */
export function compileSearch(text: string, declaredTypes: DeclaredTypes = new Map()): string {
  return conditionSql(parseSearch(text), declaredTypes);
}

// Text is matched where it lies in the store's packed columns, with RE2, whose time is linear whatever the pattern.

import { ESCAPE, escapePacked, NAME_END, PAIR_START } from '../../store/packed.ts';
import { fieldSql, sqlText, tagSql } from '../../store/relation.ts';
import type { DeclaredType, DeclaredTypes } from '../declared-types.ts';
import { TAG_PREFIX } from '../events.ts';
import { jsonScalar } from '../sql/functions/json.ts';
import { type Comparison, DELIMITERS, isMatchedWhole, NUMBER, type Search } from './syntax.ts';

const literal = (text: string) =>
  text.replace(/[^\w\x80-\uffff]/g, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);

const BREAKS = literal(DELIMITERS + PAIR_START + NAME_END);
const VALUE_END = `(?:$|${literal(PAIR_START)})`;
const WORD_END = `(?:$|[${BREAKS}])`;
const WORD_CHARACTER = `(?:[^${BREAKS}${literal(ESCAPE)}]|${literal(ESCAPE)}.)`;

const WIDE_INTEGER = String.raw`^[+-]?\d{1,38}$`;

export function conditionSql(search: Search, declaredTypes: DeclaredTypes): string {
  switch (search.kind) {
    case 'and':
    case 'or':
      return `(${search.parts.map((part) => conditionSql(part, declaredTypes)).join(` ${search.kind.toUpperCase()} `)})`;
    case 'not':
      return `(NOT ${conditionSql(search.part, declaredTypes)})`;
    case 'all':
      return 'true';
    case 'present':
      return isMatchedWhole(search.field)
        ? `(${valueSql(search.field)} IS NOT NULL)`
        : `contains(__fields__, ${sqlText(PAIR_START + escapePacked(search.field) + NAME_END)})`;
    case 'words': {
      const patterns = search.words.map((word) => patternOf(escapePacked(word), search.wild && WORD_CHARACTER));
      return `(${patterns.map((pattern) => findSql(search.field, 'word', pattern + WORD_END)).join(' AND ')})`;
    }
    case 'phrase': {
      const { field, text } = search;
      const end = DELIMITERS.includes(text.slice(-1)) ? '' : WORD_END;
      return findSql(
        field,
        DELIMITERS.includes(text.slice(0, 1)) ? 'anywhere' : 'word',
        literal(escapePacked(text)) + end,
      );
    }
    case 'whole':
      return `coalesce(regexp_full_match(${valueSql(search.field)}, ${sqlText(`(?is)${patternOf(search.text, search.wild && '.')}`)}), false)`;
    case 'decimal': {
      const declared = declaredTypes.get(search.field);
      if (declared) return declared.type === 'text' ? 'false' : compareSql(search.field, '=', search.number, declared);
      const [whole = '', fraction = ''] = search.number.split('.');
      const digits = fraction.replace(/0+$/, '');
      const zeros = digits ? `\\.${digits}0*` : '(?:\\.0+)?';
      return fieldsMatchSql(valueStart(search.field) + literal(whole) + zeros + VALUE_END);
    }
    case 'compare':
      return compareSql(search.field, search.comparison, search.number, declaredTypes.get(search.field));
  }
}

function valueSql(field: string): string {
  if (field.startsWith(TAG_PREFIX)) return tagSql(field.slice(TAG_PREFIX.length));
  // The others that are matched whole are the relation's own columns.
  return isMatchedWhole(field) ? `${field}::VARCHAR` : fieldSql(field);
}

/** With `anyCharacter`, wildcards stand for it. */
function patternOf(text: string, anyCharacter: string | false): string {
  if (!anyCharacter) return literal(text);
  return text.replace(/[*?]|[^*?]+/g, (part) => {
    if (part === '*') return `${anyCharacter}*`;
    return part === '?' ? anyCharacter : literal(part);
  });
}

const valueStart = (field: string) => literal(PAIR_START + escapePacked(field) + NAME_END);

const fieldsMatchSql = (pattern: string) => `regexp_matches(__fields__, ${sqlText(pattern)})`;

/** RE2 skips quickly to a pattern that begins with plain text, so each search leads with some. */
function findSql(field: string | undefined, start: 'word' | 'anywhere', pattern: string): string {
  if (field !== undefined) {
    const skipped = `[^${literal(PAIR_START)}]*`;
    const before = start === 'word' ? `(?:${skipped}[${literal(DELIMITERS)}])?` : skipped;
    return fieldsMatchSql(`${valueStart(field)}${before}(?i)${pattern}`);
  }
  const anywhere = fieldsMatchSql(`(?i)${pattern}`);
  if (start === 'anywhere') return anywhere;
  return `CASE WHEN ${anywhere} THEN ${fieldsMatchSql(`[${BREAKS}](?i)${pattern}`)} ELSE false END`;
}

function getComparedSql(field: string, declared: DeclaredType | undefined): string {
  if (!declared?.jsonPath) return valueSql(field);
  let nameCount = 0;
  const names = { newName: () => `json${++nameCount}` };
  return `coalesce(${valueSql(field)}, ${jsonScalar(names, valueSql(declared.jsonPath.field), declared.jsonPath.keys).sql})`;
}

function compareSql(field: string, comparison: Comparison, number: string, declared: DeclaredType | undefined): string {
  const value = getComparedSql(field, declared);
  // A cast alone would also take "nan", " 1" and "1_000".
  const as = (type: string, pattern: string) =>
    `TRY_CAST(regexp_extract(${value}, ${sqlText(pattern)}) AS ${type}) ${comparison} TRY_CAST(${sqlText(number)} AS ${type})`;
  const isExact = Math.abs(Number(number)) > Number.MAX_SAFE_INTEGER && declared?.type !== 'double';
  const asDouble = as('DOUBLE', declared?.type === 'long' ? WIDE_INTEGER : `^${NUMBER}$`);
  return `coalesce(${isExact ? `${as('HUGEINT', WIDE_INTEGER)}, ` : ''}${asDouble}, false)`;
}

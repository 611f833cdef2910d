import type { Entries } from '../types.ts';
import type { Difference, FieldDifference, InputSummary, Pairing, Result } from './types.ts';

const MOST_CHARACTERS = 240;
/** How much of a long value is shown before its first difference. */
const LEAD = 40;

function cut(text: string, from = 0): string {
  const to = from + MOST_CHARACTERS;
  return `${from ? '…' : ''}${text.slice(from, to)}${text.length > to ? '…' : ''}`;
}

function fieldDifference(name: string, expected: string | undefined, actual: string | undefined): FieldDifference {
  let shared = 0;
  if (expected && actual && Math.max(expected.length, actual.length) > MOST_CHARACTERS) {
    while (expected[shared] === actual[shared]) shared++;
  }
  const from = Math.max(0, shared - LEAD);
  return { name: cut(name), expected: expected && cut(expected, from), actual: actual && cut(actual, from) };
}

function describe(result: Result | undefined): string {
  if (!result) return 'no such result';
  if (result.kind === 'dropped') return 'dropped';
  if (result.kind === 'failed') {
    const { line, message } = result;
    return `failed${line ? ` at line ${line}` : ''}${message ? `: ${cut(message)}` : ''}`;
  }
  const { target, project, logstore, hashKey } = result;
  return Object.entries({ target, project, logstore, 'hash key': hashKey })
    .flatMap(([label, value]) => (value === undefined ? [] : `${label} ${cut(value)}`))
    .join(', ');
}

/** Undefined for a result that has no fields to compare. */
function fieldsOf(result: Result | undefined): Entries | undefined {
  if (!result) return [];
  return result.kind === 'output' ? result.fields : undefined;
}

export function summarizeFields(fields: Entries, maxFields: number): InputSummary {
  return {
    fields: fields.slice(0, maxFields).map(([name, value]) => [cut(name), cut(value)]),
    moreFields: Math.max(0, fields.length - maxFields),
  };
}

/** Puts a pairing that does not match into words, of bounded length. */
export function differenceOf({ expected, actual }: Pairing, maxFields: number): Difference {
  const sides = [fieldsOf(expected), fieldsOf(actual)];
  const [wanted, got] = [new Map(sides[0]), new Map(sides[1])];
  // An output's fields are listed even in place of a drop or a failure, since accepting it would expect them.
  const names = sides[1] === undefined ? [] : [...new Set([...wanted.keys(), ...got.keys()])];
  const differing = names.filter((name) => wanted.get(name) !== got.get(name));
  return {
    expected: describe(expected),
    actual: describe(actual),
    fields: differing.slice(0, maxFields).map((name) => fieldDifference(name, wanted.get(name), got.get(name))),
    moreFields: Math.max(0, differing.length - maxFields),
  };
}

import type { FieldEdit, Step, Trace } from '../../../engine/preview/trace.ts';
import type { Entries, Tab } from '../../../engine/preview/types.ts';
import { plural } from '../../format.ts';

/** A few words on one thing that a step did. */
export interface Effect {
  readonly line: number;
  readonly text: string;
  readonly tone?: 'warning' | 'error';
}

const MOST_NAMED = 3;
const VALUE_LENGTH = 32;

function editsInBrief(edits: readonly FieldEdit[]): string {
  const [[name, value] = []] = edits;
  if (edits.length === 1 && value !== undefined) {
    return `${name} = ${JSON.stringify(value.slice(0, VALUE_LENGTH))}${value.length > VALUE_LENGTH ? '…' : ''}`;
  }
  const listed = (verb: string, some: readonly FieldEdit[]): string[] => {
    const names = some.length > MOST_NAMED ? plural(some.length, 'field') : some.map(([name]) => name).join(', ');
    return some.length ? [`${verb} ${names}`] : [];
  };
  const [set, removed] = [
    edits.filter(([, value]) => value !== undefined),
    edits.filter(([, value]) => value === undefined),
  ];
  return [...listed('set', set), ...listed('removed', removed)].join('; ');
}

export function effectsOf(step: Step, tabs: readonly Tab[]): Effect[] {
  const { line, values, edits, pieces, problems, result, isNotRun, undoneTab } = step;
  const tab = tabs.find(({ id }) => id === result?.tab);
  return [
    ...values.flatMap(({ line, isTrue }) => (isTrue === undefined ? [] : { line, text: String(isTrue) })),
    ...(edits.length ? [{ line, text: editsInBrief(edits) }] : []),
    ...(pieces ? [{ line, text: plural(pieces, 'piece') }] : []),
    ...problems
      .slice(-MOST_NAMED)
      .map(({ line, level, message }) => ({ line, tone: level, text: message.replace(/^\w+: /, '') })),
    ...(tab && tab.kind !== 'failed' ? [{ line, text: `→ ${tab.name}` }] : []),
    ...(undoneTab === undefined ? [] : [{ line, tone: 'warning' as const, text: `→ ${undoneTab}, undone` }]),
    ...(isNotRun ? [{ line, tone: 'warning' as const, text: 'not run' }] : []),
  ];
}

/** `at` is the effect's place in a row of them. */
export function separatorBefore({ text }: Effect, at: number): string {
  if (!at) return '';
  return text.startsWith('→') ? ' ' : ' · ';
}

/** The fields after a step; before the first if there is none. */
export function fieldsAfter({ fields, steps }: Trace, step: number | undefined): Entries {
  const edits: (readonly FieldEdit[])[] = [];
  for (let each = steps[step ?? -1]; each; each = steps[each.previous ?? -1]) edits.push(each.edits);
  const latest = new Map([...fields, ...edits.reverse().flat()]);
  return [...latest].flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const]));
}

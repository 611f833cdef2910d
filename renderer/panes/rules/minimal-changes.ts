import { diff as diffCharacters } from '@codemirror/merge';
import { ChangeSet, EditorSelection, type EditorState } from '@codemirror/state';
import { diffLines } from 'diff';

/** After this time a diff gives up, and reports a coarser change. */
const DIFF_TIMEOUT_MS = 500;

interface TextChange {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

function diffHunk(before: string, after: string, offset: number): TextChange[] {
  return diffCharacters(before, after, { timeout: DIFF_TIMEOUT_MS, scanLimit: 2000 }).map(
    ({ fromA, toA, fromB, toB }) => ({ from: offset + fromA, to: offset + toA, insert: after.slice(fromB, toB) }),
  );
}

/** Aligns texts that differ only in whitespace and commas, as after Format. Returns undefined for any others. */
function diffLayout(before: string, after: string): TextChange[] | undefined {
  const changes: TextChange[] = [];
  const afterTokens = after.matchAll(/[^\s,]|$/g);
  let [beforeOffset, afterOffset] = [0, 0];
  for (const beforeToken of before.matchAll(/[^\s,]|$/g)) {
    const afterToken = afterTokens.next().value;
    if (afterToken?.[0] !== beforeToken[0]) return undefined;
    const beforeGap = before.slice(beforeOffset, beforeToken.index);
    const afterGap = after.slice(afterOffset, afterToken.index);
    if (beforeGap !== afterGap) changes.push(...diffHunk(beforeGap, afterGap, beforeOffset));
    [beforeOffset, afterOffset] = [beforeToken.index + 1, afterToken.index + 1];
  }
  return changes;
}

/** Compares whole lines first: by characters alone, an inserted rule would match the start of the rule below it. */
function diffByLine(before: string, after: string): TextChange[] {
  const parts = diffLines(before, after, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return diffHunk(before, after, 0);
  const hunks = [{ offset: 0, removed: '', added: '' }];
  let offset = 0;
  for (const { value, added, removed } of parts) {
    const hunk = hunks.at(-1) as (typeof hunks)[number];
    if (!added) offset += value.length;
    if (added) hunk.added += value;
    else if (removed) hunk.removed += value;
    else hunks.push({ offset, removed: '', added: '' });
  }
  return hunks.flatMap((hunk) => diffHunk(hunk.removed, hunk.added, hunk.offset));
}

/** Returns the changes that turn the document into `text`, and the selection on the same text as before. */
export function computeMinimalChanges(
  { doc, selection }: EditorState,
  text: string,
): { changes: ChangeSet; selection: EditorSelection } {
  const before = doc.toString();
  const changes = ChangeSet.of(diffLayout(before, text) ?? diffByLine(before, text), doc.length);
  // A cursor at the start of a line stays with that line when others are inserted above it.
  const ranges = selection.ranges.map((range) =>
    range.map(changes, doc.lineAt(range.head).from === range.head ? 1 : -1),
  );
  return { changes, selection: EditorSelection.create(ranges, selection.mainIndex) };
}

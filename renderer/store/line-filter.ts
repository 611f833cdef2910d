import { diffArrays } from 'diff';
import { closest } from 'fastest-levenshtein';

/** Past this many changed lines the texts count as unrelated, as aligning them takes quadratic time. */
const MAX_EDITS = 1000;

/** Where `line` of `before` is in `after`, counting from 1. Undefined if it was removed. */
export function mapLine(before: string, after: string, line: number): number | undefined {
  if (before === after) return line;
  const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
  const runs = diffArrays(oldLines, newLines, { maxEditLength: MAX_EDITS }) ?? [];
  let [oldCount, newCount] = [0, 0];
  for (const [index, { added, removed, count }] of runs.entries()) {
    if (!added && line <= oldCount + count) {
      if (!removed) return newCount + line - oldCount;
      const replacement = runs[index + 1];
      if (!replacement?.added) return undefined;
      return newCount + 1 + replacement.value.indexOf(closest(oldLines[line - 1] ?? '', replacement.value));
    }
    if (!added) oldCount += count;
    if (!removed) newCount += count;
  }
  return undefined;
}

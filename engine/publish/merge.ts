import { isDeepStrictEqual as same } from 'node:util';
import { diff3Merge, diffComm } from 'node-diff3';
import { isRecord } from '../workspace/yaml-edit.ts';

type Named = { name: string };

const isNamedList = (value: unknown): value is Named[] =>
  Array.isArray(value) && value.every((item) => isRecord(item) && typeof item.name === 'string');

const member = (record: Record<string, unknown>, key: string) => (Object.hasOwn(record, key) ? record[key] : undefined);
const namesOf = (list: Named[]) => list.map(({ name }) => name);
const named = (list: Named[], name: string) => list.find((item) => item.name === name);

/** Returns the value to keep where both sides changed one. */
type ValueResolver = (conflict: { keyPath: string; changed: unknown; onto: unknown }) => unknown;

/**
 * Makes in `onto` the changes that turned `base` into `changed`, and leaves the rest of it alone. The items of a list
 * are matched by name where they have one. Without `resolveConflict`, `changed` wins where both changed a value.
 */
export function mergeValues<T>(base: T, changed: T, onto: T, resolveConflict?: ValueResolver): T {
  function merge(base: unknown, changed: unknown, onto: unknown, keys: string[]): unknown {
    if (same(base, changed)) return onto;
    const old = base ?? {};
    if (isRecord(old) && isRecord(changed) && isRecord(onto)) {
      const entries = [...new Set([...Object.keys(onto), ...Object.keys(changed)])].map((key) => [
        key,
        merge(member(old, key), member(changed, key), member(onto, key), [...keys, key]),
      ]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    if (isNamedList(base) && isNamedList(changed) && isNamedList(onto)) {
      // The first item is the default target. The order of the others has no effect, so it cannot conflict.
      const firstName = merge(base[0]?.name, changed[0]?.name, onto[0]?.name, [...keys, '0', 'name']);
      const order = same(namesOf(base), namesOf(changed)) ? onto : changed;
      const names = new Set([
        ...(typeof firstName === 'string' ? [firstName] : []),
        ...[order, onto, changed].flatMap(namesOf),
      ]);
      return [...names].flatMap(
        (name) => merge(named(base, name), named(changed, name), named(onto, name), [...keys, name]) ?? [],
      );
    }
    if (!resolveConflict || same(onto, base) || same(onto, changed)) return changed;
    return resolveConflict({ keyPath: keys.join('.'), changed, onto });
  }
  return merge(base, changed, onto, []) as T;
}

/** Returns the lines to keep for a conflicting hunk. `line` is its first line in `ours`, from 1. */
type HunkResolver = (hunk: { line: number; ours: string[]; theirs: string[] }) => string[];

/** Both sides' edits of `base`. Edits of the same or adjacent lines conflict; without `base`, every difference does. */
export function mergeTexts(base: string | undefined, ours: string, theirs: string, resolveHunk: HunkResolver): string {
  const [ourLines, theirLines] = [ours.split('\n'), theirs.split('\n')];
  if (base !== undefined) {
    return diff3Merge(ourLines, base.split('\n'), theirLines)
      .flatMap(
        ({ ok, conflict }) => ok ?? resolveHunk({ line: conflict.aIndex + 1, ours: conflict.a, theirs: conflict.b }),
      )
      .join('\n');
  }
  let nextLine = 1;
  return diffComm(ourLines, theirLines)
    .flatMap(({ common, buffer1, buffer2 }) => {
      const line = nextLine;
      nextLine += (common ?? buffer1).length;
      return common ?? resolveHunk({ line, ours: buffer1, theirs: buffer2 });
    })
    .join('\n');
}

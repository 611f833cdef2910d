import { stringify } from 'yaml';
import { attemptDefinition, type JobDefinition } from '../workspace/definition.ts';
import { printDefinition } from '../workspace/edit-definition.ts';
import { WorkspaceError } from '../workspace/files.ts';
import { JOB_FILE, scriptFileOf } from '../workspace/job.ts';
import { digestOf } from './from-wire.ts';
import { mergeTexts, mergeValues } from './merge.ts';
import type { Version } from './types.ts';

/** `ours` is the job directory, and `theirs` the service. */
export type MergeSide = 'ours' | 'theirs';

/** A hunk or a setting that both sides changed. The texts are lines, and are empty for a side that has none. */
export interface MergeConflict {
  /** A digest of the conflict, so that a resolution is never applied to one that the user has not seen. */
  id: string;
  file: string;
  /** The hunk's first line in the local script, from 1. */
  line?: number;
  /** The setting's path in job.yml, such as `targets.all.logstore`. */
  keyPath?: string;
  ours: string[];
  theirs: string[];
  /** Absent while it is unresolved. */
  resolution?: MergeSide;
}

/** One side for every conflict, or a side by conflict id. */
export type Resolutions = MergeSide | Readonly<Record<string, MergeSide>>;

export const isValidDefinition = (definition: JobDefinition): boolean =>
  !(attemptDefinition(printDefinition(definition), JOB_FILE) instanceof WorkspaceError);

const formatLines = (value: unknown): string[] => (value === undefined ? [] : stringify(value).trimEnd().split('\n'));

/** A three-way merge. Without `base`, every difference is a conflict. An unresolved conflict gets `theirs`. */
export function mergeVersions(
  { base, ours, theirs }: { base: Version | undefined; ours: Version; theirs: Version },
  resolutions: Resolutions = {},
): Pick<Version, 'definition' | 'script'> & { conflicts: MergeConflict[] } {
  const conflicts: MergeConflict[] = [];
  function chooseSide(conflict: Omit<MergeConflict, 'id'>): MergeSide {
    const id = digestOf(conflict).slice(0, 16);
    const resolution = typeof resolutions === 'string' ? resolutions : resolutions[id];
    conflicts.push({ id, ...conflict, resolution });
    return resolution ?? 'theirs';
  }

  function mergeSettings(): JobDefinition {
    if (ours.settings === theirs.settings) return theirs.definition;
    const merged =
      base &&
      mergeValues(base.definition, theirs.definition, ours.definition, ({ keyPath, changed, onto }) => {
        const conflict = { file: JOB_FILE, keyPath, ours: formatLines(onto), theirs: formatLines(changed) };
        return chooseSide(conflict) === 'ours' ? onto : changed;
      });
    if (merged && isValidDefinition(merged)) return merged;
    // Edits of different settings can be invalid together, such as `every` with `cron`.
    const side = chooseSide({
      file: JOB_FILE,
      ours: formatLines(ours.definition),
      theirs: formatLines(theirs.definition),
    });
    return { ours, theirs }[side].definition;
  }

  const file = scriptFileOf(theirs.definition);
  const script = mergeTexts(base?.script, ours.script, theirs.script, (hunk) => hunk[chooseSide({ file, ...hunk })]);
  return { definition: mergeSettings(), script, conflicts };
}

import { existsSync, globSync, statSync } from 'node:fs';
import { glob } from 'node:fs/promises';
import path from 'node:path';

/**
 * Splits a pattern into its longest existing directory, which is literal whatever characters it has, and a glob
 * relative to that directory, with forward slashes.
 */
export function splitPattern(
  pattern: string,
  cwd: string,
  platformPath = path,
  exists: (directory: string) => boolean = existsSync,
): { directory: string; relativeGlob: string } {
  let directory = pattern;
  let parent = platformPath.dirname(directory);
  const segments: string[] = [];
  while (parent !== directory) {
    segments.unshift(platformPath.basename(directory));
    directory = parent;
    if (exists(platformPath.resolve(cwd, directory))) break;
    parent = platformPath.dirname(directory);
  }
  return { directory, relativeGlob: segments.join('/') };
}

/** Drops directories, and files that were deleted since they matched. */
function selectFiles(paths: readonly string[], cwd: string): string[] {
  return paths
    .filter((file) => existsSync(path.resolve(cwd, file)))
    .filter((file) => statSync(path.resolve(cwd, file), { throwIfNoEntry: false })?.isFile())
    .sort();
}

/** Returns `pattern` if that path exists, and otherwise the files that it matches as a glob, sorted. */
export function expandPatternSync(pattern: string, cwd: string): string[] {
  if (existsSync(path.resolve(cwd, pattern))) return [pattern];
  const { directory, relativeGlob } = splitPattern(pattern, cwd);
  const matches = globSync(relativeGlob, { cwd: path.resolve(cwd, directory) });
  return selectFiles(
    matches.map((match) => path.join(directory, match)),
    cwd,
  );
}

/** As `expandPatternSync`, but walks the directories without blocking. */
export async function expandPattern(pattern: string, cwd: string): Promise<string[]> {
  if (existsSync(path.resolve(cwd, pattern))) return [pattern];
  const { directory, relativeGlob } = splitPattern(pattern, cwd);
  const matches = await Array.fromAsync(glob(relativeGlob, { cwd: path.resolve(cwd, directory) }));
  return selectFiles(
    matches.map((match) => path.join(directory, match)),
    cwd,
  );
}

/** Whether the absolute path `file`, which need not exist, is `pattern` or matches it. */
export function matchesPattern(file: string, pattern: string, cwd: string): boolean {
  const { directory, relativeGlob } = splitPattern(pattern, cwd);
  const relativePath = path.relative(path.resolve(cwd, directory), file);
  return file === path.resolve(cwd, pattern) || path.matchesGlob(relativePath, relativeGlob);
}

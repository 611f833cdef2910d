import { mkdir, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { defaultWorkspace } from '../../engine/workspace/default-workspace.ts';
import { fileFault, WorkspaceError } from '../../engine/workspace/files.ts';
import { followWorkspaceRename } from './renames.ts';
import { readState, writeState } from './state-file.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

const MOST_RECENT = 10;
const MOST_COMPLETIONS = 100;

const recentFile = (home: string): string => path.join(home, 'recent.json');

const isFolder = (file: string): Promise<boolean> =>
  stat(file).then(
    (found) => found.isDirectory(),
    () => false,
  );

const expandHome = (typed: string): string => typed.replace(/^~(?=$|[/\\])/, homedir);

async function readRecentDirectories(home: string): Promise<string[]> {
  return (await readState(recentFile(home), z.array(z.string()))) ?? [];
}

async function openLastWorkspace(home: string): Promise<Workspace> {
  for (const directory of await readRecentDirectories(home)) {
    const workspace = await openWorkspace(directory, home).catch(() => undefined);
    if (workspace) return workspace;
  }
  return openWorkspace(await defaultWorkspace(), home);
}

/** The workspaces that one studio has opened. Each window names its own by id. */
export class Workspaces {
  readonly #opened = new Map<unknown, Workspace>();
  private readonly first: Workspace;

  private constructor(first: Workspace) {
    this.first = first;
  }

  /** Without `folder`, opens the most recent workspace that is still readable, or else the sample jobs. */
  static async startingWith(folder: string | undefined, home: string): Promise<Workspaces> {
    const workspaces = new Workspaces(
      await (folder === undefined ? openLastWorkspace(home) : openWorkspace(folder, home)),
    );
    await workspaces.#add(workspaces.first);
    return workspaces;
  }

  /** The first, for a window that names none. */
  get(id: unknown): Workspace {
    return this.#opened.get(id) ?? this.first;
  }

  async open(typed: string, create: boolean): Promise<Workspace> {
    const folder = expandHome(typed);
    if (!path.isAbsolute(folder)) throw new WorkspaceError('Give the whole path, or one that starts with ~.');
    if (create)
      await mkdir(folder, { recursive: true }).catch((error: unknown) =>
        Promise.reject(fileFault('make', folder, error)),
      );
    const workspace = await openWorkspace(folder, this.first.home);
    await this.#add(workspace);
    return this.get(workspace.id);
  }

  /** The newest first. */
  recent(): Promise<string[]> {
    return readRecentDirectories(this.first.home);
  }

  async #add(workspace: Workspace): Promise<void> {
    if (!this.#opened.has(workspace.id)) this.#opened.set(workspace.id, workspace);
    const folders = [...new Set([workspace.root, ...(await this.recent())])].slice(0, MOST_RECENT);
    // A per-user folder that cannot be written must not keep a workspace shut.
    await mkdir(workspace.home, { recursive: true, mode: 0o700 })
      .then(() => writeState(recentFile(workspace.home), folders))
      .then(() => followWorkspaceRename(workspace))
      .catch(() => {});
  }
}

/** Whether a half-typed path is a folder, and the folders that it may go on to. Each ends in a separator. */
export async function completeFolder(typed: string): Promise<{ exists: boolean; folders: string[] }> {
  if (!path.isAbsolute(expandHome(typed))) return { exists: false, folders: [] };
  const cut = Math.max(typed.lastIndexOf('/'), typed.lastIndexOf(path.sep)) + 1;
  const [parent, start] = cut ? [typed.slice(0, cut), typed.slice(cut).toLowerCase()] : [typed + path.sep, ''];
  const entries = await readdir(expandHome(parent), { withFileTypes: true }).catch(() => []);
  const candidates = entries
    .filter(({ name }) => (start ? name.toLowerCase().startsWith(start) : !name.startsWith('.')))
    .filter((entry) => !entry.isFile())
    .map(({ name }) => parent + name)
    .sort()
    .slice(0, MOST_COMPLETIONS);
  const found = await Promise.all(candidates.map((folder) => isFolder(expandHome(folder))));
  const folders = candidates.filter((_folder, at) => found[at]).map((folder) => folder + path.sep);
  return { exists: await isFolder(expandHome(typed)), folders };
}

import { createHash } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { JobDefinition } from '../../engine/workspace/definition.ts';
import { fileFault, WorkspaceError } from '../../engine/workspace/files.ts';
import { isSqlJob, type Job, listJobs, loadAnyJob } from '../../engine/workspace/job.ts';

export interface Workspace {
  readonly id: string;
  readonly root: string;
  /** The per-user folder. */
  readonly home: string;
  /** In `home`: what the IDE remembers of this workspace, and keeps out of its git history. */
  readonly stateFolder: string;
  /** Maps a job's previous ids to its current one. */
  readonly renamedJobs: Map<string, string>;
}

/** Where a job's files are, whether or not they can be read. */
export interface JobPlace {
  /** As `listJobs` names it. */
  readonly id: string;
  readonly folder: string;
  readonly workspace: Workspace;
  /** Holds its draft and its scratch samples. */
  readonly stateFolder: string;
}

/** Of either kind. A Scheduled SQL job's `rules` are its query. */
export interface OpenJob extends Omit<Job, 'definition'>, JobPlace {
  readonly definition: JobDefinition;
}

export async function openWorkspace(folder: string, home: string): Promise<Workspace> {
  const root = await realpath(folder).catch((error: unknown) => Promise.reject(fileFault('open', folder, error)));
  await listJobs(root);
  const id = createHash('sha256').update(root).digest('hex').slice(0, 16);
  return { id, root, home, stateFolder: path.join(home, 'workspaces', id), renamedJobs: new Map() };
}

const noSuchJob = (id: string): WorkspaceError => new WorkspaceError(`The workspace has no job "${id}".`);

/** Reads nothing, so a draft can be kept while its job is broken or gone. */
export function placeOf(workspace: Workspace, requestedId: string): JobPlace {
  // A window learns of a rename later than the studio, and may still send the previous id.
  const id = workspace.renamedJobs.get(requestedId) ?? requestedId;
  if (!id || id === '..' || id !== path.basename(id)) throw noSuchJob(id);
  const [folder, stateFolder] = [path.join(workspace.root, id), path.join(workspace.stateFolder, 'jobs', id)];
  return { id, folder, workspace, stateFolder };
}

export async function openJob(workspace: Workspace, id: string): Promise<OpenJob> {
  const ids = await listJobs(workspace.root);
  if (ids.includes(id)) workspace.renamedJobs.delete(id);
  const place = placeOf(workspace, id);
  if (!ids.includes(place.id)) throw noSuchJob(id);
  const job = await loadAnyJob(place.folder, workspace.root);
  if (!isSqlJob(job)) return { ...job, ...place };
  const { query, ...rest } = job;
  return { ...rest, ...place, rules: query, setting: { job: {}, parameters: new Map(), resources: {} } };
}

/** Holds the job last used, so that a keystroke reads no files. */
export class JobCache {
  #last: OpenJob | undefined;
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  async get(id: string): Promise<OpenJob> {
    return this.#last?.id === id && !this.workspace.renamedJobs.has(id) ? this.#last : this.reload(id);
  }

  async reload(id: string): Promise<OpenJob> {
    this.#last = await openJob(this.workspace, id);
    return this.#last;
  }
}

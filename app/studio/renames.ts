import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { parseDefinition } from '../../engine/workspace/definition.ts';
import { readText, resolveInside } from '../../engine/workspace/files.ts';
import { JOB_FILE, listJobs, scriptFileOf } from '../../engine/workspace/job.ts';
import { withLineFeeds } from '../../engine/workspace/resave.ts';
import { readStoredDraft } from './drafts.ts';
import { readState, writeState } from './state-file.ts';
import { placeOf, type Workspace } from './workspace.ts';

const jobIdentitySchema = z.object({
  id: z.string(),
  directoryId: z.string().optional(),
  /** From job.yml. It survives a move that recreates the directory, such as a git checkout. */
  name: z.string().optional(),
  previousIds: z.array(z.string()),
});

/** The per-user state is keyed by path. These identities find its owner again after a rename. */
const identitiesSchema = z.object({
  root: z.string(),
  directoryId: z.string().optional(),
  jobs: z.array(jobIdentitySchema),
});

type JobIdentity = z.infer<typeof jobIdentitySchema>;

const getIdentitiesFile = (stateDirectory: string): string => path.join(stateDirectory, 'identities.json');

/** Survives a rename. The creation time distinguishes directories that reuse an inode number. */
function readDirectoryId(directory: string): Promise<string | undefined> {
  return stat(directory, { bigint: true }).then(
    ({ ino, birthtimeNs }) => `${ino}:${birthtimeNs}`,
    () => undefined,
  );
}

function listDirectories(directory: string): string[] {
  if (!existsSync(directory)) return [];
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

/** Moves the state of a workspace whose root directory was renamed to `workspace.stateFolder`. */
export async function followWorkspaceRename({ root, stateFolder }: Workspace): Promise<void> {
  const directoryId = await readDirectoryId(root);
  if (existsSync(stateFolder) || directoryId === undefined) return;
  const parent = path.dirname(stateFolder);
  for (const name of listDirectories(parent)) {
    const identities = await readState(getIdentitiesFile(path.join(parent, name)), identitiesSchema);
    if (identities?.directoryId === directoryId && !existsSync(identities.root))
      return renameSync(path.join(parent, name), stateFolder);
  }
}

/** `name` and `script` are undefined for a job that does not load. */
async function inspectJob({ root }: Workspace, id: string) {
  const readJobFile = async (name: string) => readText(await resolveInside(root, path.join(id, name)));
  const definition = await readJobFile(JOB_FILE)
    .then((text) => parseDefinition(text, JOB_FILE))
    .catch(() => undefined);
  const script = definition && (await readJobFile(scriptFileOf(definition)).then(withLineFeeds, () => undefined));
  return { name: definition?.name, script };
}

function findOnly<Item>(items: readonly Item[], predicate: (item: Item) => boolean): Item | undefined {
  const matches = items.filter(predicate);
  return matches.length === 1 ? matches[0] : undefined;
}

function moveJobState(workspace: Workspace, oldId: string, newId: string): void {
  const jobsDirectory = path.join(workspace.stateFolder, 'jobs');
  const [source, destination] = [path.join(jobsDirectory, oldId), path.join(jobsDirectory, newId)];
  if (existsSync(source)) {
    if (existsSync(destination)) {
      // State of a deleted job that had the same directory name.
      const archive = path.join(workspace.stateFolder, 'deleted-jobs');
      mkdirSync(archive, { recursive: true, mode: 0o700 });
      renameSync(destination, path.join(archive, `${Date.now()}-${newId}`));
    }
    renameSync(source, destination);
  }
  // In the same tick as the move, so that no draft is written under `oldId` in between.
  workspace.renamedJobs.delete(newId);
  workspace.renamedJobs.set(oldId, newId);
}

async function reconcileJobs(workspace: Workspace, ids: readonly string[]): Promise<void> {
  const { root, stateFolder, renamedJobs } = workspace;
  const stored = await readState(getIdentitiesFile(stateFolder), identitiesSchema);
  const known = new Map(stored?.jobs.map((job) => [job.id, job]));
  const stateIds = ids.includes('.') ? [] : listDirectories(path.join(stateFolder, 'jobs'));
  const jobs = await Promise.all(
    ids.map(async (id) => ({
      id,
      directoryId: await readDirectoryId(path.join(root, id)),
      previousIds: known.get(id)?.previousIds ?? [],
      ...(await inspectJob(workspace, id)),
    })),
  );

  const missingJobs: JobIdentity[] = [];
  let unclaimedJobs = jobs.filter(({ id, directoryId }) => known.get(id)?.directoryId !== directoryId);
  for (const oldId of new Set([...known.keys(), ...stateIds]).difference(new Set([...ids, '.']))) {
    const old: JobIdentity = known.get(oldId) ?? { id: oldId, name: oldId, previousIds: [] };
    const newJobs = unclaimedJobs.filter(({ id }) => !known.has(id) && !stateIds.includes(id));
    // State from before identities were recorded is also matched by the text that its draft began from.
    const draftBase = stored ? undefined : readStoredDraft(placeOf(workspace, oldId))?.base;
    const successor =
      findOnly(unclaimedJobs, ({ directoryId }) => directoryId !== undefined && directoryId === old.directoryId) ??
      findOnly(newJobs, ({ name }) => name !== undefined && name === old.name) ??
      findOnly(newJobs, ({ script }) => Boolean(script) && script === draftBase);
    if (successor) {
      moveJobState(workspace, oldId, successor.id);
      successor.previousIds = [...old.previousIds, oldId];
      unclaimedJobs = unclaimedJobs.filter((job) => job !== successor);
    } else if (stateIds.includes(oldId)) missingJobs.push(old);
  }

  const identities = jobs.map(({ id, directoryId, name, previousIds }) => ({
    id,
    directoryId,
    name: name ?? known.get(id)?.name,
    previousIds: previousIds.filter((previousId) => !ids.includes(previousId)),
  }));
  renamedJobs.clear();
  for (const { id, previousIds } of identities) for (const previousId of previousIds) renamedJobs.set(previousId, id);
  const updated = { root, directoryId: await readDirectoryId(root), jobs: [...identities, ...missingJobs] };
  if (JSON.stringify(updated) !== JSON.stringify(stored)) await writeState(getIdentitiesFile(stateFolder), updated);
}

let lastReconciliation: Promise<unknown> = Promise.resolve();

/** Lists the jobs, after moving each renamed job's draft, scratch samples and pins to its new id. */
export function listJobsFollowingRenames(workspace: Workspace): Promise<string[]> {
  const listing = lastReconciliation.then(async () => {
    const ids = await listJobs(workspace.root);
    // A per-user directory that cannot be written must not prevent the workspace from opening.
    await reconcileJobs(workspace, ids).catch(() => {});
    return ids;
  });
  lastReconciliation = listing.catch(() => {});
  return listing;
}

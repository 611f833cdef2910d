import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { createJob } from '../../engine/workspace/new-job.ts';
import { keepDraft, readDraft, saveEdited } from './drafts.ts';
import { listJobsFollowingRenames } from './renames.ts';
import { openJob, placeOf, type Workspace } from './workspace.ts';
import { Workspaces } from './workspaces.ts';

let directory: string;
let workspace: Workspace;

const resolveJob = (...parts: string[]): string => path.join(workspace.root, ...parts);

async function startStudio(...rootParts: string[]): Promise<void> {
  const root = rootParts.length ? path.join(directory, ...rootParts) : undefined;
  workspace = (await Workspaces.startingWith(root, path.join(directory, 'home'))).get('');
  await listJobsFollowingRenames(workspace);
}

function writeDraft(id: string, rules: string): Promise<boolean> {
  return keepDraft(placeOf(workspace, id), { rules, base: '# saved', file: 'rules.sls', writer: 'w', opened: '' });
}

async function readDraftText(id: string): Promise<string | undefined> {
  await listJobsFollowingRenames(workspace);
  return readDraft(await openJob(workspace, id))?.rules;
}

beforeEach(async () => {
  directory = mkdtempSync(path.join(tmpdir(), 'sluice-'));
  mkdirSync(path.join(directory, 'jobs'));
  await createJob(path.join(directory, 'jobs'), 'orders');
  writeFileSync(path.join(directory, 'jobs', 'orders', 'rules.sls'), '# saved');
  await startStudio('jobs');
  await writeDraft('orders', '# draft');
});

afterEach(() => rmSync(directory, { recursive: true }));

it('moves the draft with each rename, and back', async () => {
  for (const [oldId, newId] of [
    ['orders', 'sales'],
    ['sales', 'billing'],
    ['billing', 'orders'],
  ]) {
    renameSync(resolveJob(oldId), resolveJob(newId));
    expect(await readDraftText(newId)).toBe('# draft');
  }
  expect(Object.fromEntries(workspace.renamedJobs)).toEqual({ sales: 'orders', billing: 'orders' });
});

it('stores a draft that arrives under the previous id', async () => {
  renameSync(resolveJob('orders'), resolveJob('sales'));
  await listJobsFollowingRenames(workspace);
  await writeDraft('orders', '# later');
  expect(await readDraftText('sales')).toBe('# later');
});

it('follows a copy and delete made while the studio was stopped', async () => {
  cpSync(resolveJob('orders'), resolveJob('sales'), { recursive: true });
  rmSync(resolveJob('orders'), { recursive: true });
  await startStudio('jobs');
  expect(await readDraftText('sales')).toBe('# draft');
});

it('matches a draft that has no recorded identity by its base text', async () => {
  rmSync(path.join(workspace.stateFolder, 'identities.json'));
  renameSync(path.join(workspace.stateFolder, 'jobs', 'orders'), path.join(workspace.stateFolder, 'jobs', 'other'));
  await startStudio('jobs');
  expect(await readDraftText('orders')).toBe('# draft');
});

it("gives a deleted job's draft to neither an older copy nor a new job", async () => {
  cpSync(resolveJob('orders'), resolveJob('copy'), { recursive: true });
  await listJobsFollowingRenames(workspace);
  rmSync(resolveJob('orders'), { recursive: true });
  await createJob(workspace.root, 'unrelated');
  expect([await readDraftText('copy'), await readDraftText('unrelated')]).toEqual([undefined, undefined]);
  await createJob(workspace.root, 'orders');
  expect(await readDraftText('orders')).toBe('# draft');
});

it('follows a rename onto the name of a deleted job that had a draft', async () => {
  await createJob(workspace.root, 'sales');
  await writeDraft('sales', '# deleted');
  await listJobsFollowingRenames(workspace);
  rmSync(resolveJob('sales'), { recursive: true });
  renameSync(resolveJob('orders'), resolveJob('sales'));
  expect(await readDraftText('sales')).toBe('# draft');
});

it('follows a rename of the workspace, and of a job that was opened as a workspace', async () => {
  renameSync(workspace.root, path.join(directory, 'moved'));
  await startStudio('moved');
  expect(await readDraftText('orders')).toBe('# draft');
  await startStudio('moved', 'orders');
  await writeDraft('.', '# single');
  renameSync(workspace.root, path.join(directory, 'single'));
  await startStudio('single');
  expect(await readDraftText('.')).toBe('# single');
});

it('does not recreate a moved directory on save', async () => {
  renameSync(resolveJob('orders'), resolveJob('sales'));
  const edit = { text: '# draft', base: '# saved', overwrite: false };
  await expect(saveEdited(placeOf(workspace, 'orders'), 'rules.sls', edit)).rejects.toThrow('was moved or deleted');
  expect(existsSync(resolveJob('orders'))).toBe(false);
});

it('reopens the most recent workspace that still exists', async () => {
  mkdirSync(path.join(directory, 'newer'));
  await startStudio('newer');
  await startStudio();
  expect(path.basename(workspace.root)).toBe('newer');
  rmSync(workspace.root, { recursive: true });
  await startStudio();
  expect(path.basename(workspace.root)).toBe('jobs');
});

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { writeAtomicallySync } from '../../engine/workspace/atomic-file.ts';
import { fileFault, readText, resolveInside, saveFile, WorkspaceError } from '../../engine/workspace/files.ts';
import { filesIn, JOB_FILE, QUERY_FILE, RULES_FILE } from '../../engine/workspace/job.ts';
import { resave, withLineFeeds } from '../../engine/workspace/resave.ts';
import type { JobPlace, OpenJob } from './workspace.ts';

export const draftSchema = z.object({
  rules: z.string(),
  /** The file's text when the draft began. */
  base: z.string(),
});

type Draft = z.infer<typeof draftSchema>;

const storedDraftSchema = draftSchema.extend({ writer: z.string().optional() });

export const scriptFile = z.enum([RULES_FILE, QUERY_FILE]).default(RULES_FILE);

export const draftEditSchema = draftSchema.extend({
  file: scriptFile,
  /** Tells one window from another. */
  writer: z.string(),
  /** The rules that the window found when it opened the job. */
  opened: z.string(),
});

export const editedFile = z.enum([RULES_FILE, QUERY_FILE, JOB_FILE]);

type EditedFile = z.infer<typeof editedFile>;

export interface Edit {
  readonly text: string;
  /** The file's text when the edit began. */
  readonly base: string;
  readonly overwrite: boolean;
}

type SaveResult = { readonly saved: true } | { readonly saved: false; readonly onDisk: string };

const draftFile = (job: JobPlace): string => path.join(job.stateFolder, 'draft.json');
const replacedFolder = (job: JobPlace): string => path.join(job.stateFolder, 'replaced');
const pathOf = (job: JobPlace, name: EditedFile): Promise<string> =>
  resolveInside(job.workspace.root, path.join(job.folder, name));

/** Returns undefined if the file is absent or damaged. */
export function readStoredDraft(job: JobPlace): z.infer<typeof storedDraftSchema> | undefined {
  try {
    return storedDraftSchema.parse(JSON.parse(readFileSync(draftFile(job), 'utf8')));
  } catch {
    return undefined;
  }
}

export function readDraft(job: OpenJob): Draft | undefined {
  const draft = readStoredDraft(job);
  if (!draft || draft.rules === draft.base || draft.rules === withLineFeeds(job.rules)) return undefined;
  return { rules: draft.rules, base: draft.base };
}

/** Returns the stored draft's text if a window other than `writer` wrote it and has not saved it. */
function readOtherWindowDraft(job: JobPlace, writer: string): string | undefined {
  const draft = readStoredDraft(job);
  return !draft || draft.writer === writer || draft.rules === draft.base ? undefined : draft.rules;
}

/**
 * Writes synchronously, so that no keystroke waits in a queue when the studio is killed.
 * Resolves to whether it replaced another window's edits, of which it keeps a copy.
 */
export async function keepDraft(
  job: JobPlace,
  { opened, file, ...draft }: z.infer<typeof draftEditSchema>,
): Promise<boolean> {
  const other = readOtherWindowDraft(job, draft.writer);
  try {
    mkdirSync(job.stateFolder, { recursive: true, mode: 0o700 });
    writeAtomicallySync(draftFile(job), JSON.stringify(draft));
  } catch (error) {
    throw fileFault('keep the draft in', job.stateFolder, error);
  }
  if (other === undefined || other === opened || other === draft.rules) return false;
  await keepReplaced(job, file, other);
  return true;
}

/** Keeps the version that lost a conflict. */
export function keepReplaced(job: JobPlace, name: EditedFile, text: string): Promise<void> {
  return saveFile(path.join(replacedFolder(job), `${new Date().toISOString().replaceAll(':', '')}-${name}`), text);
}

export async function lastReplaced(job: JobPlace, name: EditedFile): Promise<string | undefined> {
  const last = (await filesIn(replacedFolder(job))).findLast((file) => file.endsWith(name));
  return last && readText(path.join(replacedFolder(job), last));
}

export async function readEdited(job: JobPlace, name: EditedFile): Promise<string> {
  return withLineFeeds(await readText(await pathOf(job, name)));
}

/** Unless told to overwrite, it refuses if the file changed since the edit began. */
export async function saveEdited(
  job: JobPlace,
  name: EditedFile,
  { text, base, overwrite }: Edit,
): Promise<SaveResult> {
  // Saving would recreate the directory, with only this file in it.
  if (!existsSync(job.folder)) throw new WorkspaceError(`Cannot save ${name}: ${job.folder} was moved or deleted.`);
  const file = await pathOf(job, name);
  const onDisk = existsSync(file) ? await readEdited(job, name) : base;
  if (onDisk !== base && onDisk !== text) {
    if (!overwrite) return { saved: false, onDisk };
    await keepReplaced(job, name, onDisk);
  }
  await resave(file, text);
  return { saved: true };
}

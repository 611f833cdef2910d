import { BookOpen, Columns2, FolderOpen, FolderPlus, History, Plus, Settings2 } from 'lucide-react';
import { flushSync } from 'react-dom';
import { desktop } from '../desktop/bridge.ts';
import { JobDialog } from '../panes/job/JobDialog.tsx';
import { NewJobDialog } from '../panes/job/NewJobDialog.tsx';
import { REFERENCE_ID } from '../panes/reference/ReferencePane.tsx';
import { NewWorkspaceDialog, OpenWorkspaceDialog } from '../panes/workspaces/WorkspaceDialog.tsx';
import { ide } from '../store/index.ts';
import { hasJob, hasRules } from '../store/selectors.ts';
import type { Command } from './command.ts';

export const editJob = {
  label: 'Job settings',
  icon: Settings2,
  keys: '$mod+,',
  when: ({ jobId }) => jobId !== undefined,
  run: () => ide().openDialog(JobDialog),
} satisfies Command;

export const newJob = { label: 'New job', icon: Plus, run: () => ide().openDialog(NewJobDialog) } satisfies Command;

/** For a folder that the desktop app names. There is none if the user cancels its dialog. */
export function openFolder(named: Promise<string | undefined>): Promise<void> {
  const { switchWorkspace, report } = ide();
  return named.then((folder) => (folder ? switchWorkspace(folder, { create: false }) : undefined)).catch(report);
}

export const openWorkspace = {
  label: 'Open a workspace',
  icon: FolderOpen,
  run: () => (desktop ? openFolder(desktop.ask('chooseFolder')) : ide().openDialog(OpenWorkspaceDialog)),
} satisfies Command;

export const newWorkspace = {
  label: 'New workspace',
  icon: FolderPlus,
  run: () => ide().openDialog(NewWorkspaceDialog),
} satisfies Command;

function searchReference(): void {
  flushSync(() => ide().showTool('reference'));
  const search = document.querySelector<HTMLInputElement>(`#${REFERENCE_ID} input`);
  search?.focus();
  search?.select();
}

export const WORKSPACE_COMMANDS: readonly Command[] = [
  editJob,
  newJob,
  openWorkspace,
  newWorkspace,
  { label: 'Search the function reference', icon: BookOpen, keys: 'Shift+F1', when: hasRules, run: searchReference },
  {
    label: 'Compare the draft with the file on disk',
    icon: Columns2,
    when: ({ rulesOnDisk }) => rulesOnDisk !== undefined,
    run: () => ide().compareRules(true),
  },
  {
    label: 'Bring back the rules that a conflict replaced',
    icon: History,
    when: hasJob,
    run: () => ide().restoreRules(),
  },
];

import './workspaces.css';
import { Folder, FolderOpen, FolderPlus, History } from 'lucide-react';
import { type KeyboardEvent, useEffect, useState } from 'react';
import { reasonOf } from '../../format.ts';
import { ide, studio, useIde } from '../../store/index.ts';
import type { Answers } from '../../studio.ts';
import { runExclusive } from '../../ui/activation.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Choice, Choices, Picker } from '../../ui/Picker.tsx';

const { workspaces } = studio.api;

/** The value of the choice that takes the path as typed. Those of the folders are their paths. */
const AS_TYPED = 'as typed';

export const OpenWorkspaceDialog = () => <WorkspaceDialog create={false} />;
export const NewWorkspaceDialog = () => <WorkspaceDialog create />;

function WorkspaceDialog({ create }: { create: boolean }) {
  const { parent, recent: recentWorkspaces } = useIde((state) => state.recentWorkspaces);
  const recent = create ? [] : recentWorkspaces;
  useEffect(() => void ide().loadRecentWorkspaces().catch(ide().report), []);
  const [folder, setFolder] = useState(parent);
  const [found, setFound] = useState<Answers['workspaces']['complete']>({ exists: true, folders: [] });
  const [chosen, setChosen] = useState(AS_TYPED);
  const [fault, setFault] = useState<string>();
  const { closeDialog, switchWorkspace } = ide();
  const verb = create && !found.exists ? 'Create' : 'Open';

  useEffect(() => {
    let current = true;
    workspaces.complete.query({ folder }).then((found) => current && setFound(found), ide().report);
    return () => {
      current = false;
    };
  }, [folder]);

  function type(text: string): void {
    setFolder(text);
    setChosen(AS_TYPED);
    setFault(undefined);
  }

  function open(path: string): void {
    const action = () => switchWorkspace(path, { create }).catch((error: unknown) => setFault(reasonOf(error)));
    void runExclusive(action, [switchWorkspace]);
  }

  /** As in a shell. Tab moves the focus on when there is nothing to complete. */
  function onKeyDown(event: KeyboardEvent): void {
    const completion = found.folders.find((path) => path === chosen) ?? (found.exists ? undefined : found.folders[0]);
    if (event.key !== 'Tab' || event.shiftKey || event.nativeEvent.isComposing || !completion) return;
    event.preventDefault();
    type(completion);
  }

  return (
    <Dialog
      wide
      title={create ? 'New workspace' : 'Open a workspace'}
      onClose={closeDialog}
      actions={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button look="primary" onClick={() => open(folder)}>
            {verb}
          </Button>
        </>
      }
    >
      <p>A workspace is a folder of jobs. An empty one is a good start. Tab completes the path.</p>
      <div className="folder-picker">
        <Picker
          label="Folder"
          value={chosen}
          onValueChange={setChosen}
          input={{ value: folder, onValueChange: type, onKeyDown }}
        >
          <Choice value={AS_TYPED} onSelect={() => open(folder)}>
            {verb === 'Create' ? <FolderPlus /> : <FolderOpen />}
            <span className="clip">
              {verb} {folder}
            </span>
          </Choice>
          {folder === parent && recent.length > 0 && (
            <Choices heading="Recent">
              {recent.map(({ folder, name }) => (
                <Choice key={folder} value={`recent ${folder}`} onSelect={() => open(folder)}>
                  <History />
                  <span className="clip recent-name">{name}</span> <span className="clip push">{folder}</span>
                </Choice>
              ))}
            </Choices>
          )}
          {found.folders.length > 0 && (
            <Choices heading="Folders">
              {found.folders.map((path) => (
                <Choice key={path} value={path} onSelect={() => type(path)}>
                  <Folder />
                  <span className="clip">{path.split(/[/\\]/).at(-2)}</span>
                </Choice>
              ))}
            </Choices>
          )}
        </Picker>
      </div>
      {fault && (
        <p role="alert" data-tone="error">
          {fault}
        </p>
      )}
    </Dialog>
  );
}

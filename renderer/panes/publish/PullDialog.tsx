import { useCallback, useState } from 'react';
import type { MergeSide } from '../../../engine/publish/merge-versions.ts';
import type { PullResult } from '../../../engine/publish/types.ts';
import { reasonOf } from '../../format.ts';
import { ide, studio, useIde } from '../../store/index.ts';
import { connectionOf } from '../../store/publishing.ts';
import { isUnsaved } from '../../store/selectors.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Choice } from '../samples/OptionFields.tsx';
import { ConflictCard } from './ConflictCard.tsx';
import { FileDiff, Notice } from './parts.tsx';
import { useAnswer } from './use-answer.ts';

const FORESEEN = {
  unchanged: ['success', 'There is nothing new to pull.'],
  pulled: ['hint', 'Your files will be changed to the published version.'],
  merged: ['hint', 'Their changes will be merged with yours.'],
  conflict: [
    'warning',
    'Some of their changes conflict with yours. Choose a side for each conflict. All other changes are merged.',
  ],
} as const;

const EDITS = { keep: 'Keep them, and merge', replace: 'Replace them, and keep a copy' };

const pull = (how: { dryRun: boolean; overwrite: boolean; resolutions: Record<string, MergeSide> }) =>
  studio.api.publishing.pull
    .mutate({ connection: connectionOf(ide()), job: ide().jobId ?? '', ...how })
    .finally(ide().followConnection);

/** Shows what a pull would do to the open job's files, and then does it. */
export function PullDialog() {
  const title = useIde((state) => `Pull ${state.job?.definition.name} from ${connectionOf(state)}`);
  const unsaved = useIde(isUnsaved);
  const { closeDialog, saveRules } = ide();
  if (!unsaved) return <Pull title={title} />;
  const actions = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" onClick={() => saveRules()}>
        Save the draft
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={closeDialog} actions={actions}>
      <p>A pull merges the published job into the saved files, so your draft must be saved first.</p>
    </Dialog>
  );
}

function Pull({ title }: { title: string }) {
  const [edits, setEdits] = useState('keep');
  const overwrite = edits === 'replace';
  const [resolutions, setResolutions] = useState<Record<string, MergeSide>>({});
  const foreseen = useAnswer(
    useCallback(() => pull({ dryRun: true, overwrite, resolutions }), [overwrite, resolutions]),
  );
  const [done, setDone] = useState<{ answer?: PullResult; fault?: string }>();
  const { closeDialog, refresh, compareWith } = ide();
  // The conflicts stay on screen, with the focus, while a new resolution is previewed.
  const [result, fault] = [done?.answer ?? foreseen.answer ?? foreseen.previousAnswer, done?.fault ?? foreseen.fault];
  function resolveConflict(id: string, side: MergeSide): void {
    setDone(undefined);
    setResolutions({ ...resolutions, [id]: side });
  }
  const isConflict = result?.outcome === 'conflict';
  const isWritten = done?.answer !== undefined && !isConflict;
  function carryOut(): void {
    setDone({});
    pull({ dryRun: false, overwrite, resolutions }).then(
      (answer) => {
        refresh();
        void compareWith(undefined);
        if (answer.outcome === 'conflict' || answer.backup || answer.notes.length > 0) setDone({ answer });
        else if (ide().dialog === PullDialog) closeDialog();
      },
      (error: unknown) => setDone({ fault: reasonOf(error) }),
    );
  }
  const isBusy = !foreseen.answer || (done !== undefined && !done.answer && !done.fault);
  const actions = (
    <>
      <Button onClick={closeDialog}>{isWritten ? 'Close' : 'Cancel'}</Button>
      {!isWritten && (
        <Button look="primary" disabled={isBusy || isConflict} onClick={carryOut}>
          Pull
        </Button>
      )}
    </>
  );
  return (
    <Dialog wide title={title} onClose={closeDialog} actions={actions}>
      {!isWritten && (
        <div className="input-form">
          <Choice
            label="Your own edits"
            choices={EDITS}
            value={edits}
            onChange={(value) => {
              setDone(undefined);
              setEdits(value);
            }}
          />
        </div>
      )}
      <div className="sheet">
        {fault && <Notice tone="error">{fault}</Notice>}
        {!result && !fault && <Notice tone="busy">Asking for the published job</Notice>}
        {isWritten ? (
          <Notice tone="success">Pulled. {result?.backup && `Your files as they were are in ${result.backup}.`}</Notice>
        ) : (
          result && <Notice tone={FORESEEN[result.outcome][0]}>{FORESEEN[result.outcome][1]}</Notice>
        )}
        {result?.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {!isWritten &&
          result?.conflicts.map((conflict) => (
            <ConflictCard
              key={conflict.id}
              conflict={conflict}
              side={resolutions[conflict.id]}
              onChoose={(side) => resolveConflict(conflict.id, side)}
            />
          ))}
        {!isConflict && result?.files.map((file) => <FileDiff key={file.name} {...file} sides={['Yours', 'Pulled']} />)}
      </div>
    </Dialog>
  );
}

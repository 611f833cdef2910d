import './job.css';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Review } from '../../../app/studio/form-review.ts';
import type { JobForm } from '../../../engine/workspace/form.ts';
import { reasonOf } from '../../format.ts';
import { ide, studio } from '../../store/index.ts';
import type { Answers } from '../../studio.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Loading } from '../../ui/Empty.tsx';
import { Keys } from '../../ui/Keys.tsx';
import { Conflict } from './Conflict.tsx';
import { DiscardDialog } from './DiscardDialog.tsx';
import { Faults } from './fields.tsx';
import { SqlParts } from './SqlParts.tsx';
import { SecretEntries } from './Stored.tsx';
import { TransformationParts } from './TransformationParts.tsx';

const { definition, rules } = studio.api;

type Read = Answers['definition']['read'];

export function JobDialog() {
  const [job] = useState(ide().jobId ?? '');
  const [read, setRead] = useState<Read>();
  useEffect(() => {
    definition.read.query({ job }).then(setRead, (error: unknown) => {
      ide().report(error);
      ide().closeDialog();
    });
  }, [job]);
  if (!read) {
    // Modal from the start, so that keys typed while job.yml loads do not reach the editor.
    const { closeDialog } = ide();
    return (
      <Dialog wide title="Job settings" onClose={closeDialog} actions={null}>
        <Loading title="Reading job.yml" />
      </Dialog>
    );
  }
  return (
    <SecretEntries>
      <JobEditor job={job} read={read} />
    </SecretEntries>
  );
}

/** A form, or the file's text, which is all that a file with a fault has. */
function JobEditor({ job, read }: { job: string; read: Read }) {
  const [form, setForm] = useState(read.form);
  const [file, setFile] = useState({ base: read.text, text: read.text });
  const [review, setReview] = useState<Review>();
  const [showsFaults, setShowsFaults] = useState(false);
  const [refusal, setRefusal] = useState(read.form ? undefined : ide().jobFault);
  const [conflict, setConflict] = useState<typeof file & { onDisk: string }>();
  const [isLeaving, setLeaving] = useState(false);
  const body = useRef<HTMLFormElement>(null);
  const saveButton = useRef<HTMLButtonElement>(null);
  const { closeDialog, refresh } = ide();
  const refuse = (error: unknown): void => setRefusal(reasonOf(error));
  const focus = (field?: string): void => body.current?.querySelector<HTMLElement>(`[name="${field}"]`)?.focus();

  useEffect(() => {
    if (!form) return;
    let isNewest = true;
    definition.review.query({ job, form }).then(
      (review) => {
        if (!isNewest) return;
        setReview(review);
        // What is being typed is not called wrong before the first try to save. What the file holds is.
        if (form === read.form && Object.keys(review.faults).length > 0) setShowsFaults(true);
      },
      (error: unknown) => isNewest && setRefusal(reasonOf(error)),
    );
    return () => {
      isNewest = false;
    };
  }, [job, form, read]);

  function change(fields: Partial<JobForm>, field?: string): void {
    if (!form) return;
    flushSync(() => setForm({ ...form, ...fields } as JobForm));
    focus(field);
  }

  async function print(): Promise<typeof file | undefined> {
    if (!form) return file;
    const found = await definition.review.query({ job, form });
    const [first] = Object.keys(found.faults);
    if (first === undefined) return definition.print.query({ job, base: file.base, form });
    flushSync(() => {
      setReview(found);
      setShowsFaults(true);
    });
    // The topmost box with a fault. A list's own fault marks none.
    focus(body.current?.querySelector<HTMLInputElement>('[aria-invalid="true"]')?.name ?? first);
    return undefined;
  }

  async function save(): Promise<void> {
    const edit = conflict ?? (await print());
    if (!edit) return;
    const result = await definition.save.mutate({ job, ...edit, overwrite: conflict !== undefined });
    if (!result.saved) return setConflict({ ...edit, onDisk: result.onDisk });
    refresh();
    closeDialog();
  }

  async function showText(): Promise<void> {
    const edit = form === read.form ? file : await print();
    if (!edit) return;
    flushSync(() => {
      setFile(edit);
      setForm(undefined);
    });
    focus('text');
  }

  function trySave(): Promise<void> {
    return save().catch((error: unknown) => {
      setConflict(undefined);
      refuse(error);
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, repeat, isComposing } = event.nativeEvent;
    if (key === 's' && (ctrlKey || metaKey) && !repeat && !isComposing) saveButton.current?.click();
  }

  if (isLeaving) return <DiscardDialog onKeep={() => setLeaving(false)} onDiscard={closeDialog} />;
  const isEdited = form ? JSON.stringify(form) !== JSON.stringify(read.form) : file.text !== read.text;
  if (conflict) {
    const { onDisk, text } = conflict;
    return (
      <Conflict
        file="job.yml"
        onDisk={onDisk}
        mine={text}
        onLoad={() => rules.keepReplaced.mutate({ job, file: 'job.yml', text }).then(closeDialog, ide().report)}
        onOverwrite={trySave}
        onClose={() => setConflict(undefined)}
      />
    );
  }
  return (
    <Dialog
      wide
      title="Job settings"
      onClose={isEdited ? () => setLeaving(true) : closeDialog}
      onConfirm={trySave}
      actions={
        <>
          {form && (
            <Button look="quiet" onClick={() => showText().catch(refuse)}>
              Edit as text
            </Button>
          )}
          <Button className="push" onClick={closeDialog}>
            Cancel
          </Button>
          <Button ref={saveButton} look="primary" onClick={trySave}>
            Save <Keys keys="$mod+Enter" />
          </Button>
        </>
      }
    >
      <form ref={body} className="job-form" onKeyDown={onKeyDown} onSubmit={(event) => event.preventDefault()}>
        {form ? (
          <Faults value={(showsFaults && review?.faults) || {}}>
            {form.kind === 'transformation' ? (
              <TransformationParts form={form} change={change} />
            ) : (
              <SqlParts form={form} change={change} review={review} />
            )}
          </Faults>
        ) : (
          <textarea
            className="field code job-text"
            name="text"
            aria-label="job.yml"
            rows={18}
            wrap="off"
            spellCheck={false}
            value={file.text}
            onChange={(event) => setFile({ ...file, text: event.target.value })}
          />
        )}
      </form>
      {refusal && (
        <p className="job-refusal" role="alert" data-tone="error">
          {refusal}
        </p>
      )}
    </Dialog>
  );
}

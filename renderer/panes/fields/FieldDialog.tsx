import { useEffect, useId, useRef, useState } from 'react';
import type { FieldEdit } from '../../../engine/preview/fields/edit.ts';
import type { FieldAction, TopValue } from '../../../engine/preview/fields/types.ts';
import { reasonOf } from '../../format.ts';
import { ide, studio, useIde } from '../../store/index.ts';
import { targetsOf } from '../../store/selectors.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { insertScript } from '../rules/handle.ts';
import { checkRename, type RenameCheck } from './rename-conflict.ts';

const PLACES: Readonly<Record<FieldEdit['place'], string>> = {
  start: 'Goes at the start, so it acts on events as they come in, before any other rule.',
  end: 'Goes at the end of the rules.',
  outputs: 'Goes just before the first output, so it sees the events of every target.',
  each: 'Goes just before each output, because the rules between them test or change the event.',
};

const isIncomplete = (action: FieldAction): boolean =>
  (action.kind === 'route' && !action.target) || (action.kind === 'rename' && !action.to);

interface FieldDialogProps {
  verb: string;
  start: FieldAction;
  values: readonly TopValue[];
}

export function FieldDialog({ verb, start, values }: FieldDialogProps) {
  const [action, setAction] = useState(start);
  const [plan, setPlan] = useState<FieldEdit | Error>();
  const job = useIde((state) => state.job);
  const rules = useIde((state) => state.rules) ?? '';
  const form = useId();
  const [lastCheck, setLastCheck] = useState<RenameCheck & { action: FieldAction }>();
  const { conflict, warning } = lastCheck?.action === action ? lastCheck : {};
  const checkSignal = useRef<AbortSignal>(undefined);
  const id = job?.id ?? '';

  useEffect(() => {
    let isCurrent = true;
    studio.api.fields.edit
      .query({ job: id, rules, action })
      .catch((error: unknown) => new Error(reasonOf(error)))
      .then((answer) => isCurrent && setPlan(answer));
    return () => {
      isCurrent = false;
    };
  }, [id, rules, action]);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    checkSignal.current = signal;
    checkRename(action, signal).then(
      (check) => signal.aborted || setLastCheck({ ...check, action }),
      // `insert` checks again, and reports the error.
      () => {},
    );
    return () => controller.abort();
  }, [action]);

  async function insert(): Promise<void> {
    const signal = checkSignal.current;
    const check = await checkRename(action, signal).catch(ide().report);
    if (!check || signal?.aborted) return;
    if (check.conflict) return setLastCheck({ ...check, action });
    // The plan on show may be a keystroke behind.
    const edit = await studio.api.fields.edit.query({ job: id, rules, action }).catch(ide().report);
    if (edit && !signal?.aborted) insertScript(edit.edits, rules);
  }

  return (
    <Dialog
      title={`${verb} ${action.name}`}
      onClose={ide().closeDialog}
      actions={
        <>
          <Button onClick={ide().closeDialog}>Cancel</Button>
          <Button
            look="primary"
            data-autofocus={start.kind === 'drop' || undefined}
            type="submit"
            form={form}
            disabled={isIncomplete(action) || conflict !== undefined || plan instanceof Error}
          >
            Insert
          </Button>
        </>
      }
    >
      <Form id={form} className="field-form" onSubmit={insert}>
        {action.kind === 'rename' && (
          <Entry label="New name" value={action.to} set={(to) => setAction({ ...action, to })} />
        )}
        {action.kind === 'mask' && (
          <Entry label="Replace each value with" value={action.text} set={(text) => setAction({ ...action, text })} />
        )}
        {action.kind === 'route' && (
          <>
            <Entry
              label="Send to the target"
              value={action.target}
              options={targetsOf(ide())?.map(({ name }) => name)}
              set={(target) => setAction({ ...action, target })}
            />
            <Entry
              label="When the value is"
              value={action.value}
              options={values.map(({ value }) => value)}
              set={(value) => setAction({ ...action, value })}
            />
          </>
        )}
        {conflict && <p data-tone="error">{conflict}</p>}
        {warning && <p data-tone="warning">{warning}</p>}
        {plan instanceof Error ? <p data-tone="error">{plan.message}</p> : plan && <Plan {...plan} />}
      </Form>
    </Dialog>
  );
}

function Plan({ step, place, readers }: FieldEdit) {
  return (
    <>
      <pre className="code script-preview">{step}</pre>
      <p>{PLACES[place]}</p>
      {readers.length > 0 && (
        <p data-tone="warning">
          {readers.length > 1 ? 'Lines' : 'Line'} {readers.join(', ')} may read this field afterwards, and will see the
          change.
        </p>
      )}
    </>
  );
}

interface EntryProps {
  label: string;
  value: string;
  options?: readonly string[] | undefined;
  set(value: string): void;
}

function Entry({ label, value, options, set }: EntryProps) {
  const list = useId();
  return (
    <label>
      {label}
      <input
        className="field code"
        list={options && list}
        spellCheck={false}
        autoComplete="off"
        value={value}
        onChange={(event) => set(event.target.value)}
      />
      <datalist id={list}>
        {options?.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </label>
  );
}

import { useId, useState } from 'react';
import { reasonOf } from '../../format.ts';
import { ide } from '../../store/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { Faults, TextField } from './fields.tsx';

const KINDS = [
  ['transformation', 'Transformation', 'Rules change each event, and send it to a target.'],
  ['scheduled-sql', 'Scheduled SQL', 'A query sums up one window of time after another.'],
] as const;

export function NewJobDialog() {
  const [name, setName] = useState('');
  const [kind, setKind] = useState<(typeof KINDS)[number][0]>('transformation');
  const [fault, setFault] = useState<string>();
  const formId = useId();
  const { closeDialog, createJob } = ide();

  function submit(): Promise<void> {
    return createJob(name.trim(), kind).then(closeDialog, (error: unknown) => setFault(reasonOf(error)));
  }

  function rename(to: string): void {
    setName(to);
    setFault(undefined);
  }

  return (
    <Dialog
      title="New job"
      onClose={closeDialog}
      actions={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button look="primary" type="submit" form={formId} disabled={!name.trim()}>
            Create
          </Button>
        </>
      }
    >
      <p>It gets a folder of this name. Set the rest later, in Job settings.</p>
      <Form id={formId} onSubmit={submit}>
        <Faults value={fault ? { name: fault } : {}}>
          <TextField at="name" label="Job name" placeholder="nginx-access" value={name} onChange={rename} />
        </Faults>
        <fieldset className="job-kinds" aria-label="Kind">
          {KINDS.map(([id, title, about]) => (
            <label key={id}>
              <input type="radio" name="kind" checked={id === kind} onChange={() => setKind(id)} />
              <strong>{title}</strong> <small>{about}</small>
            </label>
          ))}
        </fieldset>
      </Form>
    </Dialog>
  );
}

import { type ReactNode, useId, useState } from 'react';
import { reasonOf } from '../../format.ts';
import { ide } from '../../store/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';

interface FormDialogProps {
  title: string;
  intro: string;
  action: string;
  disabled?: boolean;
  wide?: boolean;
  /** If it rejects, the dialog stays and says why. */
  submit(): Promise<void>;
  /** For one that is not the shell's own dialog. It is also called after a submit that works. */
  onClose?(): void;
  children: ReactNode;
}

export function FormDialog(props: FormDialogProps) {
  const {
    title,
    intro,
    action,
    disabled,
    wide = false,
    submit,
    onClose: closeDialog = ide().closeDialog,
    children,
  } = props;
  const form = useId();
  const [fault, setFault] = useState<string>();
  async function handleSubmit(): Promise<void> {
    const { dialog } = ide();
    setFault(undefined);
    try {
      await submit();
      // A slow response must not close a dialog that was opened meanwhile.
      if (ide().dialog === dialog) closeDialog();
    } catch (error) {
      setFault(reasonOf(error));
    }
  }
  const actions = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" type="submit" form={form} disabled={disabled}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog wide={wide} title={title} onClose={closeDialog} actions={actions}>
      <p>{intro}</p>
      <Form id={form} className="input-form" onSubmit={handleSubmit} onChange={() => setFault(undefined)}>
        {children}
      </Form>
      {fault && (
        <p role="alert" data-tone="error">
          {fault}
        </p>
      )}
    </Dialog>
  );
}

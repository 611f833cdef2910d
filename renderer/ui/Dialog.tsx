import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useId } from 'react';
import type { Action } from './activation.ts';
import { DialogContext, useActionRunner } from './use-action.ts';
import { useModal } from './use-modal.ts';

interface DialogProps {
  title: string;
  wide?: boolean;
  /** The buttons, the primary one last. In a dialog without fields, the one whose `onClick` is `onClose` has the focus. */
  actions: ReactNode;
  onClose(): void;
  /** For Ctrl+Enter, wherever in the dialog the focus is. Return the promise of an asynchronous action. */
  onConfirm?: Action;
  children: ReactNode;
}

/** Modal, and open for as long as it is rendered. It runs one primary action at a time. */
export function Dialog({ title, wide, actions, onClose, onConfirm, children }: DialogProps) {
  const ref = useModal();
  const titleId = useId();
  const primaryRunner = useActionRunner();

  function handleKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, repeat, isComposing } = event.nativeEvent;
    if (!onConfirm || key !== 'Enter' || !(ctrlKey || metaKey) || isComposing) return;
    // The default action would also click the focused button.
    event.preventDefault();
    if (!repeat) primaryRunner.run(onConfirm, onConfirm);
  }

  function handleCancel(event: SyntheticEvent): void {
    // React also delivers the `cancel` event of a nested dialog.
    if (event.target === event.currentTarget) onClose();
  }

  return (
    <dialog
      ref={ref}
      className={wide ? 'dialog wide' : 'dialog'}
      aria-labelledby={titleId}
      onCancel={handleCancel}
      onKeyDown={handleKeyDown}
    >
      <DialogContext value={{ primaryRunner, onClose }}>
        <h2 id={titleId}>{title}</h2>
        <div className="dialog-body">{children}</div>
        <footer>{actions}</footer>
      </DialogContext>
    </dialog>
  );
}

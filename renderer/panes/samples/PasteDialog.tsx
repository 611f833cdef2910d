import { type ClipboardEvent, useState } from 'react';
import { ide } from '../../store/index.ts';
import { runExclusive } from '../../ui/activation.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Keys } from '../../ui/Keys.tsx';
import { addPasted } from './intake.ts';

/** A text box would freeze on more, so a longer paste becomes the sample at once. */
const MOST_SHOWN_CHARACTERS = 500_000;

async function submit(text: string): Promise<void> {
  if (text.trim() && (await addPasted(text))) ide().closeDialog();
}

export function PasteDialog() {
  const [text, setText] = useState('');

  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text/plain');
    if (pasted.length <= MOST_SHOWN_CHARACTERS) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    void runExclusive(() => submit(text.slice(0, selectionStart) + pasted + text.slice(selectionEnd)), [submit]);
  }

  return (
    <Dialog
      wide
      title="New sample"
      onClose={ide().closeDialog}
      onConfirm={() => submit(text)}
      actions={
        <>
          <Button onClick={ide().closeDialog}>Cancel</Button>
          <Button look="primary" disabled={!text.trim()} onClick={() => submit(text)}>
            Use as sample <Keys keys="$mod+Enter" />
          </Button>
        </>
      }
    >
      <p>Plain lines, JSON, CSV or key: value blocks. They stay on this machine, outside the workspace.</p>
      <textarea
        className="field code paste-box"
        aria-label="Raw logs"
        placeholder={'{"status": "502", "path": "/checkout"}'}
        rows={14}
        wrap="off"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onPaste={onPaste}
      />
    </Dialog>
  );
}

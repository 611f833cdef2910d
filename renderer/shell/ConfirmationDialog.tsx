import { useIde } from '../store/index.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';

/** Shows the pending `requestConfirmation`, above any other dialog. Cancel has the focus. */
export function ConfirmationDialog() {
  const confirmation = useIde((state) => state.confirmation);
  if (!confirmation) return null;
  const { title, message, confirmLabel, resolve } = confirmation;
  const cancel = (): void => resolve(false);
  const actions = (
    <>
      <Button onClick={cancel}>Cancel</Button>
      <Button look="primary" onClick={() => resolve(true)}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={cancel} actions={actions}>
      <p>{message}</p>
    </Dialog>
  );
}

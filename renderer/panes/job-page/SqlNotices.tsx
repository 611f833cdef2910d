import { BellOff, RotateCcw } from 'lucide-react';
import type { SqlStatus } from '../../../engine/publish/types.ts';
import { plural } from '../../format.ts';
import { ide } from '../../store/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../publish/parts.tsx';
import { formatTime } from '../query/time.ts';
import { FormDialog } from '../samples/FormDialog.tsx';

const showInstances = (filter: 'failed' | 'late') => () => ide().refreshJobPage({ filter, offset: 0 });

/** Why a Scheduled SQL job waits, and which of its instances need attention. */
export function SqlNotices({ status: { waiting, health, state } }: { status: SqlStatus }) {
  const { failedInstances = 0, retryingInstances = 0, lateWindows = 0, lateEvents = 0, lastError } = health ?? {};
  const dismiss = (
    <Button icon={BellOff} onClick={() => ide().openDialog(() => <DismissDialog />)}>
      Dismiss
    </Button>
  );
  const failedActions = (
    <>
      <Button onClick={showInstances('failed')}>Show failed</Button>
      <Button icon={RotateCcw} onClick={() => ide().changeInstances('retryFailed').catch(ide().report)}>
        Retry all failed
      </Button>
      {dismiss}
    </>
  );
  const lateActions = (
    <>
      <Button onClick={showInstances('late')}>Show late</Button>
      <Button icon={RotateCcw} onClick={() => ide().openDialog(() => <RetryLateDialog />)}>
        Run all again
      </Button>
      {dismiss}
    </>
  );
  return (
    <>
      {waiting && (
        <Notice tone="hint">
          <b>Waiting since {formatTime(waiting.since)} UTC.</b> {waiting.message}
        </Notice>
      )}
      {failedInstances + retryingInstances > 0 && (
        <Notice tone="error" action={failedInstances > 0 && failedActions}>
          <b>
            {failedInstances > 0
              ? `${plural(failedInstances, 'instance')} failed.`
              : 'An attempt failed, and will be repeated.'}
          </b>{' '}
          {lastError} {state === 'stopped' && 'Retries wait until the job is started.'}
        </Notice>
      )}
      {lateWindows > 0 && (
        <Notice tone="warning" action={lateActions}>
          <b>
            {plural(lateWindows, 'window')} with {plural(lateEvents, 'late event')}.
          </b>{' '}
          The destination's rows for {lateWindows === 1 ? 'it' : 'them'} are out of date.
        </Notice>
      )}
    </>
  );
}

function RetryLateDialog() {
  return (
    <FormDialog
      title="Run all late windows again?"
      intro="The new rows replace the old in this service's queries. Another service, or a consumer that has read the old rows, will have both. Events that have expired from the source are left out."
      action="Run again"
      submit={() => ide().changeInstances('retryLate')}
    >
      {null}
    </FormDialog>
  );
}

function DismissDialog() {
  return (
    <FormDialog
      title="Dismiss all failed and late instances?"
      intro="The destination stays as it is, and the job no longer reports them. Each can still be retried."
      action="Dismiss"
      submit={() => ide().changeInstances('dismiss')}
    >
      {null}
    </FormDialog>
  );
}

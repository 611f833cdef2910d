import { LoaderCircle } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Plan } from '../../../engine/publish/types.ts';
import { pullJob, rollBackJob, showJobPage } from '../../commands/publishing.ts';
import { ide, useIde } from '../../store/index.ts';
import { connectionOf } from '../../store/publishing.ts';
import { isUnsaved } from '../../store/selectors.ts';
import type { Sheet } from '../../store/sheet.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { formatTime } from '../query/time.ts';
import { SecretDialog, type WantedSecret } from '../secrets/SecretDialog.tsx';
import { Behaviour } from './Behaviour.tsx';
import { type Enter, Findings } from './Findings.tsx';
import { Places } from './Places.tsx';
import { Notice, VersionDiff } from './parts.tsx';
import { LOCAL_NOTE } from './State.tsx';

export function PublishSheet() {
  const sheet = useIde((state) => state.sheet);
  const [wanted, setWanted] = useState<WantedSecret>();
  useEffect(() => ide().endSheet, []);
  if (!sheet) return null;
  if (sheet.phase === 'done' && sheet.plan) return <Done {...sheet} plan={sheet.plan} />;
  function onEntered(): void {
    setWanted(undefined);
    ide().planAgain();
  }
  return (
    <>
      <Review {...sheet} enter={setWanted} />
      {wanted && <SecretDialog {...wanted} onClose={onEntered} />}
    </>
  );
}

function Review({ mode, phase, plan, fault, enter }: Sheet & { enter: Enter }) {
  const connection = useIde(connectionOf);
  const name = useIde(({ job }) => job?.definition.name);
  const savesDraft = useIde(isUnsaved) && mode === 'publish';
  const { closeDialog, carryOut, planAgain } = ide();
  const isBlocked = plan?.findings.some(({ severity }) => severity === 'error');
  const isSound = phase === 'ready' && plan !== undefined && !isBlocked;
  // A rollback to the same version is still a step back.
  const canSend = isSound && !plan.conflict && (plan.action !== 'none' || mode === 'rollback');
  const send = () => void (canSend && carryOut(mode));
  const verb = mode === 'rollback' ? 'Roll back' : savesDraft ? 'Save and publish' : 'Publish';
  const progress = {
    planning: `Checking the job against ${connection}`,
    sending: `Waiting for ${connection} to confirm`,
  };
  const actions = (
    <>
      <p className="sheet-progress" role="status">
        {phase === 'planning' || phase === 'sending' ? (
          <>
            <LoaderCircle /> {progress[phase]}
          </>
        ) : (
          isBlocked && <span data-tone="error">Mend the errors first</span>
        )}
      </p>
      <Button onClick={closeDialog}>{phase === 'sending' ? 'Close' : 'Cancel'}</Button>
      {plan?.conflict ? (
        <>
          <Button disabled={!isSound} onClick={() => carryOut(mode, plan.published?.revision)}>
            Replace their version
          </Button>
          <Button look="primary" icon={pullJob.icon} onClick={pullJob.run}>
            Pull their version
          </Button>
        </>
      ) : (
        <Button look="primary" disabled={!canSend} onClick={send}>
          {verb}
        </Button>
      )}
    </>
  );
  const title = mode === 'publish' ? `Publish ${name} to ${connection}` : `Roll back ${name} on ${connection}`;
  return (
    <Dialog wide title={title} onClose={closeDialog} onConfirm={send} actions={actions}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <div className="sheet" tabIndex={0}>
        {fault && (
          <Notice tone="error" action={<Button onClick={planAgain}>Check again</Button>}>
            {fault}
          </Notice>
        )}
        {plan && <Contents mode={mode} plan={plan} savesDraft={savesDraft} enter={enter} />}
      </div>
    </Dialog>
  );
}

interface FactsProps {
  mode: Sheet['mode'];
  plan: Plan;
  savesDraft: boolean;
}

function Contents({ mode, plan, savesDraft, enter }: FactsProps & { enter: Enter }) {
  const { published, next, conflict } = plan;
  return (
    <>
      {conflict && published && (
        <>
          <Notice tone="error">
            {conflict.base
              ? `Someone changed this job at ${formatTime(published.modifiedTime)} UTC, so it is left as it is.`
              : `${plan.service.name} already has a job of this name, which was never pulled into this folder.`}
          </Notice>
          {conflict.base && (
            <VersionDiff before={conflict.base} after={published} sides={['As you last saw it', 'Theirs']} />
          )}
        </>
      )}
      <Facts mode={mode} plan={plan} savesDraft={savesDraft} />
      <Findings plan={plan} enter={enter} />
      {published && next && (
        <VersionDiff
          before={published}
          after={next}
          sides={[conflict ? 'Theirs' : 'Published', mode === 'publish' ? 'Yours' : 'Earlier']}
        />
      )}
      {mode === 'publish' && plan.kind === 'transformation' && plan.action !== 'none' && <Behaviour plan={plan} />}
      <Places plan={plan} />
    </>
  );
}

function Facts({ mode, plan, savesDraft }: FactsProps) {
  const { service, job, action, tests, start, runs, secrets } = plan;
  const source =
    mode === 'rollback'
      ? 'the last version that this computer saw before the published one. Your files stay as they are'
      : savesDraft
        ? 'your unsaved draft, which is saved first'
        : 'the saved files';
  const title = `${job.project} / ${job.name}`;
  const facts = {
    Service: service.kind === 'local' ? `${service.name}. ${LOCAL_NOTE}` : `${service.name}, at ${service.endpoint}`,
    Job: {
      create: `Creates ${title} from ${source}.`,
      update: `Updates ${title} to ${source}.`,
      none: `${title} is up to date.`,
    }[action],
    Tests:
      mode === 'publish' &&
      (tests.passed + tests.failed > 0 ? `${tests.passed} passed, ${tests.failed} failed` : 'None were run'),
    Start: action !== 'none' && start?.text,
    'Runs (UTC)': runs.map(({ startTime }) => formatTime(startTime)).join(', '),
    'Secrets sent': secrets.join(', '),
  };
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, text]) =>
          text && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Done({ mode, plan: { service, job, start, published, next } }: Sheet & { plan: Plan }) {
  const { closeDialog, undoPublish } = ide();
  const hasReplaced = published && (published.script !== next?.script || published.settings !== next.settings);
  function openPage(): void {
    closeDialog();
    showJobPage.run();
  }
  const actions = (
    <>
      {mode === 'publish' && hasReplaced && (
        <Button className="sheet-undo" icon={rollBackJob.icon} onClick={undoPublish}>
          {rollBackJob.label}
        </Button>
      )}
      <Button onClick={closeDialog}>Close</Button>
      <Button look="primary" icon={showJobPage.icon} onClick={openPage}>
        {showJobPage.label}
      </Button>
    </>
  );
  return (
    <Dialog title={mode === 'publish' ? 'Published' : 'Rolled back'} onClose={closeDialog} actions={actions}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus, so that a second Enter does not roll back */}
      <div className="sheet" tabIndex={0}>
        <Notice tone="success">
          {service.name} has confirmed {job.project} / {job.name}. {start?.text}
        </Notice>
        {mode === 'rollback' && (
          <p>Your files are unchanged. To get the earlier version in them, pull it and replace your edits.</p>
        )}
        {service.kind === 'local' && <p>{LOCAL_NOTE}</p>}
      </div>
    </Dialog>
  );
}

import './job-page.css';
import { Activity, CalendarClock, ChevronDown, CloudOff, Ellipsis, X } from 'lucide-react';
import { useShallow } from 'zustand/shallow';
import { closeJobPage, deleteJob, rerunJob, startJob, stopJob } from '../../commands/job-page.tsx';
import { publishJob, pullJob, rollBackJob } from '../../commands/publishing.ts';
import { plural } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { isOwnPage, type JobPage as Page, type PageStatus } from '../../store/job-page.ts';
import { connectionOf, LOCAL } from '../../store/publishing.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Empty, Failure, Loading } from '../../ui/Empty.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { KIND_NAMES, pullAsNew } from '../publish/BrowseDialog.tsx';
import { Notice } from '../publish/parts.tsx';
import { LOCAL_NOTE, State } from '../publish/State.tsx';
import { formatTime, RECENT_PERIODS } from '../query/time.ts';
import { ImportBars } from '../stores/imports.tsx';
import { Instances } from './Instances.tsx';
import { Logstores } from './Logstores.tsx';
import { SqlNotices } from './SqlNotices.tsx';
import { Transformation } from './Transformation.tsx';

export function JobPage() {
  const page = useIde((state) => state.jobPage);
  const connection = useIde(connectionOf);
  const isAbsent = useIde((state) => isOwnPage(state) && state.standing === null);
  if (!page) return null;
  const { ref, status, fault } = page;
  return (
    <section className="pane job-page" aria-label={`Job ${ref.name}`}>
      <div className="pane-bar">
        <Activity className="faint" />
        <span className="faint clip">
          {connection} / {ref.project} /
        </span>
        <h2>{ref.name}</h2>
        {status && !isAbsent ? <Controls page={page} status={status} /> : <span className="push" />}
        <IconButton icon={X} label={closeJobPage.label} onClick={closeJobPage.run} />
      </div>
      {isAbsent ? (
        <Empty
          icon={CloudOff}
          title={`This job is not published on ${connection}`}
          action={<Button onClick={publishJob.run}>Review and publish</Button>}
        />
      ) : status ? (
        <Body page={page} status={status} connection={connection} />
      ) : fault ? (
        <Failure
          title="The job's state cannot be read"
          action={<Button onClick={() => ide().refreshJobPage()}>Try again</Button>}
        >
          {fault}
        </Failure>
      ) : (
        <Loading title={`Asking ${connection}`} />
      )}
    </section>
  );
}

function Controls({ page: { ref, seconds, fault }, status }: { page: Page; status: PageStatus }) {
  const isOwn = useIde(isOwnPage);
  const [switchTo] = useIde(useShallow((state) => [startJob, stopJob].filter(({ when }) => when(state))));
  const more = useIde(useShallow((state) => [rerunJob, deleteJob].filter(({ when }) => when(state))));
  const pull = isOwn ? pullJob : { ...pullJob, run: () => pullAsNew(connectionOf(ide()), ref) };
  const periods = [...RECENT_PERIODS].map(([span, label]) => ({
    label,
    checked: span === seconds,
    run: () => ide().refreshJobPage({ seconds: span, offset: 0 }),
  }));
  return (
    <>
      <span className="badge" role="status">
        <State
          state={status.state}
          lag={status.kind === 'transformation' ? status.lag : 0}
          isStale={fault !== undefined}
        />
      </span>
      <Menu items={periods}>
        <Button className="push" look="quiet" icon={CalendarClock}>
          {RECENT_PERIODS.get(seconds)} <ChevronDown />
        </Button>
      </Menu>
      {[...(isOwn && status.canRollBack ? [rollBackJob] : []), ...(switchTo ? [switchTo] : [])].map(
        ({ label, icon, run }) => (
          <Button key={label} look="quiet" icon={icon} onClick={run}>
            {label}
          </Button>
        ),
      )}
      <Menu items={[pull, ...more]}>
        <IconButton icon={Ellipsis} label="More actions on the job" />
      </Menu>
    </>
  );
}

function Body({ page, status, connection }: { page: Page; status: PageStatus; connection: string }) {
  const { project, source, kind, modifiedTime, holds, expired, gaps } = status;
  const { fault, doing, outcome } = page;
  return (
    <>
      <ImportBars place={{ connection, project, logstore: source }} />
      <div className="scroll job-body">
        <p className="faint">
          {KIND_NAMES[kind]}, last published {formatTime(modifiedTime)} UTC. {connection === LOCAL && LOCAL_NOTE}
        </p>
        {fault && <Notice tone="error">These figures are out of date. {fault}</Notice>}
        {doing && <Notice tone="busy">{doing}</Notice>}
        {outcome && <Notice tone="hint">{outcome}</Notice>}
        {holds.map(({ message, since, shards, missing }) => (
          <Notice
            key={message}
            tone="warning"
            // Elsewhere the project may be another account's to make.
            action={
              connection === LOCAL &&
              missing && (
                <Button title="With one shard and no expiry" onClick={() => ide().createDestination(missing)}>
                  Create {missing.project} / {missing.logstore}
                </Button>
              )
            }
          >
            <b>
              Held since {formatTime(since)} UTC{shards.length > 0 && `, on ${plural(shards.length, 'shard')}`}.
            </b>{' '}
            {message} It tries again by itself, and loses nothing meanwhile.
          </Notice>
        ))}
        {expired && (
          <Notice tone="error">
            <b>{plural(expired.eventCount, 'event')} expired unread</b>, as of {formatTime(expired.time)} UTC. The
            source's retention ended before the job reached them.
          </Notice>
        )}
        {gaps.map((gap) => (
          <Notice key={gap} tone="warning">
            {gap}
          </Notice>
        ))}
        {status.kind === 'transformation' ? (
          <Transformation status={status} />
        ) : (
          <>
            <SqlNotices status={status} />
            <Logstores status={status} />
            <Instances status={status} offset={page.offset} filter={page.filter} />
          </>
        )}
      </div>
    </>
  );
}

import { useCallback, useState } from 'react';
import type { JobMetrics } from '../../../engine/publish/job-metrics.ts';
import type { JobRef } from '../../../engine/publish/types.ts';
import { plural } from '../../format.ts';
import { ide, studio, useIde } from '../../store/index.ts';
import { connectionOf } from '../../store/publishing.ts';
import type { Answers } from '../../studio.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { AddConnectionDialog } from '../connections/AddConnectionDialog.tsx';
import { FormDialog } from '../samples/FormDialog.tsx';
import { Choice } from '../samples/OptionFields.tsx';
import { Line } from '../stores/Line.tsx';
import { Card, Notice, Table } from './parts.tsx';
import { formatLag, State } from './State.tsx';
import { useAnswer } from './use-answer.ts';

export const KIND_NAMES = { transformation: 'Transformation', 'scheduled-sql': 'Scheduled SQL' };

const choicesOf = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, name]));

function ConnectionChoice(props: { value: string; onChange(name: string): void }) {
  const connections = useIde((state) => state.connections);
  return <Choice label="Connection" choices={choicesOf(connections.map(({ name }) => name))} {...props} />;
}

export function ConnectionDialog() {
  const [name, setName] = useState(() => connectionOf(ide()));
  return (
    <FormDialog
      title="Choose where to publish"
      intro="Publish, pull and the job page use this connection, for every job of the workspace."
      action="Choose"
      submit={async () => ide().chooseConnection(name)}
    >
      <ConnectionChoice value={name} onChange={setName} />
    </FormDialog>
  );
}

/** A connection's jobs, a project at a time. */
export function BrowseDialog() {
  const [connection, setConnection] = useState(() => connectionOf(ide()));
  const [chosen, setChosen] = useState(ide().job?.definition.source.project);
  const { answer: projects, fault } = useAnswer(
    useCallback(() => studio.api.stores.projects.query({ connection }), [connection]),
  );
  const project = projects?.find((name) => name === chosen) ?? projects?.[0];
  const [isAdding, setAdding] = useState(false);
  const { closeDialog } = ide();
  const actions = (
    <>
      <Button onClick={() => setAdding(true)}>New connection</Button>
      <Button onClick={closeDialog}>Close</Button>
    </>
  );
  return (
    <>
      <Dialog wide title="Published jobs" onClose={closeDialog} actions={actions}>
        <div className="input-form">
          <ConnectionChoice value={connection} onChange={setConnection} />
          {project && (
            <Choice label="Project" choices={choicesOf(projects ?? [])} value={project} onChange={setChosen} />
          )}
        </div>
        <div className="sheet">
          {fault && <Notice tone="error">{fault}</Notice>}
          {!projects && !fault && <Notice tone="busy">Asking {connection} for its projects</Notice>}
          {projects?.length === 0 && <Notice tone="hint">{connection} has no projects, and so no jobs.</Notice>}
          {project && <Jobs connection={connection} project={project} />}
        </div>
      </Dialog>
      {isAdding && <AddConnectionDialog onAdd={setConnection} onClose={() => setAdding(false)} />}
    </>
  );
}

function MetricCells({ metrics: { lag, failures, gaps = [] } = {} }: { metrics?: Partial<JobMetrics> | undefined }) {
  const unknown = gaps.length > 0 && (
    <span className="faint" title={gaps.join(' ')}>
      unknown
    </span>
  );
  return (
    <>
      <td className="count">{lag === undefined ? unknown : formatLag(lag)}</td>
      <td className="count" data-tone={failures?.count ? 'error' : undefined}>
        {failures ? `${plural(failures.count, failures.unit)}${failures.more ? ' or more' : ''}` : unknown}
      </td>
    </>
  );
}

function Jobs({ connection, project }: { connection: string; project: string }) {
  const { answer: jobs, fault } = useAnswer(
    useCallback(() => studio.api.published.list.query({ connection, project }), [connection, project]),
    connection,
  );
  const { answer: metrics, fault: metricsError } = useAnswer(
    useCallback(() => studio.api.publishing.jobMetrics.query({ connection, project }), [connection, project]),
    connection,
  );
  if (fault) return <Notice tone="error">{fault}</Notice>;
  if (!jobs) return <Notice tone="busy">Asking for the jobs of {project}</Notice>;
  if (jobs.length === 0) return <Notice tone="hint">{project} has no jobs.</Notice>;
  async function open(job: Answers['published']['list'][number]): Promise<void> {
    const { closeDialog, chooseConnection, openJob, openJobPage, jobId } = ide();
    closeDialog();
    chooseConnection(connection);
    if (job.folder !== undefined && job.folder !== jobId) await openJob(job.folder);
    openJobPage(job);
  }
  return (
    <Card title={`Jobs of ${project}`}>
      <Table headings={['Name', 'Kind', 'Source', 'State', 'Lag', 'Failures', '']}>
        {jobs.map((job) => (
          <tr key={job.name}>
            <td>
              <button type="button" className="link" title={job.description} onClick={() => open(job)}>
                {job.name}
              </button>
            </td>
            <td>{KIND_NAMES[job.kind]}</td>
            <td>{job.source}</td>
            <td>
              <State state={job.state} />
            </td>
            <MetricCells
              metrics={metricsError ? { gaps: [metricsError] } : metrics?.find(({ name }) => name === job.name)}
            />
            <td className="end">
              {job.folder === undefined ? (
                <Button aria-label={`Pull ${job.name}`} onClick={() => pullAsNew(connection, job)}>
                  Pull
                </Button>
              ) : (
                <span className="faint">in the workspace</span>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

export function pullAsNew(connection: string, { project, name }: JobRef): void {
  ide().openDialog(() => <PullAsNewDialog connection={connection} job={{ project, name }} />);
}

function PullAsNewDialog({ connection, job }: { connection: string; job: JobRef }) {
  const [folder, setFolder] = useState(job.name);
  async function submit(): Promise<void> {
    const { notes } = await studio.api.publishing.pullAsNew.mutate({ connection, ref: job, folder });
    const { chooseConnection, openJob, report } = ide();
    chooseConnection(connection);
    await openJob(folder);
    if (notes.length > 0) report(notes.join(' '));
  }
  return (
    <FormDialog
      title={`Pull ${job.name} from ${connection}`}
      intro="Its settings and its script go into a new folder of the workspace. Its secrets stay on the service."
      action="Pull"
      disabled={!folder}
      submit={submit}
    >
      <Line wide label="Folder" value={folder} onChange={setFolder} />
    </FormDialog>
  );
}

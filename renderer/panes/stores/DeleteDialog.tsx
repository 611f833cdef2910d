import './stores.css';
import { useEffect, useState } from 'react';
import type { AffectedJob } from '../../../app/studio/stores/affected-jobs.ts';
import { reasonOf } from '../../format.ts';
import { ide, studio } from '../../store/index.ts';
import { namesIn, type StorePath } from '../../store/store-paths.ts';
import type { Answers } from '../../studio.ts';
import { FormDialog } from '../samples/FormDialog.tsx';
import { Line } from './Line.tsx';

type JobCheck = Answers['stores']['affectedJobs'] | Error | undefined;

function describeEffect({ reason, endpoint }: AffectedJob): string {
  if (reason === 'deleted') return 'will be deleted, with its progress and its failed events';
  if (reason === 'source') return 'reads from it, and will be blocked';
  if (reason === 'script') return 'names it in its rules, and may be blocked';
  return endpoint
    ? `writes to it at ${endpoint}, and will be blocked if that is this service`
    : 'writes to it, and will be blocked';
}

function AffectedJobs({ check }: { check: JobCheck }) {
  if (!check) return <p>Looking for the jobs that use it…</p>;
  if (check instanceof Error)
    return <p data-tone="warning">The jobs that use it could not be listed: {check.message}</p>;
  const { jobs, uncheckedProjects } = check;
  return (
    <>
      {jobs.length > 0 && (
        <ul className="affected-jobs" aria-label="Affected jobs">
          {jobs.map((job) => (
            <li key={`${job.project}/${job.name}`}>
              <strong>
                {job.project} / {job.name}
              </strong>{' '}
              {describeEffect(job)}.
            </li>
          ))}
        </ul>
      )}
      {uncheckedProjects.length > 0 && (
        <p data-tone="warning">The jobs of {uncheckedProjects.join(', ')} could not be listed.</p>
      )}
      {jobs.length + uncheckedProjects.length === 0 && <p>No job on this service uses it.</p>}
    </>
  );
}

/** Deletes a project or a logstore. That cannot be undone, so the user types its name. */
export function DeleteDialog({ path }: { path: StorePath }) {
  const { connection, project = '', logstore } = path;
  const [typedName, setTypedName] = useState('');
  const [check, setCheck] = useState<JobCheck>();
  useEffect(() => {
    studio.api.stores.affectedJobs
      .query({ connection, project, logstore })
      .then(setCheck, (error: unknown) => setCheck(new Error(reasonOf(error))));
  }, [connection, project, logstore]);
  const name = logstore ?? project;
  const [noun, contents] =
    logstore === undefined ? ['project', 'its logstores, events and jobs'] : ['logstore', 'its events'];
  return (
    <FormDialog
      title={`Delete this ${noun}?`}
      intro={`${namesIn(path).join(' / ')} will be deleted, with all ${contents}. This cannot be undone.`}
      action="Delete"
      disabled={typedName !== name || !check}
      submit={() => ide().removeStore(path)}
    >
      <div className="input-form-wide" aria-live="polite">
        <AffectedJobs check={check} />
      </div>
      <Line wide label={`Type ${name} to confirm`} value={typedName} onChange={setTypedName} />
    </FormDialog>
  );
}

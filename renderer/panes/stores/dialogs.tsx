import { useState } from 'react';
import { ide } from '../../store/index.ts';
import { namesIn, type StorePath } from '../../store/store-paths.ts';
import { kindOf } from '../../store/stores.ts';
import { FormDialog } from '../samples/FormDialog.tsx';
import { Choice } from '../samples/OptionFields.tsx';
import { Line } from './Line.tsx';

const RETENTIONS = { 1: '1 day', 7: '7 days', 30: '30 days', 90: '90 days', 365: '1 year', 3650: 'For ever' };
const NAMING = 'A name has 3 to 63 lower-case letters, digits and hyphens';

export function NewProjectDialog({ connection }: { connection: string }) {
  const [project, setProject] = useState('');
  return (
    <FormDialog
      title={`New project on ${connection}`}
      intro={`A project holds logstores. ${NAMING}.`}
      action="Create"
      disabled={!project}
      submit={() => ide().createProject({ connection, project })}
    >
      <Line wide label="Project" value={project} onChange={setProject} />
    </FormDialog>
  );
}

export function NewLogstoreDialog({ path }: { path: StorePath }) {
  const { connection } = path;
  const isCloud = kindOf(ide(), connection) === 'region';
  const [project, setProject] = useState(path.project ?? '');
  const [logstore, setLogstore] = useState('');
  const [days, setDays] = useState(isCloud ? '30' : '3650');
  const [shards, setShards] = useState('1');
  const isNewProject = path.project === undefined;
  return (
    <FormDialog
      title={`New logstore in ${namesIn(path).join(' / ')}`}
      intro={`${NAMING}; a logstore's may have underscores too.${isNewProject ? ' The project is created if it is missing.' : ''}`}
      action="Create"
      disabled={!project || !logstore}
      submit={() =>
        ide().createLogstore({ connection, project, logstore, retentionDays: Number(days), shardCount: Number(shards) })
      }
    >
      {isNewProject && <Line label="Project" value={project} onChange={setProject} />}
      <Line wide={!isNewProject} label="Logstore" value={logstore} onChange={setLogstore} />
      <Choice label="Keep events for" choices={RETENTIONS} value={days} onChange={setDays} />
      <Line label="Shards" type="number" required min={1} max={256} value={shards} onChange={setShards} />
    </FormDialog>
  );
}

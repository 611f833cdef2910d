import { CircleStop, Eraser, FileInput, FileWarning, Play, Repeat, RotateCcw, Trash2, X } from 'lucide-react';
import type { JobState } from '../../engine/publish/types.ts';
import { ConfirmDialog, type GraveAction } from '../panes/job-page/ConfirmDialog.tsx';
import { type IdeState, ide } from '../store/index.ts';
import { isOwnPage, type PageStatus } from '../store/job-page.ts';
import { connectionOf, LOCAL } from '../store/publishing.ts';
import type { Command } from './command.ts';

/** Undefined while the service is being asked to do something. */
const idleStatus = ({ jobPage }: IdeState): PageStatus | undefined => (jobPage?.doing ? undefined : jobPage?.status);

const isIn =
  (...states: JobState[]) =>
  (state: IdeState) =>
    states.some((one) => one === idleStatus(state)?.state);

function hasFailed(state: IdeState): boolean {
  const status = idleStatus(state);
  return status?.kind === 'transformation' && Boolean(status.failed?.count) && !status.failed?.replaying;
}

const act = (action: 'start' | 'stop') => () => ide().actOnJob(action).catch(ide().report);
const confirm = (action: GraveAction) => () => ide().openDialog(() => <ConfirmDialog action={action} />);

export const startJob = {
  label: 'Start the job',
  icon: Play,
  when: isIn('stopped', 'failed'),
  run: act('start'),
} satisfies Command;

export const stopJob = {
  label: 'Stop the job',
  icon: CircleStop,
  when: isIn('starting', 'running', 'held', 'waiting', 'failing', 'incomplete'),
  run: act('stop'),
} satisfies Command;

export const rerunJob = {
  label: 'Re-run the job',
  icon: RotateCcw,
  when: (state) => idleStatus(state)?.kind === 'transformation',
  run: confirm('rerun'),
} satisfies Command;

export const deleteJob = {
  label: 'Delete the published job',
  icon: Trash2,
  when: (state) => idleStatus(state) !== undefined,
  run: confirm('delete'),
} satisfies Command;

export const openFailed = {
  label: 'Open the failed events as a sample',
  icon: FileWarning,
  when: (state) => hasFailed(state) && isOwnPage(state),
  run: () => ide().openFailedEvents(),
} satisfies Command;

export const replayFailed = {
  label: 'Replay the failed events',
  icon: Repeat,
  when: (state) => hasFailed(state) && !isIn('stopping', 'stopped')(state),
  run: () => ide().replayFailed(),
} satisfies Command;

export const discardFailed = {
  label: 'Discard the failed events',
  icon: Eraser,
  when: hasFailed,
  run: confirm('discardFailed'),
} satisfies Command;

/** Only on Local: elsewhere the source may be in real use. */
export const feedSample = {
  label: 'Write the sample to the source',
  icon: FileInput,
  when: (state) =>
    Boolean(idleStatus(state) && state.sample && !state.sample.live) &&
    isOwnPage(state) &&
    connectionOf(state) === LOCAL,
  run() {
    const { sample, importSample, report } = ide();
    const status = idleStatus(ide());
    if (!sample || !status) return;
    return importSample({ connection: LOCAL, project: status.project, logstore: status.source }, sample).catch(report);
  },
} satisfies Command;

export const closeJobPage = {
  label: 'Close the job page',
  icon: X,
  when: ({ jobPage }) => jobPage !== undefined,
  run: () => ide().closeJobPage(),
} satisfies Command;

export const JOB_PAGE_COMMANDS: readonly Command[] = [
  startJob,
  stopJob,
  rerunJob,
  deleteJob,
  openFailed,
  replayFailed,
  discardFailed,
  feedSample,
  closeJobPage,
];

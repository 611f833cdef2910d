import type { JobState } from '../../../engine/publish/types.ts';
import { useIde } from '../../store/index.ts';

export const LOCAL_NOTE =
  'Jobs on Local run only while Sluice is open. At the next start they go on from where they stopped.';

const TONES: Partial<Record<JobState, string>> = {
  starting: 'hint',
  running: 'success',
  held: 'warning',
  failed: 'error',
  waiting: 'hint',
  failing: 'error',
  incomplete: 'warning',
};

const UNITS = [
  [86_400, 'd'],
  [3600, 'h'],
  [60, 'min'],
] as const;

/** In the largest unit of which there are two or more. */
export function formatLag(seconds: number): string {
  const [size, unit] = UNITS.find(([size]) => seconds >= 2 * size) ?? [1, 's'];
  return `${Math.floor(seconds / size)} ${unit}`;
}

interface StateProps {
  state: JobState;
  lag?: number | undefined;
  /** The last request for the state failed, so `state` is an earlier one. */
  isStale?: boolean;
}

/** "running, 2 s behind", after a dot of the state's colour. */
export function State({ state, lag, isStale }: StateProps) {
  const isConnected = useIde(({ connected }) => connected);
  if (isStale || !isConnected) {
    return (
      <span className="job-state" title={`It was ${state} when the service last answered`}>
        <span data-tone="error" />
        state unknown
      </span>
    );
  }
  return (
    <span className="job-state count">
      <span data-tone={TONES[state]} />
      {lag ? `${state}, ${formatLag(lag)} behind` : state}
    </span>
  );
}

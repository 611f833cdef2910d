import { ArrowDownToLine, CircleStop, FastForward, Pause, Play, Radio, Save, X } from 'lucide-react';
import { TailDialog } from '../panes/samples/TailDialog.tsx';
import { type IdeState, ide } from '../store/index.ts';
import { fileSampleOf, hasRules, isFollowing } from '../store/selectors.ts';
import type { Command } from './command.ts';

const isUnderWay = ({ live }: IdeState): boolean => live?.status === 'flowing' || live?.status === 'paused';

function replay(speed: number | undefined): Pick<Command, 'when' | 'run'> {
  return {
    when: (state) => hasRules(state) && fileSampleOf(state) !== undefined,
    run() {
      const sample = fileSampleOf(ide());
      return sample && ide().startReplay(sample, speed);
    },
  };
}

export const tailFiles = {
  label: 'Tail files',
  icon: Radio,
  when: hasRules,
  run: () => ide().openDialog(TailDialog),
} satisfies Command;

export const REPLAYS: readonly Command[] = [
  { label: 'Replay at its own pace', icon: Play, ...replay(1) },
  { label: 'Replay all at once', icon: FastForward, ...replay(undefined) },
];

/** For the tail or the replay. Each is also a button in its bar. */
export const LIVE_CONTROLS = [
  {
    label: 'Pause the tail or replay',
    icon: Pause,
    when: ({ live }) => live?.status === 'flowing',
    run: () => ide().pauseLive(true),
  },
  {
    label: 'Resume the tail or replay',
    icon: Play,
    when: ({ live }) => live?.status === 'paused',
    run: () => ide().pauseLive(false),
  },
  { label: 'Stop the tail or replay', icon: CircleStop, when: isUnderWay, run: () => ide().stopLive() },
  { label: 'Keep as a sample', icon: Save, when: ({ live }) => Boolean(live?.received), run: () => ide().keepLive() },
  {
    label: 'Close the tail or replay',
    icon: X,
    when: (state) => state.live !== undefined && !isUnderWay(state),
    run: () => ide().closeLive(),
  },
] satisfies Command[];

export const followNewest = {
  label: 'Follow the newest events',
  icon: ArrowDownToLine,
  when: (state) => state.sample?.live !== undefined && isUnderWay(state) && !isFollowing(state),
  run: () => ide().followNewest(),
} satisfies Command;

export const LIVE_COMMANDS: readonly Command[] = [tailFiles, ...REPLAYS, ...LIVE_CONTROLS, followNewest];

import { ChevronLeft, ChevronRight, CircleStop, Play } from 'lucide-react';
import { type IdeState, ide } from '../store/index.ts';
import { hasQuery } from '../store/selectors.ts';
import type { Command } from './command.ts';
import { viewCommands } from './query.ts';

/** The user may have chosen a window that the schedule has since taken away. */
export const chosenWindowOf = ({ windowIndex, shownWindow }: IdeState): number =>
  Math.min(windowIndex, (shownWindow?.count ?? 1) - 1);

function step(by: number) {
  return {
    repeatable: true,
    when(state) {
      const wanted = chosenWindowOf(state) + by;
      return wanted >= 0 && wanted < (state.shownWindow?.count ?? 0);
    },
    run: () => ide().chooseWindow(chosenWindowOf(ide()) + by),
  } satisfies Partial<Command>;
}

export const previousWindow = { label: 'Previous window', icon: ChevronLeft, keys: 'Alt+PageUp', ...step(-1) };
export const nextWindow = { label: 'Next window', icon: ChevronRight, keys: 'Alt+PageDown', ...step(1) };

export const runWindow = {
  label: 'Run the window again',
  icon: Play,
  when: ({ windowRun }) => windowRun.status !== 'idle',
  run: () => ide().runWindow(),
} satisfies Command;

export const stopWindow = {
  label: "Stop the window's preview",
  icon: CircleStop,
  when: ({ windowRun }) => windowRun.status === 'running',
  run: () => ide().stopWindow(),
} satisfies Command;

export const SQL_COMMANDS: readonly Command[] = [
  nextWindow,
  previousWindow,
  runWindow,
  stopWindow,
  ...viewCommands('window', hasQuery, (view) => ide().showWindowAs(view)),
];

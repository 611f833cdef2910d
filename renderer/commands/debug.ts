import { CircleHelp, StepBack, StepForward } from 'lucide-react';
import { inEditor } from '../panes/rules/handle.ts';
import { ide } from '../store/index.ts';
import type { Command } from './command.ts';

export const TRACE_TOOL = 'trace';
export const WHY_NOT_ID = 'why-not';

/** The first press only brings the trace into sight. */
function step(direction: 1 | -1): void {
  if (ide().tool === TRACE_TOOL) ide().stepBy(direction);
  else ide().showTool(TRACE_TOOL);
}

export const stepForwards = {
  label: 'Step forwards',
  icon: StepForward,
  keys: 'F10',
  repeatable: true,
  run: () => step(1),
} satisfies Command;
export const stepBack = {
  label: 'Step back',
  icon: StepBack,
  keys: 'Shift+F10',
  repeatable: true,
  run: () => step(-1),
} satisfies Command;

export const whyNot = {
  label: 'Why not…',
  icon: CircleHelp,
  keys: 'F9',
  when: ({ detail }) => detail !== undefined,
  run() {
    const button = document.getElementById(WHY_NOT_ID);
    button?.focus();
    // Opened by a key, the menu focuses its first item.
    button?.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true }));
  },
} satisfies Command;

const listReached: Command = {
  label: 'List the events that reached this line',
  keys: 'Shift+F9',
  run: () =>
    inEditor(({ state }) => {
      const line = state.doc.lineAt(state.selection.main.head).number;
      ide().showEvents({ line: { line, outcome: 'reached' } });
    }),
};

export const DEBUG_COMMANDS: readonly Command[] = [whyNot, stepForwards, stepBack, listReached];

import { Check, FlaskConical, Pin, PinOff, Play, Trash2 } from 'lucide-react';
import type { TestReport } from '../../engine/preview/rule-tests/types.ts';
import { DeleteTestDialog } from '../panes/tests/DeleteTestDialog.tsx';
import { type IdeState, ide } from '../store/index.ts';
import { getPinnableEvent } from '../store/pins.ts';
import { reportsOf, shownTestOf, testsAreStale } from '../store/tests.ts';
import type { Command } from './command.ts';

export const togglePin = {
  label: 'Pin or unpin the event',
  icon: Pin,
  keys: 'F2',
  when: (state) => Boolean(getPinnableEvent(state)),
  run: () => ide().togglePin(),
} satisfies Command;

export const makeTest = {
  label: 'Make a test of the pinned or selected events',
  icon: FlaskConical,
  keys: 'F4',
  when: (state) => state.pins.length > 0 || togglePin.when(state),
  run: () => ide().makeTest(),
} satisfies Command;

export const runTests = {
  label: 'Run the tests',
  icon: Play,
  keys: 'Shift+F4',
  when: ({ job }) => Boolean(job),
  run() {
    ide().showTool('tests');
    void ide().runTests();
  },
} satisfies Command;

export const getAcceptableCases = ({ failures }: TestReport): number[] =>
  failures.flatMap(({ caseIndex, isComplete }) => (isComplete ? caseIndex : []));

/** Only a difference that is on the screen, and that the present rules gave, may be accepted. */
function acceptable(state: IdeState): TestReport | undefined {
  if (state.tool !== 'tests' || state.testing || testsAreStale(state)) return undefined;
  const shown = shownTestOf(state);
  return reportsOf(state).find(({ name, failures }) => name === shown && failures.some(({ isComplete }) => isComplete));
}

export const acceptTest = {
  label: 'Accept the shown cases of the test',
  icon: Check,
  when: (state) => Boolean(acceptable(state)),
  run() {
    const test = acceptable(ide());
    return test && ide().acceptCases(test, getAcceptableCases(test));
  },
} satisfies Command;

export const deleteTest = {
  label: 'Delete the shown test',
  icon: Trash2,
  when: (state) => state.tool === 'tests' && state.testNames.length > 0,
  run: () => ide().openDialog(DeleteTestDialog),
} satisfies Command;

export const TEST_COMMANDS: readonly Command[] = [
  togglePin,
  { label: 'Unpin all events', icon: PinOff, when: ({ pins }) => pins.length > 0, run: () => ide().unpin(ide().pins) },
  makeTest,
  runTests,
  acceptTest,
  deleteTest,
];

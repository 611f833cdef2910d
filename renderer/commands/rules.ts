import { isolateHistory } from '@codemirror/commands';
import { nextDiagnostic } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import { inEditor } from '../panes/rules/handle.ts';
import { computeMinimalChanges } from '../panes/rules/minimal-changes.ts';
import { ide, studio } from '../store/index.ts';
import { hasQuery, hasRules } from '../store/selectors.ts';
import { ON_MAC } from '../ui/Keys.tsx';
import type { Command } from './command.ts';

/** It does not return its promise: a save of newer text must queue behind a pending one, not be ignored. */
export const saveRules = { label: 'Save', keys: '$mod+s', run: () => void ide().saveRules() } satisfies Command;

export const revertOutsideEdit = {
  label: 'Revert the change made on disk',
  when: ({ outsideEdit }) => outsideEdit !== undefined,
  run: () => inEditor(ide().revertOutsideEdit),
} satisfies Command;

async function formatRules(view: EditorView): Promise<void> {
  const { report, setFormatStatus } = ide();
  const rules = view.state.doc.toString();
  const formatted = await studio.api.language.format.query({ rules }).catch(report);
  if (typeof formatted !== 'string' || !view.dom.isConnected) return;
  if (view.state.doc.toString() !== rules) return setFormatStatus('Not formatted: the text changed meanwhile');
  if (formatted === rules) return setFormatStatus('Already formatted');
  const annotations = isolateHistory.of('full');
  view.dispatch({ ...computeMinimalChanges(view.state, formatted), annotations, userEvent: 'format' });
  setFormatStatus('Formatted');
}

export const RULES_COMMANDS: readonly Command[] = [
  saveRules,
  // On a Mac, Option with a letter types a character.
  {
    label: 'Format the rules',
    keys: ON_MAC ? '$mod+Shift+i' : 'Shift+Alt+KeyF',
    when: hasRules,
    explainUnavailable: (state) => (hasQuery(state) ? 'Format works on rules.sls only, not on query.sql.' : undefined),
    run: () => inEditor(formatRules),
  },
  revertOutsideEdit,
  { label: 'Go to the next problem', keys: 'F8', repeatable: true, run: () => inEditor(nextDiagnostic) },
];

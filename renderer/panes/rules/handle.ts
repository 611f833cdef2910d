import { isolateHistory } from '@codemirror/commands';
import { EditorView } from '@codemirror/view';
import { flushSync } from 'react-dom';
import type { Edit } from '../../../engine/language/diagnostic.ts';
import type { Span } from '../../../engine/python/errors.ts';
import { ide } from '../../store/index.ts';
import { isCovered, type Remedy } from '../../store/selectors.ts';

export const EDITOR_ID = 'rules-editor';

/** Lets other panes act on the editor, and gives it the focus. Any CodeMirror command fits. */
export function inEditor(act: (view: EditorView) => unknown): unknown {
  if (isCovered(ide())) flushSync(ide().uncover);
  const host = document.getElementById(EDITOR_ID);
  const view = host && EditorView.findFromDOM(host);
  view?.focus();
  return view && act(view);
}

export function revealLine(line: number, column = 1): void {
  inEditor((view) => {
    const { doc } = view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    view.dispatch({ selection: { anchor: Math.min(from + column - 1, to) }, scrollIntoView: true });
  });
}

/** Selects a part of the rules. Does nothing if the text is no longer `source`, in which the span was found. */
export function revealSpan({ from, to }: Span, source: string | undefined): void {
  inEditor((view) => {
    if (view.state.doc.toString() === source)
      view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true });
  });
}

/** Does nothing if the text is no longer `source`, in which the fix was found: its offsets would be wrong. */
export function applyFix({ edits, target }: Remedy, source: string | null): unknown {
  return inEditor((view) => {
    if (target !== undefined) return ide().addTarget(target);
    if (view.state.doc.toString() !== source) return;
    const changes = edits.map(({ span, insert }) => ({ ...span, insert }));
    view.dispatch({ changes, scrollIntoView: true, userEvent: 'fix' });
  });
}

/** Closes the dialog that made this script for `source`, and inserts it as one step of undo, with the cursor on it. */
export function insertScript(edits: readonly Edit[], source: string): void {
  // Nothing behind an open dialog can take the focus.
  flushSync(ide().closeDialog);
  inEditor((view) => {
    if (view.state.doc.toString() !== source) return;
    view.dispatch({
      changes: edits.map(({ span, insert }) => ({ ...span, insert })),
      selection: { anchor: Math.min(...edits.map(({ span }) => span.from)) },
      scrollIntoView: true,
      annotations: isolateHistory.of('full'),
    });
  });
}

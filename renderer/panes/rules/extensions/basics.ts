import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentUnit } from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
} from '@codemirror/view';
import { catchUpWithSelection } from './catch-up.ts';

/** Left to replace a selection itself, Chromium copies its colour into an inline style, which the page's policy forbids. */
export const plainReplacement = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    // A bracket or a quote goes around the selection instead.
    if (inputType !== 'insertText' || !data || /^["'([{]$/.test(data)) return false;
    catchUpWithSelection();
    if (view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

export const styleNonce = EditorView.cspNonce.of(
  document.querySelector<HTMLElement>('meta[name=csp-nonce]')?.nonce ?? '',
);

/** Tab is left unbound, so that it moves the focus on. Ctrl+] and Ctrl+[ indent. */
export const basics = (label: string, whenEmpty: string) => [
  styleNonce,
  EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
  EditorView.lineWrapping,
  EditorState.allowMultipleSelections.of(true),
  placeholder(whenEmpty),
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  plainReplacement,
  indentUnit.of('    '),
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  tooltips({ position: 'fixed' }),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap]),
];

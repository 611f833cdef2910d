import { history, isolateHistory } from '@codemirror/commands';
import { type ChangeSet, Compartment, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import { ide } from '../../../store/index.ts';
import type { OutsideEdit } from '../../../store/rules.ts';
import { computeMinimalChanges } from '../minimal-changes.ts';
import { follow } from './follow.ts';

const historyCompartment = new Compartment();
const reloadedLine = Decoration.line({ class: 'cm-reloaded-line' });
const setOutsideEdit = StateEffect.define<OutsideEdit | undefined>();

function markChangedLines(changes: ChangeSet, doc: Text): DecorationSet {
  const lineStarts = new Set<number>();
  changes.iterChangedRanges((_fromA, _toA, from, to) => {
    const lastLine = doc.lineAt(Math.max(from, to - 1)).number;
    for (let line = doc.lineAt(from).number; line <= lastLine; line++) lineStarts.add(doc.line(line).from);
  });
  return Decoration.set(Array.from(lineStarts, (from) => reloadedLine.range(from)));
}

/** The outside edit that the editor last applied, and the lines that it changed. */
const outsideEditField = StateField.define<{ edit: OutsideEdit | undefined; marks: DecorationSet }>({
  create: () => ({ edit: undefined, marks: Decoration.none }),
  update({ edit, marks }, { changes, effects, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setOutsideEdit));
    if (!effect) return { edit, marks: marks.map(changes) };
    return { edit: effect.value, marks: effect.value ? markChangedLines(changes, newDoc) : Decoration.none };
  },
  provide: (field) => EditorView.decorations.from(field, ({ marks }) => marks),
});

/** Keeps the editor's text and the store's the same, whichever changes. */
export const textSync = [
  historyCompartment.of(history()),
  outsideEditField,
  EditorView.updateListener.of(({ docChanged, state }) => {
    if (docChanged) ide().editRules(state.doc.toString());
  }),
  follow(
    ({ rules, outsideEdit }) => [rules, outsideEdit],
    (view, { rules, outsideEdit }) => {
      if (rules === null) return;
      const isNewEdit = outsideEdit !== view.state.field(outsideEditField).edit;
      if (!isNewEdit && rules === view.state.doc.toString()) return;
      view.dispatch({
        ...computeMinimalChanges(view.state, rules),
        effects: isNewEdit ? setOutsideEdit.of(outsideEdit) : [],
        annotations: isolateHistory.of('full'),
      });
      if (!isNewEdit || !outsideEdit) return;
      // Clears the history: undoing the outside edit, or an earlier edit of the same text, would erase it unseen.
      view.dispatch({ effects: historyCompartment.reconfigure([]) });
      view.dispatch({ effects: historyCompartment.reconfigure(history()) });
    },
  ),
];

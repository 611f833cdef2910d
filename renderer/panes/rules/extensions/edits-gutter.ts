import { Chunk } from '@codemirror/merge';
import { type Range, RangeSet, StateEffect, StateField, Text } from '@codemirror/state';
import { GutterMarker, gutter } from '@codemirror/view';
import { baseRulesOf } from '../../../store/changes.ts';
import { follow } from './follow.ts';

/** Bounds the work on texts that have little in common. */
const DIFF_LIMITS = { scanLimit: 500, timeout: 50 };

class EditMarker extends GutterMarker {
  private readonly look: Pick<HTMLElement, 'className' | 'textContent' | 'title'>;

  constructor(look: Pick<HTMLElement, 'className' | 'textContent' | 'title'>) {
    super();
    this.look = look;
  }

  override toDOM(): Node {
    return Object.assign(document.createElement('span'), this.look);
  }
}

const ADDED = new EditMarker({ className: 'edit-added', textContent: '+', title: 'Added line' });
const CHANGED = new EditMarker({ className: 'edit-changed', textContent: '~', title: 'Changed line' });
const REMOVED = new EditMarker({ className: 'edit-removed', textContent: '−', title: 'Lines were removed here' });

function marksOf(base: Text, doc: Text): RangeSet<GutterMarker> {
  const marks: Range<GutterMarker>[] = [];
  for (const { fromA, toA, fromB, toB, endB } of Chunk.build(base, doc, DIFF_LIMITS)) {
    const first = doc.lineAt(Math.min(fromB, doc.length));
    if (fromB === toB) marks.push(REMOVED.range(first.from));
    const last = fromB === toB ? 0 : doc.lineAt(Math.min(endB, doc.length)).number;
    for (let line = first.number; line <= last; line++)
      marks.push((fromA === toA ? ADDED : CHANGED).range(doc.line(line).from));
  }
  return RangeSet.of(marks, true);
}

const replace = StateEffect.define<RangeSet<GutterMarker>>();

const marks = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update: (old, { changes, effects }) => effects.find((effect) => effect.is(replace))?.value ?? old.map(changes),
});

/** Marks the lines that differ from the version that the Changes view compares with. */
export const editsGutter = [
  marks,
  gutter({ class: 'cm-edits', markers: (view) => view.state.field(marks), initialSpacer: () => CHANGED }),
  follow(
    (state) => [state.rules, baseRulesOf(state)],
    (view, state) => {
      const base = Text.of((baseRulesOf(state) ?? '').split('\n'));
      view.dispatch({ effects: replace.of(marksOf(base, view.state.doc)) });
    },
  ),
];

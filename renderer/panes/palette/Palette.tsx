import './palette.css';
import { defaultFilter } from 'cmdk';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { runCommand } from '../../commands/command.ts';
import { ide } from '../../store/index.ts';
import { Keys } from '../../ui/Keys.tsx';
import { Choice, Picker } from '../../ui/Picker.tsx';
import { useModal } from '../../ui/use-modal.ts';
import { type Entry, paletteEntries } from './entries.ts';

/** Below this, the letters are only scattered through the label. */
const LEAST_SCORE = 0.05;

function matching(entries: readonly Entry[], search: string): Entry[] {
  return entries
    .map((entry) => ({ entry, score: search ? defaultFilter(`${entry.label} ${entry.kind ?? ''}`, search) : 1 }))
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}

function runEntry(entry: Entry): void {
  // The focus must be back where it was before the command acts on it.
  flushSync(ide().closeDialog);
  runCommand(entry);
}

export function Palette() {
  const [entries] = useState(paletteEntries);
  const [search, setSearch] = useState('');
  const { closeDialog } = ide();
  return (
    // `closedby="any"` would also close it on the second click of a double-click on its button.
    <dialog
      ref={useModal()}
      className="dialog palette"
      aria-label="Commands"
      onCancel={closeDialog}
      onMouseDown={({ target, currentTarget }) => target === currentTarget && flushSync(closeDialog)}
    >
      <Picker
        label="Commands"
        input={{ value: search, onValueChange: setSearch, placeholder: 'Type a command, a job or a sample' }}
        none="Nothing matches."
      >
        {matching(entries, search.trim()).map((entry) => {
          const { label, icon: Icon = ChevronRight, kind, keys = entry.editorKeys } = entry;
          const id = `${entries.indexOf(entry)}`;
          return (
            <Choice key={id} value={id} onSelect={() => runEntry(entry)}>
              <Icon />
              <span className="clip">{label}</span>
              <span className="push">{keys ? <Keys keys={keys} /> : kind}</span>
            </Choice>
          );
        })}
      </Picker>
    </dialog>
  );
}

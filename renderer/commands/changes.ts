import { ChevronLeft, ChevronRight, CloudUpload, FileDiff, GitCompareArrows } from 'lucide-react';
import { CHANGES_VIEW } from '../store/changes.ts';
import { ide } from '../store/index.ts';
import { connectionOf } from '../store/publishing.ts';
import type { Command } from './command.ts';

function inChanges(act?: () => void): () => void {
  return () => {
    ide().showView(CHANGES_VIEW);
    act?.();
  };
}

export const nextChange = {
  label: 'Next changed event',
  icon: ChevronRight,
  keys: 'F7',
  repeatable: true,
  run: inChanges(() => ide().stepChange(1)),
} satisfies Command;

export const previousChange = {
  label: 'Previous changed event',
  icon: ChevronLeft,
  keys: 'Shift+F7',
  repeatable: true,
  run: inChanges(() => ide().stepChange(-1)),
} satisfies Command;

export const showTextDiff = {
  label: 'Show the text diff',
  icon: FileDiff,
  run: inChanges(() => ide().openChange(undefined)),
} satisfies Command;

export const compareWithPublished = {
  label: 'Compare with the published job',
  icon: CloudUpload,
  run: inChanges(() => {
    const { standing, compareWith, followConnection, report } = ide();
    if (standing === null) report(`This job is not published on ${connectionOf(ide())}.`);
    ide().uncover();
    followConnection();
    void compareWith(undefined);
  }),
} satisfies Command;

export const CHANGES_COMMANDS: readonly Command[] = [
  { label: 'Show changes', icon: GitCompareArrows, keys: '$mod+Shift+d', run: inChanges() },
  { label: 'Compare with the saved file', run: inChanges(() => void ide().compareWith('saved')) },
  compareWithPublished,
  showTextDiff,
  nextChange,
  previousChange,
];

import type { LucideIcon } from 'lucide-react';
import type { IdeState } from '../store/index.ts';
import { runExclusive } from '../ui/activation.ts';

/** Something that the user can do, by key or by button. It also serves as a menu's item. */
export interface Command {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** In tinykeys' notation: `$mod` is Ctrl, or Command on a Mac. */
  readonly keys?: string;
  /** Keys that the editor itself binds, so that they act only there. */
  readonly editorKeys?: string;
  /** While this is false the palette hides the command and its keys do nothing. */
  when?(state: IdeState): boolean;
  /** The error to show when its keys are pressed while `when` is false. */
  explainUnavailable?(state: IdeState): string | undefined;
  /** Every activation counts, key auto-repeat included, even while the previous run is pending. */
  readonly repeatable?: boolean;
  /** An asynchronous command returns its promise, and cannot be run again until that settles. */
  run(): unknown;
}

export function runCommand({ repeatable, run }: Command): void {
  if (repeatable) run();
  else void runExclusive(run);
}

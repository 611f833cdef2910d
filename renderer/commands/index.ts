import { tinykeys } from 'tinykeys';
import { ide } from '../store/index.ts';
import { hasQuery } from '../store/selectors.ts';
import { ADVANCED_COMMANDS } from './advanced.ts';
import { CHANGES_COMMANDS } from './changes.ts';
import { type Command, runCommand } from './command.ts';
import { DEBUG_COMMANDS } from './debug.ts';
import { EDITOR_COMMANDS } from './editor.ts';
import { EXPORT_COMMANDS } from './exporting.tsx';
import { FIELD_COMMANDS } from './fields.ts';
import { JOB_PAGE_COMMANDS } from './job-page.tsx';
import { LIVE_COMMANDS } from './live.ts';
import { PALETTE_COMMANDS } from './palette.ts';
import { PARSING_COMMANDS } from './parsing.ts';
import { PUBLISH_COMMANDS } from './publishing.ts';
import { QUERY_COMMANDS } from './query.ts';
import { RESULTS_COMMANDS } from './results.ts';
import { RULES_COMMANDS } from './rules.ts';
import { SAMPLE_COMMANDS } from './samples.ts';
import { SQL_COMMANDS } from './sql.ts';
import { STORE_COMMANDS } from './stores.tsx';
import { TEST_COMMANDS } from './tests.ts';
import { WORKSPACE_COMMANDS } from './workspace.ts';

/** A Scheduled SQL job has no rules to step through, and no list of events. */
const notForSql = (...commands: readonly Command[]): Command[] =>
  commands.map((command) => ({ ...command, when: (state) => !hasQuery(state) && (command.when?.(state) ?? true) }));

/** The palette lists them in this order. */
export const COMMANDS: readonly Command[] = [
  ...RULES_COMMANDS,
  ...SAMPLE_COMMANDS,
  ...LIVE_COMMANDS,
  ...ADVANCED_COMMANDS,
  ...SQL_COMMANDS,
  ...notForSql(...RESULTS_COMMANDS, ...CHANGES_COMMANDS, ...DEBUG_COMMANDS, ...EXPORT_COMMANDS, ...FIELD_COMMANDS),
  ...TEST_COMMANDS,
  ...notForSql(...PARSING_COMMANDS),
  ...PUBLISH_COMMANDS,
  ...JOB_PAGE_COMMANDS,
  ...QUERY_COMMANDS,
  ...STORE_COMMANDS,
  ...WORKSPACE_COMMANDS,
  ...EDITOR_COMMANDS,
];

/** For keys and native menus, which an open dialog does not cover. */
export function runIfAble(command: Command): void {
  if (document.querySelector('dialog[open]')) return;
  const state = ide();
  if (command.when?.(state) ?? true) {
    runCommand(command);
    return;
  }
  const reason = command.explainUnavailable?.(state);
  if (reason) state.report(reason);
}

export function bindKeys(): void {
  for (const command of [...PALETTE_COMMANDS, ...COMMANDS]) {
    if (!command.keys) continue;
    const handleKeyDown = (event: KeyboardEvent): void => {
      event.preventDefault();
      if (!event.repeat || command.repeatable) runIfAble(command);
    };
    // By default tinykeys ignores the keys pressed in the editor and in text fields.
    const ignore = (event: KeyboardEvent): boolean => event.defaultPrevented || event.isComposing;
    tinykeys(window, { [command.keys]: handleKeyDown }, { ignore });
  }
}

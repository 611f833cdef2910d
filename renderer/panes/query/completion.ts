import { acceptCompletion, autocompletion, moveCompletionSelection } from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import type { SqlFunctionInfo } from '../../../engine/query/types.ts';
import { studio } from '../../store/index.ts';
import { completeQuery } from './language.ts';

let functions: Promise<readonly SqlFunctionInfo[]> | undefined;

export function queryCompletion(fields: () => readonly string[] | undefined): Extension {
  return [
    autocompletion({
      // Any word may be searched for, so Enter must not turn the last one into a suggestion that nobody picked.
      selectOnOpen: false,
      interactionDelay: 0,
      override: [
        async (context) => {
          functions ??= studio.api.queries.functions.query();
          return completeQuery(context, fields() ?? [], await functions);
        },
      ],
    }),
    keymap.of([
      {
        key: 'Tab',
        run: (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
      },
    ]),
  ];
}

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  type Completion as Option,
  pickedCompletion,
} from '@codemirror/autocomplete';
import { keymap } from '@codemirror/view';
import type { Completion } from '../../../../engine/language/service/index.ts';
import { ide, studio } from '../../../store/index.ts';
import { docCard } from './docs.ts';

/** CodeMirror scores an exact match 100 above a prefix match, so no boost overtakes it. */
const MAX_BOOST = 99;

function optionOf({
  label,
  kind,
  insert,
  cursor = insert.length,
  detail,
  doc,
  example,
  useCount = 0,
}: Completion): Option {
  const isCall = kind === 'step' || kind === 'function';
  return {
    label,
    type: kind,
    // A signature is too long for the list.
    detail: isCall ? undefined : detail,
    boost: isCall ? Math.min(useCount, MAX_BOOST - 1) : MAX_BOOST,
    info: doc && (() => docCard({ heading: isCall ? detail : undefined, doc, example })),
    apply: (view, option, from, to) =>
      view.dispatch({
        changes: { from, to, insert },
        selection: { anchor: from + cursor },
        annotations: pickedCompletion.of(option),
        userEvent: 'input.complete',
      }),
  };
}

async function optionsAt(context: CompletionContext): Promise<CompletionResult | null> {
  const { job } = ide();
  if (!job || !(context.explicit || context.matchBefore(/[\w"'{-]$/))) return null;
  const rules = context.state.doc.toString();
  const found = await studio.api.language.complete.query({ job: job.id, rules, offset: context.pos });
  if (!found) return null;
  // Unasked, a list appears for a word begun or a string opened, not after a string's closing quote.
  const afterString = found.from === context.pos && found.items.some(({ kind }) => kind === 'function');
  return afterString && !context.explicit ? null : { ...found, options: found.items.map(optionOf) };
}

export const completion = [
  autocompletion({ override: [optionsAt], activateOnTypingDelay: 40 }),
  keymap.of([{ key: 'Tab', run: acceptCompletion }]),
];

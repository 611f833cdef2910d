import { type ComponentProps, use } from 'react';
import type { Action } from './activation.ts';
import { DialogContext, useActionRunner } from './use-action.ts';

/** If `onSubmit` returns a promise, the form ignores further submissions until it settles. */
export function Form({ onSubmit, ...rest }: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit: Action }) {
  const ownRunner = useActionRunner();
  const { run } = use(DialogContext)?.primaryRunner ?? ownRunner;
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        run(onSubmit, onSubmit);
      }}
    />
  );
}

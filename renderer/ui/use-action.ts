import { createContext, useState } from 'react';
import { type Action, runExclusive } from './activation.ts';

export interface ActionRunner {
  readonly isPending: boolean;
  /** Does nothing while this runner's previous action, or one that was run with `sharedKey`, is pending. */
  run(action: Action, sharedKey: object): void;
}

export function useActionRunner(): ActionRunner {
  const [runnerKey] = useState({});
  const [isPending, setPending] = useState(false);
  return {
    isPending,
    run(action, sharedKey) {
      const promise = runExclusive(action, [runnerKey, sharedKey]);
      if (!promise) return;
      setPending(true);
      void promise.finally(() => setPending(false));
    },
  };
}

/** Set inside a `Dialog`. Its primary button, its `Form` and Ctrl+Enter share `primaryRunner`. */
export const DialogContext = createContext<{ readonly primaryRunner: ActionRunner; onClose(): void } | undefined>(
  undefined,
);

import { useLayoutEffect, useRef } from 'react';

/** In order of preference. None is an action's button, so a stray Enter at most dismisses the dialog. */
const INITIAL_FOCUS_SELECTORS = [
  '[data-autofocus]:not(:disabled)',
  ':is(input:not([type="radio"]), input:checked, textarea, select):enabled',
  '.dialog-body > [tabindex="0"]',
  '[data-dismiss]:enabled',
];

function findInitialFocus(dialog: HTMLDialogElement): HTMLElement | undefined {
  return INITIAL_FOCUS_SELECTORS.values()
    .flatMap((selector) => dialog.querySelectorAll<HTMLElement>(selector))
    .find((element) => element.closest('dialog') === dialog && element.checkVisibility());
}

/**
 * Returns the ref for a `dialog` element that is modal for as long as it is rendered. Mark an element with
 * `data-autofocus` to override the initial focus; React's `autoFocus` runs before the dialog opens, and has no effect.
 */
export function useModal() {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    findInitialFocus(dialog)?.focus();
    let initialFocus = document.activeElement;

    // Fields may render after a request completes. They take the focus unless the user has already moved it.
    const observer = new MutationObserver(() => {
      const { activeElement, body } = document;
      const isFocusLost = activeElement === body && !initialFocus?.isConnected;
      const isOnFallback = activeElement === initialFocus && !activeElement?.matches('input, textarea, select');
      if (!isFocusLost && !isOnFallback) return;
      findInitialFocus(dialog)?.focus();
      initialFocus = document.activeElement;
    });
    observer.observe(dialog, { childList: true, subtree: true, attributeFilter: ['disabled'] });

    return () => {
      observer.disconnect();
      // Closing before removal restores the previous focus.
      dialog.close();
    };
  }, []);
  return ref;
}

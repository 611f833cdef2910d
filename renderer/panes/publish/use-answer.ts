import { useEffect, useState } from 'react';
import { reasonOf } from '../../format.ts';
import { ide } from '../../store/index.ts';
import { restAfter } from '../../store/publishing.ts';

/**
 * What `ask` gives, or why it failed; neither until then. It is asked again when it changes, so memoize it.
 * `previousAnswer` is the answer to the last `ask`, while that to the new one is pending.
 * With `followed`, the connection that it asks, the answer is kept up to date.
 */
export function useAnswer<T>(
  ask: () => Promise<T>,
  followed?: string,
): { answer?: T; fault?: string; previousAnswer?: T } {
  const [found, setFound] = useState<{ to: typeof ask; answer?: T; fault?: string }>();
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function look(): Promise<void> {
      const started = performance.now();
      await ask().then(
        (answer) => isWanted && setFound({ to: ask, answer }),
        (error: unknown) => isWanted && setFound({ to: ask, fault: reasonOf(error) }),
      );
      if (isWanted && followed !== undefined) lookIn(restAfter(ide(), followed, performance.now() - started));
    }
    function lookIn(rest: number): void {
      timer = window.setTimeout(() => (document.hidden ? lookIn(rest) : look()), rest);
    }
    void look();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [ask, followed]);
  return found?.to === ask ? found : { previousAnswer: found?.answer };
}

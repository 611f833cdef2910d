/** Runs the calls that share a key one at a time, in call order. */
export class KeyedMutex {
  readonly #last = new Map<string, Promise<unknown>>();

  runExclusive<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.overlap([key], (earlier) => earlier.then(work));
  }

  /** Starts the work at once. It must await `earlier`, which never rejects, before the part that is to be in order. */
  overlap<T>(keys: readonly string[], work: (earlier: Promise<unknown>) => Promise<T>): Promise<T> {
    const earlier = Promise.all(keys.map((key) => this.#last.get(key)));
    const result = work(earlier);
    const ended = Promise.allSettled([earlier, result]).then(() => {
      for (const key of keys) if (this.#last.get(key) === ended) this.#last.delete(key);
    });
    for (const key of keys) this.#last.set(key, ended);
    return result;
  }
}

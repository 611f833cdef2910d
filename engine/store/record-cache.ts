import type { Records, Settings } from './types.ts';

/**
 * Caches a value that is derived from all records under a key prefix, until one of them changes. `Records.list` scans
 * every key of the project, which is too slow to do for each request. A prefix ends at the last `/` of its keys.
 */
export class RecordCache<T> {
  readonly #records: Records;
  readonly #derive: (records: { key: string; value: Settings }[]) => T;
  readonly #values = new Map<string, Promise<T>>();

  constructor(records: Records, derive: (records: { key: string; value: Settings }[]) => T) {
    this.#records = records;
    this.#derive = derive;
    records.watch(({ project, key }) => this.#values.delete(`${project} ${key.slice(0, key.lastIndexOf('/') + 1)}`));
  }

  /** Reflects the changes that this node has seen. On a cluster, any call to `Records` brings the node up to date. */
  getValue(project: string, prefix: string): Promise<T> {
    const cacheKey = `${project} ${prefix}`;
    let value = this.#values.get(cacheKey);
    if (!value) {
      value = this.#records.list(project, prefix).then(this.#derive);
      this.#values.set(cacheKey, value);
      value.catch(() => this.#values.delete(cacheKey));
    }
    return value;
  }
}

import type { Pull, Pulled } from '../remote/index.ts';

export interface Host {
  /** A name in lower case, or an address; IPv6 has no brackets. */
  readonly host: string;
  readonly port: number;
}

/** What a script's resources may contact. */
export interface Reach {
  /** Throws, with the reason, unless the host may be contacted. It is asked before each connection. */
  checkHost(host: Host): void | Promise<void>;
  /** Reads a logstore of the job's own service, with the rights of the job's source. See `pullFromStore`. */
  pullOwn(pull: Pull): Promise<Pulled>;
  /** For a script that was given stand-ins for its secrets: puts them into a user's name, a password or a key. */
  reveal?(text: string): Promise<string>;
}

/** A resource cannot be read. The message names it, and holds no password or key. */
export class ResourceError extends Error {
  override readonly name = 'ResourceError';
  readonly retryMilliseconds: number;

  /** Until `retryMilliseconds` have passed, another try gets this error and contacts nobody. */
  constructor(message: string, retryMilliseconds: number) {
    super(message);
    this.retryMilliseconds = retryMilliseconds;
  }
}

/** Reads a resource, first or again. It gives the same object as before if nothing has changed. */
export type Loader<T> = (signal: AbortSignal) => Promise<T>;

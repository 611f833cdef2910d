import { setTimeout as sleep } from 'node:timers/promises';
import type { Keys, RedisRequest } from '../functions/resources/requests.ts';
import { Attempts } from './attempts.ts';
import { checkResourceSize, resourceLimits, withinTime } from './limits.ts';
import { redisHost } from './places.ts';
import type { Reach } from './types.ts';

const KEYS_IN_COMMAND = 1000;
const RETRY_MILLISECONDS = 50;
const MOST_RETRIES = 20;
const BACK_OFF = { firstRetry: 1, longestRetry: 60 };
/** What a map's entry costs beside its text, roughly. */
const ENTRY_SIZE = 64;

async function clientFor(request: RedisRequest) {
  if (!/^\d+$/.test(request.db)) throw new Error('db must be a whole number');
  const { createClient, RESP_TYPES } = await import('@redis/client');
  return createClient({
    socket: { ...redisHost(request), connectTimeout: resourceLimits.connectSeconds * 1000, reconnectStrategy: false },
    database: Number(request.db),
    username: request.user || undefined,
    password: request.secret || undefined,
    // A server could otherwise send the client on to another host.
    maintNotifications: 'disabled',
    disableClientInfo: true,
  })
    .on('error', () => {})
    .withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
}

/** The keys of one Redis database. Events only note the keys that they want, which are then fetched together. */
export class RedisKeys implements Keys {
  readonly attempts: Attempts<RedisRequest>;
  readonly #values = new Map<string, Uint8Array | null>();
  readonly #wanted = new Set<string>();
  readonly #closed = new AbortController();
  #size = 0;
  #client: Awaited<ReturnType<typeof clientFor>> | undefined;
  #fetching: Promise<void> | undefined;
  readonly request: RedisRequest;

  constructor(request: RedisRequest, reach: Reach) {
    this.request = request;
    this.attempts = new Attempts(request, reach, BACK_OFF);
  }

  /** How many keys have been fetched. */
  get count(): number {
    return this.#values.size;
  }

  get isWanting(): boolean {
    return this.#wanted.size > 0;
  }

  get(key: string): Uint8Array | null | undefined {
    const value = this.#values.get(key);
    if (value === undefined) this.#wanted.add(key);
    return value;
  }

  /** Rejects with a `ResourceError`. */
  fetch(): Promise<void> {
    this.#fetching ??= this.attempts
      .run((revealed) =>
        withinTime(resourceLimits.fetchSeconds, this.#closed.signal, (signal) =>
          this.#fetchWithRetries(revealed, signal),
        ),
      )
      .then(() => this.attempts.succeed())
      .finally(() => {
        this.#fetching = undefined;
      });
    return this.#fetching;
  }

  forget(): void {
    this.#values.clear();
    this.#wanted.clear();
    this.#size = 0;
  }

  close(): void {
    this.#closed.abort(new Error('it was closed'));
    this.#hangUp();
  }

  async #fetchWithRetries(request: RedisRequest, signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#hangUp());
    for (let retries = Math.min(request.retries, MOST_RETRIES); this.isWanting;) {
      checkResourceSize(this.#size);
      try {
        await this.#fetchSome(request, signal);
      } catch (error) {
        this.#hangUp();
        const { ErrorReply } = await import('@redis/client');
        // A refusal, such as of the password, would only come again.
        if (error instanceof ErrorReply || retries-- <= 0) throw error;
        await sleep(RETRY_MILLISECONDS, undefined, { signal });
      }
    }
  }

  async #fetchSome(request: RedisRequest, signal: AbortSignal): Promise<void> {
    if (!this.#client?.isReady) {
      const client = await clientFor(request);
      signal.throwIfAborted();
      this.#client = client;
      await client.connect();
    }
    const keys: string[] = [];
    for (const key of this.#wanted) if (keys.push(key) === KEYS_IN_COMMAND) break;
    const values = await this.#client.mGet(keys);
    keys.forEach((key, at) => {
      const value = values[at] ?? null;
      this.#values.set(key, value);
      this.#wanted.delete(key);
      this.#size += ENTRY_SIZE + key.length + (value?.length ?? 0);
    });
  }

  #hangUp(): void {
    if (this.#client?.isOpen) this.#client.destroy();
    this.#client = undefined;
  }
}

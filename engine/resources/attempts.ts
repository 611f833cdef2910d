import type { Request, Timing } from '../functions/resources/requests.ts';
import { messageOf } from '../python/errors.ts';
import { hostOf, hostText, titleOf } from './places.ts';
import { type Reach, ResourceError } from './types.ts';

const SHORTEST_SECONDS = 0.1;
/** A timer cannot wait longer. */
const LONGEST_SECONDS = 24 * 86_400;

export const millisecondsOf = (seconds: number): number =>
  1000 * Math.min(LONGEST_SECONDS, Math.max(seconds || 0, SHORTEST_SECONDS));

/** A host with several addresses fails with one error for each, and no message of its own. */
const causeOf = (error: unknown): string => messageOf(error instanceof AggregateError ? error.errors[0] : error);

/** The tries at one resource: it checks the host before each, words a failure, and backs off after one. */
export class Attempts<R extends Request = Request> {
  #failures = 0;
  #failure: { readonly reason: string; readonly message: string; readonly retryAt: number } | undefined;
  #where = '';
  #revealed: R | undefined;
  private readonly request: R;
  private readonly reach: Reach;
  private readonly timing: Omit<Timing, 'every'>;

  constructor(request: R, reach: Reach, timing: Omit<Timing, 'every'>) {
    this.request = request;
    this.reach = reach;
    this.timing = timing;
  }

  /** Why the last try failed, if it did. */
  get reason(): string | undefined {
    return this.#failure?.reason;
  }

  /** Rejects with a `ResourceError`. Follow a success with `succeed` or `fail`. */
  async run<T>(work: (revealed: R) => Promise<T>): Promise<T> {
    const wait = (this.#failure?.retryAt ?? 0) - performance.now();
    // A timer may fire a moment early.
    if (this.#failure && wait > 5) throw new ResourceError(this.#failure.message, wait);
    try {
      const { request, reach } = this;
      const host = hostOf(request);
      this.#where = host ? ` at ${hostText(host)}` : '';
      if (host) await reach.checkHost(host);
      // The job's own service needs no key.
      const reveal = (text: string) => (host && reach.reveal?.(text)) ?? text;
      this.#revealed ??= {
        ...request,
        user: await reveal(request.user),
        secret: await reveal(request.secret),
        ...('securityToken' in request && { securityToken: await reveal(request.securityToken) }),
      };
      return await work(this.#revealed);
    } catch (error) {
      throw this.fail(causeOf(error));
    }
  }

  succeed(): void {
    this.#failures = 0;
    this.#failure = undefined;
  }

  fail(cause: string): ResourceError {
    const { request, timing } = this;
    const wait = millisecondsOf(Math.min(timing.firstRetry * 2 ** this.#failures++, timing.longestRetry));
    const { user, secret } = this.#revealed ?? { user: request.user, secret: '' };
    const token = this.#revealed && 'securityToken' in this.#revealed ? this.#revealed.securityToken : '';
    const hidden = [token, secret, user === request.user ? '' : user].filter(Boolean);
    const said = hidden.reduce((text, part) => text.replaceAll(part, '***'), cause);
    const message = `${request.reader} cannot read ${titleOf(request)}${this.#where}: ${said}`;
    this.#failure = { reason: said, message, retryAt: performance.now() + wait };
    return new ResourceError(message, wait);
  }
}

import type { RedisRequest, Request } from '../functions/resources/requests.ts';
import { Attempts } from './attempts.ts';
import { resourceLimits, withinTime } from './limits.ts';
import type { Loader, Reach } from './types.ts';

export type WholeRequest = Exclude<Request, RedisRequest>;

/** Each is loaded only for a script that uses it. */
async function loaderFor(request: WholeRequest, reach: Reach): Promise<Loader<object>> {
  switch (request.reader) {
    case 'res_rds_mysql':
      return (await import('./database/loader.ts')).databaseLoader(request);
    case 'res_log_logstore_pull':
      return (await import('./logstore.ts')).logstoreLoader(request, reach);
    case 'res_oss_file':
      return (await import('./oss.ts')).objectLoader(request);
  }
}

/** A table or an object, which is read whole. */
export class Source {
  /** What scripts see. */
  value: object | undefined;
  readonly attempts: Attempts<WholeRequest>;
  readonly #closed = new AbortController();
  #loader: Loader<object> | undefined;
  #reading: Promise<object> | undefined;
  readonly request: WholeRequest;
  private readonly reach: Reach;

  constructor(request: WholeRequest, reach: Reach) {
    this.request = request;
    this.reach = reach;
    this.attempts = new Attempts(request, reach, request.timing);
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** Gives the present contents, and leaves `value` as it is. */
  read(): Promise<object> {
    this.#reading ??= this.attempts
      .run(async (revealed) => {
        this.#loader ??= await loaderFor(revealed, this.reach);
        return withinTime(resourceLimits.loadSeconds, this.closed, this.#loader);
      })
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
  }

  close(): void {
    this.#closed.abort(new Error('it was closed'));
  }
}

import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import type { AccessControl } from '../../engine/access/control.ts';
import type { Jobs } from '../../engine/jobs/index.ts';
import { ApiError } from '../../engine/protocol/index.ts';
import type { Store } from '../../engine/store/index.ts';
import { refuseInternal } from './internal.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import type { Reply, Request } from './operation.ts';
import { findOperation } from './operations/index.ts';
import { encodeReply, refusalFor } from './reply.ts';
import { readBody, readHead } from './request.ts';

interface Parts {
  store: Store;
  access: AccessControl;
  jobs: Jobs;
  log: Logger;
  /** Host names that carry no project, in lower case. */
  ownNames: readonly string[];
}

/** A request's line in the log. It has no parameter, header or body, as those may hold secrets. */
interface Entry {
  requestId: string;
  operation: string;
  project: string | undefined;
  client: string;
  status: number;
  logstore?: string;
  keyId?: string;
  errorCode?: string;
  err?: unknown;
}

/** Logged, as nginx does, when the client left before the reply. */
const CLIENT_LEFT = 499;

/** Answers HTTP requests. */
export class Api {
  readonly #parts: Parts;
  readonly #metrics: Metrics;
  readonly #running = new Set<AbortController>();
  #stopping = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#metrics = createMetrics(parts.jobs);
  }

  /** Cancels queries and refuses new requests. Writes that have begun go on. */
  stop(): void {
    this.#stopping = true;
    for (const running of this.#running) running.abort();
  }

  async handle(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = readHead(message, this.#parts.ownNames);
    const requestId = randomBytes(12).toString('hex').toUpperCase();
    const send = async (status: number, reply: Reply) => {
      const { bytes, headers } = await encodeReply(reply, request.headers.get('accept-encoding'));
      if (this.#stopping) response.setHeader('connection', 'close');
      response.writeHead(status, { ...headers, 'x-log-requestid': requestId });
      // The rest of a refused body is discarded first. To close on it would reset the connection, and lose the reply.
      message.resume();
      if (message.complete) response.end(bytes);
      else {
        response.write(bytes);
        message.once('end', () => response.end());
      }
    };
    const page = await this.#monitoringPage(request);
    if (page) return send(page.status ?? 200, page);

    const client = message.socket.remoteAddress ?? '';
    const entry: Entry = { requestId, operation: 'Unknown', project: request.project, client, status: 200 };
    const running = new AbortController();
    response.once('close', () => running.abort());
    const finish = this.#track(running, entry);
    try {
      await send(200, await this.#answer(message, request, running.signal, entry));
    } catch (error) {
      const { status, code, message: errorMessage } = refusalFor(error);
      if (response.destroyed || message.socket.destroyed) entry.status = CLIENT_LEFT;
      else Object.assign(entry, { status, errorCode: code }, status >= 500 && { err: error });
      await send(status, { body: { errorCode: code, errorMessage } });
    } finally {
      finish();
    }
  }

  async #answer(message: IncomingMessage, request: Request, signal: AbortSignal, entry: Entry): Promise<Reply> {
    if (this.#stopping) throw new ApiError('ServerBusy', 'The service is stopping.');
    const { store, access } = this.#parts;
    const caller = access.authenticate(request, Date.now());
    entry.keyId = caller.keyId;
    const { operation, places } = findOperation(request);
    Object.assign(entry, { operation: operation.name, logstore: places.logstore });
    const body = await readBody(message, request);
    const call = {
      ...request,
      caller,
      clientAddress: entry.client,
      places,
      body,
      signal,
      store,
      access,
      jobs: this.#parts.jobs.registry,
      metrics: this.#metrics,
    };
    const resource = operation.resource(call);
    await access.authorize(caller, operation.action, resource);
    refuseInternal(operation.action, resource);
    return (await operation.run(call)) ?? {};
  }

  /** These need no key. */
  async #monitoringPage({ method, path }: Request): Promise<(Reply & { status?: number }) | undefined> {
    if (this.#stopping || (method !== 'GET' && method !== 'HEAD')) return undefined;
    if (path === '/health') {
      const isReachable = (await this.#parts.store.isReachable?.()) ?? true;
      return isReachable
        ? { body: { status: 'ok' } }
        : { status: 503, body: { status: 'unavailable', reason: 'Kafka does not answer.' } };
    }
    if (path !== '/metrics') return undefined;
    const { registry } = this.#metrics;
    return { body: Buffer.from(await registry.metrics()), headers: { 'content-type': registry.contentType } };
  }

  /** Gives what to call when the request has ended. */
  #track(running: AbortController, entry: Entry): () => void {
    const metrics = this.#metrics;
    const stopTimer = metrics.seconds.startTimer();
    metrics.running.set(this.#running.add(running).size);
    return () => {
      this.#running.delete(running);
      metrics.running.set(this.#running.size);
      const { operation, status } = entry;
      metrics.requests.inc({ operation, status });
      const ms = Math.round(stopTimer({ operation }) * 1000);
      this.#parts.log[status >= 500 ? 'error' : status >= 400 ? 'warn' : 'info']({ ...entry, ms }, 'request');
    };
  }
}

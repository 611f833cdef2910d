import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { type Batch, checkEncoding, type InputOptions, readBatches } from '../../../engine/input/index.ts';
import { forScreen } from '../../../engine/preview/input-faults.ts';
import type { Client, ImportProgress, ImportResult } from '../../../engine/remote/index.ts';
import type { Guard } from '../guard.ts';
import type { FileSource } from '../preview/protocol.ts';
import type { LogstorePlace } from './places.ts';

export interface ImportState {
  readonly progress: ImportProgress;
  /** How much of a file has been read. */
  readonly bytes: number;
  readonly result?: ImportResult | undefined;
}

interface Task {
  state: ImportState;
  readonly stopper: AbortController;
  /** One stream for each upload of the file that has yet to begin. */
  readonly inlets: PassThrough[];
}

/** Who imports, and where to. An import is cancelled when its window is `closed`. */
interface Order {
  readonly client: Client;
  readonly place: LogstorePlace;
  readonly closed: AbortSignal;
}

async function* counted(bytes: AsyncIterable<Uint8Array>, task: Task): AsyncGenerator<Uint8Array> {
  for await (const chunk of bytes) {
    task.state = { ...task.state, bytes: task.state.bytes + chunk.length };
    yield chunk;
  }
}

/** Reads a file twice: first to refuse text that cannot be stored, and then for its events. */
async function* readCheckedFile(
  openFile: () => AsyncIterable<Uint8Array>,
  name: string,
  options: InputOptions,
  task: Task,
): AsyncGenerator<Batch> {
  const { signal } = task.stopper;
  await checkEncoding(readBatches(openFile(), name, options), signal);
  if (!signal.aborted) yield* readBatches(counted(openFile(), task), name, options);
}

/** Files and tails on their way into logstores, by ticket. */
export class Imports {
  readonly #tasks = new Map<string, Task>();

  /** Its bytes are then put to `/imports/<ticket>` twice, once for each pass of `readCheckedFile`. */
  beginFile(order: Order, name: string, options: InputOptions): string {
    // The reader meets an error itself, unless it has stopped.
    const inlets = [new PassThrough(), new PassThrough()].map((inlet) => inlet.on('error', () => {}));
    return this.begin(order, (_stopped, task) => {
      task.inlets.push(...inlets);
      return readCheckedFile(() => inlets.shift() as PassThrough, name, options, task);
    });
  }

  beginSample(order: Order, { file, options }: FileSource): string {
    return this.begin(order, (_stopped, task) =>
      readCheckedFile(() => createReadStream(file), path.basename(file), options, task),
    );
  }

  begin({ client, place, closed }: Order, batches: (stopped: AbortSignal, task: Task) => AsyncIterable<Batch>): string {
    closed.throwIfAborted();
    const ticket = randomUUID();
    const stopper = new AbortController();
    const task: Task = {
      state: { progress: { read: 0, sent: 0, refused: 0, unsure: 0 }, bytes: 0 },
      stopper,
      inlets: [],
    };
    this.#tasks.set(ticket, task);
    closed.addEventListener('abort', () => this.#forget(ticket), { signal: stopper.signal });
    const onProgress = (progress: ImportProgress): void => {
      task.state = { ...task.state, progress };
    };
    void client.import(place, batches(stopper.signal, task), { onProgress, signal: stopper.signal }).then((result) => {
      const notices = result.notices.map((notice) => ({ ...notice, message: forScreen(notice.message) }));
      const refusals = result.refusals.map((refusal) => ({ ...refusal, message: forScreen(refusal.message) }));
      const failure = result.failure && forScreen(result.failure);
      task.state = { ...task.state, progress: result, result: { ...result, notices, refusals, failure } };
      stopper.abort();
    });
    return ticket;
  }

  /** An import is forgotten once its result has been given. */
  stateOf(ticket: string): ImportState {
    const task = this.#tasks.get(ticket);
    if (!task)
      throw new Error(
        'The import stopped when this window lost the IDE. More may have been written than is counted here.',
      );
    if (task.state.result) this.#forget(ticket);
    return task.state;
  }

  cancel(ticket: string): void {
    this.#tasks.get(ticket)?.stopper.abort();
  }

  /** The body is read only as fast as the logstore takes it. The page breaks it off if the import ends first. */
  addRoute(server: FastifyInstance, guard: Guard): void {
    server.put<{ Params: { ticket: string } }>('/imports/:ticket', async ({ headers, params, raw }, reply) => {
      if (!guard.knows(headers['x-sluice-token'])) return reply.code(401).send({ message: 'Wrong token.' });
      const task = this.#tasks.get(params.ticket);
      // An import may end, and its result reach the page, while the next upload is on its way.
      if (!task) return reply.code(204).send();
      const inlet = task.inlets.shift();
      if (!inlet) return reply.code(404).send({ message: 'No import waits for this file.' });
      if (task.stopper.signal.aborted) raw.resume();
      else raw.pipe(inlet);
      // What nobody will read is let go by, so that the request can end.
      task.stopper.signal.addEventListener('abort', () => raw.unpipe(inlet).resume());
      inlet.on('close', () => raw.unpipe(inlet).resume());
      await once(raw, 'end').catch(() => inlet.destroy(new Error('The file stopped arriving before its end.')));
      return reply.code(204).send();
    });
  }

  #forget(ticket: string): void {
    this.cancel(ticket);
    this.#tasks.delete(ticket);
  }
}

import { EventEmitter, on } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { FieldsByStep } from '../../../engine/preview/fields/presence.ts';
import { messageOf } from '../../../engine/python/errors.ts';
import type { JobSetting } from '../../../engine/runtime/environment.ts';
import { PreviewProcess } from './process.ts';
import type { Evaluation, PreviewUpdate, Source, Supplies } from './protocol.ts';

/** How long the process may be silent, in milliseconds. */
interface Patience {
  /** While a newer script waits behind the one that it is busy with. */
  readonly withNewerWaiting: number;
  readonly otherwise: number;
}

const PATIENCE: Patience = { withNewerWaiting: 2000, otherwise: 20_000 };

/** Runs previews in a child process, and replaces that process when it dies or is stuck. */
export class PreviewHost {
  readonly #events = new EventEmitter();
  #process: PreviewProcess | undefined;
  #newestTicket = -1;
  #newest: (Evaluation & { readonly ticket: number; retried: boolean }) | undefined;
  /** What the present process has been sent. */
  #sent: { readonly setting: JobSetting; readonly firstTicket: number } | undefined;
  #answeredTicket = -1;
  #learnt: { readonly source: Source; readonly fields: FieldsByStep | undefined } | undefined;
  private readonly program: string;
  private readonly closed: AbortSignal;
  private readonly supplies: Supplies;
  private readonly patience: Patience;

  constructor(program: string, closed: AbortSignal, supplies: Supplies, patience = PATIENCE) {
    this.program = program;
    this.closed = closed;
    this.supplies = supplies;
    this.patience = patience;
    closed.addEventListener('abort', () => this.#stop());
  }

  /** The process's functions. It is started if need be. */
  get child(): PreviewProcess['api'] {
    this.closed.throwIfAborted();
    this.#process ??= new PreviewProcess(this.program, {
      update: (update) => {
        this.#answeredTicket = Math.max(this.#answeredTicket, update.ticket);
        this.#events.emit('update', update);
      },
      learnFields: (source, fields) => {
        this.#learnt = { source, fields };
      },
      ...this.supplies,
      silent: (milliseconds) => this.#checkSilence(milliseconds),
      died: (cause) => this.#recover(cause),
    });
    return this.#process.api;
  }

  /** What was last heard of the present sample's fields. */
  get fieldsByStep(): FieldsByStep | undefined {
    return isDeepStrictEqual(this.#learnt?.source, this.#newest?.source) ? this.#learnt?.fields : undefined;
  }

  async *updates(signal: AbortSignal | undefined): AsyncGenerator<PreviewUpdate> {
    for await (const [update] of on(this.#events, 'update', { signal })) yield update;
  }

  /** A request that is overtaken while `prepare` runs is dropped. */
  async evaluate(ticket: number, prepare: () => Promise<Evaluation>): Promise<void> {
    this.#newestTicket = Math.max(this.#newestTicket, ticket);
    const evaluation = await prepare();
    if (ticket < this.#newestTicket) return;
    this.#newest = { ...evaluation, ticket, retried: false };
    this.#sendNewest();
  }

  #sendNewest(): void {
    if (!this.#newest) return;
    const { ticket, source, rules, setting, advanced } = this.#newest;
    const { child } = this;
    const changed = setting === this.#sent?.setting ? undefined : setting;
    this.#sent = { setting, firstTicket: this.#sent?.firstTicket ?? ticket };
    child.evaluate(ticket, source, rules, changed, advanced).catch((error: unknown) => {
      if (!child.$closed) this.#fail(ticket, messageOf(error));
    });
  }

  #checkSilence(milliseconds: number): void {
    const ticket = this.#newest?.ticket ?? -1;
    const newerWaiting = ticket > Math.max(this.#answeredTicket, this.#sent?.firstTicket ?? ticket);
    if (milliseconds < (newerWaiting ? this.patience.withNewerWaiting : this.patience.otherwise)) return;
    this.#stop();
    if (newerWaiting) this.#sendNewest();
    else this.#fail(ticket, `The preview was stopped: it gave no answer for ${milliseconds / 1000} s.`);
  }

  /** Tries once more, since the script may not be to blame. */
  #recover(cause: string): void {
    this.#stop();
    if (!this.#newest) return;
    if (this.#newest.retried) {
      this.#fail(this.#newest.ticket, `The preview's process ended twice (${cause}). It may have run out of memory.`);
      return;
    }
    this.#newest.retried = true;
    this.#sendNewest();
  }

  #fail(ticket: number, message: string): void {
    this.#events.emit('update', { ticket, kind: 'failed', message } satisfies PreviewUpdate);
  }

  #stop(): void {
    this.#process?.kill();
    this.#process = undefined;
    this.#sent = undefined;
  }
}

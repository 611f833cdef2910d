import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { EtlDefinition } from '../../protocol/jobs.ts';
import { messageOf } from '../../python/errors.ts';
import { Hold } from '../holds.ts';
import { trackJobProcess } from '../process-memory.ts';
import type { Job, Services } from '../types.ts';
import type { ChildApi, HostApi, Obstacle } from './child.ts';
import { hostFor } from './host.ts';
import type { Input, Transformed } from './transformer.ts';

const BEAT_MILLISECONDS = 1000;
/** Beats are counted, not timed, so that a laptop's sleep is not taken for a hang. Opening may load large tables. */
const BEATS = { open: 600, transform: 120, idle: 300 };

/** A batch's input then mostly dies young. */
const YOUNG_MEBIBYTES = 32;

/** A process cannot run source files, so they too start the built one. */
const PROGRAM = import.meta.url.endsWith('.ts') ? '../../../dist/job-child.js' : './job-child.js';

/** The process ended in the middle of a call. */
class Died extends Error {}

interface Child {
  process: ChildProcess;
  api: BirpcReturn<ChildApi, HostApi>;
  isOpen: boolean;
}

const held = ({ cause, message }: Obstacle) => new Hold(cause, message);

/** A job's rules, in a process that is started when it is needed. It runs one batch at a time, whatever the shard. */
export class Script {
  readonly #heartbeat = setInterval(() => this.#beat(), BEAT_MILLISECONDS);
  #child: Child | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #beatsLeft = 0;
  #closed = false;
  private readonly job: Job<EtlDefinition>;
  private readonly services: Services;

  constructor(job: Job<EtlDefinition>, services: Services) {
    this.job = job;
    this.services = services;
  }

  /** Rejects with a `Hold` if the rules cannot run. */
  async check(): Promise<void> {
    await this.#inTurn(() => this.#opened());
  }

  /** Gives undefined if the process died of these events, or hung. Rejects as `check` does. */
  transform(pack: () => Input[], maxBytes: number): Promise<Transformed | undefined> {
    return this.#inTurn(async () => {
      const { api } = await this.#opened();
      this.#beatsLeft = BEATS.transform;
      const result = await api.transform(pack(), maxBytes).catch((error: unknown) => {
        if (this.#closed || !(error instanceof Died)) throw error;
        this.services.totals.processDeaths++;
        this.services.warn(this.job, "The rules' process died or hung, and is started again.");
      });
      if (result && 'cause' in result) throw held(result);
      return result ?? undefined;
    });
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#heartbeat);
    this.#kill();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work).finally(() => {
      this.#beatsLeft = BEATS.idle;
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async #opened(): Promise<Child> {
    if (this.#closed) throw new Error('The job has stopped.');
    this.#child ??= this.#start();
    const child = this.#child;
    if (child.isOpen) return child;
    this.#beatsLeft = BEATS.open;
    const obstacle = await child.api.open(this.job).catch((error: unknown): Obstacle => {
      if (!(error instanceof Died)) return { cause: 'rules', message: messageOf(error) };
      const advice = `It may need more than its ${this.services.scriptMemory} MiB of memory.`;
      return {
        cause: 'rules',
        message: `The rules' process ended (${error.message}) before its first event. ${advice}`,
      };
    });
    if (obstacle) throw held(obstacle);
    child.isOpen = true;
    return child;
  }

  #start(): Child {
    const child = fork(fileURLToPath(new URL(PROGRAM, import.meta.url)), [], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [`--max-old-space-size=${this.services.scriptMemory}`, `--max-semi-space-size=${YOUNG_MEBIBYTES}`],
      serialization: 'advanced',
      // What a driver or a crash prints may hold a secret.
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const api = createBirpc<ChildApi, HostApi>(
      hostFor(this.job, this.services),
      // A send fails only when the process has ended, which `ended` reports.
      { post: (data) => child.send?.(data, () => {}), on: (take) => child.on('message', take), timeout: -1 },
    );
    const ended = (how: string) => {
      if (this.#child?.process === child) this.#child = undefined;
      api.$close(new Died(how));
    };
    trackJobProcess(this.services, child);
    child.on('exit', (code, signal) => ended(signal ?? `exit status ${code}`));
    child.on('error', ({ message }) => ended(message));
    return { process: child, api, isOpen: false };
  }

  #beat(): void {
    if (--this.#beatsLeft === 0) this.#kill();
  }

  #kill(): void {
    this.#child?.process.kill('SIGKILL');
    this.#child = undefined;
  }
}

import type { EventEmitter } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { StudioMessage } from './studio.ts';

/** The part of Electron's `UtilityProcess` that is used here. */
interface StudioProcess extends Pick<EventEmitter, 'on'> {
  postMessage(message: 'stop'): void;
  /** Undefined until the process has spawned, and after it has ended. */
  readonly pid?: number | undefined;
  kill(): boolean;
}

export type Fork = (args: string[], env: NodeJS.ProcessEnv) => StudioProcess;

interface Listener {
  ready(url: string): void;
  /** Not called after `stop`. */
  failed(reason: string): void;
}

const SHUTDOWN_TIMEOUT_MS = 3000;

/** The studio's process, from its start to its end. */
export class BackEnd {
  readonly #process: StudioProcess;
  readonly #ended: Promise<void>;
  #listener: Listener | undefined;

  constructor(fork: Fork, folder: string | undefined, listener: Listener) {
    this.#listener = listener;
    // Previews spool events to disk. However the studio ends, none of them is left there.
    const scratch = mkdtempSync(path.join(tmpdir(), 'sluice-desktop-'));
    this.#process = fork(folder ? [folder] : [], { ...process.env, TMPDIR: scratch, TEMP: scratch });
    this.#process.on('message', (message: StudioMessage) =>
      'url' in message ? this.#listener?.ready(message.url) : this.#fail(message.error),
    );
    this.#ended = new Promise<void>((resolve) => {
      this.#process.on('exit', (status: number) => {
        this.#fail(`Its back end ended with status ${status}.`);
        // On Windows a preview may still hold a file there, which must not keep the app from quitting.
        resolve(rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {}));
      });
    });
  }

  /** Lets the studio finish its writes, but kills it if it is stuck. */
  async stop(): Promise<void> {
    this.#listener = undefined;
    this.#process.postMessage('stop');
    const timer = setTimeout(() => this.#forceKill(), SHUTDOWN_TIMEOUT_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  /** Electron's `kill` sends only SIGTERM, which a busy process with a handler for it never acts on. */
  #forceKill(): void {
    const { pid } = this.#process;
    try {
      if (pid === undefined) this.#process.kill();
      else process.kill(pid, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }

  #fail(reason: string): void {
    this.#listener?.failed(reason);
    this.#listener = undefined;
  }
}

import { type ChildProcess, fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type BirpcReturn, createBirpc } from 'birpc';
import { sluiceHome } from '../../../engine/workspace/files.ts';
import type { ChildApi, HostApi } from './protocol.ts';

const BEAT_MILLISECONDS = 250;

interface ProcessListener extends HostApi {
  /** Called at each beat that the process misses. */
  silent(milliseconds: number): void;
  /** Not called after `kill`. */
  died(cause: string): void;
}

/** One child process, from its start to its end. */
export class PreviewProcess {
  readonly api: BirpcReturn<ChildApi, HostApi>;
  readonly #process: ChildProcess;
  readonly #heartbeat: NodeJS.Timeout;

  constructor(program: string, { silent, died, ...calls }: ProcessListener) {
    // A killed process cannot tidy up, so all its temporary files go in a folder that is removed for it.
    const spool = mkdtempSync(path.join(tmpdir(), 'sluice-preview-'));
    const child = fork(program, [String(process.pid), spool], {
      env: {
        ...process.env,
        TMPDIR: spool,
        TEMP: spool,
        ELECTRON_RUN_AS_NODE: '1',
        SLUICE_CODE_CACHE_DIRECTORY: path.join(sluiceHome(), 'code-cache'),
      },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#process = child;
    this.api = createBirpc<ChildApi, HostApi>(
      calls,
      // A send fails only when the process has ended, which `ended` reports.
      { post: (data) => child.send(data, () => {}), on: (take) => child.on('message', take), timeout: -1 },
    );

    // Beats are counted, not timed, so that a laptop's sleep is not taken for silence.
    let missed = -1;
    this.#heartbeat = setInterval(() => {
      if (++missed > 0) silent(missed * BEAT_MILLISECONDS);
      else this.api.ping().catch(() => {});
    }, BEAT_MILLISECONDS);
    child.on('message', () => {
      missed = -1;
    });

    const ended = (cause: string): void => {
      void rm(spool, { recursive: true, force: true, maxRetries: 3 });
      if (this.api.$closed) return;
      this.kill();
      died(cause);
    };
    child.on('exit', (code, signal) => ended(signal ?? `exit status ${code}`));
    child.on('error', ({ message }) => ended(message));
  }

  kill(): void {
    clearInterval(this.#heartbeat);
    this.api.$close(new Error('The preview was restarted.'));
    this.#process.kill('SIGKILL');
  }
}

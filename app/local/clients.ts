import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../../engine/publish/service.ts';
import { Client } from '../../engine/remote/index.ts';
import { accessOf, findConnection, LOCAL } from '../../engine/workspace/connections.ts';
import { Local } from './local.ts';

const LOOK_MILLISECONDS = 5000;

/** Gives a client for any connection. Make one for the process, and close it at the end. */
export class Clients {
  readonly #local = new Local();

  /** Cheap, and contacts nothing: Local starts with its first call. */
  async open(name: string): Promise<Client> {
    const connection = await findConnection(name);
    if (connection.kind === 'local') return new Client((failed) => this.#local.locate(failed));
    // A profile's key may expire during an import or a tail, so it is looked up for each request.
    if (connection.profile) return new Client(() => accessOf(connection));
    const access = await accessOf(connection);
    return new Client(async () => access);
  }

  /** As `open`, for `engine/publish`. */
  async service(name: string): Promise<Service> {
    return { connection: await findConnection(name), client: await this.open(name) };
  }

  localHasJobs(): Promise<boolean> {
    return this.#local.hasJobs();
  }

  /** Local's folder, if it has jobs that `close` will stop. */
  folderOfOwnJobs(): Promise<string | undefined> {
    return this.#local.folderOfOwnJobs();
  }

  /** Until `signal` fires, opens Local whenever it has jobs and no process runs them. The first look comes after a while. */
  async keepLocalJobsRunning(signal: AbortSignal): Promise<void> {
    while (await sleep(LOOK_MILLISECONDS, true, { signal }).catch(() => false)) {
      // Any call does it. A failure is shown when the user next asks Local for something.
      if (await this.localHasJobs()) await (await this.open(LOCAL)).listProjects().catch(() => {});
    }
  }

  /** Stops Local, if this process runs it. */
  close(): Promise<void> {
    return this.#local.close();
  }
}

import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { type AddressInfo, isIP, isIPv6 } from 'node:net';
import { type Logger, pino } from 'pino';
import { announceService, withdrawService } from '../../engine/access/address.ts';
import { AccessControl } from '../../engine/access/control.ts';
import { rootDirectory } from '../../engine/access/directory.ts';
import { type HostList, servedHosts } from '../../engine/access/hosts.ts';
import type { AccessKey } from '../../engine/access/keys.ts';
import { createJobs } from '../../engine/jobs/index.ts';
import { messageOf } from '../../engine/python/errors.ts';
import type { KafkaSettings } from '../../engine/store/index.ts';
import { Api } from './api.ts';
import { drainer } from './drain.ts';
import { markEnabled } from './enabled-jobs.ts';
import { createKeyring } from './encryption-keys.ts';
import { openStorage } from './storage.ts';

export interface ServiceOptions {
  readonly dataFolder: string;
  /** Makes this a node of a cluster. The data folder then holds nothing that cannot be rebuilt. */
  readonly kafka?: KafkaSettings;
  /** Loopback if omitted. */
  readonly host?: string;
  /** A free one if omitted or 0. */
  readonly port?: number;
  /** The root key. If omitted, the one kept in the data folder, which is made on first use. */
  readonly key?: AccessKey;
  /** Accounts, keys, roles and hosts, besides account 0 and its root key. It is read again when it changes. */
  readonly accessFile?: string;
  /** The file with the key that encrypts jobs' secrets. If false, no default file is used either. */
  readonly encryptionKeyFile?: string | false;
  /** The hosts that jobs may contact. None if omitted. */
  readonly hosts?: HostList;
  /** The heap of each transformation's process, in MiB. */
  readonly jobMemory?: number;
  /** In PEM. */
  readonly tls?: { cert: string | Buffer; key: string | Buffer };
  /** The host names by which clients know the service. In Host, they carry no project. */
  readonly domains?: readonly string[];
  /** Nothing is logged if omitted. */
  readonly log?: Logger;
}

export interface Service {
  readonly url: string;
  readonly key: AccessKey;
  /** Cancels queries, finishes writes, and lets go of the data folder. */
  close(): Promise<void>;
}

const SERVER_OPTIONS = {
  // Longer than clients keep an idle connection: one that we closed just as it was reused would fail a write.
  keepAliveTimeout: 120_000,
  // GetLogs v1 has its query in the URL.
  maxHeaderSize: 2 ** 18,
};
const USUAL_JOB_MEMORY = 1024;
const LOOPBACK_OF: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/**
 * Opens the store in a data folder and serves the API on it. If another process owns the folder,
 * this rejects with a `StoreError` whose code is `in-use`: attach through `readServiceAddress`.
 */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { dataFolder, host = '127.0.0.1', port = 0, tls, domains = [], log = pino({ enabled: false }) } = options;
  const server = createServer(tls);
  const drain = drainer(server);
  const keyring = createKeyring(options);
  const { store, rootKey } = await openStorage(options, keyring, log);
  const closed = new AbortController();
  let jobsStopped: Promise<void> | undefined;
  try {
    const key = await rootKey();
    const ownNames = [host, ...domains].map((name) => name.toLowerCase());
    const directory = await directoryOf(options.accessFile, key, log, closed.signal);
    const access = new AccessControl({ directory, hosts: options.hosts ?? servedHosts([]), projects: store.catalog });
    const jobs = createJobs({
      store,
      access,
      keyring,
      isOwnHost: (other) => isOwnHost(other, ownNames, server),
      scriptMemory: options.jobMemory ?? USUAL_JOB_MEMORY,
      noteEnabled: (id, isEnabled) => markEnabled(dataFolder, id, isEnabled),
      warn: ({ project, definition }, reason) => log.warn({ project, job: definition.name, reason }, 'job'),
    });
    closed.signal.addEventListener('abort', () => {
      jobsStopped = jobs.supervisor.close();
    });
    const api = new Api({ store, access, jobs, log, ownNames });
    server.on('request', (message, response) =>
      api.handle(message, response).catch((err: unknown) => {
        log.error({ err }, 'no reply could be sent');
        response.destroy();
      }),
    );
    const url = `${tls ? 'https' : 'http'}://${await listen(server, host, port)}`;
    server.on('error', (err) => log.error({ err }, 'a connection could not be accepted'));
    await jobs.supervisor.start();
    await announceService(dataFolder, { url, key });

    const stop = async () => {
      closed.abort();
      api.stop();
      const drained = drain();
      // While the store is still ours: later, the file might be the next owner's.
      await withdrawService(dataFolder).catch((err: unknown) => log.warn({ err }, 'the address was left behind'));
      await Promise.all([drained, jobsStopped]);
      await store.close();
    };
    let stopping: Promise<void> | undefined;
    return { url, key, close: () => (stopping ??= stop()) };
  } catch (error) {
    closed.abort();
    server.close();
    await jobsStopped;
    await store.close();
    throw error;
  }
}

async function directoryOf(file: string | undefined, key: AccessKey, log: Logger, signal: AbortSignal) {
  if (file === undefined) {
    const directory = rootDirectory(key);
    return () => directory;
  }
  const { followAccessFile } = await import('../../engine/access/file.ts');
  const onChange = (fault?: string) =>
    fault === undefined
      ? log.info({ file }, 'the access file was read again')
      : log.error({ file, fault }, 'the access file is broken, so its last good contents still hold');
  return followAccessFile(file, key, { signal, onChange });
}

/** A name of `--domain` is this service's at its own port, and with none, as behind a proxy. */
function isOwnHost(host: string, ownNames: readonly string[], server: http.Server): boolean {
  const { hostname, port } = new URL(`sluice://${host}`);
  const name = hostname.replace(/^\[|\]$/g, '');
  const isLoopback = ['localhost', '127.0.0.1', '::1'].includes(name);
  if (!port) return !isLoopback && !isIP(name) && ownNames.includes(name);
  return Number(port) === (server.address() as AddressInfo | null)?.port && (isLoopback || ownNames.includes(name));
}

function createServer(tls: ServiceOptions['tls']): http.Server {
  if (!tls) return http.createServer(SERVER_OPTIONS);
  try {
    return https.createServer({ ...SERVER_OPTIONS, ...tls });
  } catch (cause) {
    throw new Error(`The TLS certificate and key must be a matching pair in PEM (${messageOf(cause)}).`, { cause });
  }
}

/** Gives the host and port at which this machine reaches the server. */
async function listen(server: http.Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'EADDRINUSE' ? 'another program has that port' : cause.message;
    throw new Error(`Cannot listen on port ${port} of ${host}: ${reason}.`, { cause });
  });
  const reached = LOOPBACK_OF[host] ?? host;
  return `${isIPv6(reached) ? `[${reached}]` : reached}:${(server.address() as AddressInfo).port}`;
}

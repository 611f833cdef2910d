import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import serveStatic from '@fastify/static';
import websocket from '@fastify/websocket';
import { TRPCError } from '@trpc/server';
import { getWSConnectionHandler } from '@trpc/server/adapters/ws';
import fastify from 'fastify';
import { bindingOf, findConnection } from '../../engine/workspace/connections.ts';
import { sluiceHome, WorkspaceError } from '../../engine/workspace/files.ts';
import { readSecret } from '../../engine/workspace/secrets.ts';
import { Clients } from '../local/clients.ts';
import type { Connection } from './connection.ts';
import { type Contract, contract } from './contract/index.ts';
import { Downloads } from './downloads.ts';
import { Guard, LOOPBACK, securityHeaders } from './guard.ts';
import { Live } from './live.ts';
import { PreviewHost } from './preview/host.ts';
import { Imports } from './stores/imports.ts';
import { addUploadRoute } from './upload.ts';
import { JobCache } from './workspace.ts';
import { Workspaces } from './workspaces.ts';

interface StudioOptions {
  /** If omitted, the last workspace, or else the user's copy of the sample jobs. */
  readonly folder?: string | undefined;
  /** A free one if omitted or 0. */
  readonly port?: number;
  /** Where the build put the renderer and the preview's program. */
  readonly built?: string;
}

export interface Studio {
  /** Its fragment is the token. */
  readonly url: string;
  close(): Promise<void>;
}

/** A WebSocket close code. */
const POLICY_VIOLATION = 1008;
const MOST_MESSAGE_BYTES = 16 * 2 ** 20;

/** Serves the IDE's screen and its contract on loopback. */
export async function startStudio({ folder, port = 0, built = import.meta.dirname }: StudioOptions): Promise<Studio> {
  const workspaces = await Workspaces.startingWith(folder, sluiceHome());
  const guard = new Guard();
  const stopping = new AbortController();
  const server = fastify({ forceCloseConnections: true });

  await server.register(websocket, { options: { maxPayload: MOST_MESSAGE_BYTES } });
  server.addHook('onRequest', async (request, reply) => {
    if (!guard.admits(request.raw)) return reply.code(403).send({ message: 'Wrong Host or Origin.' });
    reply.headers(securityHeaders(request.host));
  });

  await server.register(serveStatic, { root: path.join(built, 'renderer'), prefix: '/assets/', index: false });
  server.get('/', async (request, reply) => {
    const nonce = randomBytes(16).toString('base64');
    const page = await readFile(path.join(built, 'renderer', 'index.html'), 'utf8');
    reply.headers({ ...securityHeaders(request.host, nonce), 'cache-control': 'no-store' }).type('text/html');
    return page.replace('%NONCE%', nonce);
  });
  const downloads = new Downloads();
  downloads.addRoute(server);
  addUploadRoute(server, guard, workspaces);
  const [clients, imports] = [new Clients(), new Imports()];
  imports.addRoute(server, guard);

  const serveContract = getWSConnectionHandler<Contract>({
    router: contract,
    wss: server.websocketServer,
    createContext({ info, res: socket }): Connection {
      if (!guard.knows(info.connectionParams?.token)) {
        socket.close(POLICY_VIOLATION);
        throw new TRPCError({ code: 'UNAUTHORIZED' });
      }
      const workspace = workspaces.get(info.connectionParams?.workspace);
      const closing = new AbortController();
      const close = (): void => closing.abort();
      socket.once('close', close);
      stopping.signal.addEventListener('abort', close, { signal: closing.signal });
      const live = new Live(closing.signal);
      const preview = new PreviewHost(path.join(built, 'preview-child.js'), closing.signal, {
        readFeed: (id, from) => live.feed(id).read(from),
        pull: async (connection, pull) => (await clients.open(connection)).pull(pull, closing.signal),
        readSecret: async (connection, name) => readSecret(name, bindingOf(await findConnection(connection))),
      });
      return {
        workspace,
        workspaces,
        jobs: new JobCache(workspace),
        preview,
        live,
        downloads,
        clients,
        imports,
        closed: closing.signal,
      };
    },
  });
  server.get('/contract', { websocket: true }, (socket, request) => serveContract(socket, request.raw));

  const origin = await server.listen({ host: LOOPBACK, port }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new WorkspaceError(`Port ${port} is in use. --port 0 picks a free one.`)
      : error;
  });
  void clients.keepLocalJobsRunning(stopping.signal);
  return {
    url: `${origin}/#${guard.token}`,
    async close() {
      stopping.abort();
      for (const socket of server.websocketServer.clients) socket.terminate();
      await server.close();
      await clients.close();
    },
  };
}

import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Agent, ClientRequest } from 'node:http';
import { createRequire } from 'node:module';
import type * as Sls from '@alicloud/sls20201230';
import { PROJECT_HEADER } from '../protocol/shapes.ts';
import type { Access } from '../workspace/connections.ts';
import { isCloud } from '../workspace/endpoint.ts';
import { notSls, remoteError } from './errors.ts';

export interface Call {
  /** The vendor's name for the operation. The SDK chooses compression by it. */
  action: string;
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  project?: string;
  path: string;
  query?: Record<string, string | number>;
  headers?: Record<string, string>;
  /** Bytes are sent as they are, anything else as JSON. */
  body?: object;
  /** How long the service may stay silent. */
  seconds?: number;
  signal?: AbortSignal | undefined;
}

interface Reply<Body> {
  body: Body;
  headers: Record<string, string | undefined>;
}

type Sdk = InstanceType<typeof Sls.default>;
type Execute = Parameters<Sdk['execute']>;

const REQUEST_SENT = 'http.client.request.start';
const CALL_HEADER = 'x-sluice-call';
let calls = 0;
let Client: typeof Sls.default | undefined;
const agents = new Set<Agent>();

/**
 * The SDK's client is its core with its gateway, plus hundreds of files of typed calls, which are not used here and take
 * a tenth of a second to load. So those two are joined here, in the versions that the SDK itself finds.
 */
function loadClient(): typeof Sls.default {
  const fromSdk = createRequire(createRequire(import.meta.url).resolve('@alicloud/sls20201230'));
  const { default: Core } = fromSdk('@alicloud/openapi-core') as typeof Sls;
  const { default: Gateway } = fromSdk('@alicloud/gateway-sls') as { default: new () => Sdk['_spi'] };
  return class extends Core {
    override _productId = 'Sls';
    override _spi = new Gateway();
  };
}

/** With a key and an endpoint given, the SDK looks for neither: it contacts that endpoint alone. */
function sdkFor({ endpoint, key }: Access): Sdk {
  Client ??= loadClient();
  const { protocol, host } = new URL(endpoint);
  const config = {
    accessKeyId: key.id,
    accessKeySecret: key.secret,
    securityToken: key.securityToken,
    endpoint: host,
    protocol: protocol.slice(0, -1),
  };
  return new Client(config as ConstructorParameters<typeof Client>[0]);
}

/** The SDK leaves its timer running after the reply, and with it keeps the request's body in memory. */
function stopReadTimer({ socket }: ClientRequest): void {
  const timer = Object.getOwnPropertySymbols(socket ?? {}).find((key) => key.description === 'TIMER::READ_TIMER');
  if (socket && timer) clearTimeout(Reflect.get(socket, timer));
}

/** Closes the connections that the SDK keeps open between requests. */
export function closeIdleConnections(): void {
  for (const agent of agents) for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

/** The SDK cannot cancel a call, so its request is picked out as it leaves. Hanging up stops a query on the service. */
function watchRequest(id: string, signal: AbortSignal | undefined): () => void {
  let own: ClientRequest | undefined;
  const hangUp = () => own?.destroy();
  const look = (message: unknown) => {
    const { request } = message as { request: ClientRequest & { agent: Agent } };
    if (request.getHeader(CALL_HEADER) !== id) return;
    agents.add(request.agent);
    own = request.once('response', () => stopReadTimer(request));
    if (signal?.aborted) hangUp();
  };
  subscribe(REQUEST_SENT, look);
  signal?.addEventListener('abort', hangUp);
  return () => {
    unsubscribe(REQUEST_SENT, look);
    signal?.removeEventListener('abort', hangUp);
  };
}

/** Makes one signed request, and gives the reply's text. The SDK's typed calls cannot write logs, and drop members. */
export async function send(access: Access, call: Call): Promise<string> {
  return (await exchange(access, call, 'string')).body;
}

/** For a reply that is not text. */
export function sendForBytes(access: Access, call: Call): Promise<Reply<Buffer>> {
  return exchange(access, call, 'byte');
}

async function exchange(access: Access, call: Call, bodyType: 'string'): Promise<Reply<string>>;
async function exchange(access: Access, call: Call, bodyType: 'byte'): Promise<Reply<Buffer>>;
async function exchange(access: Access, call: Call, bodyType: string): Promise<Reply<unknown>> {
  const { action, method, project, path, query = {}, body, seconds = 20, signal } = call;
  signal?.throwIfAborted();
  const sdk = sdkFor(access);
  const id = String(++calls);
  const isBytes = body instanceof Uint8Array;
  const headers: Record<string, string> = { ...call.headers, [CALL_HEADER]: id };
  // The cloud has a host for each project. A Sluice service has one for all.
  const inHost = isCloud(access.endpoint);
  if (project && !inHost) headers[PROJECT_HEADER] = project;

  const operation = { action, method, pathname: path, bodyType, reqBodyType: isBytes ? 'binary' : 'json' };
  const request = {
    headers,
    body,
    hostMap: project && inHost ? { project } : {},
    query: Object.fromEntries(Object.entries(query).map(([name, value]) => [name, String(value)])),
  };
  // To the SDK's HTTP client, any silence on the socket is a connect timeout.
  const runtime = { readTimeout: seconds * 1000, connectTimeout: seconds * 1000 };
  const unwatch = watchRequest(id, signal);
  const reply = await sdk
    .execute(operation as Execute[0], request as unknown as Execute[1], runtime as Execute[2])
    .catch((error: unknown) => Promise.reject(signal?.aborted ? signal.reason : remoteError(error, access)))
    .finally(unwatch);
  // The SDK takes a redirect, or a proxy's own page, for success.
  if (reply.statusCode !== 200 || !reply.headers['x-log-requestid']) throw notSls(access.endpoint);
  return { body: reply.body, headers: reply.headers };
}

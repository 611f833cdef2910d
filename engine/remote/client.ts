import { z } from 'zod';
import { ACCOUNT_ID } from '../access/arn.ts';
import type { Batch } from '../input/index.ts';
import { KEEP_FOR_EVER } from '../store/rules.ts';
import type { Access } from '../workspace/connections.ts';
import { captureEvents } from './capture.ts';
import { Channel, type Locate, parseReply } from './channel.ts';
import { allow } from './errors.ts';
import { Import, type ImportWatch } from './import.ts';
import { JobCalls } from './jobs.ts';
import { logstorePlace, projectName } from './names.ts';
import { type Pull, type Pulled, pullPage, shardCalls } from './pull.ts';
import { shardsReply } from './replies.ts';
import { type Call, send } from './sdk.ts';
import { countOverTime, runQuery } from './search.ts';
import type * as remote from './types.ts';

const LIST_PROJECTS: Call = { action: 'ListProject', method: 'GET', path: '/' };

const projectPage = z
  .object({
    total: z.number(),
    projects: z.array(z.object({ projectName: z.string(), description: z.string().nullish() })).nullish(),
  })
  .transform(({ total, projects }) => ({ total, items: projects ?? [] }));
const logstorePage = z
  .object({ total: z.number(), logstores: z.array(z.string()).nullish() })
  .transform(({ total, logstores }) => ({ total, items: logstores ?? [] }));
const projectReply = z.object({ owner: z.string().regex(ACCOUNT_ID).optional().catch(undefined) });
const logstoreReply = z.object({ ttl: z.number(), shardCount: z.number() });

/** Rejects unless a log service is there and takes the key. It tries once, and briefly. */
export async function checkAccess(access: Access): Promise<void> {
  parseReply(await send(access, { ...LIST_PROJECTS, query: { size: 1 }, seconds: 5 }), projectPage, access);
}

/** The SLS API of Local, a Sluice service or an Alibaba Cloud region. A method rejects with a `RemoteError`. */
export class Client {
  readonly #channel: Channel;
  readonly jobs: JobCalls;

  constructor(locate: Locate) {
    this.#channel = new Channel(locate);
    this.jobs = new JobCalls(this.#channel);
  }

  async listProjects(): Promise<remote.ProjectInfo[]> {
    const projects = await this.#channel.list(LIST_PROJECTS, projectPage);
    return projects.map(({ projectName, description }) => ({ name: projectName, description: description ?? '' }));
  }

  async createProject(name: string, description = ''): Promise<void> {
    const body = { projectName: projectName(name), description };
    await this.#channel.change({ action: 'CreateProject', method: 'POST', path: '/', body });
  }

  /** The id of the account that owns a project, for its default role's ARN. Undefined if the service does not tell. */
  async accountOf(project: string): Promise<string | undefined> {
    const call = { action: 'GetProject', method: 'GET', project: projectName(project), path: '/' } as const;
    return (await this.#channel.read(call, projectReply)).owner;
  }

  /** Deletes its logstores too. */
  async deleteProject(name: string): Promise<void> {
    await this.#channel.change({ action: 'DeleteProject', method: 'DELETE', project: projectName(name), path: '/' });
  }

  async deleteLogstore(ref: remote.LogstoreRef): Promise<void> {
    await this.#channel.change({ action: 'DeleteLogStore', method: 'DELETE', ...logstorePlace(ref) });
  }

  async listLogstores(project: string): Promise<string[]> {
    return this.#channel.list(
      { action: 'ListLogStores', method: 'GET', project: projectName(project), path: '/logstores' },
      logstorePage,
    );
  }

  async getLogstore(ref: remote.LogstoreRef): Promise<remote.LogstoreInfo> {
    const call = { action: 'GetLogStore', method: 'GET', ...logstorePlace(ref) } as const;
    const { ttl, shardCount } = await this.#channel.read(call, logstoreReply);
    return { project: ref.project, logstore: ref.logstore, retentionDays: ttl, shardCount };
  }

  /** With one shard, which keeps the order of writing, and kept for ever, unless told otherwise. */
  async createLogstore(logstore: remote.LogstoreRef & Partial<remote.LogstoreInfo>): Promise<void> {
    const { project } = logstorePlace(logstore);
    const { retentionDays: ttl = KEEP_FOR_EVER, shardCount = 1 } = logstore;
    const body = { logstoreName: logstore.logstore, ttl, shardCount };
    await this.#channel.change({ action: 'CreateLogStore', method: 'POST', project, path: '/logstores', body });
  }

  /** On a Sluice cluster, makes a logstore of an existing Kafka topic, and its project if that is missing. */
  async attachTopic(ref: remote.LogstoreRef, kafkaTopic: string): Promise<void> {
    const { project } = logstorePlace(ref);
    const body = { logstoreName: ref.logstore, ttl: KEEP_FOR_EVER, shardCount: 1, kafkaTopic };
    const create = () =>
      this.#channel.change({ action: 'CreateLogStore', method: 'POST', project, path: '/logstores', body });
    if ((await create().catch(allow('ProjectNotExist'))) !== 'ProjectNotExist') return;
    await this.createProject(ref.project).catch(allow('ProjectAlreadyExist'));
    await create();
  }

  /** Makes the logstore, and its project, if they are missing. Tells whether it made the logstore. */
  async ensureLogstore(ref: remote.LogstoreRef): Promise<boolean> {
    const found = await this.getLogstore(ref).catch(allow('ProjectNotExist', 'LogStoreNotExist'));
    if (typeof found !== 'string') return false;
    if (found === 'ProjectNotExist') await this.createProject(ref.project).catch(allow('ProjectAlreadyExist'));
    return !(await this.createLogstore(ref).catch(allow('LogStoreAlreadyExist')));
  }

  async listShards(ref: remote.LogstoreRef): Promise<remote.ShardInfo[]> {
    const call = { action: 'ListShards', method: 'GET', ...logstorePlace(ref, '/shards') } as const;
    return this.#channel.read(call, shardsReply);
  }

  /** Reads a logstore's groups as they were written, a page for each call. */
  pull(request: Pull, signal?: AbortSignal): Promise<Pulled> {
    const shards = async () => (await this.listShards(request)).map(({ id }) => id);
    return pullPage(request, { shards, ...shardCalls(this.#channel, request, signal) });
  }

  /** Once `signal` is aborted, this rejects with its reason. So do `histogram` and `capture`. */
  query(request: remote.Query, signal?: AbortSignal): Promise<remote.Answer> {
    return runQuery(this.#channel, request, signal);
  }

  /** Counts what the search finds. Any SQL is ignored. */
  histogram(request: remote.Search, signal?: AbortSignal): Promise<remote.Bucket[]> {
    return countOverTime(this.#channel, request, signal);
  }

  /** Sends a file's or a tail's events. It does not reject: the result says how far it got, and why it stopped. */
  import(
    ref: remote.LogstoreRef,
    batches: AsyncIterable<Batch>,
    watch: ImportWatch = {},
  ): Promise<remote.ImportResult> {
    return new Import(this.#channel, ref, watch).run(batches);
  }

  /** Gives a search's events to `write` as JSON Lines, oldest first, and awaits it. */
  capture(
    request: remote.CaptureRequest,
    write: (lines: string) => unknown,
    watch: remote.Watch<{ events: number }> = {},
  ): Promise<remote.CaptureResult> {
    return captureEvents(this.#channel, request, write, watch);
  }
}

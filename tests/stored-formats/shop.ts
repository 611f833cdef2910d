// The project `shop` that every service fixture holds, as seen through the API.

import { decodeLogGroupList, encodeCursor, encodeLogGroupList } from '../../engine/protocol/index.ts';
import { send } from '../service/http.ts';

/** As in `fixtures/access-1/access.yml`. */
export const ADMIN_KEY = { id: 'shop-admin', secret: 'admin-Vq3xTn8LwZ5rKd2b' };
export const WRITER_KEY = { id: 'shop-writer', secret: 'writer-Hs7mPc4YeJ9uXg6f' };
export const READER_KEY = { id: 'shop-reader', secret: 'reader-Bn5tQw2ZkF8yMa3c' };

export const SECURITY_TOKEN = 'token-Zp4kWd7RtC2nLx9h';

export const PARAMETER_SECRETS = {
  current: 'current-Rf6jUd9XpA4hWs7e',
  replaced: 'replaced-Gk2vLy5NbE8qTz3m',
  deletedJob: 'deleted-Cw9sHx4MdR7nPj2u',
  uncheckpointed: 'logged-Ye3bKq8VfS6tDn5g',
};

/** The log time of the first event: 2026-01-01T00:00:00Z. */
export const START_TIME = 1_767_225_600;

export function createShopClient(url: string, key = ADMIN_KEY, headers = {}) {
  const request = (route: string, body?: object) => send(url, route, { body, key, headers });

  async function call(route: string, body?: object) {
    const reply = await request(route, body);
    if (reply.status !== 200) throw new Error(`${route}: ${reply.body.errorCode}: ${reply.body.errorMessage}`);
    return reply.body;
  }

  async function readShard(logstore: string, shard = 0) {
    const groups = [];
    for (let cursor = encodeCursor(0); ;) {
      const query = new URLSearchParams({ type: 'log', cursor });
      const { status, body, headers } = await request(`GET /logstores/${logstore}/shards/${shard}?${query}`);
      if (status !== 200) throw new Error(`Cannot read ${logstore}: ${body.errorMessage}`);
      if (headers['x-log-count'] === '0') return groups;
      groups.push(...decodeLogGroupList(body));
      cursor = headers['x-log-cursor'];
    }
  }

  return {
    request,
    call,
    readShard,
    createLogstore: (logstoreName: string, settings = {}) =>
      call('POST /logstores', { logstoreName, ttl: 3650, shardCount: 1, ...settings }),

    /** Writes one log group. */
    writeEvents(logstore: string, events: Record<string, string>[], time = START_TIME) {
      const logs = events.map((event) => ({ time, nanos: 5, names: Object.keys(event), values: Object.values(event) }));
      const group = { topic: 'sales', source: '192.0.2.7', tags: [['host', 'web1']], logs };
      return call(`POST /logstores/${logstore}/groups`, encodeLogGroupList([group]));
    },

    /** The fields of each event of shard 0. */
    readEvents: async (logstore: string) =>
      (await readShard(logstore))
        .flatMap(({ logs }) => logs)
        .map(({ names, values }) => Object.fromEntries(names.map((name, index) => [name, values[index]]))),
  };
}

export type ShopClient = ReturnType<typeof createShopClient>;

async function readLogstoreSnapshot({ call, request, readShard }: ShopClient, name: string) {
  const shards = await call(`GET /logstores/${name}/shards`);
  return {
    settings: await call(`GET /logstores/${name}`),
    index: await request(`GET /logstores/${name}/index`).then(({ status, body }) => (status === 200 ? body : null)),
    shards,
    groups: await Promise.all(shards.map(({ shardID }) => readShard(name, shardID))),
  };
}

/** Omits what a restart changes: nodes, lag, the text of holds, and the start time of holds and waits. */
async function readJobSnapshot({ call }: ShopClient, name: string) {
  const { shards: _shards, holds, ...job } = await call(`GET /jobs/${name}`);
  if (job.waiting) job.waiting.since = undefined;
  const common = { job, holds: holds.map(({ cause, missing }) => ({ cause, missing })) };
  if (job.type === 'ScheduledSQL') {
    const { results } = await call(`GET /jobs/${name}/jobinstances`);
    return {
      ...common,
      instances: results.map((instance) => ({ ...instance, summary: JSON.parse(instance.summary) })),
    };
  }
  const checkpoints = await call(`GET /logstores/${job.configuration.logstore}/consumergroups/etl-${job.scheduleId}`);
  const { results: failedEvents } = await call(`GET /jobs/${name}/failedevents`);
  return {
    ...common,
    cursors: checkpoints.map(({ checkpoint }) => checkpoint),
    failedEvents: failedEvents.map(({ failTime: _failTime, ...event }) => event),
  };
}

/** Everything that the API shows of the project, except its diagnostics, which grow with each start. */
export async function readSnapshot(client: ShopClient, hasJobs: boolean) {
  const readEach = async (names: string[], read) =>
    Object.fromEntries(await Promise.all(names.map(async (name) => [name, await read(client, name)])));
  const logstoreNames = (await client.call('GET /logstores')).logstores.filter((name) => !name.startsWith('internal-'));
  const jobNames = hasJobs ? (await client.call('GET /jobs')).results.map(({ name }) => name) : [];
  const snapshot = {
    project: await client.call('GET /'),
    logstores: await readEach(logstoreNames, readLogstoreSnapshot),
    jobs: await readEach(jobNames, readJobSnapshot),
  };
  return JSON.parse(JSON.stringify(snapshot));
}

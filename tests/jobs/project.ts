import { expect, vi } from 'vitest';
import { decodeLogGroupList, encodeCursor, encodeLogGroupList } from '../../engine/protocol/index.ts';
import { send } from '../service/http.ts';

let projects = 0;

/** Gives the first result of `look` that does not throw. */
export const eventually = (look) => vi.waitFor(look, { timeout: 55_000, interval: 40 });

export const idsFrom = (first: number, count: number) => Array.from({ length: count }, (_, at) => String(first + at));

/** A group with an event at time 1000 for each object of fields. A text stands for `{ id }`. */
export function group(events, head = {}) {
  const logs = events
    .map((event) => (typeof event === 'string' ? { id: event } : event))
    .map((fields) => ({ time: 1000, names: Object.keys(fields), values: Object.values(fields) }));
  return { topic: '', source: '', tags: [], logs, ...head };
}

/** A project of its own on a service, whose `url` may change. It has the logstores `source` and `out`, and any others. */
export async function newProject(service: { url: string }, shardCounts: Record<string, number> = {}) {
  const name = `project-${++projects}`;
  const request = (route: string, body?, options = {}) =>
    send(service.url, route, { body, headers: { 'x-log-project': name }, ...options });
  const call = async (route: string, body?) => {
    const reply = await request(route, body);
    expect(reply.status, `${route}: ${reply.body.errorMessage}`).toBe(200);
    return reply.body;
  };

  async function readShard(logstore: string, shard: number) {
    const groups = [];
    for (let cursor = encodeCursor(0); ;) {
      const query = new URLSearchParams({ type: 'log', cursor });
      const { status, body, headers } = await request(`GET /logstores/${logstore}/shards/${shard}?${query}`);
      expect(status).toBe(200);
      if (headers['x-log-count'] === '0') return groups;
      groups.push(...decodeLogGroupList(body));
      cursor = headers['x-log-cursor'];
    }
  }

  const project = {
    name,
    request,
    call,
    readShard,
    addLogstore: (logstoreName: string, shardCount = 1) =>
      call('POST /logstores', { logstoreName, ttl: 1, shardCount }),
    write: (...groups) => call('POST /logstores/source/groups', encodeLogGroupList(groups)),

    /** One shard's events, as rules see them. */
    async read(logstore = 'out', shard = 0) {
      return (await readShard(logstore, shard)).flatMap(({ topic, source, tags, logs }) =>
        logs.map(({ time, names, values }) => ({
          __time__: String(time),
          __topic__: topic,
          __source__: source,
          ...Object.fromEntries(names.map((field, at) => [field, values[at]])),
          ...Object.fromEntries(tags.map(([tag, value]) => [`__tag__:${tag}`, value])),
        })),
      );
    },
    ids: async (logstore = 'out', shard = 0) => (await project.read(logstore, shard)).map(({ id }) => id),
    /** Waits until a logstore holds just these. */
    holds: (ids: string[], logstore = 'out') =>
      eventually(async () => expect(await project.ids(logstore)).toEqual(ids)),

    target: (logstore: string, more = {}) => ({ name: logstore, project: name, logstore, ...more }),
    /** The transformation `job`, from `source` to `out` unless told otherwise. */
    definition: (script = '', configuration = {}, job = 'job') => ({
      name: job,
      configuration: { script, logstore: 'source', sinks: [project.target('out')], ...configuration },
    }),
    create: (...args) => call('POST /etls', project.definition(...args)),
    update: (...args) => call('PUT /etls/job', project.definition(...args)),
    job: (job = 'job') => call(`GET /etls/${job}`),
    /** Waits until the job is like this, and gives it. */
    becomes: (expected: object, job = 'job') =>
      eventually(async () => {
        const seen = await project.job(job);
        expect(seen).toMatchObject(expected);
        return seen;
      }),
    failed: (query = '') => call(`GET /jobs/job/failedevents${query}`),
    diagnostics: () => project.read('internal-etl-log'),
    /** The sums of one field of the diagnostics, by the values of others. */
    async sums(counted: string, ...by: string[]) {
      const sums = {};
      for (const record of await project.diagnostics()) {
        const key = by.map((field) => record[field]).join();
        if (counted in record) sums[key] = (sums[key] ?? 0) + Number(record[counted]);
      }
      return sums;
    },
    counts: (ledger: object) => eventually(async () => expect(await project.ledger()).toMatchObject(ledger)),
    /** The sums of the progress records. */
    async ledger(job = 'job') {
      const records = (await project.diagnostics()).filter((record) => record['__tag__:__job_name__'] === job);
      const sum = (count: string) => records.reduce((all, record) => all + Number(record[`progress.${count}`] ?? 0), 0);
      return Object.fromEntries(['accept', 'copies', 'delivered', 'dropped', 'failed'].map((one) => [one, sum(one)]));
    },
  };
  await call('POST /', { projectName: name });
  for (const [logstore, count] of Object.entries({ source: 1, out: 1, ...shardCounts }))
    await project.addLogstore(logstore, count);
  return project;
}

import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { decodeLogGroupList, encodeCursor, encodeLogGroup } from '../../engine/protocol/index.ts';
import { consumerGroupOf } from '../../engine/protocol/jobs.ts';
import { group, idsFrom, newProject } from '../jobs/project.ts';
import { startKafka } from './broker.ts';
import { QUICK } from './setup.ts';
import { clearAway, eventually, newPrefix, startNode } from './support.ts';

const EVENTS = 200_000;
const WRITTEN_AFTER = 40_000;
const GROUP_SIZE = 1000;
const SHARD_KEYS = ['0', '4', '8', 'c'];
const TARGETS = ['even', 'odd'];
const named = process.env.SLUICE_TEST_KAFKA;

const rules = (version: number) => `
e_set("version", "${version}")
e_if(op_eq(op_mod(ct_int(v("id")), 2), 1), e_output("odd"))`;
const shardOf = (id: number) => Math.floor(id / GROUP_SIZE) % SHARD_KEYS.length;

const prefix = newPrefix();
const nodes: Record<string, Awaited<ReturnType<typeof startNode>>> = {};
/** The node that is asked. */
const through = { url: '' };
let kafka: Awaited<ReturnType<typeof startKafka>> | undefined;
let project: Awaited<ReturnType<typeof newProject>>;
let written = 0;
const cursors = TARGETS.map(() => encodeCursor(0));

const start = async (name: string) => {
  nodes[name] = await startNode(named ?? kafka.address, prefix, name);
};
async function kill(name: string) {
  await nodes[name].kill();
  delete nodes[name];
}
const publish = (route: string, version: number) =>
  project.call(route, project.definition(rules(version), { sinks: TARGETS.map((name) => project.target(name)) }));
const heldBy = (names: string) =>
  eventually(async () =>
    expect(
      (await project.job()).shards
        .map(({ node }) => node)
        .sort()
        .join(''),
    ).toBe(names),
  );

/** A writer for each shard. As a client would, it sends a write again until it is taken. */
async function write(count: number) {
  const first = written;
  written += count;
  const writers = SHARD_KEYS.map(async (key, shard) => {
    for (let id = first; id < first + count; id += GROUP_SIZE) {
      if (shardOf(id) !== shard) continue;
      const body = encodeLogGroup(group(idsFrom(id, GROUP_SIZE)));
      await eventually(() => project.call(`POST /logstores/source/shards/route?key=${key}`, body));
    }
  });
  await Promise.all(writers);
}

/** Takes in what reaches the targets, of the events from `first` on. */
class Arrivals {
  repeats = 0;
  readonly versions = new Map<number, string>();
  readonly faults: string[] = [];
  readonly #newest = TARGETS.map(() => SHARD_KEYS.map(() => -1));
  readonly first: number;

  constructor(first: number) {
    this.first = first;
  }

  async read(mostPages = Infinity) {
    for (const [target, name] of TARGETS.entries()) {
      for (let page = 0, isAtEnd = false; page < mostPages && !isAtEnd; page++) {
        const query = new URLSearchParams({ type: 'log', cursor: cursors[target] });
        const { status, body, headers } = await project.request(`GET /logstores/${name}/shards/0?${query}`);
        expect(status).toBe(200);
        for (const { logs } of decodeLogGroupList(body))
          for (const { values } of logs) this.#take(target, Number(values[0]), values[1]);
        cursors[target] = headers['x-log-cursor'];
        isAtEnd = headers['x-log-count'] === '0';
      }
    }
  }

  #take(target: number, id: number, version: string) {
    if (id % 2 !== target) this.faults.push(`${id} is in ${TARGETS[target]}`);
    if (id < this.first || this.versions.has(id)) return void this.repeats++;
    const newest = this.#newest[target];
    if (id < newest[shardOf(id)]) this.faults.push(`${id} came after ${newest[shardOf(id)]}`);
    newest[shardOf(id)] = id;
    this.versions.set(id, version);
  }
}

/** Writes the events, brings about the fault while the job is at work on them, and finds each in its target. */
async function survive(title: string, fault: () => Promise<unknown>) {
  const arrivals = new Arrivals(written);
  const writing = write(EVENTS - WRITTEN_AFTER);
  while (arrivals.versions.size === 0) await arrivals.read(1);
  const began = performance.now();
  await Promise.all([fault(), writing]);
  await write(WRITTEN_AFTER);
  await eventually(async () => {
    await arrivals.read();
    expect(arrivals.versions.size).toBe(EVENTS);
  });
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  const consumer = consumerGroupOf((await project.job()).scheduleId);
  await eventually(async () => {
    const ends = SHARD_KEYS.map((_, shard) =>
      project.call(`GET /logstores/source/shards/${shard}?type=cursor&from=end`),
    );
    const cursorsAtEnd = (await Promise.all(ends)).map(({ cursor }) => cursor);
    const checkpoints = await project.call(`GET /logstores/source/consumergroups/${consumer}`);
    expect(checkpoints.map(({ checkpoint }) => checkpoint)).toEqual(cursorsAtEnd);
  });
  await arrivals.read();
  expect(arrivals.faults.slice(0, 10)).toEqual([]);
  console.log(`${title}: all ${EVENTS} events had arrived ${seconds} s later, with ${arrivals.repeats} repeats`);
  return arrivals;
}

beforeAll(async () => {
  if (!named) kafka = await startKafka({ properties: QUICK });
  await Promise.all([start('a'), start('b')]);
  through.url = nodes.b.url;
  project = await newProject(through, { source: SHARD_KEYS.length, even: 1, odd: 1 });
  await publish('POST /etls', 1);
});

afterAll(async () => {
  await Promise.all(Object.keys(nodes).map(kill));
  await (kafka ? kafka.stop() : named && clearAway(prefix, named));
});

describe('every event reaches its target, in the order of its shard,', () => {
  beforeEach(() => {
    through.url = nodes.a.url;
  });

  async function withBoth() {
    if (!nodes.b) await start('b');
    await heldBy('aabb');
  }

  it('when a node is killed', async () => {
    await withBoth();
    await survive('A node killed', () => kill('b'));
    await heldBy('aaaa');
  });

  it('when a node joins', async () => {
    if (nodes.b) await kill('b');
    await heldBy('aaaa');
    // It is started beforehand and held up, or the events might all be through before it joins.
    await project.call('PUT /etls/job?action=STOP');
    await start('b');
    void nodes.b.stop('SIGSTOP');
    await project.call('PUT /etls/job?action=START');
    await heldBy('aaaa');
    await survive('A node joining', async () => {
      void nodes.b.stop('SIGCONT');
      await heldBy('aabb');
    });
  });

  it('when a node is frozen past its session, and thawed', async () => {
    await withBoth();
    await survive('A node frozen and thawed', async () => {
      void nodes.b.stop('SIGSTOP');
      await heldBy('aaaa');
      await eventually(async () => expect((await project.job()).shards.map(({ lag }) => lag)).toEqual([0, 0, 0, 0]));
      void nodes.b.stop('SIGCONT');
      await heldBy('aabb');
    });
  });

  it.skipIf(named)('when the broker is killed and started again', async () => {
    await withBoth();
    const [broker] = kafka.brokers;
    const getHealth = async () => {
      const response = await fetch(`${nodes.a.url}/health`);
      return [response.status, (await response.json()).status];
    };
    await survive('The broker restarted', async () => {
      await broker.kill();
      expect(await getHealth()).toEqual([503, 'unavailable']);
      await broker.start();
    });
    expect(await getHealth()).toEqual([200, 'ok']);
  });

  it('when the job is updated in flight', async () => {
    await withBoth();
    const { versions } = await survive('The job updated', () => publish('PUT /etls/job', 2));
    expect(new Set(versions.values())).toEqual(new Set('12'));
    expect([...versions].filter(([id, version]) => id >= written - WRITTEN_AFTER && version !== '2').length).toBe(0);
  });

  it('and either node finds them all by a query', async () => {
    await withBoth();
    const query = `* | select count(distinct id) as n where id >= ${written - EVENTS}`;
    for (const { url } of [nodes.a, nodes.b]) {
      through.url = url;
      const { data } = await eventually(() => project.call('POST /logstores/odd/logs', { from: 0, to: 2000, query }));
      expect(data).toMatchObject([{ n: String(Math.min(written, EVENTS) / 2) }]);
    }
  });
});

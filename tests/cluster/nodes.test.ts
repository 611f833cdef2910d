import { Admin, Consumer, Producer } from '@platformatic/kafka';
import { describe, expect, it, vi } from 'vitest';
import { nowInSeconds } from '../../engine/store/clock.ts';
import { fieldSql, type Store } from '../../engine/store/index.ts';
import { Brokers } from '../../engine/store/kafka/client/brokers.ts';
import { fetchFrom } from '../../engine/store/kafka/client/reading.ts';
import { Topics } from '../../engine/store/kafka/client/topics.ts';
import { createWeb, groupOf, logOf, WEB } from '../support/store.ts';
import { brokerAddresses, closing, eventually, ordinary, testCluster } from './support.ts';

const JOB = { project: 'shop', key: 'job/a' };
const FIRST = { ...WEB, shard: 0 };

async function twoNodes(shards = 2) {
  const cluster = testCluster();
  const [a, b] = await Promise.all(['a', 'b'].map((node) => cluster.open({ node })));
  await createWeb(a, shards);
  return { ...cluster, a, b, catalogTopic: `${cluster.prefix}_sluice_catalog` };
}

const outcomes = (calls: Promise<unknown>[]) =>
  Promise.all(calls.map((call) => call.then(() => 'made').catch(({ code }) => code))).then((all) => all.sort());

describe('the catalog of two nodes', () => {
  it('shows a write through one at once through the other', async () => {
    const { a, b } = await twoNodes();
    for (let n = 0; n < 20; n++) {
      const [writer, reader] = n % 2 ? [a, b] : [b, a];
      await writer.logs.append([{ ...WEB, hashKey: '0', group: groupOf(logOf({})) }], [], [{ ...JOB, value: { n } }]);
      expect([await reader.records.get(JOB), await reader.logs.cursor(FIRST, 'end')]).toEqual([{ n }, n + 1]);
    }
  });

  it("tells a watcher of the other node's write, unasked", async () => {
    const { a, b } = await twoNodes();
    const listener = vi.fn();
    b.records.watch(listener);
    await a.records.put([{ ...JOB, value: {} }]);
    await eventually(() => expect(listener).toHaveBeenCalledWith(JOB));
  });

  it('lets only one of them make a logstore', async () => {
    const { a, b } = await twoNodes();
    const wanted = { ...WEB, logstore: 'raced', retentionDays: 1 };
    const made = [a, b].map(({ catalog }, place) => catalog.createLogstore({ ...wanted, shardCount: place + 1 }));
    expect(await outcomes(made)).toEqual(['logstore-exists', 'made']);
    expect(await b.catalog.getLogstore(wanted)).toEqual(await Promise.any(made));
  });

  it('settles races alike on every node, also on one that starts after compaction', async () => {
    const { a, b, open, catalogTopic } = await twoNodes();
    const brokers = closing(new Brokers({ brokers: brokerAddresses() }, 'test'));
    await new Topics(brokers).configure(catalogTopic, {
      'min.compaction.lag.ms': 0,
      'segment.ms': 100,
      'min.cleanable.dirty.ratio': 0,
    });
    const count = (node: Store) => node.records.update(JOB, (old) => ({ count: Number(old?.count ?? 0) + 1 }));
    await Promise.all([a, b].flatMap((node) => Array.from({ length: 25 }, () => count(node))));
    for (let n = 0; n < 8; n++) {
      const project = { name: `raced-${n}`, description: '' };
      const made = [a, b].map(({ catalog, work }) => catalog.createProject({ ...project, owner: work.node }));
      expect(await outcomes(made)).toEqual(['made', 'project-exists']);
      expect(await a.catalog.getProject(project.name)).toEqual(await Promise.any(made));
      if (n % 2)
        await Promise.allSettled([
          a.catalog.deleteProject(project.name),
          b.catalog.updateProject(project.name, project),
        ]);
    }
    const contents = async ({ catalog, records }: Store) => [await catalog.listProjects(), await records.get(JOB)];
    const settled = await contents(a);
    expect(settled).toEqual([expect.objectContaining({ length: 5 }), { count: 50 }]);
    // A node that starts removes the slots that lost.
    expect(await contents(await open())).toEqual(settled);
    await eventually(async () => {
      // Only a write closes a segment.
      await a.records.put([{ ...JOB, key: 'other', value: {} }]);
      const { batches } = await fetchFrom(brokers, { topic: catalogTopic, index: 0 }, 0, 'test');
      const kept = batches
        .flatMap((batch) => batch.records())
        .filter(({ key, value }) => value && key.includes(JOB.key));
      expect(kept).toHaveLength(1);
    });
    for (const node of [a, b, await open()]) expect(await contents(node)).toEqual(settled);
  });

  it('passes over a stray record, and refuses a later format', async () => {
    const { a, open, catalogTopic: topic } = await twoNodes();
    const producer = closing(new Producer(ordinary()));
    const send = (value: string) =>
      producer.send({ acks: -1, messages: [{ topic, key: Buffer.from('a b c'), value: Buffer.from(value) }] });
    await send('stray');
    expect(await a.catalog.listProjects()).toHaveLength(1);
    await send('{"format":3}');
    await expect(a.catalog.listProjects()).rejects.toMatchObject({ code: 'newer-format' });
    await expect(open()).rejects.toThrow(/has format 3, and this Sluice reads up to format 2/);
  });

  it('is not kept in a topic that expires', async () => {
    const { prefix, open } = testCluster();
    await closing(new Admin(ordinary())).createTopics({ topics: [`${prefix}_sluice_catalog`] });
    await expect(open()).rejects.toThrow(/must have cleanup.policy=compact/);
  });
});

describe('the work of two nodes', () => {
  /** Notes each holding of a shard, and fails the test if two overlap. */
  function holdings() {
    const held = new Map<number, string>();
    const overlaps: number[] = [];
    const dutyOf = (node: string) => (shard: number) => async (lost: AbortSignal) => {
      if (held.has(shard)) overlaps.push(shard);
      held.set(shard, node);
      await new Promise((resolve) => lost.addEventListener('abort', () => setTimeout(resolve, 200)));
      held.delete(shard);
    };
    const until = (nodes: string) => eventually(() => expect([...held.values()].sort().join('')).toBe(nodes));
    return { held, overlaps, dutyOf, until };
  }

  it('spreads shards, and hands one on only when its duty has ended', async () => {
    const { a, b } = await twoNodes(4);
    const { held, overlaps, dutyOf, until } = holdings();
    const share = await a.work.shareShards(WEB, 'job', dutyOf('a'));
    await until('aaaa');
    await b.work.shareShards(WEB, 'job', dutyOf('b'));
    await until('aabb');
    expect(await a.work.holders(WEB, 'job')).toEqual([0, 1, 2, 3].map((shard) => ({ shard, node: held.get(shard) })));
    await share.leave();
    await until('bbbb');
    expect(overlaps).toEqual([]);
  });

  it('is refused with the reason if Kafka will not have a node', async () => {
    const node = await testCluster().open({ sessionSeconds: 1_000_000 });
    await expect(node.work.shareDuty('shop', 'job', async () => {})).rejects.toThrow(/session timeout is not within/);
  });

  it("shows Kafka's tools a job's checkpoints", async () => {
    const { a, prefix } = await twoNodes(1);
    const duty = () => a.logs.append([], [{ ...FIRST, consumer: 'job', cursor: 7 }]);
    await a.work.shareShards(WEB, 'job', () => duty);
    const tool = closing(new Consumer({ ...ordinary(), groupId: `${prefix}sluice/shop/web/job` }));
    const topics = [{ topic: `${prefix}shop.web`, partitions: [0] }];
    await eventually(async () => expect([...(await tool.listCommittedOffsets({ topics })).values()]).toEqual([[7n]]));
  });

  it.each([
    ['its checkpoints were deleted', (other: Store) => other.logs.deleteCheckpoints(WEB, 'job')],
    ['its logstore was made again', (other: Store) => other.catalog.deleteProject('shop').then(() => createWeb(other))],
  ])('refuses what a duty stores once %s, and begins the duty anew', async (_, interfere) => {
    const { a, b } = await twoNodes(1);
    const signals: AbortSignal[] = [];
    await a.work.shareShards(WEB, 'job', () => async (lost) => {
      signals.push(lost);
      await new Promise((resolve) => lost.addEventListener('abort', resolve));
    });
    await eventually(() => expect(signals).toHaveLength(1));
    await interfere(b);
    const late = a.logs.append([{ ...WEB, group: groupOf(logOf({})) }], [{ ...FIRST, consumer: 'job', cursor: 99 }]);
    await expect(late).rejects.toThrow('has been handed on');
    expect([signals[0].aborted, await b.logs.checkpoints(WEB), await b.logs.cursor(FIRST, 'end')]).toEqual([
      true,
      [],
      0,
    ]);
    await eventually(() => expect(signals).toHaveLength(2));
  });
});

describe("a node's cache for queries", () => {
  async function countIn({ logs }: Store, from: number, to: number) {
    const { connection, relation, close } = await logs.openQuery(WEB, { from, to });
    const sql = `SELECT count(*)::INT, count(DISTINCT ${fieldSql('n')})::INT FROM (${relation})`;
    return (await connection.runAndReadAll(sql).finally(close)).getRows()[0];
  }

  it('answers for any range that fits, and refuses one that does not', async () => {
    const node = await testCluster().open({ cacheMegabytes: 8 });
    await createWeb(node);
    // Each time has 2 MB.
    for (let time = 0; time < 10; time++) {
      const logs = Array.from({ length: 1000 }, (_, n) => logOf({ n: `${time} ${n}`.padEnd(2000) }, time));
      await node.logs.append([{ ...WEB, group: groupOf(...logs) }]);
    }
    for (const time of [4, 0, 9, 4, 7, 0]) expect(await countIn(node, time, time + 1)).toEqual([1000, 1000]);
    await expect(countIn(node, 0, 10)).rejects.toThrow(/more events than this node's cache of 8 MB holds/);
    await node.logs.append([{ ...WEB, group: groupOf(logOf({ n: 'late' }, 0)) }]);
    expect(await countIn(node, 0, 1)).toEqual([1001, 1001]);
  });

  it('leaves out what has expired since it was read', async () => {
    let now = nowInSeconds();
    const node = await testCluster().open({}, { now: () => now });
    await createWeb(node);
    const put = (n: string) => node.logs.append([{ ...WEB, group: groupOf(logOf({ n }, 5)) }]);
    await put('old');
    expect(await countIn(node, 0, 9)).toEqual([1, 1]);
    now += 8 * 86_400;
    await node.logs.expire();
    await put('new');
    expect(await countIn(node, 0, 9)).toEqual([1, 1]);
  });
});

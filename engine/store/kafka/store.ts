import { z } from 'zod';
import { pause } from '../clock.ts';
import { StoreError } from '../errors.ts';
import { cacheFolder, checkFolderKind } from '../folder-kind.ts';
import type { ClusterStore, StoreOptions } from '../types.ts';
import { withAdvice } from './advice.ts';
import { QueryCache } from './cache.ts';
import { createCatalog, followPartitions } from './catalog.ts';
import { Checkpoints } from './checkpoints.ts';
import { CATALOG_CONFIG, COMPACTION_LAG, scopes } from './format.ts';
import { createHealthCheck } from './health.ts';
import { createLogStore, type KafkaLogStore } from './logs.ts';
import { ClusterNode } from './node.ts';
import { createRecords } from './records.ts';
import { addressOf, DEFAULTS, type KafkaSettings } from './settings.ts';
import { createWork } from './work.ts';

const USUAL_REPLICAS = 3;
const UPKEEP_MS = 30_000;
const FOLLOW_AGAIN_MS = 1000;

/** Makes the catalog's topic if need be. Gives the number of replicas for new topics. */
async function ensureCatalog({ brokers, topics, replica }: ClusterNode, settings: KafkaSettings): Promise<number> {
  const { topic } = replica.partition;
  const addresses = settings.brokers.map(addressOf).join(', ');
  const count = await brokers.persist(`be reached at ${addresses}`, () => brokers.count());
  const replicas = settings.replicas ?? Math.min(count, USUAL_REPLICAS);
  if (!(await topics.layoutOf(topic))) await topics.create(topic, 1, replicas, CATALOG_CONFIG);
  if ((await topics.setting(topic, 'cleanup.policy')) !== 'compact')
    throw new StoreError('storage', `The topic "${topic}" must have cleanup.policy=compact, or Kafka would expire it.`);
  await replica.sync();
  return settings.replicas ?? (await topics.layoutOf(topic))?.replicas ?? replicas;
}

/** For a topic that a release before format 2 made. A shorter lag that the operator has set is kept. */
async function limitCompactionLag({ topics, replica }: ClusterNode): Promise<void> {
  const { topic } = replica.partition;
  const { name, milliseconds } = COMPACTION_LAG;
  if (Number(await topics.setting(topic, name)) > milliseconds) await topics.configure(topic, { [name]: milliseconds });
}

/** Reads the catalog as it grows, for those who watch it. */
async function follow({ replica, growth }: ClusterNode, closed: AbortSignal): Promise<void> {
  while (!closed.aborted) {
    await growth.past(replica.partition, replica.offset, closed);
    await replica.sync().catch(() => pause(FOLLOW_AGAIN_MS, closed));
  }
}

function upkeep(node: ClusterNode, logs: KafkaLogStore, cache: QueryCache): Promise<void> {
  return node.look(async () => {
    const projects = node.projects();
    const logstores = node.logstores(projects);
    const topics = new Set(logstores.map(({ logstore }) => node.topicOf(logstore)));
    logs.forget((topic) => !topics.has(topic));
    const children = [
      ...projects.map(scopes.logstores),
      ...projects.map(scopes.records),
      ...logstores.map(scopes.checkpoints),
    ];
    await Promise.all([
      node.replica.sweep(new Set([scopes.service, scopes.projects, ...children])),
      cache.keepOnly(new Set(logstores.map(({ id }) => id))),
      followPartitions(node),
    ]);
  });
}

export async function openKafkaStore(
  folder: string,
  settings: KafkaSettings,
  options: StoreOptions,
): Promise<ClusterStore> {
  const { cacheMegabytes = DEFAULTS.cacheMegabytes, sessionSeconds = DEFAULTS.sessionSeconds } = settings;
  checkFolderKind(folder, 'node');
  const node = new ClusterNode(settings, options);
  const cache = await QueryCache.create(node, cacheFolder(folder), cacheMegabytes * 2 ** 20);
  const release = () => {
    node.brokers.close();
    return cache.close();
  };
  const replicas = await ensureCatalog(node, settings).catch(async (error: unknown) => {
    await release();
    throw withAdvice(error, settings, node.brokers.hasAnswered);
  });

  await limitCompactionLag(node).catch(node.warn);

  const checkpoints = new Checkpoints(node);
  const logs = createLogStore(node, checkpoints, cache);
  const work = createWork(node, checkpoints, sessionSeconds * 1000);
  const closed = new AbortController();
  const tidy = async () => {
    await upkeep(node, logs, cache).catch((error: Error) => closed.signal.aborted || node.warn(error));
    void pause(UPKEEP_MS, closed.signal).then(() => {
      if (!closed.signal.aborted) void tidy();
    });
  };
  void tidy();
  void follow(node, closed.signal);

  let closing: Promise<void> | undefined;
  return {
    catalog: createCatalog(node, replicas),
    logs,
    records: createRecords(node, logs),
    work,
    isReachable: createHealthCheck(node.brokers, node.replica.partition),
    async agree(name, change) {
      let agreed = '';
      await node.change(() =>
        node.replica.update({ scope: scopes.service, name }, z.string(), (old) => {
          agreed = change(old);
          return agreed === old ? undefined : JSON.stringify(agreed);
        }),
      );
      return agreed;
    },
    close() {
      closed.abort();
      closing ??= Promise.all([work.leaveAll(), node.finish()]).then(release);
      return closing;
    },
  };
}

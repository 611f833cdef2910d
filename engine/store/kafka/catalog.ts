import { setTimeout as sleep } from 'node:timers/promises';
import { StoreError } from '../errors.ts';
import { logstoreExists, noLogstore, noProject, projectExists } from '../refusals.ts';
import { changedLogstore, copy, describeLogstore, evenShards, newLogstore, newProject } from '../rules.ts';
import type { Catalog, Logstore, LogstoreRef, NewLogstore } from '../types.ts';
import { listOffsets } from './client/reading.ts';
import {
  CATALOG_TOPIC,
  EVENTS_SEGMENT_MS,
  eventsConfig,
  retentionConfig,
  type StoredLogstore,
  type StoredProject,
  scopes,
  storedLogstoreSchema,
  storedProjectSchema,
} from './format.ts';
import type { ClusterNode } from './node.ts';
import { newId } from './replica.ts';

/** How long the node that made a logstore's topic has to enter the logstore. */
const ENTER_MS = 10_000;
const LOOK_AGAIN_MS = 50;

const projectEntry = (name: string) => ({ scope: scopes.projects, name });

const logstoreEntry = (node: ClusterNode, { project, logstore }: LogstoreRef) => ({
  scope: scopes.logstores(node.project(project)),
  name: logstore,
});

async function editLogstore(node: ClusterNode, ref: LogstoreRef, edit: (old: Logstore) => Logstore): Promise<Logstore> {
  let edited: Logstore | undefined;
  await node.replica.update(logstoreEntry(node, ref), storedLogstoreSchema, (old) => {
    if (!old) throw noLogstore(ref);
    edited = edit(old.logstore);
    return JSON.stringify({ ...old, logstore: edited });
  });
  return edited as Logstore;
}

/** A partition that is added to a topic becomes a shard, or its records would never be read. */
export async function followPartitions(node: ClusterNode): Promise<void> {
  for (const { logstore } of node.logstores()) {
    const count = (await node.topics.layoutOf(node.topicOf(logstore)))?.leaders.length ?? 0;
    if (count > logstore.shards.length)
      await editLogstore(node, logstore, (old) => ({ ...old, shards: evenShards(count) }));
  }
}

export function createCatalog(node: ClusterNode, replicas: number): Catalog {
  const { replica, topics } = node;

  function checkAbsent(ref: LogstoreRef): void {
    if (replica.entries.get(logstoreEntry(node, ref), storedLogstoreSchema)) throw logstoreExists(ref);
  }

  function enter(logstore: Logstore): Promise<void> {
    return replica.update(logstoreEntry(node, logstore), storedLogstoreSchema, () => {
      checkAbsent(logstore);
      return JSON.stringify({ id: newId(), logstore } satisfies StoredLogstore);
    });
  }

  /**
   * A logstore's topic is there already. It may be used if a node made it and it is still empty: that node may have died.
   * Otherwise it is someone's data, unless its maker is about to enter a logstore with other shards.
   */
  async function adopt(logstore: Logstore, topic: string): Promise<void> {
    const isOurs = (await topics.setting(topic, 'segment.ms')) === String(EVENTS_SEGMENT_MS);
    const partitions = [...((await topics.layoutOf(topic))?.leaders.keys() ?? [])];
    const isUnused = isOurs && (await listOffsets(node.brokers, topic, partitions, 'end')).every((end) => end === 0);
    if (isUnused && partitions.length === logstore.shards.length) return;
    const deadline = performance.now() + (isUnused ? ENTER_MS : 0);
    do {
      await sleep(LOOK_AGAIN_MS).then(() => replica.sync());
      checkAbsent(logstore);
    } while (performance.now() < deadline);
    throw new StoreError(
      'invalid',
      `Kafka already has a topic "${topic}". Lay the logstore over it, or use another name.`,
    );
  }

  /** Until it holds: another node may be setting what it wrote before us, or after. */
  async function applyRetention(logstore: Logstore): Promise<void> {
    for (let days = 0; days !== node.logstore(logstore).logstore.retentionDays; await replica.sync()) {
      days = node.logstore(logstore).logstore.retentionDays;
      await topics.configure(node.topicOf(logstore), retentionConfig(days));
    }
  }

  async function createWithTopic(wanted: NewLogstore): Promise<Logstore> {
    const logstore = newLogstore(wanted, node.now());
    const topic = node.topicOf(logstore);
    const isNew = await topics.create(topic, logstore.shards.length, replicas, eventsConfig(logstore.retentionDays));
    if (!isNew) await adopt(logstore, topic);
    try {
      await enter(logstore);
    } catch (error) {
      if (error instanceof StoreError && error.code === 'project-missing') await topics.delete(topic);
      throw error;
    }
    if (!isNew) await applyRetention(logstore);
    return logstore;
  }

  async function layOver(wanted: NewLogstore, topic: string): Promise<Logstore> {
    const refusal = (reason: string) =>
      new StoreError('invalid', `A logstore cannot be laid over "${topic}": ${reason}.`);
    if (!/^[\w.-]{1,249}$/.test(topic)) throw refusal('that cannot name a topic');
    if (topic.startsWith('__') || topic.endsWith(CATALOG_TOPIC)) throw refusal('it is internal');
    const owner = node.logstores().find(({ logstore }) => !logstore.topic && node.topicOf(logstore) === topic);
    if (owner) throw refusal(`it belongs to the ${describeLogstore(owner.logstore)}`);
    const layout = await topics.layoutOf(topic);
    if (!layout) throw refusal('Kafka has no such topic');
    const logstore = { ...newLogstore({ ...wanted, shardCount: layout.leaders.length }, node.now()), topic };
    await enter(logstore);
    return logstore;
  }

  /** The topic goes first: if the node dies in between, the logstore is still listed, and can be deleted again. */
  function remove({ id, logstore }: StoredLogstore): Promise<void> {
    const entry = logstoreEntry(node, logstore);
    const deletion = Promise.resolve(logstore.topic ? undefined : topics.delete(node.topicOf(logstore)))
      .then(() => replica.update(entry, storedLogstoreSchema, (old) => (old?.id === id ? null : undefined)))
      .finally(() => node.deletions.delete(deletion));
    node.deletions.add(deletion);
    return deletion;
  }

  return {
    createProject: (wanted) =>
      node.change(async () => {
        const project = newProject(wanted, node.now());
        await replica.update(projectEntry(project.name), storedProjectSchema, (old) => {
          if (old) throw projectExists(project.name);
          return JSON.stringify({ id: newId(), project } satisfies StoredProject);
        });
        return project;
      }),

    getProject: (name) => node.look(() => copy(node.project(name).project)),

    listProjects: () => node.look(() => node.projects('skip').map(({ project }) => project)),

    updateProject: (name, { description }) =>
      node.change(async () => {
        let { project } = node.project(name);
        await replica.update(projectEntry(name), storedProjectSchema, (old) => {
          if (!old) throw noProject(name);
          project = { ...old.project, description, modifyTime: node.now() };
          return JSON.stringify({ ...old, project });
        });
        return project;
      }),

    deleteProject: (name) =>
      node.change(async () => {
        const doomed = node.project(name);
        await Promise.all(node.logstores([doomed]).map(remove));
        await replica.update(projectEntry(name), storedProjectSchema, (old) =>
          old?.id === doomed.id ? null : undefined,
        );
        // Those that were made meanwhile.
        for (const { logstore } of node.logstores([doomed]))
          if (!logstore.topic) await topics.delete(node.topicOf(logstore));
      }),

    createLogstore: (wanted) =>
      node.change(() => {
        checkAbsent(wanted);
        return wanted.topic === undefined ? createWithTopic(wanted) : layOver(wanted, wanted.topic);
      }),

    getLogstore: (ref) => node.look(() => copy(node.logstore(ref).logstore)),

    listLogstores: (project) =>
      node.look(() => node.logstores([node.project(project)], 'skip').map(({ logstore }) => logstore)),

    updateLogstore: (ref, change) =>
      node.change(async () => {
        const logstore = await editLogstore(node, ref, (old) => changedLogstore(old, change, node.now()));
        if (!logstore.topic && change.retentionDays !== undefined) await applyRetention(logstore);
        return logstore;
      }),

    deleteLogstore: (ref) => node.change(() => remove(node.logstore(ref))),
  };
}

import { hostname } from 'node:os';
import { nowInSeconds } from '../clock.ts';
import { StoreError } from '../errors.ts';
import { closedError, noLogstore, noProject, noShard } from '../refusals.ts';
import type { Logstore, LogstoreRef, ShardRef, StoreOptions } from '../types.ts';
import { Brokers, type Partition } from './client/brokers.ts';
import { Growth } from './client/growth.ts';
import { Producer } from './client/producer.ts';
import { Topics } from './client/topics.ts';
import {
  CATALOG_TOPIC,
  ownTopic,
  type StoredLogstore,
  type StoredProject,
  scopes,
  storedLogstoreSchema,
  storedProjectSchema,
} from './format.ts';
import { Replica } from './replica.ts';
import { DEFAULTS, type KafkaSettings } from './settings.ts';

/** What the parts of one node's store share. Its lookups are as fresh as the replica; copy what they give before giving it out. */
export class ClusterNode {
  readonly name: string;
  readonly prefix: string;
  readonly now: () => number;
  readonly warn: (error: Error) => void;
  readonly brokers: Brokers;
  readonly topics: Topics;
  readonly producer: Producer;
  readonly growth: Growth;
  readonly replica: Replica;
  /** Of logstores whose topic may be gone already. */
  readonly deletions = new Set<Promise<void>>();
  readonly #running = new Set<Promise<unknown>>();
  #closed = false;

  constructor(settings: KafkaSettings, { now = nowInSeconds, warn = () => {} }: StoreOptions) {
    this.name = settings.node ?? hostname();
    this.prefix = settings.prefix ?? DEFAULTS.prefix;
    this.now = now;
    this.warn = warn;
    this.brokers = new Brokers(settings, this.name);
    this.topics = new Topics(this.brokers);
    this.producer = new Producer(this.brokers, ['writes 1', 'writes 2', 'writes 3', 'writes 4']);
    this.growth = new Growth(this.brokers);
    this.replica = new Replica(this.brokers, this.prefix + CATALOG_TOPIC);
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  /** Runs work once the catalog is up to date. Work starts in the order of the calls. */
  async look<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.#closed) throw closedError();
    return this.replica.sync().then(work);
  }

  /** Likewise, and closing waits for it. */
  change<T>(work: () => Promise<T>): Promise<T> {
    const running = this.look(work).finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  /** A logstore can be deleted just after it was found. The caller then hears that, and not of a missing topic. */
  async orGone<T>(refs: readonly LogstoreRef[], work: Promise<T>): Promise<T> {
    return work.catch(async (error: unknown) => {
      if (error instanceof StoreError && error.cause) {
        await Promise.allSettled(this.deletions);
        await this.replica.sync();
        for (const ref of refs) this.logstore(ref);
      }
      throw error;
    });
  }

  project(name: string): StoredProject {
    const found = this.replica.entries.peek({ scope: scopes.projects, name }, storedProjectSchema);
    if (!found) throw noProject(name);
    return found;
  }

  /** Throws for a damaged one by default, so that upkeep does not take its contents for waste. */
  projects(ifDamaged: 'throw' | 'skip' = 'throw'): StoredProject[] {
    return this.replica.entries.listValues(scopes.projects, storedProjectSchema, ifDamaged);
  }

  logstore(ref: LogstoreRef): StoredLogstore {
    const entry = { scope: scopes.logstores(this.project(ref.project)), name: ref.logstore };
    const found = this.replica.entries.peek(entry, storedLogstoreSchema);
    if (!found) throw noLogstore(ref);
    return found;
  }

  logstores(projects = this.projects(), ifDamaged: 'throw' | 'skip' = 'throw'): StoredLogstore[] {
    const { entries } = this.replica;
    return projects.flatMap((project) =>
      entries.listValues(scopes.logstores(project), storedLogstoreSchema, ifDamaged),
    );
  }

  topicOf(logstore: Logstore): string {
    return logstore.topic ?? ownTopic(this.prefix, logstore);
  }

  partitionOf(ref: ShardRef): Partition {
    const { logstore } = this.logstore(ref);
    if (!logstore.shards[ref.shard]) throw noShard(ref);
    return { topic: this.topicOf(logstore), index: ref.shard };
  }

  /** Takes no more calls, and waits for the changes that it has taken. */
  async finish(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#running);
  }
}

import { ConfigResourceTypes, IncrementalAlterConfigOperationTypes, ProtocolError } from '@platformatic/kafka';
import type { Brokers, Partition, Request, TopicLayout } from './brokers.ts';
import { isAnswer } from './failures.ts';
import { tryOffsets } from './reading.ts';
import {
  createTopicsV7,
  deleteRecordsV2,
  deleteTopicsV6,
  describeConfigsV4,
  incrementalAlterConfigsV1,
} from './requests.ts';

const WAIT_MS = 12_000;
const { TOPIC } = ConfigResourceTypes;

export type TopicConfig = Record<string, string | number>;

const pairsOf = (config: TopicConfig) => Object.entries(config).map(([name, value]) => ({ name, value: `${value}` }));

/** Gives undefined in place of this one error. */
const unless = (answer: string) => (error: unknown) => {
  if (!isAnswer(error, answer)) throw error;
  return undefined;
};
const unlessUnknown = unless('UNKNOWN_TOPIC_OR_PARTITION');

export class Topics {
  readonly #brokers: Brokers;

  constructor(brokers: Brokers) {
    this.#brokers = brokers;
  }

  /** Resolves once each partition answers. False if there was such a topic already. */
  async create(name: string, partitions: number, replicas: number, config: TopicConfig): Promise<boolean> {
    const configs = pairsOf({ ...config, 'min.insync.replicas': Math.min(2, replicas) });
    const topic = { name, numPartitions: partitions, replicationFactor: replicas, assignments: [], configs };
    const made = await this.#administer(`make topic "${name}"`, (to) =>
      createTopicsV7.api.async(to, [topic], WAIT_MS, false).catch(unless('TOPIC_ALREADY_EXISTS')),
    );
    // The brokers hear of it a moment after the controller has answered.
    const indexes = [...Array(made ? partitions : 1).keys()];
    await this.#brokers.persist(`make topic "${name}"`, async () => {
      if (!(await tryOffsets(this.#brokers, name, indexes, 'end').catch(unlessUnknown)))
        throw new ProtocolError('LEADER_NOT_AVAILABLE');
    });
    return made !== undefined;
  }

  /** Undefined if there is no such topic. */
  layoutOf(name: string): Promise<TopicLayout | undefined> {
    return this.#brokers.persist(`describe topic "${name}"`, () => this.#brokers.layoutOf(name).catch(unlessUnknown));
  }

  async setting(resourceName: string, key: string): Promise<string | null | undefined> {
    const { results } = await this.#administer(`describe topic "${resourceName}"`, (to) =>
      describeConfigsV4.api.async(to, [{ resourceType: TOPIC, resourceName, configurationKeys: [key] }], false, false),
    );
    return results[0]?.configs[0]?.value;
  }

  async configure(resourceName: string, config: TopicConfig): Promise<void> {
    const configs = pairsOf(config).map((pair) => ({
      ...pair,
      configOperation: IncrementalAlterConfigOperationTypes.SET,
    }));
    await this.#administer(`change topic "${resourceName}"`, (to) =>
      incrementalAlterConfigsV1.api.async(to, [{ resourceType: TOPIC, resourceName, configs }], false),
    );
  }

  async delete(name: string): Promise<void> {
    await this.#administer(`delete topic "${name}"`, (to) =>
      deleteTopicsV6.api.async(to, [{ name }], WAIT_MS).catch(unlessUnknown),
    );
  }

  async deleteBefore(partition: Partition, offset: number): Promise<void> {
    const topics = [
      { name: partition.topic, partitions: [{ partitionIndex: partition.index, offset: BigInt(offset) }] },
    ];
    await this.#brokers.persist(`expire records of topic "${partition.topic}"`, () =>
      this.#brokers.askLeader(partition, 'admin', (to) => deleteRecordsV2.api.async(to, topics, WAIT_MS)),
    );
  }

  #administer<T>(doing: string, request: Request<T>): Promise<T> {
    return this.#brokers.persist(doing, () => this.#brokers.askAny(request, 'admin'));
  }
}

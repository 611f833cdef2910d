import { createAPI, Writer } from '@platformatic/kafka';
import type { StoreError } from '../../errors.ts';
import { encodeBatch, type NewRecord, recordBytes, type Sender } from './batches.ts';
import type { Brokers, Partition } from './brokers.ts';
import { isAnswer } from './failures.ts';
import { initProducerIdV4, produceV9 } from './requests.ts';

/** Under Kafka's default limit of 1 MB, which a topic that is not ours may well have. */
const BATCH_BYTES = 1_000_000;
const ALL_IN_SYNC_REPLICAS = -1;
const REPLICATE_MS = 10_000;
const LAST_SEQUENCE = 2 ** 30;

const produceApi = createAPI<[Partition, Buffer], produceV9.ProduceResponse>(
  produceV9.api.key,
  produceV9.api.version,
  ({ topic, index }: Partition, batch: Buffer) =>
    Writer.create()
      .appendString(null)
      .appendInt16(ALL_IN_SYNC_REPLICAS)
      .appendInt32(REPLICATE_MS)
      .appendArray([topic], (topics) =>
        topics
          .appendString(topic)
          .appendArray([index], (partitions) => partitions.appendInt32(index).appendBytes(batch)),
      )
      .appendTaggedFields(),
  produceV9.parseResponse,
);

/** Records that go into one batch. */
interface Piece {
  records: NewRecord[];
  bytes: number;
  /** Shared by the pieces of one call. */
  call: { left: number; resolve(end: number): void; reject(error: unknown): void };
}

interface Queue {
  partition: Partition;
  lane: string;
  pieces: Piece[];
  sender?: Sender;
}

/** Writes each partition's records in order, one batch at a time. A batch that is sent again is not stored twice. */
export class Producer {
  readonly #brokers: Brokers;
  readonly #lanes: readonly string[];
  readonly #queues = new Map<string, Queue>();
  readonly #draining = new Set<Queue>();

  constructor(brokers: Brokers, lanes: readonly string[]) {
    this.#brokers = brokers;
    this.#lanes = lanes;
  }

  /** Takes at least one record, and gives an offset past them. If they fit into one batch, they are stored together or not at all. */
  send(partition: Partition, records: readonly NewRecord[]): Promise<number> {
    const key = `${partition.index} ${partition.topic}`;
    const lane = this.#lanes[this.#queues.size % this.#lanes.length] as string;
    const queue = this.#queues.get(key) ?? { partition, lane, pieces: [] };
    this.#queues.set(key, queue);
    return new Promise((resolve, reject) => {
      const call = { left: 0, resolve, reject };
      let piece: Piece | undefined;
      for (const record of records) {
        const bytes = recordBytes(record);
        if (!piece || piece.bytes + bytes > BATCH_BYTES) {
          piece = { records: [], bytes: 0, call };
          queue.pieces.push(piece);
          call.left++;
        }
        piece.records.push(record);
        piece.bytes += bytes;
      }
      if (!this.#draining.has(queue)) void this.#drain(queue);
    });
  }

  /** Lets go of what it knows about a topic that is gone. */
  forget(isGone: (topic: string) => boolean): void {
    for (const [key, queue] of this.#queues)
      if (isGone(queue.partition.topic) && !this.#draining.has(queue)) this.#queues.delete(key);
  }

  async #drain(queue: Queue): Promise<void> {
    this.#draining.add(queue);
    // The caller's next records can join these.
    await Promise.resolve();
    while (queue.pieces.length > 0) {
      let bytes = 0;
      const full = queue.pieces.findIndex((piece) => {
        bytes += piece.bytes;
        return bytes > BATCH_BYTES;
      });
      const taken = queue.pieces.splice(0, full < 0 ? queue.pieces.length : Math.max(full, 1));
      try {
        const end = await this.#produce(
          queue,
          taken.flatMap(({ records }) => records),
        );
        for (const { call } of taken) if (--call.left === 0) call.resolve(end);
      } catch (error) {
        // The batch may have been stored, so its sequence number is spent.
        queue.sender = undefined;
        // When Kafka is away, those behind have waited just as long.
        const isAway = (error as StoreError).code === 'busy';
        const failed = new Set([...taken, ...(isAway ? queue.pieces : [])].map(({ call }) => call));
        queue.pieces = queue.pieces.filter(({ call }) => !failed.has(call));
        for (const call of failed) call.reject(error);
      }
    }
    this.#draining.delete(queue);
  }

  async #produce(queue: Queue, records: NewRecord[]): Promise<number> {
    const { partition, lane } = queue;
    const attempt = async (): Promise<number> => {
      queue.sender ??= await this.#newSender();
      const { sender } = queue;
      const batch = encodeBatch(records, sender);
      try {
        const { responses } = await this.#brokers.askLeader(partition, lane, (to) =>
          produceApi.async(to, partition, batch),
        );
        sender.sequence += records.length;
        if (sender.sequence > LAST_SEQUENCE) queue.sender = undefined;
        return Number(responses[0]?.partitionResponses[0]?.baseOffset) + records.length;
      } catch (error) {
        // The broker has forgotten the sender, or the topic was made again.
        if (sender.sequence === 0 || !isAnswer(error, 'OUT_OF_ORDER_SEQUENCE_NUMBER', 'UNKNOWN_PRODUCER_ID'))
          throw error;
        queue.sender = undefined;
        return attempt();
      }
    };
    return this.#brokers.persist(`write to topic "${partition.topic}"`, attempt);
  }

  async #newSender(): Promise<Sender> {
    const given = await this.#brokers.askAny((to) => initProducerIdV4.api.async(to, null, 0, -1n, -1));
    return { producerId: given.producerId, producerEpoch: given.producerEpoch, sequence: 0 };
  }
}

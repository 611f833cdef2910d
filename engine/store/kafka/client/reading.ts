import { type Broker, createAPI, ProtocolError, type Reader } from '@platformatic/kafka';
import { StoreError } from '../../errors.ts';
import { type Batch, splitBatches } from './batches.ts';
import type { Brokers, Partition } from './brokers.ts';
import { fetchV12, listOffsetsV7 } from './requests.ts';

export const FETCH_BYTES = 2 ** 20;
/** How long a fetch is repeated while the broker throttles it. */
const THROTTLE_TIMEOUT_MS = 60_000;
const READ_COMMITTED = 1;
/** For a leader's epoch, a replica's id and a fetch session. */
const NONE = -1;
const TIMESTAMPS = { end: -1, begin: -2 };

interface Fetched {
  /** Each may start before the offset that was asked for. One that holds nothing committed has no records. */
  batches: Batch[];
  /** Past all that is committed. */
  end: number;
}

interface FetchResponse {
  throttleTimeMs: number;
  /** Absent when the fetch would exceed the client's quota: the broker then answers with no topics. */
  partition?: Fetched;
}

/** Parses the response for one partition, and leaves its batches as bytes. */
function parseFetch(_id: number, _key: number, _version: number, reader: Reader): FetchResponse {
  const check = (code: number) => {
    if (code !== 0) throw new ProtocolError(code);
  };
  const throttleTimeMs = reader.readInt32();
  check(reader.readInt16());
  // Skipped: the session. A compact array's length is stored plus one.
  const topicCount = reader.skip(4).readUnsignedVarInt() - 1;
  if (topicCount < 1) return { throttleTimeMs };
  reader.readString();
  // Skipped: the number of partitions and the index.
  check(reader.skip(5).readInt16());
  // Skipped: the high watermark; the first offset; the preferred replica.
  const end = Number(reader.skip(8).readInt64());
  const aborted = reader.skip(8).readArray((one) => ({ by: one.readInt64(), from: Number(one.readInt64()) }));
  const batches = splitBatches(reader.skip(4).readBytes());

  aborted.sort((a, b) => b.from - a.from);
  const aborting = new Set<bigint>();
  for (const batch of batches) {
    for (let next = aborted.at(-1); next && next.from < batch.nextOffset; next = aborted.at(-1)) {
      aborting.add(next.by);
      aborted.pop();
    }
    if (batch.kind === 'control') aborting.delete(batch.producerId);
    if (batch.kind === 'control' || (batch.kind === 'transactional' && aborting.has(batch.producerId)))
      batch.records = () => [];
  }
  return { throttleTimeMs, partition: { batches, end } };
}

const fetchApi = createAPI<fetchV12.FetchRequest, FetchResponse>(
  fetchV12.api.key,
  fetchV12.api.version,
  fetchV12.createRequest,
  parseFetch,
);

function sendFetch(
  brokers: Brokers,
  from: Partition,
  offset: number,
  lane: string,
  bytes: number,
): Promise<FetchResponse> {
  const requested = {
    partition: from.index,
    fetchOffset: BigInt(offset),
    partitionMaxBytes: bytes,
    currentLeaderEpoch: NONE,
    lastFetchedEpoch: NONE,
  };
  // This version takes a topic's name as its id.
  const topics = [{ topicId: from.topic, partitions: [requested] }];
  return brokers.persist(`read topic "${from.topic}"`, () =>
    brokers.askLeader(from, lane, (to) => fetchApi.async(to, 0, 0, bytes, READ_COMMITTED, 0, NONE, topics, [], '')),
  );
}

/** Does not wait for records. Returns at least one batch if there is one, however large. */
export async function fetchFrom(
  brokers: Brokers,
  from: Partition,
  offset: number,
  lane: string,
  bytes = FETCH_BYTES,
): Promise<Fetched> {
  const deadline = performance.now() + THROTTLE_TIMEOUT_MS;
  // The broker delays each repeated fetch itself. A fetch as large as the quota's window would be throttled every time.
  for (let maxBytes = bytes; performance.now() < deadline; maxBytes = Math.ceil(maxBytes / 4)) {
    const { partition } = await sendFetch(brokers, from, offset, lane, maxBytes);
    if (partition) return partition;
  }
  throw new StoreError(
    'busy',
    `Kafka could not read topic "${from.topic}": it throttled every fetch for ${THROTTLE_TIMEOUT_MS / 1000} s. Raise this client's consumer_byte_rate quota.`,
  );
}

/** The offset at an end of each partition, or the first whose timestamp is `at` or later: -1 if there is none. Tries once. */
export async function tryOffsets(
  brokers: Brokers,
  topic: string,
  indexes: readonly number[],
  at: 'begin' | 'end' | number,
): Promise<number[]> {
  const timestamp = BigInt(typeof at === 'number' ? at : TIMESTAMPS[at]);
  const byLeader = new Map<Broker, number[]>();
  for (const index of indexes) {
    const leader = await brokers.leaderOf({ topic, index });
    byLeader.set(leader, [...(byLeader.get(leader) ?? []), index]);
  }
  const answers = await Promise.all(
    Array.from(byLeader, ([leader, led]) => {
      const partitions = led.map((partitionIndex) => ({ partitionIndex, timestamp, currentLeaderEpoch: NONE }));
      return brokers.ask(leader, 'offsets', (to) =>
        listOffsetsV7.api.async(to, NONE, READ_COMMITTED, [{ name: topic, partitions }]),
      );
    }),
  );
  const found = answers.flatMap(({ topics }) => topics.flatMap(({ partitions }) => partitions));
  const offsets = new Map(found.map(({ partitionIndex, offset }) => [partitionIndex, Number(offset)]));
  return indexes.map((index) => offsets.get(index) as number);
}

export const listOffsets: typeof tryOffsets = (brokers, topic, indexes, at) =>
  brokers.persist(`read topic "${topic}"`, () => tryOffsets(brokers, topic, indexes, at));

export async function offsetAt(brokers: Brokers, { topic, index }: Partition, at: 'begin' | 'end' | number) {
  return (await listOffsets(brokers, topic, [index], at))[0] as number;
}

// Kafka's record batches, version 2. The client's own codec writes them four times as slowly, and cannot read all that
// other producers write.

import { compressionsAlgorithms, compressionsAlgorithmsByBitmask, crc32c } from '@platformatic/kafka';

export interface NewRecord {
  key?: Buffer;
  /** Null is a tombstone. */
  value: Buffer | null;
  /** The names of headers, whose values are empty. */
  marks?: readonly string[];
}

export interface KafkaRecord extends NewRecord {
  offset: number;
  /** In milliseconds. */
  timestamp: number;
}

export interface Batch {
  baseOffset: number;
  nextOffset: number;
  /** As it is stored. */
  bytes: number;
  producerId: bigint;
  kind: 'plain' | 'transactional' | 'control';
  /** Decompresses and parses them. */
  records(): KafkaRecord[];
}

/** With these a broker knows a batch that is sent twice. */
export interface Sender {
  producerId: bigint;
  producerEpoch: number;
  sequence: number;
}

/** Where each part of a batch's head is. */
const AT = {
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  baseTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  producerEpoch: 51,
  sequence: 53,
  count: 57,
  records: 61,
};
const MAGIC = 2;
const [COMPRESSION, LOG_APPEND_TIME, TRANSACTIONAL, CONTROL] = [0x07, 0x08, 0x10, 0x20];
const { lz4 } = compressionsAlgorithms;

/** The most that a record takes in a batch. */
export function recordBytes({ key, value, marks }: NewRecord): number {
  return 24 + (key?.length ?? 0) + (value?.length ?? 0) + (marks ? marks.join().length + 3 * marks.length : 0);
}

const varintBytes = (value: number) => (value < 0 ? 1 : Math.ceil((33 - Math.clz32(value)) / 7));
const sizedBytes = (bytes?: Buffer | null) => (bytes ? varintBytes(bytes.length) + bytes.length : 1);

function encodeRecords(records: readonly NewRecord[]): Buffer {
  const bytes = Buffer.allocUnsafe(records.reduce((sum, record) => sum + recordBytes(record), 0));
  let at = 0;
  const varint = (value: number) => {
    let rest = value < 0 ? 1 : value * 2;
    for (; rest > 0x7f; rest >>>= 7) bytes[at++] = rest | 0x80;
    bytes[at++] = rest;
  };
  const sized = (part?: Buffer | null) => {
    varint(part ? part.length : -1);
    if (!part) return;
    bytes.set(part, at);
    at += part.length;
  };
  records.forEach(({ key, value, marks }, offsetDelta) => {
    const headers = marks?.map((mark) => Buffer.from(mark));
    const headerBytes = headers?.reduce((sum, name) => sum + sizedBytes(name) + 1, 0) ?? 0;
    varint(3 + varintBytes(offsetDelta) + sizedBytes(key) + sizedBytes(value) + headerBytes);
    // No attributes, and the batch's timestamp.
    at = bytes.writeUInt16BE(0, at);
    varint(offsetDelta);
    sized(key);
    sized(value);
    varint(headers?.length ?? 0);
    headers?.forEach((name) => {
      sized(name);
      varint(0);
    });
  });
  return bytes.subarray(0, at);
}

export function encodeBatch(records: readonly NewRecord[], sender: Sender): Buffer {
  const batch = Buffer.concat([Buffer.alloc(AT.records), lz4.compressSync(encodeRecords(records))]);
  const now = BigInt(Date.now());
  batch.writeInt32BE(batch.length - AT.leaderEpoch, AT.length);
  batch.writeInt32BE(-1, AT.leaderEpoch);
  batch.writeInt8(MAGIC, AT.magic);
  batch.writeInt16BE(lz4.bitmask, AT.attributes);
  batch.writeInt32BE(records.length - 1, AT.lastOffsetDelta);
  batch.writeBigInt64BE(now, AT.baseTimestamp);
  batch.writeBigInt64BE(now, AT.maxTimestamp);
  batch.writeBigInt64BE(sender.producerId, AT.producerId);
  batch.writeInt16BE(sender.producerEpoch, AT.producerEpoch);
  batch.writeInt32BE(sender.sequence, AT.sequence);
  batch.writeInt32BE(records.length, AT.count);
  batch.writeUInt32BE(crc32c(batch.subarray(AT.attributes)), AT.crc);
  return batch;
}

function decompress(bytes: Buffer, compression: number): Buffer {
  const algorithm = compressionsAlgorithmsByBitmask[compression];
  if (!algorithm) throw new Error(`a batch has the unknown compression ${compression}`);
  return algorithm.decompressSync(bytes);
}

function decodeRecords(batch: Buffer): KafkaRecord[] {
  const attributes = batch.readInt16BE(AT.attributes);
  const bytes = decompress(batch.subarray(AT.records), attributes & COMPRESSION);
  const baseOffset = Number(batch.readBigInt64BE(0));
  const byBroker = (attributes & LOG_APPEND_TIME) !== 0;
  const time = Number(batch.readBigInt64BE(byBroker ? AT.maxTimestamp : AT.baseTimestamp));
  let at = 0;
  const varint = () => {
    let zigzag = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 0x80) {
      byte = bytes[at++] as number;
      zigzag += (byte & 0x7f) * scale;
    }
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  };
  const sized = () => {
    const length = varint();
    if (length < 0) return null;
    at += length;
    return bytes.subarray(at - length, at);
  };
  const records: KafkaRecord[] = [];
  for (let left = batch.readInt32BE(AT.count); left > 0; left--) {
    // Its length, and its attributes.
    varint();
    at++;
    const timeDelta = varint();
    const offset = baseOffset + varint();
    const key = sized() ?? undefined;
    const value = sized();
    let marks: string[] | undefined;
    for (let headers = varint(); headers > 0; headers--) {
      marks ??= [];
      marks.push(String(sized()));
      sized();
    }
    records.push({ offset, timestamp: byBroker ? time : time + timeDelta, key, value, marks });
  }
  return records;
}

/** A broker may cut the last batch short. That one is left out. */
export function splitBatches(bytes: Buffer): Batch[] {
  const batches: Batch[] = [];
  for (let rest = bytes; rest.length > AT.magic;) {
    const length = AT.leaderEpoch + rest.readInt32BE(AT.length);
    if (length > rest.length) break;
    const batch = rest.subarray(0, length);
    rest = rest.subarray(length);
    if (batch[AT.magic] !== MAGIC) throw new Error('it holds records in a format from before Kafka 0.11');
    const attributes = batch.readInt16BE(AT.attributes);
    const baseOffset = Number(batch.readBigInt64BE(0));
    batches.push({
      baseOffset,
      bytes: length,
      nextOffset: baseOffset + batch.readInt32BE(AT.lastOffsetDelta) + 1,
      producerId: batch.readBigInt64BE(AT.producerId),
      kind: attributes & CONTROL ? 'control' : attributes & TRANSACTIONAL ? 'transactional' : 'plain',
      records: () => decodeRecords(batch),
    });
  }
  return batches;
}

import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { ZodType } from 'zod';
import { KeyedMutex } from '../../python/keyed-mutex.ts';
import { StoreError } from '../errors.ts';
import type { KafkaRecord } from './client/batches.ts';
import type { Brokers, Partition } from './client/brokers.ts';
import { isAnswer } from './client/failures.ts';
import { Producer } from './client/producer.ts';
import { fetchFrom, offsetAt } from './client/reading.ts';
import { Entries, type EntryRef, keyOf } from './entries.ts';
import { DAY_MS, FORMAT_VERSION, storedEntry } from './format.ts';

export const newId = () => randomBytes(8).toString('hex');

/** This node's copy of the catalog's topic, and its way to change that. */
export class Replica {
  readonly partition: Partition;
  readonly news = new EventEmitter<{ change: [EntryRef, before: string | undefined] }>().setMaxListeners(0);
  readonly entries = new Entries((entry, before) => this.news.emit('change', entry, before));
  readonly #brokers: Brokers;
  readonly #producer: Producer;
  readonly #mutex = new KeyedMutex();
  /** The keys of the slots that this node may write to again. */
  readonly #own = new Set<string>();
  /** By key, writes that are on their way, and whether each has come back as the one that counts. */
  readonly #sent = new Map<string, boolean>();
  #offset: number | undefined;
  #readAt = Date.now();
  #reading: Promise<unknown> = Promise.resolve();
  #nextRead: Promise<void> | undefined;

  constructor(brokers: Brokers, topic: string) {
    this.partition = { topic, index: 0 };
    this.#brokers = brokers;
    this.#producer = new Producer(brokers, ['catalog writes']);
  }

  get offset(): number {
    return this.#offset ?? 0;
  }

  /** Reads all that any node had written when this was called. Calls resolve in order, and share requests. */
  sync(): Promise<void> {
    if (!this.#nextRead) {
      this.#nextRead = this.#reading.then(() => {
        this.#nextRead = undefined;
        return this.#readOn();
      });
      this.#reading = this.#nextRead.catch(() => {});
    }
    return this.#nextRead;
  }

  /**
   * Replaces an entry with the JSON that `change` makes of its value, with no other write in between. Null deletes it,
   * and undefined leaves it. Sync first: `change` is called at once, and again whenever another node was quicker.
   */
  update<T>(
    entry: EntryRef,
    schema: ZodType<T>,
    change: (old: T | undefined) => string | null | undefined,
  ): Promise<void> {
    return this.#mutex.runExclusive(keyOf(entry, ''), async () => {
      for (let isDone = false; !isDone;) {
        const old = this.entries.get(entry, schema);
        const json = change(old);
        isDone = json === undefined || (json === null && old === undefined) || (await this.#propose(entry, json));
      }
    });
  }

  /** Removes the slots that do not count, old notes of deletion, and the scopes that are not wanted. Sync first. */
  async sweep(wanted: ReadonlySet<string>): Promise<void> {
    // The note of a deletion keeps out a write that was made without knowing of it, and was then held up.
    const old = Date.now() - DAY_MS;
    const keys = this.entries.waste(
      (scope, slot) => wanted.has(scope) && (slot.json !== undefined || slot.timestamp > old),
    );
    const tombstones = keys.map((key) => ({ key: Buffer.from(key), value: null }));
    if (tombstones.length > 0) await this.#producer.send(this.partition, tombstones);
  }

  async #propose(entry: EntryRef, json: string | null): Promise<boolean> {
    const current = this.entries.slotOf(entry);
    const currentKey = current && keyOf(entry, current.id);
    const key = currentKey && this.#own.delete(currentKey) ? currentKey : keyOf(entry, newId());
    const value = `{"format":${FORMAT_VERSION},"revision":${(current?.revision ?? 0) + 1},"value":${json}}`;
    this.#sent.set(key, false);
    try {
      const end = await this.#producer.send(this.partition, [{ key: Buffer.from(key), value: Buffer.from(value) }]);
      // A leader that has just taken over does not at once show all that its predecessor took.
      while (this.offset < end) await this.sync();
      const won = this.#sent.get(key) === true;
      if (won && json !== null) this.#own.add(key);
      return won;
    } finally {
      this.#sent.delete(key);
    }
  }

  async #readOn(): Promise<void> {
    // Tombstones that this node has not seen may be gone by now.
    if (Date.now() - this.#readAt > DAY_MS / 2) this.#startOver();
    for (let target: number | undefined; target === undefined || this.offset < target;) {
      this.#offset ??= await offsetAt(this.#brokers, this.partition, 'begin');
      const from = this.#offset;
      const { batches, end } = await fetchFrom(this.#brokers, this.partition, from, 'catalog').catch((error) => {
        // The topic was put back from a backup.
        if (isAnswer(error, 'OFFSET_OUT_OF_RANGE')) this.#startOver();
        throw error;
      });
      target ??= end;
      for (const batch of batches) {
        for (const record of batch.records()) if (record.offset >= from) this.#take(record);
        this.#offset = batch.nextOffset;
      }
      if (batches.length === 0) break;
    }
    this.#readAt = Date.now();
  }

  #startOver(): void {
    for (const key of this.entries.waste(() => false)) this.entries.apply(key, undefined);
    this.#own.clear();
    this.#offset = undefined;
    this.#readAt = Date.now();
  }

  #take({ key: bytes, value: text, timestamp }: KafkaRecord): void {
    const key = String(bytes);
    if (text === null) {
      this.#own.delete(key);
      this.entries.apply(key, undefined);
      return;
    }
    const entry = parseEntry(text);
    if (!entry) return;
    if (entry.format > FORMAT_VERSION) {
      throw new StoreError(
        'newer-format',
        `The topic "${this.partition.topic}" has format ${entry.format}, and this Sluice reads up to format ${FORMAT_VERSION}. Upgrade Sluice to use it.`,
      );
    }
    const json = entry.value == null ? undefined : JSON.stringify(entry.value);
    const counts = this.entries.apply(key, { revision: entry.revision, json, timestamp });
    if (this.#sent.has(key)) this.#sent.set(key, counts);
  }
}

/** A record that strayed into the topic is no entry, and must not stop every node. */
function parseEntry(text: Buffer) {
  try {
    return storedEntry.parse(JSON.parse(String(text)));
  } catch {
    return undefined;
  }
}

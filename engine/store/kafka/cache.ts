import { rm } from 'node:fs/promises';
import { KeyedMutex } from '../../python/keyed-mutex.ts';
import { encodeGroup } from '../duckdb/encode.ts';
import { createEvents, ensureFormat, eventsTable } from '../duckdb/format.ts';
import { insertGroups } from '../duckdb/insert.ts';
import { Owner } from '../duckdb/owner.ts';
import { queryGate, startSession } from '../duckdb/query-session.ts';
import { StoreError } from '../errors.ts';
import { describeLogstore } from '../rules.ts';
import type { Cursor, Logstore, QuerySession, StoredGroup, TimeRange } from '../types.ts';
import { listOffsets } from './client/reading.ts';
import type { StoredLogstore } from './format.ts';
import type { ClusterNode } from './node.ts';
import { Pages } from './pages.ts';

/** How long a query waits for its events. What has been read by then is kept for the next. */
const LOAD_MS = 45_000;
/** A block is about this part of the cache, and at most so large. */
const BLOCKS_IN_CACHE = 16;
const MOST_BLOCK_BYTES = 8 * 2 ** 20;

/** A stretch of a shard that has been read once. It is in the cache whole, or not at all. */
interface Block {
  table: Table;
  shard: number;
  from: Cursor;
  to: Cursor;
  /** The least and the greatest log time in it. */
  earliest: number;
  latest: number;
  bytes: number;
}

interface Table {
  /** The logstore's. */
  id: string;
  /** By shard, in order and with no gaps. */
  blocks: Block[][];
  pages: Pages;
  /** While a query is being prepared, its range. The blocks that it needs stay. */
  pinned?: TimeRange;
}

const overlaps = ({ earliest, latest }: Block, range?: TimeRange) =>
  !!range && earliest < range.to && latest >= range.from;

/**
 * The events that queries have asked for lately, in a DuckDB of this node's own. Kafka finds records by receive time,
 * but a query asks by log time, which can be anything. So each record is read once, to learn which times each block has.
 */
export class QueryCache {
  readonly #node: ClusterNode;
  readonly #owner: Owner;
  readonly #mostBytes: number;
  readonly #gate = queryGate();
  readonly #mutex = new KeyedMutex();
  readonly #tables = new Map<string, Table>();
  /** The blocks that are in the cache, the one used longest ago first. */
  readonly #held = new Set<Block>();
  #heldBytes = 0;

  private constructor(node: ClusterNode, owner: Owner, mostBytes: number) {
    this.#node = node;
    this.#owner = owner;
    this.#mostBytes = mostBytes;
  }

  /** Empties the folder, unless another node is using it. */
  static async create(node: ClusterNode, folder: string, mostBytes: number): Promise<QueryCache> {
    const former = new Owner(folder, {});
    await former
      .look(() => {})
      .catch((error: StoreError) => {
        if (error.code === 'in-use') throw error;
      });
    await former.close();
    await rm(folder, { recursive: true, force: true });
    await ensureFormat(folder);
    const owner = new Owner(folder, { warn: node.warn });
    await owner.look(() => {});
    return new QueryCache(node, owner, mostBytes);
  }

  open({ id, logstore }: StoredLogstore, range: TimeRange): Promise<QuerySession> {
    const deadline = performance.now() + LOAD_MS;
    return this.#mutex.runExclusive(id, async () => {
      const table = this.#tables.get(id) ?? (await this.#createTable(id));
      table.pinned = range;
      try {
        await this.#load(table, logstore, deadline);
        return await this.#owner.look(({ database }) =>
          startSession(database, this.#gate, eventsTable(id), range, logstore.index),
        );
      } finally {
        table.pinned = undefined;
      }
    });
  }

  /** Drops the events of all other logstores. */
  async keepOnly(ids: ReadonlySet<string>): Promise<void> {
    for (const { id, blocks } of [...this.#tables.values()].filter((table) => !ids.has(table.id))) {
      await this.#mutex.runExclusive(id, async () => {
        await this.#evict(blocks.flat());
        await this.#owner.change((writer) => writer.commit([`DROP TABLE ${eventsTable(id)}`]));
        this.#tables.delete(id);
      });
    }
  }

  close(): Promise<void> {
    return this.#owner.close();
  }

  async #createTable(id: string): Promise<Table> {
    await this.#owner.change((writer) => writer.commit([createEvents(id)]));
    const table = { id, blocks: [], pages: new Pages(this.#node.brokers, 'queries') };
    this.#tables.set(id, table);
    return table;
  }

  async #load(table: Table, logstore: Logstore, deadline: number): Promise<void> {
    const topic = this.#node.topicOf(logstore);
    const shards = logstore.shards.map(({ id }) => id);
    const begins = await listOffsets(this.#node.brokers, topic, shards, 'begin');
    const ends = await listOffsets(this.#node.brokers, topic, shards, 'end');
    const read = async (shard: number, from: Cursor, end: Cursor) => {
      if (performance.now() > deadline)
        throw new StoreError(
          'busy',
          `This node is still reading the ${describeLogstore(logstore)} from Kafka. Ask again.`,
        );
      const { groups, next } = await table.pages.read({ topic, index: shard }, from, { count: 2 ** 31, end });
      return { groups, next: next > from ? Math.min(next, end) : end };
    };

    for (const shard of shards) await this.#trim(table, shard, begins[shard] as Cursor, ends[shard] as Cursor);
    for (const block of table.blocks.flat().filter((one) => overlaps(one, table.pinned))) {
      if (this.#held.delete(block)) {
        this.#held.add(block);
        continue;
      }
      const pages: StoredGroup[][] = [];
      for (let at = block.from; at < block.to;) {
        const { groups, next } = await read(block.shard, at, block.to);
        pages.push(groups);
        at = next;
      }
      await this.#insert(block, pages.flat());
    }
    for (const shard of shards) {
      const blocks = table.blocks[shard] as Block[];
      const end = ends[shard] as Cursor;
      for (let from = blocks.at(-1)?.to ?? (begins[shard] as Cursor); from < end;) {
        const { groups, next: to } = await read(shard, from, end);
        const block = { table, shard, from, to, ...timesIn(groups), bytes: sizeOf(groups) };
        if (overlaps(block, table.pinned)) await this.#insert(block, groups);
        this.#append(blocks, block);
        from = to;
      }
    }
  }

  /** Forgets what has expired. A shard that has become shorter is another topic's, under the same name. */
  async #trim(table: Table, shard: number, begin: Cursor, end: Cursor): Promise<void> {
    const known = table.blocks[shard] ?? [];
    const isOther = (known.at(-1)?.to ?? 0) > end;
    await this.#evict(known.filter(({ from }) => isOther || from < begin));
    const left = isOther ? [] : known.filter(({ to }) => to > begin);
    if (left[0]) left[0].from = Math.max(left[0].from, begin);
    table.blocks[shard] = left;
  }

  /** Joins small blocks, since each query of a growing shard adds one. */
  #append(blocks: Block[], block: Block): void {
    const last = blocks.at(-1);
    const fullBytes = Math.min(this.#mostBytes / BLOCKS_IN_CACHE, MOST_BLOCK_BYTES);
    if (!last || last.bytes + block.bytes > fullBytes || this.#held.has(last) !== this.#held.has(block)) {
      blocks.push(block);
      return;
    }
    this.#held.delete(block);
    last.to = block.to;
    last.bytes += block.bytes;
    last.earliest = Math.min(last.earliest, block.earliest);
    last.latest = Math.max(last.latest, block.latest);
  }

  async #insert(block: Block, groups: readonly StoredGroup[]): Promise<void> {
    const { table, shard } = block;
    const placed = groups.map((group) => ({
      ...encodeGroup(group),
      shard,
      cursor: group.cursor,
      receiveTime: group.receiveTime,
    }));
    // One at a time, so that two queries do not count on the same room.
    await this.#mutex.runExclusive('room', async () => {
      await this.#evict(this.#roomFor(block));
      if (placed.length > 0) await this.#owner.change((writer) => writer.commit([insertGroups(table.id, placed)]));
      this.#held.add(block);
      this.#heldBytes += block.bytes;
    });
  }

  /** The blocks that must go. */
  #roomFor(block: Block): Block[] {
    let excess = this.#heldBytes + block.bytes - this.#mostBytes;
    let isShared = false;
    const doomed: Block[] = [];
    for (const held of this.#held) {
      if (excess <= 0) break;
      if (overlaps(held, held.table.pinned)) {
        isShared ||= held.table !== block.table;
      } else {
        doomed.push(held);
        excess -= held.bytes;
      }
    }
    if (excess <= 0) return doomed;
    if (isShared) throw new StoreError('busy', "Other queries are filling this node's cache. Try again shortly.");
    throw new StoreError(
      'invalid',
      `The time range has more events than this node's cache of ${this.#mostBytes / 2 ** 20} MB holds. Narrow it.`,
    );
  }

  async #evict(blocks: readonly Block[]): Promise<void> {
    const doomed = blocks.filter((block) => this.#held.delete(block));
    if (doomed.length === 0) return;
    const bytes = doomed.reduce((sum, block) => sum + block.bytes, 0);
    this.#heldBytes -= bytes;
    const deletions = doomed.map(
      ({ table, shard, from, to }) =>
        `DELETE FROM ${eventsTable(table.id)} WHERE shard = ${shard} AND cursor >= ${from} AND cursor < ${to}`,
    );
    try {
      await this.#owner.change((writer) => writer.commit(deletions));
    } catch (error) {
      // They are still there, and would be counted twice if they were loaded again.
      for (const block of doomed) this.#held.add(block);
      this.#heldBytes += bytes;
      throw error;
    }
  }
}

function timesIn(groups: readonly StoredGroup[]) {
  let [earliest, latest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { logs } of groups) {
    for (const { time } of logs) {
      earliest = Math.min(earliest, time);
      latest = Math.max(latest, time);
    }
  }
  return { earliest, latest };
}

const ROW_BYTES = 32;

function sizeOf(groups: readonly StoredGroup[]): number {
  let bytes = 0;
  for (const { topic, source, tags, logs } of groups) {
    bytes += logs.length * (ROW_BYTES + topic.length + source.length + tags.join().length);
    for (const { names, values } of logs)
      for (let at = 0; at < names.length; at++) bytes += (names[at] as string).length + (values[at] as string).length;
  }
  return bytes;
}

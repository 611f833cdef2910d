import type { ZodType } from 'zod';
import { StoreError } from '../errors.ts';
import { safeParseRecord } from '../parse-record.ts';
import { noLogstore, noProject, noShard } from '../refusals.ts';
import { createDamagedCheckpoint, logstoreRefSchema, logstoreSchema, projectSchema } from '../schemas.ts';
import type { Cursor, Logstore, LogstoreRef, Project, SavedCheckpoint, ShardRef } from '../types.ts';
import type { Connection } from './connection.ts';
import { checkpointSchema, type Expired, eventsTable, expiredSchema, keys } from './format.ts';

export interface ProjectState {
  project: Project;
  logstores: Map<string, LogstoreState>;
  /** As JSON. */
  records: Map<string, string>;
}

export interface LogstoreState extends Expired {
  id: string;
  logstore: Logstore;
  /** By record key. */
  checkpoints: Map<string, SavedCheckpoint>;
  /** The shard that takes the next write without a key. */
  turn: number;
}

export function emptyLogstore(id: string, logstore: Logstore): LogstoreState {
  return { id, logstore, ends: logstore.shards.map(() => 0), receiveTime: 0, checkpoints: new Map(), turn: 0 };
}

const formatName = ({ project, logstore }: LogstoreRef) => `${project}/${logstore}`;

/** Gives undefined, which no schema accepts, for text that is not JSON. */
export function parseStoredJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** All that is committed, except the events themselves. It is changed only after a commit. */
export class Contents {
  readonly projects = new Map<string, ProjectState>();
  /** One for each damaged record of the catalog. What it describes fails with that error, and the rest works. */
  readonly errors: StoreError[] = [];
  /** By `<project>` or `<project>/<logstore>`. */
  readonly #errorsByName = new Map<string, StoreError>();

  static async load(connection: Connection): Promise<Contents> {
    const contents = new Contents();
    const byId = new Map<string, LogstoreState>();
    // In this order a record comes after the one that it belongs to.
    const records = await connection.rows<[string, string]>(
      "SELECT key, value FROM records ORDER BY starts_with(key, 'logstore/'), key",
    );
    for (const [key, json] of records) contents.#loadRecord(key, json, byId);
    for (const state of byId.values()) {
      contents.projects.get(state.logstore.project)?.logstores.set(state.logstore.logstore, state);
      const newest = await connection.rows<[number, bigint, bigint]>(
        `SELECT shard, max(cursor), max(receive_time) FROM ${eventsTable(state.id)} GROUP BY shard`,
      );
      for (const [shard, cursor, receiveTime] of newest) {
        state.ends[shard] = Number(cursor) + 1;
        state.receiveTime = Math.max(state.receiveTime, Number(receiveTime));
      }
    }
    return contents;
  }

  #loadRecord(key: string, json: string, logstoresById: Map<string, LogstoreState>): void {
    const [kind, id = '', part, shard, ...consumer] = key.split('/');
    if (kind === 'record') {
      this.projects.get(id)?.records.set(key.slice(keys.record(id, '').length), json);
      return;
    }
    const value = parseStoredJson(json);
    const state = logstoresById.get(id);
    if (kind === 'project') {
      const project = this.#parse(projectSchema, key, value, id);
      if (project) this.projects.set(id, { project, logstores: new Map(), records: new Map() });
    } else if (part === undefined) {
      const ref = logstoreRefSchema.safeParse(value).data;
      const logstore = this.#parse(logstoreSchema, key, value, ref ? formatName(ref) : key);
      if (logstore) logstoresById.set(id, emptyLogstore(id, logstore));
    } else if (state && part === 'expired') {
      const expired = this.#parse(expiredSchema, key, value, formatName(state.logstore));
      // Without it, cursors could be used a second time.
      if (expired) Object.assign(state, expired);
      else logstoresById.delete(id);
    } else if (state && part === 'checkpoint') {
      const { project, logstore } = state.logstore;
      const saved = safeParseRecord(checkpointSchema, key, value);
      const ref = { project, logstore, shard: Number(shard), consumer: consumer.join('/') };
      state.checkpoints.set(key, saved instanceof StoreError ? createDamagedCheckpoint(ref, saved) : saved);
    }
  }

  #parse<T>(schema: ZodType<T>, key: string, value: unknown, name: string): T | undefined {
    const result = safeParseRecord(schema, key, value);
    if (!(result instanceof StoreError)) return result;
    this.errors.push(result);
    this.#errorsByName.set(name, result);
    return undefined;
  }

  /** Throws if the record of this project or logstore is damaged, so that its name is not taken for unused. */
  assertUndamaged(ref: string | LogstoreRef): void {
    const error = this.#errorsByName.get(typeof ref === 'string' ? ref : formatName(ref));
    if (error) throw error;
  }

  project(name: string): ProjectState {
    const found = this.projects.get(name);
    if (found) return found;
    this.assertUndamaged(name);
    throw noProject(name);
  }

  logstore(ref: LogstoreRef): LogstoreState {
    const found = this.project(ref.project).logstores.get(ref.logstore);
    if (found) return found;
    this.assertUndamaged(ref);
    throw noLogstore(ref);
  }

  shard(ref: ShardRef): { state: LogstoreState; end: Cursor } {
    const state = this.logstore(ref);
    const end = state.ends[ref.shard];
    if (end === undefined) throw noShard(ref);
    return { state, end };
  }

  logstores(): LogstoreState[] {
    return [...this.projects.values()].flatMap(({ logstores }) => [...logstores.values()]);
  }
}

import { rmSync, statSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import type { DuckDBInstance } from '@duckdb/node-api';
import { closedError } from '../refusals.ts';
import { Connection, type Gate } from './connection.ts';
import { isNotADatabase } from './failures.ts';
import { STORAGE_VERSION } from './format.ts';
import { duckdb } from './library.ts';

export const DATABASE_OPTIONS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  storage_compatibility_version: STORAGE_VERSION,
  memory_limit: '2GiB',
  max_temp_directory_size: '8GiB',
  // The store compacts between commits. Left to DuckDB, a failure to compact fails a commit that is already durable.
  checkpoint_threshold: '1TB',
};

const LOCK_DOWN = `
  SET GLOBAL TimeZone = 'UTC';
  SET GLOBAL Calendar = 'gregorian';
  SET enable_external_access = false;
  SET lock_configuration = true`;

/** DuckDB writes this much before a file holds anything. */
const HEADER_BYTES = 3 * 4096;

const logOf = (file: string) => `${file}.wal`;
const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** One opening of the file. */
export class Database {
  /** DuckDB has given up, and the file must be opened again. */
  broken = false;
  readonly #file: string;
  readonly #instance: DuckDBInstance;
  readonly #connections = new Set<Connection>();
  readonly #connecting = new Set<Promise<unknown>>();
  #closed = false;

  private constructor(file: string, instance: DuckDBInstance) {
    this.#file = file;
    this.#instance = instance;
  }

  static async open(file: string): Promise<Database> {
    const instance = await duckdb.DuckDBInstance.create(file, DATABASE_OPTIONS).catch((error: unknown) => {
      // A first start was cut short, by a kill or a full disk.
      if (!isNotADatabase(error) || sizeOf(file) >= HEADER_BYTES) throw error;
      rmSync(file);
      return duckdb.DuckDBInstance.create(file, DATABASE_OPTIONS);
    });
    // A copy from a backup may be open to all. There may be no log yet, and some file systems have no modes.
    await Promise.allSettled([file, logOf(file)].map((each) => chmod(each, 0o600)));
    const database = new Database(file, instance);
    await database.using((connection) => connection.run(LOCK_DOWN));
    return database;
  }

  /** The size of the write-ahead log, which compacting empties. */
  get logBytes(): number {
    return sizeOf(logOf(this.#file));
  }

  async connect(gate?: Gate): Promise<Connection> {
    if (this.#closed) throw closedError();
    const connecting = this.#instance.connect().then((raw) => {
      const connection: Connection = new Connection(raw, {
        gate,
        onFatal: () => {
          this.broken = true;
        },
        onClose: () => this.#connections.delete(connection),
      });
      this.#connections.add(connection);
      return connection;
    });
    this.#connecting.add(connecting);
    return connecting.finally(() => this.#connecting.delete(connecting));
  }

  async using<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.connect();
    return work(connection).finally(() => connection.close());
  }

  /** The file is let go only when its last connection is. */
  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await Promise.allSettled(this.#connecting);
    await Promise.all(Array.from(this.#connections, (connection) => connection.close()));
    this.#instance.closeSync();
  }
}

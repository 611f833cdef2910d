import { randomUUID } from 'node:crypto';
import { NAME_END, PAIR_START, unpack } from '../packed.ts';
import { sqlText } from '../relation.ts';
import type { QuerySession, Settings, TimeRange } from '../types.ts';
import type { Connection, Gate } from './connection.ts';
import type { Database } from './database.ts';

/** A running statement holds one of Node's four pool threads, and writes need one. */
const MAX_RUNNING = 3;

export function queryGate(): Gate {
  const waiting = new Set<() => void>();
  let running = 0;
  return async (statement, signal) => {
    while (running >= MAX_RUNNING) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          waiting.delete(wake);
          signal.removeEventListener('abort', wake);
          resolve();
        };
        waiting.add(wake);
        signal.addEventListener('abort', wake);
      });
      signal.throwIfAborted();
    }
    running++;
    try {
      return await statement();
    } finally {
      running--;
      for (const wake of [...waiting]) wake();
    }
  };
}

async function runOrClose(connection: Connection, sql: string): Promise<void> {
  await connection.run(sql).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
}

export async function startSession(
  database: Database,
  gate: Gate,
  table: string,
  range: TimeRange,
  index: Settings | undefined,
): Promise<QuerySession> {
  const connection = await database.connect(gate);
  // A transaction takes its snapshot when it first reads.
  await runOrClose(connection, `BEGIN TRANSACTION READ ONLY; FROM ${table} LIMIT 0`);
  const inRange = `time >= ${range.from} AND time < ${range.to}`;
  return createSession(connection, `store.main.${table}`, inRange, index);
}

function createSession(
  connection: Connection,
  table: string,
  condition: string,
  index: Settings | undefined,
): QuerySession {
  const rows = `FROM ${table} WHERE ${condition}`;

  /** A query scans its events several times, so `conditionSql` is evaluated here, once for each distinct set of tags. */
  async function filterByTags(conditionSql: string): Promise<QuerySession> {
    const excluded = `excluded_${randomUUID().replaceAll('-', '')}`;
    await runOrClose(
      connection,
      `CREATE TEMP TABLE ${excluded} AS
      FROM (SELECT tags AS __tags__ ${rows} GROUP BY tags) WHERE (${conditionSql}) IS NOT TRUE`,
    );
    const isIncluded = `NOT EXISTS (FROM ${excluded} WHERE __tags__ = tags)`;
    return createSession(connection, table, `${condition} AND ${isIncluded}`, index);
  }

  async function namesIn(column: 'names' | 'tags'): Promise<string[]> {
    const found = await connection.rows<[string]>(`
      WITH lists AS (
        SELECT string_split(${column}, ${sqlText(PAIR_START)})[2:] AS pairs, min(rowid) AS first
        ${rows} AND ${column} <> '' GROUP BY ${column}
      )
      SELECT split_part(pair, ${sqlText(NAME_END)}, 1) AS name
      FROM (SELECT unnest(pairs) AS pair, generate_subscripts(pairs, 1) AS place, first FROM lists)
      GROUP BY name ORDER BY min([first, place])`);
    return unpack(found.map(([name]) => PAIR_START + name + NAME_END).join('')).names;
  }

  return {
    connection,
    index,
    relation: `SELECT time AS __time__, nanos AS __time_ns_part__, topic AS __topic__, source AS __source__,
      receive_time AS __receive_time__, shard AS __shard__, cursor AS __cursor__, position AS __position__,
      fields AS __fields__, tags AS __tags__ ${rows}`,
    names: async () => ({ fields: await namesIn('names'), tags: await namesIn('tags') }),
    filterByTags,
    close: () => connection.close(),
  };
}

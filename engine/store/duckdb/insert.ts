import type { DuckDBType, DuckDBValue } from '@duckdb/node-api';
import { LOG_END } from '../packed-logs.ts';
import { sqlText } from '../relation.ts';
import type { Cursor } from '../types.ts';
import type { EncodedGroup } from './encode.ts';
import { eventsTable } from './format.ts';
import { duckdb } from './library.ts';
import type { Statement } from './writer.ts';

const { BIGINT, BLOB, blobValue, LIST, listValue, VARCHAR } = duckdb;

export interface PlacedGroup extends EncodedGroup {
  shard: number;
  cursor: Cursor;
  receiveTime: number;
}

/** Each goes to DuckDB as a list, with an item for each group. */
const PARAMETERS: [name: string, type: DuckDBType, of: (group: PlacedGroup) => DuckDBValue][] = [
  ['shard', BIGINT, ({ shard }) => BigInt(shard)],
  ['cursor', BIGINT, ({ cursor }) => BigInt(cursor)],
  ['receive_time', BIGINT, ({ receiveTime }) => BigInt(receiveTime)],
  ['topic', VARCHAR, ({ topic }) => topic],
  ['source', VARCHAR, ({ source }) => source],
  ['tags', VARCHAR, ({ tags }) => tags],
  ['group_bytes', BIGINT, ({ bytes }) => BigInt(bytes)],
  ['times', VARCHAR, ({ times }) => times],
  ['nanos', VARCHAR, ({ nanos }) => nanos],
  ['names', VARCHAR, ({ names }) => names],
  ['fields', BLOB, ({ fields }) => blobValue(fields)],
];

/** DuckDB copies a statement's parameters several times, so a statement takes no more groups once it holds this much. */
const FULL_STATEMENT_BYTES = 8 * 2 ** 20;

export function* createInserts(id: string, groups: readonly PlacedGroup[]): Generator<Statement> {
  let [firstIndex, byteCount] = [0, 0];
  for (const [index, group] of groups.entries()) {
    byteCount += group.bytes;
    if (byteCount < FULL_STATEMENT_BYTES && index < groups.length - 1) continue;
    yield insertGroups(id, groups.slice(firstIndex, index + 1));
    [firstIndex, byteCount] = [index + 1, 0];
  }
}

export function insertGroups(id: string, groups: readonly PlacedGroup[]): Statement {
  const sql = `INSERT INTO ${eventsTable(id)}
    SELECT shard, cursor, receive_time, topic, source, tags, group_bytes,
      generate_subscripts(string_split(times, ','), 1) - 1,
      unnest(string_split(times, ','))::BIGINT,
      nullif(unnest(string_split(nanos, ',')), '')::BIGINT,
      nullif(unnest(string_split(names, ${sqlText(LOG_END)})), ''),
      unnest(string_split(decode(fields), ${sqlText(LOG_END)}))
    FROM (SELECT ${PARAMETERS.map(([name], at) => `unnest($${at + 1}) AS ${name}`).join(', ')})`;
  return [sql, PARAMETERS.map(([, , of]) => listValue(groups.map(of))), PARAMETERS.map(([, type]) => LIST(type))];
}

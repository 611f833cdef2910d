import type { KafkaSettings } from './kafka/settings.ts';
import { hideReplacedRows } from './replaced-rows.ts';
import type { ClusterStore, Store, StoreOptions } from './types.ts';

export { StoreError, type StoreErrorCode } from './errors.ts';
export type { KafkaSettings } from './kafka/settings.ts';
export { unpack } from './packed.ts';
export { fieldSql, sqlText, tagSql } from './relation.ts';
export type * from './types.ts';

/** Opens the embedded store in a folder, making it if need be. Only this loads DuckDB. Call it on the main thread. */
export async function openStore(folder: string, options: StoreOptions = {}): Promise<Store> {
  const { openDuckDbStore } = await import('./duckdb/store.ts');
  return hideReplacedRows(await openDuckDbStore(folder, options));
}

/** Joins the cluster on a Kafka. The folder takes only a cache. Only this loads Kafka's client. */
export async function openCluster(
  folder: string,
  settings: KafkaSettings,
  options: StoreOptions = {},
): Promise<ClusterStore> {
  const { openKafkaStore } = await import('./kafka/store.ts');
  return hideReplacedRows(await openKafkaStore(folder, settings, options));
}

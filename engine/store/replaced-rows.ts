import { RecordCache } from './record-cache.ts';
import { sqlText, tagSql } from './relation.ts';
import {
  findTag,
  getReplacementPrefix,
  INSTANCE_TAG,
  markConsumed,
  parseReplacement,
  REVISION_TAG,
  type Replacement,
} from './replacements.ts';
import type { LogStore, LogstoreRef, Store, TimeRange } from './types.ts';

/** By instance id. */
type Replacements = ReadonlyMap<string, Replacement>;

/** One constant, which DuckDB parses much faster than a list of thousands. */
const listSql = (items: readonly string[]) => `(SELECT unnest(string_split(${sqlText(items.join())}, ',')))`;

/**
 * Selects the rows that count, or is undefined if all do. `before` was read before the session's snapshot, so the
 * snapshot has all rows of its revisions. `after` was read after it, so it has every instance with a revised row.
 */
function createConditionSql(before: Replacements, after: Replacements, range: TimeRange): string | undefined {
  const instanceIds = [...after]
    .filter(
      ([, { logTimes, hasUnknownRows }]) => hasUnknownRows || (logTimes.from < range.to && range.from < logTimes.to),
    )
    .map(([instanceId]) => instanceId);
  if (instanceIds.length === 0) return undefined;
  const current = instanceIds.map((instanceId) => `${instanceId}/${before.get(instanceId)?.revision ?? 0}`);
  const instanceSql = `coalesce(${tagSql(INSTANCE_TAG)}, '')`;
  return `${instanceSql} NOT IN ${listSql(instanceIds)}
    OR ${instanceSql} || '/' || coalesce(${tagSql(REVISION_TAG)}, '0') IN ${listSql(current)}`;
}

/** Makes the queries and reads of either back end leave out replaced rows. `replacements.ts` explains the records. */
export function hideReplacedRows<S extends Store>(store: S): S {
  const { logs, records } = store;
  const cache = new RecordCache<Replacements>(
    records,
    (stored) =>
      new Map(stored.map(({ key, value }) => [key.slice(key.lastIndexOf('/') + 1), parseReplacement(key, value)])),
  );
  const getCached = ({ project, logstore }: LogstoreRef) => cache.getValue(project, getReplacementPrefix(logstore));

  async function getCurrent(ref: LogstoreRef): Promise<Replacements> {
    if (store.work.isShared) await records.get({ project: ref.project, key: getReplacementPrefix(ref.logstore) });
    return getCached(ref);
  }

  const openQuery: LogStore['openQuery'] = async (ref, range) => {
    for (let isRetry = false; ; isRetry = true) {
      const before = await getCached(ref);
      const session = await logs.openQuery(ref, range);
      const after = await getCurrent(ref).catch(async (error: unknown) => {
        await session.close();
        throw error;
      });
      if (after === before || isRetry) {
        const conditionSql = createConditionSql(before, after, range);
        return conditionSql === undefined ? session : session.filterByTags(conditionSql);
      }
      // `before` may predate a replacement that the caller already knows of.
      await session.close();
    }
  };

  const read: LogStore['read'] = async (shard, from, limits) => {
    for (let cursor = from; ;) {
      const page = await logs.read(shard, cursor, limits);
      if (limits.isScan || page.groups.every((group) => findTag(group, INSTANCE_TAG) === undefined)) return page;
      const replacements = await getCurrent(shard);
      // A higher revision is kept: it is about to be selected, and the reader would not come back for it.
      const groups = page.groups.filter((group) => {
        const replacement = replacements.get(findTag(group, INSTANCE_TAG) ?? '');
        return !replacement || Number(findTag(group, REVISION_TAG) ?? 0) >= replacement.revision;
      });
      const instanceIds = groups.flatMap((group) => findTag(group, INSTANCE_TAG) ?? []);
      // A store whose disk is full must stay readable.
      await markConsumed(records, shard, instanceIds).catch(() => {});
      if (groups.length > 0 || page.next >= (limits.end ?? Infinity)) return { ...page, groups };
      cursor = page.next;
    }
  };

  return { ...store, logs: { ...logs, openQuery, read } };
}

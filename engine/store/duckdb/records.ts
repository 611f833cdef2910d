import { type EncodedRecord, encodeRecord } from '../rules.ts';
import { toSettings } from '../schemas.ts';
import type { LogStore, RecordRef, Records, Settings } from '../types.ts';
import { type Contents, parseStoredJson } from './contents.ts';
import { keys } from './format.ts';
import type { Owner } from './owner.ts';
import { deleteRecord, putRecords, type Writer } from './writer.ts';

export function recordStatements(records: readonly EncodedRecord[]): string[] {
  const newest = [...new Map(records.map(({ project, key, json }) => [keys.record(project, key), json]))];
  const kept = newest.flatMap(([key, json]) => (json === null ? [] : [[key, JSON.parse(json)] as const]));
  const deletions = newest.flatMap(([key, json]) => (json === null ? deleteRecord(key) : []));
  return kept.length > 0 ? [putRecords(kept), ...deletions] : deletions;
}

/** For after the commit. */
export function enterRecords({ contents }: Writer, records: readonly EncodedRecord[], owner: Owner): void {
  for (const { project, key, json } of records) {
    if (json === null) contents.project(project).records.delete(key);
    else contents.project(project).records.set(key, json);
  }
  for (const { project, key } of records) owner.news.emit('record', { project, key });
}

function find(contents: Contents, { project, key }: RecordRef): Settings | undefined {
  const json = contents.project(project).records.get(key);
  return json === undefined ? undefined : toSettings(parseStoredJson(json));
}

export function createRecords(owner: Owner, logs: LogStore): Records {
  return {
    get: (ref) => owner.look(({ contents }) => find(contents, ref)),

    list: (project, prefix) =>
      owner.look(({ contents }) =>
        [...contents.project(project).records.keys()]
          .filter((key) => key.startsWith(prefix))
          .sort()
          .map((key) => ({ key, value: find(contents, { project, key }) as Settings })),
      ),

    put: (changes) => logs.append([], [], changes),

    async update(ref, change) {
      // The owner would report what `change` throws as a failure of the store.
      const refusal = await owner.change(async (writer) => {
        const old = find(writer.contents, ref);
        let record: EncodedRecord;
        try {
          record = encodeRecord({ ...ref, value: change(old) });
        } catch (error) {
          return { error };
        }
        await writer.commit(recordStatements([record]));
        enterRecords(writer, [record], owner);
        return undefined;
      });
      if (refusal) throw refusal.error;
    },

    watch(listener) {
      owner.news.on('record', listener);
      return () => owner.news.off('record', listener);
    },
  };
}

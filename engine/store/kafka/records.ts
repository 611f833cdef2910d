import { z } from 'zod';
import { type EncodedRecord, encodeRecord } from '../rules.ts';
import { toSettings } from '../schemas.ts';
import type { LogStore, RecordRef, Records } from '../types.ts';
import type { EntryRef } from './entries.ts';
import { scopes, storedProjectSchema, storedRecordSchema } from './format.ts';
import type { ClusterNode } from './node.ts';

const entryOf = (node: ClusterNode, { project, key }: RecordRef) => ({
  scope: scopes.records(node.project(project)),
  name: key,
});

/** Throws if the record's project is missing, and otherwise gives what stores the record. */
export function prepareRecord(node: ClusterNode, record: EncodedRecord): () => Promise<void> {
  const entry = entryOf(node, record);
  return () => node.replica.update(entry, storedRecordSchema, () => record.json);
}

export function createRecords(node: ClusterNode, logs: LogStore): Records {
  const { replica } = node;
  const { entries } = replica;

  function recordsChangedBy({ scope, name }: EntryRef, before: string | undefined): RecordRef[] {
    const [kind, project = ''] = scope.split('/');
    if (kind === 'records') return [{ project, key: name }];
    if (scope !== scopes.projects || before === undefined) return [];
    const old = storedProjectSchema.safeParse(JSON.parse(before)).data;
    if (!old || entries.get({ scope, name }, storedRecordSchema)?.id === old.id) return [];
    return entries.list(scopes.records(old), storedRecordSchema).map(([key]) => ({ project: name, key }));
  }

  return {
    get: (ref) => node.look(() => entries.get(entryOf(node, ref), storedRecordSchema)),

    list: (project, prefix) =>
      node.look(() =>
        entries
          .list(scopes.records(node.project(project)), z.unknown(), prefix)
          .map(([key, value]) => ({ key, value: toSettings(value) })),
      ),

    put: (changes) => logs.append([], [], changes),

    update: (ref, change) =>
      node.change(() =>
        replica.update(
          entryOf(node, ref),
          storedRecordSchema,
          (old) => encodeRecord({ ...ref, value: change(old) }).json,
        ),
      ),

    watch(listener) {
      const tell = (entry: EntryRef, before: string | undefined) => {
        for (const ref of recordsChangedBy(entry, before)) listener(ref);
      };
      replica.news.on('change', tell);
      return () => replica.news.off('change', tell);
    },
  };
}

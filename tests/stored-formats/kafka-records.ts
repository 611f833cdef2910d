import type { NewRecord } from '../../engine/store/kafka/client/batches.ts';
import { readFixtureJson } from './fixture-files.ts';

/** The topics of a catalog fixture, with each partition's records in offset order, from 0. */
export function readFixtureTopics(fixture: string): { name: string; config: object; partitions: NewRecord[][] }[] {
  const toRecord = ({ key, value, marks }) => ({
    key: key === undefined ? undefined : Buffer.from(key),
    value: value === null ? null : Buffer.from(value),
    marks,
  });
  return readFixtureJson(fixture, 'topics.json').map((topic) => ({
    ...topic,
    partitions: topic.partitions.map((records) => records.map(toRecord)),
  }));
}

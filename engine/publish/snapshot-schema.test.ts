import { globSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { snapshotSchema } from './snapshot-schema.ts';

const storedSnapshots = globSync('tests/stored-formats/fixtures/home-*/published/*.json').flatMap((file) => {
  const { bases, latest, replaced } = JSON.parse(readFileSync(file, 'utf8'));
  return [...Object.values(bases), ...replaced, latest];
});

it('reads every snapshot of an earlier release whole', () => {
  expect(storedSnapshots.length).toBeGreaterThan(0);
  expect(storedSnapshots.map((snapshot) => snapshotSchema.parse(snapshot))).toEqual(storedSnapshots);
});

it('refuses a snapshot whose definition has no source', () => {
  const [{ job, definition }] = storedSnapshots;
  expect(snapshotSchema.safeParse({ job, definition: { ...definition, source: undefined } }).success).toBe(false);
});

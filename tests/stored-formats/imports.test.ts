import { realpathSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { follow, parseBatch } from '../../engine/input/index.ts';
import type { Fields } from '../../engine/runtime/event.ts';
import { ImportCheckpoints } from '../../engine/workspace/import-checkpoints.ts';
import { folderWith } from '../support/cli.ts';
import { restoreFixture } from './fixture-files.ts';

/** The contents of `app.csv` when `sluice import web/app --follow app.csv` saved the fixture. */
const IMPORTED_TEXT = 'id,name\n1,ann\n2,bo\n3,c';

it('imports-1 resumes a followed import at its incomplete row', async () => {
  const directory = realpathSync(folderWith({ 'app.csv': `${IMPORTED_TEXT}y\n4,di\n` }));
  const file = path.join(directory, 'app.csv');
  vi.stubEnv('SLUICE_HOME', restoreFixture('imports-1', folderWith(), directory));
  onTestFinished(() => void vi.unstubAllEnvs());
  const checkpoints = await new ImportCheckpoints('local', { project: 'web', logstore: 'app' }).load();
  const encodedText = Buffer.from(IMPORTED_TEXT).toString('base64');
  expect(checkpoints).toEqual([
    {
      path: file,
      startedAt: 1799413778691,
      rotatedUntil: 0,
      files: [
        {
          identity: '65024:10291403',
          offset: IMPORTED_TEXT.length,
          pendingLineCount: 1,
          firstBytes: encodedText,
          lastBytes: encodedText,
          modifiedAt: 1799413777140.8872,
        },
      ],
    },
  ]);

  const controller = new AbortController();
  const events: Fields[] = [];
  for await (const batch of follow([file], { from: 'start', checkpoints }, controller.signal)) {
    events.push(...parseBatch(batch).events.map((event) => event.toFields()));
    if (events.length >= 2) controller.abort();
  }
  expect(events).toEqual([
    { id: '3', name: 'cy' },
    { id: '4', name: 'di' },
  ]);
});

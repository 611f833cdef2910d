// Usage: node tests/stored-formats/generate/main.ts CHECKOUT FIXTURE
// Makes the fixture store-N, catalog-N or home-N by running the built Sluice in the directory CHECKOUT.

import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { getFixturePath } from '../fixture-files.ts';
import { generateHome } from './home.ts';
import { createRelease } from './release.ts';
import { generateCatalog, generateStore } from './services.ts';

const GENERATORS = { store: generateStore, catalog: generateCatalog, home: generateHome };

const [checkout, fixture = ''] = process.argv.slice(2);
const format = /^(store|catalog|home)-\d+$/.exec(fixture)?.[1];
if (!format) throw new Error(`FIXTURE is "${fixture}"; expected store-N, catalog-N or home-N.`);
if (existsSync(getFixturePath(fixture))) throw new Error(`The fixture ${fixture} exists, and is never regenerated.`);

const directory = realpathSync(mkdtempSync(path.join(tmpdir(), 'sluice-fixture-')));
try {
  await GENERATORS[format](
    createRelease(checkout, path.join(directory, 'home')),
    fixture,
    path.join(directory, 'work'),
  );
} finally {
  rmSync(directory, { recursive: true, force: true });
}

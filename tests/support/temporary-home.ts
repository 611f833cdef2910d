import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

// A service creates its encryption key in SLUICE_HOME, so each test file gets one that is not the developer's.
const home = mkdtempSync(path.join(tmpdir(), 'sluice-home-'));
process.env.SLUICE_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));

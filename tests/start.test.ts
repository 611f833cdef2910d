import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';

it.runIf(process.platform === 'linux').each([
  ['there is no display', '', undefined],
  ['its binary could not be fetched', ':9', undefined],
  ['it ended with status 3', ':9', '#!/bin/sh\nexit 3'],
])('npm start serves the IDE to a browser when %s', async (reason, display, binary) => {
  const home = mkdtempSync(path.join(tmpdir(), 'sluice-'));
  if (binary) writeFileSync(path.join(home, 'electron'), binary, { mode: 0o755 });
  const env = { SLUICE_HOME: home, DISPLAY: display, ELECTRON_OVERRIDE_DIST_PATH: home };
  const start = spawn(process.execPath, ['build/start.ts', '--no-open'], { env });
  onTestFinished(() => {
    start.kill();
    rmSync(home, { recursive: true, force: true });
  });

  const firstLines = [start.stderr, start.stdout].map((output) => once(createInterface(output), 'line'));
  const [[said], [url]] = await Promise.all(firstLines);
  expect(said).toBe(`Electron cannot start (${reason}), so the IDE is served to a browser.`);
  expect(await (await fetch(url)).text()).toContain('<title>Sluice</title>');
  start.kill();
  expect(await once(start, 'exit')).toEqual([0, null]);
});

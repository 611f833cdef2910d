import { existsSync } from 'node:fs';
import path from 'node:path';
import { defineConfig } from '@playwright/test';

/** In order of preference. The headless shell opens a page with much less CPU time than the whole browser. */
const BROWSER_NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const searchPath = (process.env.PATH ?? '').split(path.delimiter);

/** Undefined leaves Playwright to use its own download. */
const executablePath =
  process.env.CHROMIUM_PATH ??
  BROWSER_NAMES.flatMap((name) => searchPath.map((directory) => path.join(directory, name))).find((file) =>
    existsSync(file),
  );

// Playwright sets FORCE_COLOR for its workers. With both set, each Node program that a test starts prints a warning.
delete process.env.NO_COLOR;

export default defineConfig({
  testDir: 'tests/browser',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  reporter: 'list',
  projects: [
    { name: 'ide', testMatch: '*.spec.ts' },
    { name: 'desktop', workers: 1, testDir: 'tests/desktop', testMatch: '*.spec.ts' },
    { name: 'package', workers: 1, testDir: 'tests/package', testMatch: '*.spec.ts', timeout: 600_000 },
    { name: 'bench', workers: 1, testDir: 'bench', testMatch: 'ide*.ts', timeout: 900_000 },
    { name: 'screenshot', testMatch: 'screenshot.ts', use: { deviceScaleFactor: 1.5 } },
  ],
  use: {
    viewport: { width: 1366, height: 768 },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath,
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{app,engine,renderer,tests}/**/*.test.{ts,tsx}'],
    exclude: ['tests/python/**', 'tests/nginx/**', 'tests/logrotate/**', 'tests/cluster/**', 'tests/live/**'],
    setupFiles: ['tests/support/seed.ts', 'tests/support/temporary-home.ts', 'tests/support/electron-crypto.ts'],
    maxWorkers: '100%',
    testTimeout: 60_000,
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/python/**/*.test.ts'],
    setupFiles: ['tests/support/seed.ts', 'tests/support/temporary-home.ts'],
    testTimeout: 180_000,
  },
});

import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Tests read the libs' sources; package.json's `imports` points the same names at the build.
  resolve: {
    alias: [
      { find: /^#(\w+)$/, replacement: fileURLToPath(new URL('libs/$1/src/index.ts', import.meta.url)) },
      { find: /^#(\w+)\/(.+)$/, replacement: fileURLToPath(new URL('libs/$1/src/$2.ts', import.meta.url)) },
    ],
  },
  test: {
    include: ['{apps,libs,test}/**/*.test.ts'],
    setupFiles: ['test/support/cache.ts', 'test/support/seed.ts'],
    // The default leaves a core free, which on two cores runs the files one by one, through all their waiting.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});

import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the page also works under a proxy's path.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    license: { fileName: 'assets/licenses.md' },
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});

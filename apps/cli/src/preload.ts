import { createRequire } from 'node:module';

/** The work of the commands that scripts run many times, as their actions import it. */
const modules: Partial<Record<string, string>> = {
  translate: './translate/run.js',
  normalize: '#karum/files/normalize-file',
  select: '#karum/files/select-file',
  score: '#karum/files/evaluate',
};

/** `import` waits on a thread several times for each file, and `require` reads it at once. The import then finds it loaded. */
export function preload(command: string): void {
  const module = modules[command];
  if (module && process.features.require_module) createRequire(import.meta.url)(module);
}

import { createRequire } from 'node:module';
import type { Command } from 'commander';

/** What the commands that scripts run many times go on to import. */
const modules: Partial<Record<string, (flags: Record<string, unknown>) => string[]>> = {
  translate: ({ model, server }) => ['./translate/run.js', ...(model && !server ? ['#engine'] : [])],
  normalize: () => ['#karum/files/normalize-file'],
  select: () => ['#karum/files/select-file'],
  score: () => ['#karum/files/evaluate'],
};

/** `import` waits on a thread several times for each file, and `require` does not. The import then finds them loaded. */
export function preload(command: Command): void {
  if (!process.features.require_module) return;
  for (const module of modules[command.name()]?.(command.opts()) ?? []) createRequire(import.meta.url)(module);
}

import { createRequire } from 'node:module';
import type Koffi from 'koffi';

const require = createRequire(import.meta.url);

function takeFromModuleCache() {
  const modules = Object.entries(require.cache).filter(([path]) => /[\\/]koffi(-[\w-]+)?[\\/]/.test(path));
  for (const [path] of modules) delete require.cache[path];
  return Object.fromEntries(modules);
}

// Kernels and drivers need a larger stack than koffi gives a call, and its settings are fixed once it has loaded a
// library. So Karum loads an instance of its own, and leaves the program's, if it has one, as it is.
const programs = takeFromModuleCache();
export const koffi = require('koffi') as typeof Koffi;
takeFromModuleCache();
Object.assign(require.cache, programs);

koffi.config({ ...koffi.config(), sync_stack_size: 8 << 20, async_stack_size: 8 << 20 });

// Writes the tests' tiny checkpoints and adapters into a folder, for the Python scripts beside this one.
import { join } from 'node:path';
import { createViteServer } from 'vitest/node';

const [folder] = process.argv.slice(2);
const vite = await createViteServer({ configFile: 'vitest.config.ts', server: { middlewareMode: true, ws: false } });
const { tinyNames, tinyCheckpoint } = await vite.ssrLoadModule('/test/support/checkpoints.ts');
const { tinyAdapterNames, tinyAdapter } = await vite.ssrLoadModule('/test/support/adapters.ts');
for (const name of tinyNames) tinyCheckpoint(name, join(folder, name));
for (const name of tinyAdapterNames) tinyAdapter(name, join(folder, name));
await vite.close();

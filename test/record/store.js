// Writes test/fixtures/stores/NAME.json: every object of one finished and corrected job, and its rows as they read today.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createViteServer } from 'vitest/node';

const [name] = process.argv.slice(2);
if (!name) throw new Error('Name the fixture: node test/record/store.js VERSION');
const vite = await createViteServer({ configFile: 'vitest.config.ts', server: { middlewareMode: true, ws: false } });
const { rowsOf, run, submit } = await vite.ssrLoadModule('/test/support/jobs.ts');
const { correctSegment } = await vite.ssrLoadModule('#review');
const { openStore } = await vite.ssrLoadModule('#store');

const folder = mkdtempSync(join(tmpdir(), 'karum-record-'));
const store = await openStore(join(folder, 'store'));
const input = { path: join(folder, 'letters.csv'), name: 'letters.csv' };
writeFileSync(
  input.path,
  `id,text,translation,shelf
007,Send the tin.,SEND THE TIN.,A
007,,,A
1',The caravan left at dawn. Two donkeys were lame. Pay Aššur-idī first.,THE CARAVAN LEFT AT DAWN.,B
9,Send the tin.,SEND TIN.,C
`,
);
const id = await submit(store, input, {
  options: { segmentBytes: 32, keepColumns: true, referenceColumn: 'translation' },
});
await run(store, id);
await correctSegment(store, id, { position: 2, segment: 1 }, 'Two donkeys limped.');

const objects = {};
for await (const { key } of store.list('')) objects[key] = String(await store.get(key));
const fixture = { id, objects, rows: await rowsOf(store, id, { candidates: true }) };
// An earlier version's fixture is the test, so it is never written over.
writeFileSync(`test/fixtures/stores/${name}.json`, `${JSON.stringify(fixture, null, 1)}\n`, { flag: 'wx' });
rmSync(folder, { recursive: true });
await vite.close();

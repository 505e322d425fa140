// Writes test/fixtures/stores/NAME.json: every object of a job in each state, and its rows as they read today.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createViteServer } from 'vitest/node';

const [name] = process.argv.slice(2);
if (!name) throw new Error('Name the fixture: node test/record/store.js VERSION');
const vite = await createViteServer({ configFile: 'vitest.config.ts', server: { middlewareMode: true, ws: false } });
const { lines, rowsOf, run, submit } = await vite.ssrLoadModule('/test/support/jobs.ts');
const { StandIn } = await vite.ssrLoadModule('/test/support/stand-in.ts');
const { cancelJob, jobStatus, readyTasks, retryJob, runTask } = await vite.ssrLoadModule('#jobs');
const { correctSegment } = await vite.ssrLoadModule('#review');
const { openJobStore } = await vite.ssrLoadModule('#karum');

const folder = mkdtempSync(join(tmpdir(), 'karum-record-'));
const store = await openJobStore(join(folder, 'store'));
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

async function runSome(job, rounds, most) {
  for (let round = 0; round < rounds; round++) {
    const tasks = (await readyTasks(store, job, 9)).slice(0, most);
    for (const task of tasks) await runTask(store, task, { generator: async () => new StandIn() });
  }
}
const failing = () => new StandIn({ outcome: (source) => (source.includes('hard') ? { error: 'no' } : undefined) });
const ids = {
  finished: await submit(store, ['One. Two.', 'Three.']),
  retried: await submit(store, ['easy', 'hard']),
  failing: await submit(store, ['One row. Two sentences.', 'hard']),
  unplanned: await submit(store, ['Not begun.']),
  unfinished: await submit(store, lines(18, 'half')),
  cancelled: await submit(store, lines(18, 'stopped')),
  assembled: await submit(store, ['The wall fell. The gate stood.', 'All but the report.']),
};
await run(store, ids.finished);
for (const job of [ids.retried, ids.failing]) await run(store, job, failing());
await retryJob(store, ids.retried);
await run(store, ids.retried);
for (const job of [ids.unfinished, ids.cancelled]) await runSome(job, 3, 1);
await cancelJob(store, ids.cancelled);
await runSome(ids.assembled, 4, 9);
for (const job of [ids.assembled, ids.failing]) await correctSegment(store, job, { position: 0, segment: 0 }, 'Mine.');

const [objects, others] = [{}, {}];
for await (const { key } of store.list('')) objects[key] = String(await store.get(key));
for (const [what, job] of Object.entries(ids)) {
  others[what] = { id: job, state: (await jobStatus(store, job)).state, rows: await rowsOf(store, job) };
}
const fixture = { id, objects, rows: await rowsOf(store, id, { candidates: true }), others };
// An earlier version's fixture is the test, so it is never written over.
writeFileSync(`test/fixtures/stores/${name}.json`, `${JSON.stringify(fixture, null, 1)}\n`, { flag: 'wx' });
rmSync(folder, { recursive: true });
await vite.close();

// Jobs on stand-in models in a scratch folder, for the tests of jobs.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { encodeRecords } from '#corpus';
import { jobOptionsSchema } from '#schemas';
import { openResults, readRows } from '#review';
import { resolveSettings, runJob, submitJob } from '#translation';
import { openJobStore } from '#karum/kinds';
import { scratchFolder } from './checkpoints.js';
import { StandIn, standInModel } from './stand-in.js';

export const freshStore = () => openJobStore(scratchFolder());

export const lines = (count, word = 'line') => Array.from({ length: count }, (_, i) => `${word} number ${i}`);

export function fileOf(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Large enough for shards of 16 segments and windows of 512. */
export const largeModel = (name = 'large') => ({
  pinned: standInModel(name, 1e11),
  manifest: { id: name, prefix: '' },
});

export const settingsOf = (options = {}, models = [largeModel()]) =>
  resolveSettings(jobOptionsSchema.parse(options), models);

export async function submit(store, input, { options, models, ...submission } = {}) {
  return (await submitJob(store, { input, settings: settingsOf(options, models), ...submission })).job.id;
}

export const run = (store, id, generator = new StandIn(), options = {}) =>
  runJob(store, id, { openGenerator: async () => generator, ...options });

export const rowsOf = async (store, id, range) => (await Readable.from(readRows(store, id, range)).toArray()).flat();

export async function outputOf(store, id, format = 'jsonl', nBest?) {
  const { batches, layout } = await openResults(store, id, { format, nBest });
  return text(encodeRecords(batches, format, layout));
}

/** A whole job in a new store. */
export async function translated(input, { generator, ...submission } = {}) {
  const store = await freshStore();
  const id = await submit(store, input, submission);
  const report = await run(store, id, generator);
  return { store, id, report, rows: await rowsOf(store, id, { candidates: true }), output: await outputOf(store, id) };
}

/** A promise with its `resolve`, to hold a stand-in at a chosen point. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}

export const untilAborted = ({ signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve));

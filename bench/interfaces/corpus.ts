// A corpus of one size: its files, and a store with two finished jobs on it.
// A STAND-IN replaces the model in those jobs: its candidates are the reference with words left out.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openJobStore } from '#karum';
import { type Generator, jobOptionsSchema } from '#schemas';
import { resolveSettings, runJob, submitJob } from '#translation';
import { sentences, thinned } from '../compare/inputs.js';

export type Corpus = Awaited<ReturnType<typeof makeCorpus>>;

const drawsInPool = 4;

export async function writeLines(path: string, records: object[]): Promise<string> {
  await writeFile(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return path;
}

/** Both sides start with the row's number, so that no two rows are equal and their numbers still agree. */
async function rowsOf(count: number) {
  const known = await sentences('train');
  return Array.from({ length: count }, (_, i) => {
    const { source, reference = '' } = known[(i * 7919) % known.length];
    return { id: `t${i}`, source: `${i} ${thinned(source, i)}`, translation: `${i} ${thinned(reference, -i)}` };
  });
}

async function finishedJob(folder: string, input: string, references: string[], seed: number): Promise<string> {
  const drawsOf = (row: number) =>
    Array.from({ length: drawsInPool }, (_, i) => {
      const text = thinned(references[row], seed + row * drawsInPool + i);
      return { text, logProb: -1 - ((row + i) % 7), tokens: 10, from: 'stand-in' };
    });
  const standIn: Generator = {
    generate: async ({ sources }) => sources.map((source) => ({ draws: drawsOf(Number.parseInt(source)) })),
    rate: () => Promise.reject(new Error('The stand-in rates nothing.')),
    roundTrip: async (texts) => texts.map((text) => ({ text, tokens: 1 })),
    async close() {},
  };
  const pinned = { name: 'stand-in', id: 'stand-in', digest: '0'.repeat(64), parameters: 1, maxSourceBytes: 2000 };
  const recipe = { searches: [{ type: 'sample', count: drawsInPool }] };
  const options = { recipe, seed, prefix: '', preset: 'raw', split: 'never', referenceColumn: 'translation' };
  const settings = resolveSettings(jobOptionsSchema.parse(options), [{ pinned, manifest: { id: 'stand-in' } }]);
  const store = await openJobStore(folder);
  const { id } = (await submitJob(store, { input, settings, attended: true })).job;
  await runJob(store, id, { openGenerator: async () => standIn });
  return id;
}

/** `modelRows` is how many of the rows a real model is given. */
export async function makeCorpus(folder: string, count: number, modelRows: number) {
  await mkdir(folder);
  const path = (name: string) => join(folder, name);
  const rows = await rowsOf(count);
  const references = rows.map(({ translation }) => translation);
  const [store, pairs] = [path('store'), await writeLines(path('pairs.jsonl'), rows)];
  const job = await finishedJob(store, pairs, references, 0);
  const otherJob = await finishedJob(store, pairs, references, 1);
  const env = { KARUM_STORE: store, KARUM_MODELS: path('models'), KARUM_REDIS_URL: '', KARUM_API_TOKEN: '' };
  await mkdir(env.KARUM_MODELS);
  return { path, rows, references, pairs, store, job, otherJob, modelRows, env };
}

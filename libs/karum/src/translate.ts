import { checkOutput, type Input, type OutputOptions, writeRecords } from '#corpus';
import type { JobOptions, Report, ResultRow } from '#job';
import { checkPrompt, checkShape, type ChosenModel, isTexts, openResults, type OutputShape } from '#pipeline';
import { readRows, resolveSettings, type RowRange, runJob, type Submission, submitJob } from '#pipeline';
import { openStore, type Store } from '#store';
import { generatorOpener } from './engine.js';
import { parseOptions, type TranslateOptions } from './options.js';
import { Spool } from './spool.js';

export interface Translated {
  /** The job's id, settings, counts, flags and timings, and its scores if it has a reference column. */
  report: Report;
  /** The rows, in the input's order. */
  rows(this: void, range?: RowRange): AsyncGenerator<ResultRow>;
}

async function chooseModels(names: string[], adapter: string | undefined, options: JobOptions): Promise<ChosenModel[]> {
  if (names.length === 0) return [];
  const { findManifest, pinModel } = await import('#model');
  const manifests = names.map((name) => ({ ...findManifest(name), ...(adapter !== undefined && { adapter }) }));
  // Before any is pinned, which may mean a download.
  for (const manifest of manifests) checkPrompt(manifest.name, manifest, options);
  const chosen: ChosenModel[] = [];
  for (const manifest of manifests) chosen.push({ manifest, pinned: await pinModel(manifest) });
  return chosen;
}

async function submit(store: Store, { input, memory, settings }: Submission) {
  const spool = new Spool();
  try {
    if (!isTexts(input)) input = await spool.rereadable(input);
    if (memory !== undefined) memory = await spool.rereadable(memory);
    return await submitJob(store, { input, memory, settings, attended: true });
  } finally {
    spool.remove();
  }
}

async function write(store: Store, id: string, target: OutputOptions, shape: OutputShape, signal?: AbortSignal) {
  const { batches, layout } = await openResults(store, id, shape);
  async function* untilAborted() {
    for await (const batch of batches) {
      signal?.throwIfAborted();
      yield batch;
    }
  }
  await writeRecords(untilAborted(), { ...target, ...layout });
}

/**
 * Translates a file, or a list of texts, in this process. Work is kept in the store as it is done: after an abort or
 * a crash the same call resumes, and after it has finished the same call runs no model.
 */
export async function translate(input: Input | readonly string[], options: TranslateOptions): Promise<Translated> {
  const { memory, output, format, store: location, signal, onProgress, onStart, ...rest } = options;
  const { model: names, adapter, device, threads, nBest, ...jobOptions } = await parseOptions(rest);
  const recipeFile =
    typeof options.recipe === 'string' && typeof jobOptions.recipe !== 'string' ? options.recipe : undefined;
  const target = { path: output, format, inputs: [isTexts(input) ? undefined : input, memory, recipeFile] };
  const shape = { format: await checkOutput(target), nBest };
  checkShape(shape);

  const engine = names.length > 0 ? await import('#engine') : undefined;
  const resolved = await engine?.resolveDevice(device, jobOptions.precision);
  const models = await chooseModels(names, adapter, jobOptions);
  const settings = resolveSettings({ ...jobOptions, precision: resolved?.precision }, models);
  const store = await openStore(location);
  const { job, created } = await submit(store, { input, memory, settings });
  onStart?.({ job: job.id, resumed: !created, device: resolved?.description });

  const report = await runJob(store, job.id, {
    openGenerator: generatorOpener({ device, threads }),
    signal,
    onProgress,
  });
  if (output !== undefined) await write(store, job.id, target, shape, signal);
  return {
    report,
    async *rows(range) {
      for await (const rows of readRows(store, job.id, range)) yield* rows;
    },
  };
}

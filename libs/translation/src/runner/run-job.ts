import { finishJob, getJob, jobStatus, type JobStore, reportOf, type RunTask } from '#jobs';
import type { Report, TranslationDetails } from '#schemas';
import { inventoryOf, unreduced } from '../objects/inventory.js';
import { openJob, type StoredJob } from '../objects/stored-job.js';
import { type Size, sizeOf } from '../progress.js';
import { LoadedModel, type OpenGenerator } from './loaded-model.js';

/** Counts segments, each once for every model. `rate` is a second's worth, in this run. */
export interface Progress {
  done: number;
  total: number;
  rate?: number;
  secondsLeft?: number;
}

interface RunOptions {
  openGenerator: OpenGenerator;
  /** Runs a task that needs no model on another thread. */
  runAside?: RunTask;
  cores?: number;
  signal?: AbortSignal;
  /** Not called for a job that has nothing left to translate. */
  onProgress?: (progress: Progress) => void;
}

const fewSegments = 500;

async function sizeLeft(stored: StoredJob): Promise<Size> {
  const { models } = stored.job.settings;
  const { open, hasPool } = await inventoryOf(stored);
  const shards = open.flatMap((window) => stored.shardsOf(window));
  const left = models.map((_, model) => shards.filter((shard) => !hasPool(shard, model)));
  if (models.length === 0) for (const window of open) left.push(await unreduced(stored, window));
  return sizeOf(stored, left.flat());
}

/** Reports what a planned job has done so far, and gives the function that counts each further segment. */
async function startMeter(stored: StoredJob, onProgress: RunOptions['onProgress'], secondsSpent: () => number) {
  const left = await sizeLeft(stored);
  const total = sizeOf(stored).segments * Math.max(stored.job.settings.models.length, 1);
  const [run, started] = [{ segments: 0, bytes: 0 }, secondsSpent()];
  if (left.segments > 0) onProgress?.({ done: total - left.segments, total });
  return (bytes: number) => {
    run.segments++;
    run.bytes += bytes;
    const seconds = secondsSpent() - started;
    const secondsLeft = ((left.bytes - run.bytes) / run.bytes) * seconds;
    onProgress?.({ done: total - left.segments + run.segments, total, rate: run.segments / seconds, secondsLeft });
  };
}

/** Runs a translation to its end in this process, with one model in memory at a time. */
export async function runJob(store: JobStore, id: string, options: RunOptions): Promise<Report> {
  const model = new LoadedModel(options.openGenerator);
  // Loading happens once, so it says nothing about the pace.
  const secondsSpent = () => performance.now() / 1000 - model.secondsLoading;
  let planned: Promise<StoredJob> | undefined;
  let meter: ReturnType<typeof startMeter> | undefined;
  const run: RunTask = async (task, watch) => {
    if (task.stage === 'plan') return model.run(store, task, watch);
    const stored = await (planned ??= openJob(store, id));
    const context = { ...watch, onSegment: await (meter ??= startMeter(stored, options.onProgress, secondsSpent)) };
    // Starting a thread takes longer than selecting for a few segments.
    const isAside = options.runAside && !task.queue && sizeOf(stored).segments > fewSegments;
    return isAside ? options.runAside!(task, context) : model.run(store, task, context);
  };
  await finishJob(store, await getJob(store, id), run, options.signal, options.cores).finally(() => model.unload());
  return reportOf(await jobStatus(store as JobStore<TranslationDetails>, id));
}

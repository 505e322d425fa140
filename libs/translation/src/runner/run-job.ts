import type { Report } from '#schemas';
import type { Store } from '#store';
import { allShards, attending, jobStatus, openJob, reportOf, type StoredJob, type Work, workOf } from '#jobs';
import { survey, unreduced } from '#jobs';
import { runTask } from '../tasks/run.js';
import type { OpenGenerator } from './loaded-model.js';
import { Runner } from './runner.js';

/** Counts segments, each once for every model. `rate` is a second's worth, in this run. */
export interface Progress {
  done: number;
  total: number;
  rate?: number;
  secondsLeft?: number;
}

export interface RunOptions {
  openGenerator: OpenGenerator;
  signal?: AbortSignal;
  /** Not called for a job that has nothing left to translate. */
  onProgress?: (progress: Progress) => void;
}

async function workLeft(stored: StoredJob): Promise<Work> {
  const { models } = stored.job.settings;
  const { open, hasPool } = await survey(stored);
  const shards = open.flatMap((window) => stored.shardsOf(window));
  const left = models.map((_, model) => shards.filter((shard) => !hasPool(shard, model)));
  if (models.length === 0) for (const window of open) left.push(await unreduced(stored, window));
  return workOf(stored, left.flat());
}

/** Runs one job to its end in this process, from wherever it had got to. */
export async function runJob(store: Store, id: string, options: RunOptions): Promise<Report> {
  return attending(await openJob(store, id), () => runTasks(store, id, options));
}

async function runTasks(store: Store, id: string, options: RunOptions): Promise<Report> {
  const { signal, onProgress } = options;
  await runTask(store, { stage: 'plan', job: id }, { signal });
  const stored = await openJob(store, id);
  const left = await workLeft(stored);
  const total = workOf(stored, allShards(stored)).segments * Math.max(stored.job.settings.models.length, 1);
  const run = { segments: 0, bytes: 0, started: performance.now() };
  const done = () => total - left.segments + run.segments;

  function onSegment(bytes: number): void {
    run.segments++;
    run.bytes += bytes;
    const seconds = (performance.now() - run.started) / 1000;
    const secondsLeft = ((left.bytes - run.bytes) / run.bytes) * seconds;
    onProgress?.({ done: done(), total, rate: run.segments / seconds, secondsLeft });
  }

  const runner = new Runner(store, async (model, settings) => {
    const asked = performance.now();
    const generator = await options.openGenerator(model, settings);
    // Loading happens once, so it says nothing about the pace.
    run.started += performance.now() - asked;
    return generator;
  });
  if (left.segments > 0) onProgress?.({ done: done(), total });
  try {
    while (await runner.runBatch(id, { signal, onSegment }));
  } finally {
    await runner.unload();
  }
  return reportOf(await jobStatus(store, id));
}

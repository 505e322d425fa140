import { cpuLimit } from '#child';
import { type OutputOptions, writeRecords } from '#corpus';
import type { Utility } from '#mbr';
import type { ListQuery } from '#schemas';
import { cancelJob, deleteJob, jobStatus, listJobs, repairJob, retryJob } from '#jobs';
import {
  type ChosenModel,
  reselectJob,
  resolveSettings,
  runJob,
  submitJob,
  withLanguages,
  withLanguagesReversed,
} from '#translation';
import { correctedPairs, openResults, type OutputShape, readRows, type RowRange } from '#review';
import { findModel, generatorOpener } from '../engine.js';
import type { KarumStore } from '../kinds.js';
import { TaskThreads } from '../task-threads.js';
import { isJob, type Jobs, type JobsOptions, type Order, type Started } from './jobs.js';

export class StoreJobs implements Jobs {
  constructor(
    private readonly store: KarumStore,
    private readonly options: JobsOptions,
  ) {}

  async start(order: Order): Promise<Started> {
    const { input, glossary, models, reverseModel, adapter, options } = order;
    const memory = isJob(order.memory) ? await correctedPairs(this.store, order.memory.job) : order.memory;
    const engine = models.length > 0 ? await import('#engine') : undefined;
    const chosen: ChosenModel[] = [];
    for (const name of models) chosen.push(await withLanguages(await findModel(name, adapter), options));
    const reverse =
      reverseModel === undefined ? undefined : await withLanguagesReversed(await findModel(reverseModel), options);
    const parameters = Math.min(...chosen.map(({ pinned }) => pinned.parameters));
    const resolved = await engine?.resolveDevice(this.options.device ?? 'auto', options.precision, parameters);
    const settings = resolveSettings({ ...options, precision: resolved?.precision }, chosen, {
      reverse,
      memory,
      glossary,
    });
    const { job, created } = await submitJob(this.store, { input, memory, glossary, settings, attended: true });
    if (!created) await repairJob(this.store, job.id, { attended: true });
    return { job: job.id, name: job.name, resumed: !created, device: resolved?.description };
  }

  async write(id: string, target: OutputOptions, shape: OutputShape) {
    const { signal } = this.options;
    const { batches, layout } = await openResults(this.store, id, { partial: false, ...shape });
    async function* untilAborted() {
      for await (const batch of batches) {
        signal?.throwIfAborted();
        yield batch;
      }
    }
    return writeRecords(untilAborted(), { ...target, ...layout });
  }

  finish(id: string) {
    const { signal, onProgress, threads: cores = cpuLimit() } = this.options;
    const threads = new TaskThreads(this.store.location, cores);
    const options = { openGenerator: generatorOpener(this.options), runAside: threads.run, cores, signal, onProgress };
    return runJob(this.store, id, options).finally(() => threads.close());
  }

  readonly list = (query: ListQuery) => listJobs(this.store, query);
  readonly status = (id: string) => jobStatus(this.store, id);
  readonly rows = (id: string, range?: RowRange) => readRows(this.store, id, range);
  readonly cancel = (id: string) => cancelJob(this.store, id);
  readonly retry = (id: string) => retryJob(this.store, id, { attended: true });
  readonly select = (id: string, utility: Utility) => reselectJob(this.store, id, utility, { attended: true });
  readonly delete = (id: string) => deleteJob(this.store, id);
}

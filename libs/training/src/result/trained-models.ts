import { basename, isAbsolute } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { architectureOf, parametersOf } from '#checkpoint';
import { StoreError } from '#errors';
import { findJob, jobIdSchema, type JobStore } from '#jobs';
import type { ServedModel, TrainingJob, TrainingReport } from '#schemas';
import { isS3 } from '#store';
import { StoredTraining } from '../objects.js';
import { mainTask } from '../settings.js';
import { readModelFile } from './trained-model.js';

/** A new model's size depends on the vocabulary that it learnt, so it is read from the result. */
async function parametersOfResult(store: JobStore, { id, training: { base } }: TrainingJob): Promise<number> {
  if ('pinned' in base) return base.pinned.parameters;
  const config = JSON.parse(await text(readModelFile(store, id, 'config.json'))) as Record<string, unknown>;
  return parametersOf(architectureOf(config, 'config.json'));
}

async function describe(store: JobStore, job: TrainingJob, { model, score }: TrainingReport): Promise<ServedModel> {
  const { preset, prefix, from, language, to = language } = mainTask(job.training);
  const base = 'pinned' in job.training.base ? job.training.base.pinned.name : undefined;
  // The command line names a model by its path, which is the operator's business.
  const shownBase = base && (isAbsolute(base) || isS3(base) ? basename(base) : base);
  const training = { job: job.id, name: job.name, base: shownBase, score };
  const parameters = await parametersOfResult(store, job);
  return { name: model, preset, prefix, from, to, parameters, origin: 'training', training };
}

/** The models that a store's finished trainings have made. */
export class TrainedModels {
  /** The jobs whose answer cannot change: a finished training has its model, and a job of another kind has none. */
  private readonly settled = new Map<string, { created: string; model: ServedModel }[]>();

  constructor(private readonly store: JobStore) {}

  /** Newest first. */
  async list(): Promise<ServedModel[]> {
    const ids = new Set((await this.store.names('jobs')).filter((id) => jobIdSchema.safeParse(id).success));
    for (const id of this.settled.keys()) if (!ids.has(id)) this.settled.delete(id);
    const open = [...ids].filter((id) => !this.settled.has(id));
    await Readable.from(open).forEach((id: string) => this.settle(id), { concurrency: 32 });
    const found = [...this.settled.values()].flat();
    return found.sort((a, b) => b.created.localeCompare(a.created)).map(({ model }) => model);
  }

  private async settle(id: string): Promise<void> {
    try {
      const job = await findJob(this.store, id);
      if (job && job.kind !== 'train') this.settled.set(id, []);
      if (job?.kind !== 'train') return;
      const report = await new StoredTraining(this.store, job as TrainingJob).report().find();
      const model = report && (await describe(this.store, job as TrainingJob, report));
      if (model) this.settled.set(id, [{ created: job.created, model }]);
    } catch (error) {
      // A damaged job has no model to offer. The list of jobs says what is wrong with it.
      if (error instanceof StoreError) throw error;
    }
  }
}

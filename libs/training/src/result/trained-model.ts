import { text } from 'node:stream/consumers';
import { folderManifestFile, manifestSchema, type NamedManifest } from '#checkpoint';
import { InputError } from '#errors';
import { getJob, JobStateError, type JobStore, trainingJobOf } from '#jobs';
import type { TrainingJob } from '#schemas';
import { readStored } from '../folders.js';
import { StoredTraining } from '../objects.js';

async function resultOf(store: JobStore, id: string) {
  const job = await getJob(store, id);
  if (job.kind !== 'train') throw new JobStateError(`Job ${id} is not a training, so it has no model.`);
  const stored = new StoredTraining(store, job as TrainingJob);
  const report = await stored.report().find();
  if (!report) throw new JobStateError(`Job ${id} has not finished training.`);
  return { key: `${stored.folder}/model`, files: report.files };
}

/** One file of a finished job's model. */
export async function* readModelFile(store: JobStore, id: string, name: string): AsyncIterable<Uint8Array> {
  const { key, files } = await resultOf(store, id);
  const file = files.find((one) => one.name === name);
  if (!file)
    throw new InputError(`The model of job ${id} has no such file. It has ${files.map((one) => one.name).join(', ')}.`);
  yield* readStored(store, key, file);
}

/** The manifest of a model that lies in the store, if `name` is a training job's name for its result. */
export async function findTrainedManifest(store: JobStore, name: string): Promise<NamedManifest | undefined> {
  const id = trainingJobOf(name);
  if (id === undefined) return undefined;
  const manifest = manifestSchema.parse(JSON.parse(await text(readModelFile(store, id, folderManifestFile))));
  const folder = `${store.location}/${(await resultOf(store, id)).key}`;
  return { ...manifest, name, ...(manifest.adapter ? { adapter: folder } : { id: folder }) };
}

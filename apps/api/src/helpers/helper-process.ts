// The program of a helper: work that reads or writes whole files, and so may block or run out of memory.
import { Worker } from 'node:worker_threads';
import { answerParent } from '#child';
import { encodeRecords } from '#corpus';
import { messageOf, parseInput, StoreError } from '#errors';
import type { JobOptions, LabelsQuery, ResultsQuery, SegmentPlace, TrainRequest } from '#schemas';
import { type DifferencesQuery, type JobTraining, serverLimits } from '#schemas';
import { findServedManifest, pinModel } from '#checkpoint';
import { previewInput, resolveSettings, submitJob, withLanguages, withLanguagesReversed } from '#translation';
import type { ChosenModel, Submission } from '#translation';
import { openUpload, repairJob, retryJob, uploadIdSchema } from '#jobs';
import { findTrainedManifest, resolveTraining, submitTraining } from '#training';
import { openResults, scorePool } from '#review';
import { openJobStore } from '#karum/kinds';
import { redact } from '../access/redact.js';
import { compareJobs, differencesOf } from './comparison.js';
import { planFromJob } from './job-training.js';
import { histogramOf, labelsOf } from './labels.js';

export interface Order extends Omit<Submission, 'settings'> {
  models: string[];
  reverseModel?: string;
  options: JobOptions;
}

export type Download = { id: string } & ({ results: ResultsQuery } | { labels: LabelsQuery });

/** In a thread of its own, since the main one is busy when it matters. A heap limit would not count buffers. */
const watchMemory = `setInterval(() => process.memoryUsage.rss() < ${serverLimits.readingBytes} || process.kill(process.pid, 'SIGUSR2'), 50)`;

const store = await openJobStore();

/** A served model that cannot be read is the operator's fault, not the request's. */
async function served(name: string): Promise<ChosenModel> {
  const manifest = (await findTrainedManifest(store, name)) ?? findServedManifest(name);
  try {
    return { manifest, pinned: await pinModel(manifest) };
  } catch (error) {
    if (error instanceof StoreError) throw error;
    const reason = redact(messageOf(error), [manifest.adapter, manifest.id]);
    const message = `The server cannot read its model ${manifest.name}: ${reason}`;
    throw Object.assign(new Error(message), { name: 'ModelError' });
  }
}

async function train(
  { kind: _kind, name, priority, ...plan }: TrainRequest,
  maxFileBytes: number,
  idempotencyKey?: string,
) {
  const base = plan.model === undefined ? undefined : await served(plan.model);
  const { files, settings } = await resolveTraining(plan, base);
  const inputs = await Promise.all(
    files.map((id) => openUpload(store, parseInput(uploadIdSchema, id, 'a file of the plan'))),
  );
  return submitTraining(store, { inputs, settings, name, priority, idempotencyKey, maxFileBytes });
}

async function settingsOf({ models, reverseModel, memory, glossary, options }: Order) {
  const chosen = models.map(async (name) => withLanguages(await served(name), options));
  const forward = await Promise.all(chosen);
  const reverse =
    reverseModel === undefined ? undefined : await withLanguagesReversed(await served(reverseModel), options);
  return resolveSettings(options, forward, { reverse, memory, glossary });
}

async function bytesOf(wanted: Download, onGuard?: () => void): Promise<AsyncIterable<Buffer>> {
  if ('labels' in wanted) return labelsOf(store, wanted.id, wanted.labels);
  const { batches, layout } = await openResults(store, wanted.id, wanted.results);
  return encodeRecords(batches, wanted.results.format, { ...layout, onGuard });
}

const methods = {
  submit: async (order: Order) => submitJob(store, { ...order, settings: await settingsOf(order) }),
  train,
  trainOnJob: async (id: string, request: JobTraining, maxFileBytes: number) =>
    train(await planFromJob(store, id, request, maxFileBytes), maxFileBytes),
  compare: (id: string, other: string) => compareJobs(store, id, other),
  differences: (id: string, query: DifferencesQuery) => differencesOf(store, id, query),
  preview: async (order: Order) => previewInput(order.input, await settingsOf(order)),
  pool: (place: SegmentPlace & { id: string }) => scorePool(store, place.id, place),
  retry: (id: string) => retryJob(store, id),
  repair: (id: string) => repairJob(store, id),
  async summary(id: string, results: ResultsQuery) {
    let guardedCells = 0;
    for await (const _ of await bytesOf({ id, results }, () => guardedCells++));
    return { guardedCells };
  },
  histogram: (id: string) => histogramOf(store, id),

  async download({ send, ...wanted }: Download & { send: (chunk: Buffer) => Promise<void> }) {
    for await (const chunk of await bytesOf(wanted)) await send(chunk);
  },
};

export type HelperMethods = typeof methods;

new Worker(watchMemory, { eval: true });
answerParent(methods);

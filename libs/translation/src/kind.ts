import type { JobKind } from '#jobs';
import { allModelsOf, type Job, jobSchema, type TranslationDetails } from '#schemas';
import { storedJob, StoredJob } from './objects/stored-job.js';
import { describe } from './progress.js';
import { repair } from './repair.js';
import { retry } from './retry.js';
import type { StageContext } from './stages/generate.js';
import { nextTasks, readyTasks, type TranslationTask } from './tasks/ready.js';
import { runStage } from './tasks/run.js';

export const translation: JobKind<TranslationDetails, Job, TranslationTask, Partial<StageContext>> = {
  schema: jobSchema,
  describe,
  repair,
  isDone: (store, job) => new StoredJob(store, job).report().exists(),
  ready: async (store, job, limit) => readyTasks(await storedJob(store, job), limit),
  next: async (store, job, finished) => nextTasks(await storedJob(store, job), finished),
  run: async (store, job, task, context) => runStage(await storedJob(store, job), task, context),
  retry: async (store, job) => retry(await storedJob(store, job)),
  holdings: async (store, job) => ({
    digests: allModelsOf(job.settings).flatMap(({ pinned }) => [pinned.digest, pinned.adapter?.digest ?? []].flat()),
    isCorrected: (await store.names(new StoredJob(store, job).correctionFolder)).length > 0,
  }),
};

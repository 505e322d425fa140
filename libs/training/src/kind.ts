import { InputError } from '#errors';
import { type JobKind, type Task, trainQueue, type Watch } from '#jobs';
import { type TrainingDetails, type TrainingJob, trainingJobSchema } from '#schemas';
import type { Store } from '#store';
import { isOver, stepsBefore, StoredTraining } from './objects.js';
import { publish } from './result/publish.js';
import { trainingVersion } from './settings.js';
import type { TrainingTools } from './stretch/stretch.js';

/** `prepare` reads the files, each `train` runs one stretch of steps, and `publish` writes the result. */
type TrainingTask = Task & ({ stage: 'prepare' | 'publish' } | { stage: 'train'; stretch: number });

async function ready(store: Store, job: TrainingJob): Promise<TrainingTask[]> {
  const stored = new StoredTraining(store, job);
  if (await stored.report().exists()) return [];
  const plan = await stored.plan().find();
  if (!plan) return [{ stage: 'prepare', job: job.id, queue: trainQueue }];
  const { stretches, progress } = await stored.latest();
  if (progress && isOver(progress, plan)) return [{ stage: 'publish', job: job.id }];
  return [{ stage: 'train', job: job.id, queue: trainQueue, stretch: stretches }];
}

async function run(
  store: Store,
  job: TrainingJob,
  task: TrainingTask,
  context: Watch & TrainingTools,
): Promise<boolean> {
  const stored = new StoredTraining(store, job);
  const output =
    task.stage === 'train' ? stored.progress(task.stretch) : task.stage === 'prepare' ? stored.plan() : stored.report();
  if (await output.exists()) return true;
  if (job.training.version !== trainingVersion)
    throw new InputError('This job was submitted to a version of Karum that trains differently. Submit it again.');
  try {
    // Loaded only here, so that a process that just reads jobs has no runtime in it.
    if (task.stage === 'train') await (await import('./stretch/stretch.js')).runStretch(stored, task.stretch, context);
    else if (task.stage === 'prepare') await (await import('./data/prepare.js')).prepare(stored, context);
    else await publish(stored);
  } catch (error) {
    // Another run of this task may have finished first, and removed the checkpoint that both started from.
    if (!(await output.exists())) throw error;
  }
  return true;
}

async function describe(store: Store, job: TrainingJob) {
  const stored = new StoredTraining(store, job);
  const [plan, result, { progress }] = await Promise.all([
    stored.plan().find(),
    stored.report().find(),
    stored.latest(),
  ]);
  const total = plan ? stepsBefore(plan) : 0;
  const done = plan && progress ? stepsBefore(plan, progress.stage) + progress.step : 0;
  const details: TrainingDetails = {
    training: {
      steps: { done, total },
      data: plan?.stages.map(({ data }) => data) ?? [],
      validationPairs: plan?.validationPairs ?? 0,
      curve: progress?.curve ?? [],
      samples: progress?.samples,
      result,
    },
    secondsLeft: result || !progress?.secondsInStep ? undefined : (total - done) * progress.secondsInStep,
  };
  return { phase: result ? 'done' : plan ? 'running' : 'planning', details } as const;
}

export const training: JobKind<TrainingDetails, TrainingJob, TrainingTask, TrainingTools> = {
  schema: trainingJobSchema,
  ready,
  run,
  describe,
  isDone: (store, job) => new StoredTraining(store, job).report().exists(),
  // Hours of training are no more to be freed by a routine clean-up than a person's corrections are.
  holdings: async (_store, { training: { base } }) => ({
    digests: 'pinned' in base ? [base.pinned.digest, base.pinned.adapter?.digest ?? []].flat() : [],
    isCorrected: true,
  }),
};

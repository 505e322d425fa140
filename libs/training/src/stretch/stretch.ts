// One task of a run: some steps from the last checkpoint, a validation, and the next checkpoint.
import { join } from 'node:path';
import type { Watch } from '#jobs';
import { type Example, rateAt, type Trainer } from '#trainer';
import { inScratchFolder, storeFolder } from '../folders.js';
import { type Preparation, type RunState, stepsBefore, type StoredTraining } from '../objects.js';
import { givesAdapter, isSameTask, mainTask } from '../settings.js';
import { exportAdapter, exportModel } from './export.js';
import { type Machine, openStage, saveState } from './open-stage.js';
import { validate } from './validate.js';

/** Steps count through all the stages. */
export interface TrainingProgress {
  done: number;
  total: number;
  loss: number;
  secondsLeft?: number;
}

export interface TrainingTools extends Machine {
  onStep?: (progress: TrainingProgress) => void;
  onValidation?: (validation: { step: number; score: number }) => void;
}

/** A stage ends after this many validations in a row that are no better than its best. */
const patience = 4;
/** The share of a stage that always runs, since a new model's score can stand still for long before it rises. */
const leastShareOfSteps = 0.5;
/** Below this score a model has hardly begun to translate, and the score is noise. */
const leastTellingScore = 5;
const pointsInStage = 100;

/** Where a stretch starts: where the last one ended, or at the start of the next stage. */
function startAfter(last: RunState | undefined): RunState {
  if (!last) return { stage: 0, step: 0, misses: 0, curve: [] };
  const { stage, best, curve, secondsInStep } = last;
  return last.ended ? { stage: stage + 1, step: 0, start: best!.model, misses: 0, curve, secondsInStep } : { ...last };
}

async function takeSteps(
  trainer: Trainer,
  batchAt: (step: number) => Example[],
  plan: Preparation,
  progress: RunState,
  context: Watch & TrainingTools,
) {
  const { stage, step: first } = progress;
  const own = plan.stages[stage];
  const [before, total] = [stepsBefore(plan, stage), stepsBefore(plan)];
  const end = Math.min(own.steps, first + own.stepsInStretch);
  const started = performance.now();
  let losses: number[] = [];
  while (progress.step < end) {
    const learningRate = rateAt(own, progress.step);
    const loss = await trainer.step(batchAt(progress.step), progress.step, learningRate, context);
    if (!Number.isFinite(loss)) {
      progress.ended = 'loss not finite';
      return;
    }
    const done = before + ++progress.step;
    losses.push(loss);
    const mean = losses.reduce((sum, one) => sum + one) / losses.length;
    progress.secondsInStep = (performance.now() - started) / 1000 / (progress.step - first);
    context.onStep?.({ done, total, loss: mean, secondsLeft: (total - done) * progress.secondsInStep });
    if (progress.step % Math.ceil(own.steps / pointsInStage) > 0 && progress.step < end) continue;
    progress.curve.push({ stage, step: done, loss: mean, learningRate });
    losses = [];
  }
}

export async function runStretch(
  stored: StoredTraining,
  stretch: number,
  context: Watch & TrainingTools,
): Promise<void> {
  const { store, job } = stored;
  const plan = await stored.plan().read();
  const last = stretch > 0 ? await stored.progress(stretch - 1).read() : undefined;
  const progress = startAfter(last);
  const { stage } = progress;
  const { base, stages } = job.training;
  const main = mainTask(job.training);
  const isJudged = plan.validationPairs > 0 && stages[stage].data.some((data) => isSameTask(data, main));
  const key = `${stored.folder}/checkpoints/${stretch}`;

  await inScratchFolder(async (scratch) => {
    const { trainer, folder, batchAt } = await openStage(stored, plan, progress, context, scratch);

    /** Keeps the present weights if they are the best so far. With nothing to judge by, the latest are. */
    async function keepIfBest(): Promise<void> {
      const step = stepsBefore(plan, stage) + progress.step;
      const path = join(scratch, `model-${progress.step}`);
      const adapted = givesAdapter(job.training, plan) && 'pinned' in base ? base.pinned : undefined;
      await (adapted
        ? exportAdapter(trainer, adapted.revision && adapted.id, path)
        : exportModel(trainer, folder, path));
      const manifest = adapted ? { id: adapted.id, revision: adapted.revision, adapter: path } : { id: path };
      const validation = isJudged
        ? await validate(manifest, (await stored.validation().read()).pairs, main, context)
        : undefined;
      const score = validation?.score;
      if (validation) {
        progress.curve.push({ stage, step, score });
        progress.samples = { step, pairs: validation.samples };
        context.onValidation?.({ step, score: validation.score });
      }
      const best = progress.best?.score ?? 0;
      const isMiss = score !== undefined && score <= best && best >= leastTellingScore;
      progress.misses = isMiss ? progress.misses + 1 : 0;
      // A given model may have been trained on the validation pairs, so its score is shown but does not compete.
      const kept = { step, score: step > 0 ? score : undefined };
      if (!isMiss) progress.best = { model: await storeFolder(store, `${key}/model-${progress.step}`, path), ...kept };
    }

    try {
      // The last stage is set beside the model that it starts from, and competes with that of an earlier stage.
      const isTrained = 'pinned' in base || stage > 0;
      if (progress.step === 0 && isJudged && isTrained && stage === stages.length - 1) await keepIfBest();
      await takeSteps(trainer, batchAt, plan, progress, context);
      if (progress.step === plan.stages[stage].steps) progress.ended = 'finished';
      // The weights before a loss that is not finite are already ruined, so they are kept only if there are no others.
      if (progress.ended !== 'loss not finite' || !progress.best) await keepIfBest();
      const mayEnd = progress.step >= leastShareOfSteps * plan.stages[stage].steps;
      if (mayEnd && progress.misses >= patience) progress.ended ??= 'no longer improving';
      progress.state = progress.ended ? undefined : await saveState(stored, `${key}/state`, trainer);
    } finally {
      trainer.close();
    }
  });
  await stored.progress(stretch).write(progress);
  const needed = [progress.start, progress.best?.model].map((folder) => folder?.key);
  for (const old of [last?.state, last?.start, last?.best?.model])
    if (old && !needed.includes(old.key)) await store.deleteFolder(old.key);
}

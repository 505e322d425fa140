import type { StoredJob } from '../objects/stored-job.js';
import { assembleJob, assembleWindow } from '../stages/assemble.js';
import { generate, type StageContext } from '../stages/generate.js';
import { plan } from '../stages/plan.js';
import { rate } from '../stages/rate.js';
import { judgesOf } from '../utility.js';
import { reduce } from '../stages/reduce.js';
import { checkVersions } from '../versions.js';
import { hasInputs, type TranslationTask } from './ready.js';

const parts = {
  plan: 'plan',
  generate: 'pools',
  rate: 'selection',
  reduce: 'selection',
  assemble: 'selection',
} as const;

/** A task's output, and the work that writes it. */
function stageOf(stored: StoredJob, task: TranslationTask, context: StageContext) {
  if (task.stage === 'plan') return { output: stored.planSlot(), run: () => plan(stored, context) };
  if (task.stage === 'generate') {
    return { output: stored.pool(task, task.model), run: () => generate(stored, task, context) };
  }
  if (task.stage === 'rate') {
    const judge = judgesOf(stored.job).find((one) => one.judge === task.judge)!;
    return { output: stored.ratings(task, task.judge), run: () => rate(stored, task, judge, context) };
  }
  if (task.stage === 'reduce') return { output: stored.result(task), run: () => reduce(stored, task, context) };
  const { window } = task;
  if (window === undefined) return { output: stored.report(), run: () => assembleJob(stored, context) };
  return { output: stored.assembledWindow(window), run: () => assembleWindow(stored, window, context) };
}

export async function runStage(stored: StoredJob, task: TranslationTask, context: StageContext): Promise<boolean> {
  if (!(await hasInputs(stored, task))) return false;
  const { output, run } = stageOf(stored, task, context);
  if (await output.exists()) return true;
  checkVersions(stored.job, parts[task.stage]);
  await run();
  return true;
}

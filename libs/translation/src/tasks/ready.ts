import type { Task } from '#schemas';
import type { Store } from '#store';
import { findJob, openWindows, type ShardName, type StoredJob, survey, type Survey, unreduced } from '#jobs';

function generateTasks(stored: StoredJob, { open, hasPool }: Survey, model: number, limit: number): Task[] {
  const { id: job, settings } = stored.job;
  const modelName = settings.models[model].pinned.name;
  const tasks: Task[] = [];
  for (const window of open) {
    if (tasks.length >= limit) break;
    const missing = stored.shardsOf(window).filter((shard) => !hasPool(shard, model));
    tasks.push(...missing.map((shard) => ({ stage: 'generate' as const, job, ...shard, model, modelName })));
  }
  return tasks.slice(0, limit);
}

async function reducerTasks(stored: StoredJob, { open, isPooled }: Survey, limit: number): Promise<Task[]> {
  const job = stored.job.id;
  const tasks: Task[] = [];
  for (const window of open) {
    if (tasks.length >= limit) break;
    const shards = stored.shardsOf(window);
    if (shards.length > 0 && !shards.some(isPooled)) continue;
    const missing = await unreduced(stored, window);
    if (missing.length === 0) tasks.push({ stage: 'assemble', job, window });
    tasks.push(...missing.filter(isPooled).map((shard) => ({ stage: 'reduce' as const, job, ...shard })));
  }
  return tasks.slice(0, limit);
}

/**
 * The earliest tasks whose inputs are in the store and whose outputs are not, running or not: at most `limit` for each
 * model and `limit` for the reducers. None means that the job is done, cancelled, failed or deleted.
 */
export async function readyTasks(store: Store, job: string, limit: number): Promise<Task[]> {
  const stored = await findJob(store, job);
  if (!stored || stored.job.halted || (await stored.report().exists())) return [];
  if (!stored.plan) return [{ stage: 'plan', job }];
  const found = await survey(stored);
  if (found.open.length === 0) return [{ stage: 'assemble', job }];
  const generating = stored.job.settings.models.flatMap((_, model) => generateTasks(stored, found, model, limit));
  return [...(await reducerTasks(stored, found, limit)), ...generating];
}

async function isPooled(stored: StoredJob, shard: ShardName): Promise<boolean> {
  const pools = stored.job.settings.models.map((_, model) => stored.pool(shard, model).exists());
  return (await Promise.all(pools)).every(Boolean);
}

async function isAssembled(stored: StoredJob): Promise<boolean> {
  // The last window is asked for first, which spares nearly every window of a job the listing of all the others.
  const last = stored.windows.length - 1;
  return last < 0 || ((await stored.assembledWindow(last).exists()) && (await openWindows(stored)).length === 0);
}

/** Whether a task's inputs are there. One that was dispatched before a retry or a new selection may lack them. */
export async function hasInputs(stored: StoredJob, task: Task): Promise<boolean> {
  if (task.stage === 'plan') return true;
  if (!stored.plan) return false;
  if (task.stage === 'generate') return true;
  if (task.stage === 'reduce') return isPooled(stored, task);
  return task.window === undefined ? isAssembled(stored) : (await unreduced(stored, task.window)).length === 0;
}

/** The next stage's task that a finished one has made ready, if any. What follows a plan is for `readyTasks` to say. */
export async function nextTask(store: Store, task: Task): Promise<Task | undefined> {
  if (task.stage === 'plan' || task.window === undefined) return undefined;
  const { job, window } = task;
  const next: Task =
    task.stage === 'generate'
      ? { stage: 'reduce', job, window, shard: task.shard }
      : { stage: 'assemble', job, window: task.stage === 'reduce' ? window : undefined };
  const stored = await findJob(store, job);
  return stored && !stored.job.halted && (await hasInputs(stored, next)) ? next : undefined;
}

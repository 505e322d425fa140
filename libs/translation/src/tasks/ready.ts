import { generateQueue, type Task, tasksInQueue } from '#jobs';
import { type Inventory, inventoryOf, openWindows, unreduced } from '../objects/inventory.js';
import type { ShardName, StoredJob } from '../objects/stored-job.js';
import { type Judge, judgesOf } from '../utility.js';

/** `model` is a place in the job's list of models. An assembly with no `window` writes the job's report. */
export type TranslationTask = Task &
  (
    | { stage: 'plan' }
    | ({ stage: 'generate'; model: number } & ShardName)
    | ({ stage: 'rate'; judge: number } & ShardName)
    | ({ stage: 'reduce' } & ShardName)
    | { stage: 'assemble'; window?: number }
  );

function generateTasks(
  stored: StoredJob,
  { open, hasPool }: Inventory,
  model: number,
  limit: number,
): TranslationTask[] {
  const { id: job, settings } = stored.job;
  const queue = generateQueue(settings.models[model].pinned.name);
  const tasks: TranslationTask[] = [];
  for (const window of open) {
    if (tasks.length >= limit) break;
    const missing = stored.shardsOf(window).filter((shard) => !hasPool(shard, model));
    tasks.push(...missing.map((shard) => ({ stage: 'generate' as const, job, ...shard, model, queue })));
  }
  return tasks.slice(0, limit);
}

const rateTask = ({ job }: StoredJob, { window, shard }: ShardName, { judge, model }: Judge): TranslationTask => {
  return { stage: 'rate', job: job.id, window, shard, judge, queue: generateQueue(model.pinned.name) };
};

const reduceTask = ({ job }: StoredJob, { window, shard }: ShardName): TranslationTask => {
  return { stage: 'reduce', job: job.id, window, shard };
};

/** For each of some pooled shards of one window: the ratings that it lacks or, with none lacking, its reduction. */
async function selectionTasks(stored: StoredJob, shards: ShardName[]): Promise<TranslationTask[]> {
  const judges = shards.length > 0 ? judgesOf(stored.job) : [];
  const rated = judges.length > 0 ? await stored.keysIn(stored.ratingFolder(shards[0].window)) : undefined;
  return shards.flatMap((shard): TranslationTask[] => {
    const left = judges.filter(({ judge }) => !rated!.has(stored.ratings(shard, judge).key));
    if (left.length > 0) return left.map((judge) => rateTask(stored, shard, judge));
    return [reduceTask(stored, shard)];
  });
}

async function laterTasks(stored: StoredJob, { open, isPooled }: Inventory, limit: number): Promise<TranslationTask[]> {
  const job = stored.job.id;
  const tasks: TranslationTask[] = [];
  for (const window of open) {
    if (tasks.length >= limit) break;
    const shards = stored.shardsOf(window);
    if (shards.length > 0 && !shards.some(isPooled)) continue;
    const missing = await unreduced(stored, window);
    if (missing.length === 0) tasks.push({ stage: 'assemble', job, window });
    tasks.push(...(await selectionTasks(stored, missing.filter(isPooled))));
  }
  return tasks.slice(0, limit);
}

export async function readyTasks(stored: StoredJob, limit: number): Promise<TranslationTask[]> {
  const job = stored.job.id;
  if (await stored.report().exists()) return [];
  // A process remembers a plan that it has read. If that is then lost, no other process could run the tasks made from it.
  if (!stored.plan || !(await stored.planSlot().exists())) return [{ stage: 'plan', job }];
  const found = await inventoryOf(stored);
  if (found.open.length === 0) return [{ stage: 'assemble', job }];
  const generating = stored.job.settings.models.flatMap((_, model) => generateTasks(stored, found, model, limit));
  const later = await laterTasks(stored, found, limit);
  // Ratings come last, so that a laptop finishes with one model before it loads the next.
  return [...later.filter(({ queue }) => !queue), ...generating, ...later.filter(({ queue }) => queue)];
}

async function isPooled(stored: StoredJob, shard: ShardName): Promise<boolean> {
  const pools = stored.job.settings.models.map((_, model) => stored.pool(shard, model).exists());
  return (await Promise.all(pools)).every(Boolean);
}

/** Asks for the shard's own objects, since listing its window's for each task would be quadratic. */
async function isReducible(stored: StoredJob, shard: ShardName): Promise<boolean> {
  if (!(await isPooled(stored, shard))) return false;
  const ratings = judgesOf(stored.job).map(({ judge }) => stored.ratings(shard, judge).exists());
  return (await Promise.all(ratings)).every(Boolean);
}

async function isAssembled(stored: StoredJob): Promise<boolean> {
  // The last window is asked for first, which spares nearly every window of a job the listing of all the others.
  const last = stored.windows.length - 1;
  return last < 0 || ((await stored.assembledWindow(last).exists()) && (await openWindows(stored)).length === 0);
}

/** Whether a task's inputs are there. One that was dispatched before a retry or a new selection may lack them. */
export async function hasInputs(stored: StoredJob, task: TranslationTask): Promise<boolean> {
  if (task.stage === 'plan') return true;
  if (!stored.plan) return false;
  if (task.stage === 'generate') return true;
  if (task.stage === 'rate')
    return judgesOf(stored.job).some(({ judge }) => judge === task.judge) && isPooled(stored, task);
  if (task.stage === 'reduce') return isReducible(stored, task);
  return task.window === undefined ? isAssembled(stored) : (await unreduced(stored, task.window)).length === 0;
}

export async function nextTasks(stored: StoredJob, task: TranslationTask): Promise<TranslationTask[]> {
  if (task.stage === 'plan') return readyTasks(stored, tasksInQueue);
  if (task.window === undefined) return [];
  if (task.stage === 'generate' || task.stage === 'rate') {
    return (await isReducible(stored, task)) ? [reduceTask(stored, task)] : [];
  }
  const next: TranslationTask = {
    stage: 'assemble',
    job: task.job,
    window: task.stage === 'reduce' ? task.window : undefined,
  };
  return (await hasInputs(stored, next)) ? [next] : [];
}

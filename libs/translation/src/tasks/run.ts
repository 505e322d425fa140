import { InputError } from '#errors';
import type { Task } from '#schemas';
import type { Store } from '#store';
import { clearIfDeleted, failJob, findJob, type StoredJob } from '#jobs';
import { assembleJob, assembleWindow } from '../stages/assemble.js';
import { generate, type StageContext } from '../stages/generate.js';
import { plan } from '../stages/plan.js';
import { reduce } from '../stages/reduce.js';
import { hasInputs } from './ready.js';

export type TaskContext = Partial<StageContext>;

const watchMilliseconds = 1000;

/** A task's output, and the work that writes it. */
function stageOf(stored: StoredJob, task: Task, context: StageContext) {
  if (task.stage === 'plan') return { output: stored.planSlot(), run: () => plan(stored, context) };
  if (task.stage === 'generate') {
    return { output: stored.pool(task, task.model), run: () => generate(stored, task, context) };
  }
  if (task.stage === 'reduce') return { output: stored.result(task), run: () => reduce(stored, task, context) };
  const { window } = task;
  if (window === undefined) return { output: stored.report(), run: () => assembleJob(stored, context) };
  return { output: stored.assembledWindow(window), run: () => assembleWindow(stored, window, context) };
}

/** Aborts when the job is cancelled, fails or is deleted. While the store cannot be reached, the work goes on. */
function watch(store: Store, id: string, halt: AbortController): () => void {
  const look = async () => {
    const isLive = await findJob(store, id).then(
      (stored) => stored !== undefined && !stored.job.halted,
      () => true,
    );
    if (isLive) timer?.refresh();
    else halt.abort();
  };
  let timer: NodeJS.Timeout | undefined = setTimeout(() => void look(), watchMilliseconds);
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}

/**
 * Runs one task, unless its output is there already; running it twice, even at once, is harmless. It returns whether
 * the output is now there: false means that the job has stopped or moved on, and the task is to be dropped.
 *
 * It throws when `context.signal` aborts, with a `StoreError` in an outage, and with an `InputError` after marking the
 * job as failed. After any other error the caller decides between trying again and `failJob`.
 */
export async function runTask(store: Store, task: Task, context: TaskContext = {}): Promise<boolean> {
  context.signal?.throwIfAborted();
  const stored = await findJob(store, task.job);
  if (!stored || stored.job.halted || !(await hasInputs(stored, task))) return false;
  const halt = new AbortController();
  const { output, run } = stageOf(stored, task, { ...context, signal: halt.signal });
  if (await output.exists()) return true;

  // `AbortSignal.any` would do, but on Node 20 it leaks on a signal that outlives many tasks.
  const abort = () => halt.abort(context.signal?.reason);
  context.signal?.addEventListener('abort', abort);
  const unwatch = watch(store, task.job, halt);
  try {
    context.signal?.throwIfAborted();
    await run();
    return !(await clearIfDeleted(store, task.job));
  } catch (error) {
    if (await clearIfDeleted(store, task.job)) return false;
    context.signal?.throwIfAborted();
    if (halt.signal.aborted) return false;
    if (error instanceof InputError) await failJob(store, task.job, error.message);
    throw error;
  } finally {
    unwatch();
    context.signal?.removeEventListener('abort', abort);
  }
}

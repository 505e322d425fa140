import { DamagedError, InputError, messageOf, RemakableError, StoreError } from '#errors';
import { failJob, repairJob } from '../control.js';
import { clearIfDeleted, findJob } from '../find.js';
import type { JobStore } from '../kind.js';
import { pause } from './pause.js';
import { startTally } from './tally.js';
import { type Task, tasksInQueue, type Watch } from './task.js';

const watchMilliseconds = 1000;

/** No other attempt or worker would do better. */
export const isJobsFault = (error: unknown): error is Error =>
  error instanceof InputError || error instanceof DamagedError;

/** None means that the job has ended. One whose objects cannot be read fails with the reason. */
export async function readyTasks(store: JobStore, id: string, limit = tasksInQueue, finished?: Task): Promise<Task[]> {
  const job = await findJob(store, id);
  if (!job || job.halted) return [];
  const kind = store.kinds[job.kind];
  const tasks = finished && kind.next ? kind.next(store, job, finished) : kind.ready(store, job, limit);
  return tasks.catch(async (error: unknown) => {
    if (error instanceof StoreError) throw error;
    if (error instanceof RemakableError) return repairJob(store, id).then(() => readyTasks(store, id, limit));
    await failJob(store, id, messageOf(error));
    return [];
  });
}

/** The tasks that a finished one has made ready. */
export const nextTasks = (store: JobStore, finished: Task) => readyTasks(store, finished.job, tasksInQueue, finished);

/** Aborts when the job is cancelled, fails or is deleted. While the store cannot be reached, the work goes on. */
async function watch(
  store: JobStore,
  id: string,
  halt: AbortController,
  ended: AbortSignal,
  onTick: () => Promise<void>,
): Promise<void> {
  for (await pause(watchMilliseconds, ended); !ended.aborted; await pause(watchMilliseconds, ended)) {
    const job = await findJob(store, id).catch(() => ({ halted: undefined }));
    if (!job || job.halted) return halt.abort();
    await onTick();
  }
}

/**
 * Runs one task, unless its output is there already; running it twice, even at once, is harmless. It returns whether
 * the output is now there: false means that the job has stopped, moved on or been repaired, and the task is to be dropped.
 * `context` goes on to the job's kind, with any tools that it holds.
 *
 * It throws when `context.signal` aborts, with a `StoreError` in an outage, and with the job's own fault after marking the
 * job as failed. After any other error the caller decides between trying again and `failJob`.
 */
export async function runTask(store: JobStore, task: Task, context: Partial<Watch> = {}): Promise<boolean> {
  context.signal?.throwIfAborted();
  const job = await findJob(store, task.job);
  if (!job || job.halted) return false;
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, context.signal ?? []].flat());
  const ended = new AbortController();
  const tally = startTally(store, job, task);
  const onSegment = (bytes: number) => (tally.add(bytes), context.onSegment?.(bytes));
  void watch(store, task.job, halt, ended.signal, () => tally.save());
  try {
    signal.throwIfAborted();
    const isStored = await store.kinds[job.kind]
      .run(store, job, task, { ...context, onSegment, signal })
      .finally(() => tally.end());
    return !(await clearIfDeleted(store, task.job)) && isStored;
  } catch (error) {
    if (await clearIfDeleted(store, task.job)) return false;
    context.signal?.throwIfAborted();
    if (halt.signal.aborted) return false;
    if (error instanceof RemakableError) return await repairJob(store, task.job).then(() => false);
    if (isJobsFault(error)) await failJob(store, task.job, error.message);
    throw error;
  } finally {
    ended.abort();
  }
}

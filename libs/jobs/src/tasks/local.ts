import { sweepDeleted } from '../active.js';
import type { JobStore } from '../kind.js';
import { holdingLease } from '../lease.js';
import type { JobRecord } from '../record.js';
import { LocalQueue } from './local-queue.js';
import { type LoopOptions, runTasks } from './loop.js';
import type { RunTask } from './task.js';

/** Runs one job in this process, from wherever it had got to, until it ends. The first fault is thrown. */
export async function finishJob(
  store: JobStore,
  job: JobRecord,
  run: RunTask,
  signal?: AbortSignal,
  cores?: number,
): Promise<void> {
  const stop = new AbortController();
  const options = { run, signal: AbortSignal.any([stop.signal, signal ?? stop.signal]), untilIdle: true };
  await holdingLease(store, job, async () => {
    await runTasks(store, new LocalQueue(store, { only: job, cores }), {
      ...options,
      onError: (error) => stop.abort(error),
    });
    options.signal.throwIfAborted();
  });
}

/** Runs every active job of a store in this process, and those submitted later. */
export async function serveJobs(store: JobStore, options: LoopOptions, queue = new LocalQueue(store)): Promise<void> {
  await sweepDeleted(store).catch(options.onError);
  await runTasks(store, queue, options);
}

// The one loop that runs tasks. A laptop gives it a `LocalQueue`, and a cluster's services a queue in Redis.
import { messageOf, StoreError, StoreRefusedError, UnfitError } from '#errors';
import { failJob } from '../control.js';
import type { JobStore } from '../kind.js';
import { pause } from './pause.js';
import { isJobsFault, nextTasks } from './run-task.js';
import type { RunTask, Task, Watch } from './task.js';

export type TaskOutcome = 'done' | 'dropped' | 'handed_back' | 'retried' | 'failed';

export interface Delivery {
  task: Task;
  /** Whether the task may be tried again if it throws. Outages and hand-backs do not count. */
  mayRetry?: boolean;
  /** How many processes have died while they held it. */
  deaths?: number;
  /** Queues the tasks that this one has made ready. */
  follow(tasks: Task[]): unknown;
  /** Stops the job in the queue, for when the store refuses even to record its failure. */
  park(reason: string): unknown;
  /** Leaves the job to other workers. It gives false once it is plain that none of them can run it either. */
  decline?(reason: string): Promise<boolean>;
  end(outcome: TaskOutcome): unknown;
}

export interface TaskQueue {
  /** The most urgent task for which there is room beside those that are out, if any. It does not wait for one. */
  take(): Promise<Delivery | undefined>;
}

export interface LoopOptions extends Watch {
  run: RunTask;
  /** Ends the loop when the running tasks have ended, whereas `signal` aborts them. */
  stop?: AbortSignal;
  /** Ends the loop when there is nothing to do. */
  untilIdle?: boolean;
  onError: (error: unknown, task?: Task) => void;
}

const pollMilliseconds = 200;
/** A retry waits here, and not in BullMQ's delayed set, where an autoscaler would not count it. */
const retryMilliseconds = 1000;
/** After this many processes have died on a task, it is taken for the cause. Finding several crashing rows takes fewer. */
const deathLimit = 25;

async function fail(store: JobStore, delivery: Delivery, cause: string): Promise<TaskOutcome> {
  const reason = `A task of the ${delivery.task.stage} stage could not be run: ${cause}`;
  try {
    await failJob(store, delivery.task.job, reason);
  } catch (error) {
    if (!(error instanceof StoreRefusedError)) return error instanceof StoreError ? 'handed_back' : 'dropped';
    await delivery.park(reason);
  }
  return 'failed';
}

async function attempt(store: JobStore, delivery: Delivery, options: LoopOptions): Promise<TaskOutcome> {
  const { task, mayRetry, deaths = 0 } = delivery;
  const { run, signal, onProgress, onError } = options;
  if (deaths >= deathLimit)
    return fail(store, delivery, `${deathLimit} processes died on it. They may need more memory.`);
  try {
    if (!(await run(task, { signal, onProgress }))) return 'dropped';
    await delivery.follow(await nextTasks(store, task));
    return 'done';
  } catch (error) {
    if (!signal.aborted) onError(error, task);
    // `runTask` has failed the job with this message already.
    if (isJobsFault(error)) return 'failed';
    if (error instanceof UnfitError && (await delivery.decline?.(error.message))) return 'handed_back';
    if (!signal.aborted && (error instanceof StoreRefusedError || error instanceof UnfitError))
      return fail(store, delivery, error.message);
    await pause(retryMilliseconds, signal);
    if (signal.aborted || error instanceof StoreError) return 'handed_back';
    return mayRetry ? 'retried' : fail(store, delivery, messageOf(error));
  }
}

export async function runTasks(store: JobStore, queue: TaskQueue, options: LoopOptions): Promise<void> {
  const { signal, stop = signal, untilIdle, onError } = options;
  const running = new Set<Promise<void>>();
  let taskEnded = new AbortController();

  function start(delivery: Delivery): void {
    const ended = attempt(store, delivery, options).then(async (outcome) => {
      await delivery.end(outcome);
      running.delete(ended);
      taskEnded.abort();
    });
    running.add(ended);
  }

  while (!stop.aborted) {
    taskEnded = new AbortController();
    try {
      const delivery = await queue.take();
      if (delivery) start(delivery);
      else if (untilIdle && running.size === 0 && !taskEnded.signal.aborted) return;
      else await pause(pollMilliseconds, taskEnded.signal);
    } catch (error) {
      onError(error);
      await pause(retryMilliseconds, stop);
    }
  }
  await Promise.all(running);
}

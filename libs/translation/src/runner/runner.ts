import type { Task } from '#schemas';
import type { Store } from '#store';
import { nextTask, readyTasks } from '../tasks/ready.js';
import { runTask, type TaskContext } from '../tasks/run.js';
import { LoadedModel, type OpenGenerator } from './loaded-model.js';

/** Two calls are in flight, so that the second fills the cores while the first one drains. */
const lanes = 2;
const tasksInBatch = 512;

/** Runs tasks in this process, with one model in memory at a time. */
export class Runner {
  private readonly model: LoadedModel;

  constructor(
    private readonly store: Store,
    open: OpenGenerator,
  ) {
    this.model = new LoadedModel(open);
  }

  /**
   * Runs a batch of a job's ready tasks with all that follows from them, and returns whether there were any.
   * `shouldYield` is asked after each task, and ends the batch early.
   */
  async runBatch(id: string, context: TaskContext, shouldYield?: () => Promise<boolean>): Promise<boolean> {
    const ready = await readyTasks(this.store, id, tasksInBatch);
    const first = ready.find((task) => task.stage === 'generate');
    const tasks = ready.filter((task) => task.stage !== 'generate' || task.model === first?.model);
    const stop = new AbortController();
    const abort = () => stop.abort(context.signal?.reason);
    context.signal?.throwIfAborted();
    context.signal?.addEventListener('abort', abort);
    const inner = { ...context, signal: stop.signal };
    const fail = (error: unknown) => stop.abort(error);

    const lane = async () => {
      let following: Promise<void> | undefined;
      for (let task = tasks.shift(); task; task = tasks.shift()) {
        const done = await this.run(task, inner).catch(fail);
        // The lane goes on to its next shard while this one is reduced, but never gets further ahead than that.
        await following;
        if (done) following = this.follow(task, inner).catch(fail);
        if (!done || (await shouldYield?.().catch(fail))) tasks.length = 0;
      }
      await following;
    };
    await Promise.all(Array.from({ length: lanes }, lane));
    context.signal?.removeEventListener('abort', abort);
    stop.signal.throwIfAborted();
    return ready.length > 0;
  }

  /** Releases the model. The runner loads it again if it is needed. */
  unload(): Promise<void> {
    return this.model.unload();
  }

  private run(task: Task, context: TaskContext): Promise<boolean> {
    return this.model.use((generator) => runTask(this.store, task, { ...context, generator }));
  }

  private async follow(finished: Task, context: TaskContext): Promise<void> {
    const task = await nextTask(this.store, finished);
    if (task && (await this.run(task, context))) await this.follow(task, context);
  }
}

import { createRequire } from 'node:module';
import { cpuLimit, Thread } from '#child';
import type { RunTask } from '#jobs';
import type { TaskThreadMethods } from './task-thread.js';

/** Selecting takes a few hundredths of the time that generating does, and each thread indexes a job's memory anew. */
const coresForEachThread = 16;

/** Runs a store's selections and assemblies off the main thread. A thread starts when it is first needed. */
export class TaskThreads {
  private readonly threads: Thread<TaskThreadMethods>[];

  constructor(
    private readonly location: string,
    cores = cpuLimit(),
  ) {
    const entry = createRequire(import.meta.url).resolve('#karum/task-thread');
    this.threads = Array.from(
      { length: Math.ceil(cores / coresForEachThread) },
      () => new Thread(entry, "a task's thread"),
    );
  }

  readonly run: RunTask = (task, watch) =>
    this.threads.reduce((best, one) => (one.calls < best.calls ? one : best)).remote.run(this.location, task, watch);

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }
}

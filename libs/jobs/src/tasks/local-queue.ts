import type { JobStore } from '../kind.js';
import type { JobRecord } from '../record.js';
import type { Delivery, TaskQueue } from './loop.js';
import { readyTasks } from './run-task.js';
import { type Task, taskId } from './task.js';

/** Two tasks use the model at once, so that the second fills the cores while the first one drains. */
const slots = { withModel: 2, others: 4 };
/** Less urgent jobs wait this long for a task such as a plan, which may soon give its job work for the model. */
const headStartMilliseconds = 200;

/** A queue in this process, over the jobs that `jobs` gives, most urgent first. */
export class LocalQueue implements TaskQueue {
  /** By job. The tasks that need no model come first, so generating never gets far ahead of them. */
  private readonly waiting = new Map<string, Task[]>();
  /** The tasks that are out, each with the time at which it was taken. */
  private readonly running = new Map<Task, number>();

  constructor(
    private readonly store: JobStore,
    private readonly jobs: () => Promise<JobRecord[]> | JobRecord[],
  ) {}

  async take(): Promise<Delivery | undefined> {
    for (const { id } of await this.jobs()) {
      const own = [...this.running].filter(([{ job }]) => job === id);
      if (own.length === 0 && !this.waiting.get(id)?.length) this.add(id, await readyTasks(this.store, id));
      if (this.waiting.get(id)?.length) return this.deliver(this.waiting.get(id)!);
      if (own.some(([{ queue }, since]) => !queue && performance.now() - since < headStartMilliseconds)) break;
    }
    return undefined;
  }

  private deliver(tasks: Task[]): Delivery | undefined {
    const [task] = tasks;
    const alike = [...this.running.keys()].filter(({ queue }) => !queue === !task.queue);
    if (alike.length >= (task.queue ? slots.withModel : slots.others)) return undefined;
    this.running.set(tasks.shift()!, performance.now());
    return {
      task,
      follow: (next) => this.add(task.job, next),
      end: (outcome) => {
        this.running.delete(task);
        if (outcome !== 'done') this.waiting.delete(task.job);
      },
    };
  }

  /** Keeps the tasks of one model only, so that an ensemble's models are not swapped to and fro. */
  private add(job: string, tasks: Task[]): void {
    if (tasks.length === 0) return;
    const known = this.waiting.get(job) ?? [];
    const ids = new Set([...known, ...this.running.keys()].map(taskId));
    const all = [...known, ...tasks.filter((task) => !ids.has(taskId(task)))];
    const model = all.find(({ queue }) => queue)?.queue;
    this.waiting.set(job, [
      ...all.filter(({ queue }) => !queue),
      ...all.filter(({ queue }) => queue && queue === model),
    ]);
  }
}

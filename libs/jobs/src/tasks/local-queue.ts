import { isS3 } from '#store';
import { ActiveJobs } from '../active.js';
import type { JobStore } from '../kind.js';
import type { JobRecord } from '../record.js';
import type { Delivery, TaskQueue } from './loop.js';
import { readyTasks } from './run-task.js';
import { type Task, taskId } from './task.js';

/** Two tasks use the model at once, so that the second fills the cores while the first one drains. */
const slots = { withModel: 2, others: 4 };
/** A shard cannot fill the batches of many cores, so there one job may have more tasks on the model. */
const coresForEachTask = 4;
/** Less urgent jobs wait this long for a task such as a plan, which may soon give its job work for the model. */
const headStartMilliseconds = 200;

/** How long a list of the active jobs stands. It grows with the list, so that listing stays a small part of the work. */
const listMilliseconds = { forEachJob: 0.25, inS3: 30_000 };

interface LocalOptions {
  /** The one job to run. Default: every active job, most urgent first. */
  only?: JobRecord;
  /** The cores that the model runs on. */
  cores?: number;
  onPark?: (job: string, reason: string) => void;
}

/** A queue in this process. */
export class LocalQueue implements TaskQueue {
  /** By job. The tasks that need no model come first, so generating never gets far ahead of them. */
  private readonly waiting = new Map<string, Task[]>();
  /** The tasks that are out, each with the time at which it was taken. */
  private readonly running = new Map<Task, number>();
  private readonly parked = new Set<string>();
  private readonly active: ActiveJobs;
  private listed = { ids: new Set<string>(), until: 0 };

  constructor(
    private readonly store: JobStore,
    private readonly options: LocalOptions = {},
  ) {
    this.active = new ActiveJobs(store);
  }

  /** Has a job that was submitted, retried or stopped looked at now. */
  changed(job: string): void {
    this.parked.delete(job);
    this.waiting.delete(job);
    this.listed.until = 0;
  }

  async take(): Promise<Delivery | undefined> {
    for (const id of await this.jobs()) {
      if (this.parked.has(id)) continue;
      const own = [...this.running].filter(([{ job }]) => job === id);
      if (own.length === 0 && !this.waiting.get(id)?.length) this.add(id, await readyTasks(this.store, id));
      if (this.waiting.get(id)?.length) return this.deliver(this.waiting.get(id)!);
      if (own.length === 0) this.retire(id);
      if (own.some(([{ queue }, since]) => !queue && performance.now() - since < headStartMilliseconds)) break;
    }
    return undefined;
  }

  private async jobs(): Promise<Iterable<string>> {
    if (this.options.only) return [this.options.only.id];
    if (performance.now() < this.listed.until) return this.listed.ids;
    // A change that comes while the store is being listed sets `until` back.
    const listed = (this.listed = { ids: this.listed.ids, until: 1 });
    listed.ids = new Set((await this.active.list()).map(({ id }) => id));
    const { forEachJob, inS3 } = listMilliseconds;
    listed.until &&= performance.now() + (isS3(this.store.location) ? inS3 : forEachJob * listed.ids.size);
    return listed.ids;
  }

  private retire(job: string): void {
    this.waiting.delete(job);
    this.listed.ids.delete(job);
    this.active.forget(job);
  }

  private deliver(tasks: Task[]): Delivery | undefined {
    const [task] = tasks;
    const alike = [...this.running.keys()].filter(({ queue }) => !queue === !task.queue);
    const forOneJob = alike.every(({ job }) => job === task.job) ? (this.options.cores ?? 1) / coresForEachTask : 0;
    if (alike.length >= (task.queue ? Math.max(slots.withModel, forOneJob) : slots.others)) return undefined;
    this.running.set(tasks.shift()!, performance.now());
    return {
      task,
      follow: (next) => this.add(task.job, next),
      park: (reason) => {
        this.parked.add(task.job);
        this.options.onPark?.(task.job, reason);
      },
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
    const withModel = all.filter(({ queue }) => queue && queue === model);
    this.waiting.set(job, [...all.filter(({ queue }) => !queue), ...withModel]);
  }
}

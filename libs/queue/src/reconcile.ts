// The store says what is to be done and Redis only hands it out, so whatever Redis lacks can be put back.
import { Readable } from 'node:stream';
import type { Queue } from 'bullmq';
import { ActiveJobs, failJob, findJob, rankOf, readyTasks, taskId, tasksInQueue } from '#jobs';
import type { JobRecord, JobStore, Task } from '#jobs';
import { parkedKey, type Queues } from './queues.js';

interface Queued {
  queue: Queue<Task>;
  id: string;
  job: string;
}

/** Many jobs share this many places in a queue, down to a few each. */
const tasksOfAllJobs = 16 * tasksInQueue;
/** How often the store is looked at while nothing moves in Redis. */
const quietMilliseconds = 30_000;

async function queuedTasks(queues: Queues): Promise<Queued[]> {
  const lists = queues.all.map(async (queue) => {
    const ids = await queue.getRanges(['wait', 'prioritized', 'active'], 0, -1);
    return ids.map((id) => ({ queue, id, job: id.split('_')[1] }));
  });
  return (await Promise.all(lists)).flat();
}

const idsOf = (tasks: Queued[]) =>
  tasks
    .map(({ id }) => id)
    .sort()
    .join();

/** BullMQ leaves a task that is running, and its holder sees for itself that the job has stopped. */
async function withdraw(tasks: Queued[]): Promise<void> {
  await Promise.all(tasks.map(({ queue, id }) => queue.remove(id)));
}

/** Replaces a job's waiting tasks with those that are ready now, at the priority that it has now. */
export async function dispatchJob(store: JobStore, queues: Queues, id: string): Promise<void> {
  await queues.forgive(id);
  await withdraw((await queuedTasks(queues)).filter(({ job }) => job === id));
  const job = await findJob(store, id);
  if (job) await queues.add(await readyTasks(store, id), rankOf(job));
}

/** Adds each active job's missing tasks, and withdraws those of all other jobs. */
export class Reconciler {
  /** Each job's tasks in Redis, and the number of active jobs, at the last pass. */
  queued = new Map<string, Queued[]>();
  jobs = 0;
  private readonly active: ActiveJobs;
  /** How each job stood in Redis when it was found to lack no task. Until that changes, it still lacks none. */
  private settled = new Map<string, string>();
  private quiet?: { ids: string; until: number };

  constructor(
    private readonly store: JobStore,
    private readonly queues: Queues,
  ) {
    this.active = new ActiveJobs(store);
  }

  /** Has the next pass look at the store, even if nothing has moved in Redis. */
  wake(): void {
    this.quiet = undefined;
  }

  /** Gives the number of tasks that it added. */
  async pass(): Promise<number> {
    // Redis is read before the store, so a task that finishes in between is not taken for a missing one.
    const all = await queuedTasks(this.queues);
    const queued = (this.queued = Map.groupBy(all, ({ job }) => job));
    if (this.quiet?.ids === idsOf(all) && performance.now() < this.quiet.until) return 0;
    const quiet = (this.quiet = { ids: idsOf(all), until: 0 });

    const parked = await this.recordParked();
    const jobs = (await this.active.list()).filter(({ id }) => !(id in parked));
    const ids = new Set(jobs.map(({ id }) => id));
    await withdraw(all.filter(({ job }) => !ids.has(job)));

    const limit = Math.min(tasksInQueue, Math.max(16, Math.floor(tasksOfAllJobs / jobs.length)));
    const settled = new Map<string, string>();
    let added = 0;
    const fill = async (job: JobRecord) => {
      const own = queued.get(job.id) ?? [];
      const standing = `${job.revision} ${idsOf(own)}`;
      if (this.settled.get(job.id) !== standing) {
        const ready = await readyTasks(this.store, job.id, limit);
        if (ready.length === 0) return this.active.forget(job.id);
        const present = new Set(own.map(({ id }) => id));
        const missing = ready.filter((task) => !present.has(taskId(task)));
        await this.queues.add(missing, rankOf(job));
        added += missing.length;
        if (missing.length > 0) return;
      }
      settled.set(job.id, standing);
    };
    await Readable.from(jobs).forEach(fill, { concurrency: 8 });
    [this.settled, this.jobs] = [settled, jobs.length];
    if (settled.size === jobs.length) quiet.until = performance.now() + quietMilliseconds;
    return added;
  }

  /** The API may be allowed what a worker was refused. It gives the jobs that stay parked. */
  private async recordParked(): Promise<Record<string, string>> {
    const parked = await this.queues.redis.hgetall(parkedKey);
    for (const [job, reason] of Object.entries(parked)) {
      const forget = () => this.queues.redis.hdel(parkedKey, job);
      await failJob(this.store, job, reason).then(forget, () => {});
    }
    return parked;
  }
}

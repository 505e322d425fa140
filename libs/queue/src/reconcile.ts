// The store says what is to be done and Redis only hands it out, so whatever Redis lacks can be put back.
import { Readable } from 'node:stream';
import type { Queue } from 'bullmq';
import { activeJobs, findJob, type JobRecord, type JobStore, rankOf, readyTasks, type Task, taskId } from '#jobs';
import { tasksInQueue } from '#jobs';
import type { Queues } from './queues.js';

interface Queued {
  queue: Queue<Task>;
  id: string;
  job: string;
}

/** Many jobs share this many places in a queue, down to a few each. */
const tasksOfAllJobs = 16 * tasksInQueue;

async function queuedTasks(queues: Queues): Promise<Queued[]> {
  const lists = queues.all.map(async (queue) => {
    const ids = await queue.getRanges(['wait', 'prioritized', 'active'], 0, -1);
    return ids.map((id) => ({ queue, id, job: id.split('_')[1] }));
  });
  return (await Promise.all(lists)).flat();
}

/** BullMQ leaves a task that is running, and its holder sees for itself that the job has stopped. */
async function withdraw(tasks: Queued[]): Promise<void> {
  await Promise.all(tasks.map(({ queue, id }) => queue.remove(id)));
}

/** Replaces a job's waiting tasks with those that are ready now, at the priority that it has now. */
export async function dispatchJob(store: JobStore, queues: Queues, id: string): Promise<void> {
  await withdraw((await queuedTasks(queues)).filter(({ job }) => job === id));
  const job = await findJob(store, id);
  if (job) await queues.add(await readyTasks(store, id), rankOf(job));
}

/** Adds each active job's missing tasks, and withdraws those of all other jobs. */
export async function reconcile(store: JobStore, queues: Queues): Promise<{ jobs: number; added: number }> {
  // Redis is read before the store, so a task that finishes in between is not taken for a missing one.
  const queued = await queuedTasks(queues);
  const jobs = await activeJobs(store);
  const [present, active] = [new Set(queued.map(({ id }) => id)), new Set(jobs.map(({ id }) => id))];
  await withdraw(queued.filter(({ job }) => !active.has(job)));

  const limit = Math.min(tasksInQueue, Math.max(16, Math.floor(tasksOfAllJobs / jobs.length)));
  let added = 0;
  const fill = async (job: JobRecord) => {
    const missing = (await readyTasks(store, job.id, limit)).filter((task) => !present.has(taskId(task)));
    await queues.add(missing, rankOf(job));
    added += missing.length;
  };
  await Readable.from(jobs).forEach(fill, { concurrency: 8 });
  return { jobs: jobs.length, added };
}

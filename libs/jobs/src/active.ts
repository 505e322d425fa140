// `active/ID.REVISION` marks a job that may have work left, so that finding work costs nothing for each finished job.
import type { Job } from '#schemas';
import type { Store } from '#store';
import { clearIfDeleted, findReadableJob, jobFolder, jobSlot } from './storage/stored-job.js';

export function markActive(store: Store, { id, revision }: Job): Promise<void> {
  return store.put(`active/${id}.${revision}`, '');
}

export async function isMarkedActive(store: Store, { id }: Job): Promise<boolean> {
  return (await store.names('active')).some((mark) => mark.startsWith(`${id}.`));
}

export function revise(job: Job, change: Partial<Job>): Job {
  return { ...job, ...change, revision: job.revision + 1, updated: new Date().toISOString() };
}

/** The mark goes first: a crash in between leaves a stray mark, never a job that no service looks at. */
export async function saveJob(store: Store, job: Job, attended = false): Promise<Job> {
  if (!attended && !job.halted) await markActive(store, job);
  await jobSlot(store, job.id).write(job);
  await clearIfDeleted(store, job.id);
  return job;
}

/** The jobs that have work left, by priority and then by age. It drops the marks of the others. */
export async function activeJobs(store: Store): Promise<Job[]> {
  const jobs = new Map<string, Job>();
  const look = async (mark: string) => {
    const [id, revision] = mark.split('.');
    const stored = await findReadableJob(store, id);
    // A mark that is ahead of its job's record belongs to a write that is still under way.
    if (stored ? Number(revision) > stored.job.revision : !(await clearIfDeleted(store, id))) return;
    if (stored && !stored.job.halted && !(await stored.report().exists())) jobs.set(id, stored.job);
    else await store.delete(`active/${mark}`);
  };
  await Promise.all((await store.names('active')).map(look));
  return [...jobs.values()].sort((a, b) => b.priority - a.priority || a.created.localeCompare(b.created));
}

/** Removes what is left of deleted jobs when a late writer, or the deletion itself, was killed part-way. */
export async function sweepDeleted(store: Store): Promise<void> {
  const deleted = new Set(await store.names('deleted'));
  for (const id of await store.names('jobs')) if (deleted.has(id)) await store.deleteFolder(jobFolder(id));
}

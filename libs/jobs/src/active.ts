// `active/ID.REVISION` marks a job that may have work left, so that finding work costs nothing for each finished job.
import type { Store } from '#store';
import { clearIfDeleted, findReadableJob, isDone, jobFolder, jobSlot } from './find.js';
import type { JobStore } from './kind.js';
import type { JobRecord } from './record.js';

export function markActive(store: Store, { id, revision }: JobRecord): Promise<void> {
  return store.put(`active/${id}.${revision}`, '');
}

export async function isMarkedActive(store: Store, { id }: JobRecord): Promise<boolean> {
  return (await store.names('active')).some((mark) => mark.startsWith(`${id}.`));
}

export function revise<J extends JobRecord>(job: J, change: Partial<J>): J {
  return { ...job, ...change, revision: job.revision + 1, updated: new Date().toISOString() };
}

/** The mark goes first: a crash in between leaves a stray mark, never a job that no service looks at. */
export async function saveJob<J extends JobRecord>(store: JobStore, job: J, attended = false): Promise<J> {
  if (!attended && !job.halted) await markActive(store, job);
  await jobSlot(store, job.id).write(job);
  await clearIfDeleted(store, job.id);
  return job;
}

/** The lowest runs first: the highest priority, and then the smallest input. To BullMQ, 0 would pass them all. */
export const rankOf = ({ priority, input }: JobRecord): number =>
  1 + (10 - priority) * 2 ** 16 + Math.round(1024 * Math.log2(1 + input.bytes));

/** The jobs that have work left, by rank and then by age. It drops the marks of the others. */
export async function activeJobs(store: JobStore): Promise<JobRecord[]> {
  const jobs = new Map<string, JobRecord>();
  const look = async (mark: string) => {
    const [id, revision] = mark.split('.');
    const job = await findReadableJob(store, id);
    // A mark that is ahead of its job's record belongs to a write that is still under way.
    if (job ? Number(revision) > job.revision : !(await clearIfDeleted(store, id))) return;
    if (job && !job.halted && !(await isDone(store, job))) jobs.set(id, job);
    else await store.delete(`active/${mark}`);
  };
  await Promise.all((await store.names('active')).map(look));
  return [...jobs.values()].sort((a, b) => rankOf(a) - rankOf(b) || a.created.localeCompare(b.created));
}

/** Removes what is left of deleted jobs when a late writer, or the deletion itself, was killed part-way. */
export async function sweepDeleted(store: Store): Promise<void> {
  const deleted = new Set(await store.names('deleted'));
  for (const id of await store.names('jobs')) if (deleted.has(id)) await store.deleteFolder(jobFolder(id));
}

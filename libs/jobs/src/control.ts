import { revise, saveJob } from './active.js';
import { findJob, getJob, isDone, jobFolder, tombstoneKey, UnknownJobError } from './find.js';
import type { JobStore } from './kind.js';
import { isInterrupted } from './lease.js';
import { jobIdSchema, type JobRecord } from './record.js';

async function halt(store: JobStore, job: JobRecord, halted: JobRecord['halted']): Promise<JobRecord> {
  return job.halted || (await isDone(store, job)) ? job : saveJob(store, revise(job, { halted }));
}

/** Running tasks notice within about a second. What is done is kept, and a finished job stays finished. */
export async function cancelJob(store: JobStore, id: string): Promise<JobRecord> {
  return halt(store, await getJob(store, id), { state: 'cancelled' });
}

/** Ends a job that cannot go on, such as one whose model does not load. `retryJob` resumes it. */
export async function failJob(store: JobStore, id: string, error: string): Promise<void> {
  const job = await findJob(store, id);
  if (job) await halt(store, job, { state: 'failed', error });
}

/** Resumes a job that has stopped, or reopens it as its kind sees fit. `attended` is as in a submission. */
export async function retryJob(store: JobStore, id: string, { attended = false } = {}): Promise<JobRecord> {
  const job = await getJob(store, id);
  const change = await store.kinds[job.kind].retry?.(store, job);
  if (!change && !job.halted && !(await isInterrupted(store, job))) return job;
  return saveJob(store, revise(job, { ...change, halted: undefined }), attended);
}

/** Removes the job with its input and results, even if they are damaged. Only an empty tombstone stays. */
export async function deleteJob(store: JobStore, id: string): Promise<void> {
  if (!jobIdSchema.safeParse(id).success || (await store.names(jobFolder(id))).length === 0)
    throw new UnknownJobError(id);
  await store.put(tombstoneKey(id), '');
  await store.deleteFolder(jobFolder(id));
}

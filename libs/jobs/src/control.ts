import { dropMarks, revise, saveJob } from './active.js';
import { findJob, findReadableJob, getJob, isDone, jobFolder, tombstoneKey, UnknownJobError } from './find.js';
import { removeFromIndex } from './job-index.js';
import type { JobStore } from './kind.js';
import { isLeased } from './lease.js';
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

/** A store that damages all that it is given would otherwise keep the workers busy for ever. */
const repairLimit = 50;

/** Has a job's damaged objects made again. `attended` is as in a submission. */
export async function repairJob(store: JobStore, id: string, { attended = false } = {}): Promise<void> {
  const found = await getJob(store, id);
  await store.kinds[found.kind].repair?.(store, found);
  // Read again, since it may have been cancelled meanwhile.
  const job = await getJob(store, id);
  if (await isDone(store, job)) return;
  const repairs = attended ? undefined : (job.repairs ?? 0) + 1;
  if (repairs && repairs > repairLimit)
    return failJob(store, id, `Its objects were found damaged ${repairLimit} times. Check the store.`);
  await saveJob(store, revise(job, { repairs }), attended || (await isLeased(store, job)));
}

/** Sets going whatever a job has left to do, which its kind may add to. `attended` is as in a submission. */
export async function retryJob(store: JobStore, id: string, { attended = false } = {}): Promise<JobRecord> {
  const job = await getJob(store, id);
  const kind = store.kinds[job.kind];
  if (!job.halted && (await isLeased(store, job))) return job;
  await kind.repair?.(store, job);
  const change = await kind.retry?.(store, job);
  if (!change && !job.halted && (await isDone(store, job))) return job;
  return saveJob(store, revise(job, { ...change, halted: undefined, repairs: undefined }), attended);
}

/** Removes the job with its input and results, even if they are damaged. Only an empty tombstone stays. */
export async function deleteJob(store: JobStore, id: string): Promise<void> {
  if (!jobIdSchema.safeParse(id).success || (await store.names(jobFolder(id))).length === 0)
    throw new UnknownJobError(id);
  const job = await findReadableJob(store, id);
  await store.put(tombstoneKey(id), '');
  await Promise.all([removeFromIndex(store, id, job), dropMarks(store, id)]);
  await store.deleteFolder(jobFolder(id));
}

import { InputError, StoreError } from '#errors';
import type { Store } from '#store';
import type { JobStore } from './kind.js';
import { jobIdSchema, type JobRecord } from './record.js';
import { Slot } from './slot.js';

export class UnknownJobError extends InputError {
  override name = 'UnknownJobError';

  constructor(id: string) {
    super(`There is no job ${JSON.stringify(id)}. It may have been deleted.`);
  }
}

/** The request is sound, but the job is not in a state for it. */
export class JobStateError extends InputError {
  override name = 'JobStateError';
}

export const jobFolder = (id: string): string => `jobs/${id}`;
export const tombstoneKey = (id: string): string => `deleted/${id}`;
export const jobSlot = (store: JobStore, id: string) =>
  new Slot(store, `${jobFolder(id)}/job.json`, store.recordSchema, 'Submit the same job again, or delete it.');

/** Undefined for a job that never was or is deleted. */
export async function findJob(store: JobStore, id: string): Promise<JobRecord | undefined> {
  if (!jobIdSchema.safeParse(id).success) return undefined;
  const [job, tombstone] = await Promise.all([jobSlot(store, id).find(), store.head(tombstoneKey(id))]);
  return tombstone ? undefined : job;
}

/** For walks over all jobs, which one damaged job must not stop. */
export function findReadableJob(store: JobStore, id: string): Promise<JobRecord | undefined> {
  return findJob(store, id).catch((error: unknown) => {
    if (error instanceof StoreError) throw error;
    return undefined;
  });
}

export async function getJob(store: JobStore, id: string): Promise<JobRecord> {
  const job = await findJob(store, id);
  if (!job) throw new UnknownJobError(id);
  return job;
}

export const isDone = (store: JobStore, job: JobRecord) => store.kinds[job.kind].isDone(store, job);

/** Every writer ends with this, so that one who wrote after the job was deleted leaves nothing behind. */
export async function clearIfDeleted(store: Store, id: string): Promise<boolean> {
  if (!(await store.head(tombstoneKey(id)))) return false;
  await store.deleteFolder(jobFolder(id));
  return true;
}

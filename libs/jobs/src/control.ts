import { InputError } from '#errors';
import { type Job, jobIdSchema } from '#schemas';
import type { Utility } from '#mbr';
import type { Store } from '#store';
import { findJob, jobFolder, openJob, shardName, type StoredJob, tombstoneKey } from './storage/stored-job.js';
import { UnknownJobError } from './storage/stored-job.js';
import { revise, saveJob } from './active.js';
import { isInterrupted } from './attendance.js';

/** The request is sound, but the job is not in a state for it. */
export class JobStateError extends InputError {
  override name = 'JobStateError';
}

async function halt(stored: StoredJob, halted: Job['halted']): Promise<Job> {
  if (stored.job.halted || (await stored.report().exists())) return stored.job;
  return saveJob(stored.store, revise(stored.job, { halted }));
}

/** Running tasks notice within about a second. What is done is kept, and a finished job stays finished. */
export async function cancelJob(store: Store, id: string): Promise<Job> {
  return halt(await openJob(store, id), { state: 'cancelled' });
}

/** Ends a job that cannot go on, such as one whose model does not load. `retryJob` resumes it. */
export async function failJob(store: Store, id: string, error: string): Promise<void> {
  const stored = await findJob(store, id);
  if (stored) await halt(stored, { state: 'failed', error });
}

async function failedShards(stored: StoredJob): Promise<Set<string>> {
  const failed = new Set<string>();
  for (const window of stored.windows.keys()) {
    const { rows } = await stored.assembledWindow(window).read();
    for (const { flags, at } of rows.flatMap((row) => row.segments)) {
      if (at && flags.includes('failed')) failed.add(shardName({ window, shard: at[0] }));
    }
  }
  return failed;
}

/**
 * Resumes a cancelled, interrupted or failed job, or generates a finished one's failed segments again. Any other is left
 * as it is. `attended` is as in a submission.
 */
export async function retryJob(store: Store, id: string, { attended = false } = {}): Promise<Job> {
  const stored = await openJob(store, id);
  const { job } = stored;
  if (job.halted || (await isInterrupted(stored))) return saveJob(store, revise(job, { halted: undefined }), attended);
  if (!(await stored.report().find())?.flags.failed) return job;
  const attempts = { ...stored.attempts };
  for (const name of await failedShards(stored)) attempts[name] = (attempts[name] ?? 0) + 1;
  await stored.retries(job.round + 1).write({ attempts });
  return saveJob(store, revise(job, { round: job.round + 1 }), attended);
}

/** Chooses again from a finished job's pools, with no model. Earlier selections are kept. */
export async function reselectJob(store: Store, id: string, utility: Utility): Promise<Job> {
  const stored = await openJob(store, id);
  if (!(await stored.report().exists())) {
    throw new JobStateError(`Job ${id} is not finished. Select again when it is.`);
  }
  return saveJob(store, revise(stored.job, { utility, halted: undefined }));
}

/** Removes the job with its input and results, even if they are damaged. Only an empty tombstone stays. */
export async function deleteJob(store: Store, id: string): Promise<void> {
  if (!jobIdSchema.safeParse(id).success || (await store.names(jobFolder(id))).length === 0)
    throw new UnknownJobError(id);
  await store.put(tombstoneKey(id), '');
  await store.deleteFolder(jobFolder(id));
}

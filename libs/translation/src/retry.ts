import { JobStateError, type JobStore, revise, saveJob } from '#jobs';
import type { Utility } from '#mbr';
import type { Job } from '#schemas';
import { openJob, shardName, type StoredJob } from './objects/stored-job.js';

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

/** Has a finished job's failed segments generated again. */
export async function retry(stored: StoredJob): Promise<Partial<Job> | undefined> {
  if (!(await stored.report().find())?.flags.failed) return undefined;
  const [round, attempts] = [stored.job.round + 1, { ...stored.attempts }];
  for (const name of await failedShards(stored)) attempts[name] = (attempts[name] ?? 0) + 1;
  await stored.retries(round).write({ attempts });
  return { round };
}

/** Chooses again from a finished job's pools, with no model. Earlier selections are kept. */
export async function reselectJob(store: JobStore, id: string, utility: Utility): Promise<Job> {
  const stored = await openJob(store, id);
  if (!(await stored.report().exists())) throw new JobStateError(`Job ${id} is not finished. Select again when it is.`);
  return saveJob(store, revise(stored.job, { utility, halted: undefined }));
}

import { JobStateError, type JobStore, revise, saveJob } from '#jobs';
import type { Utility } from '#mbr';
import type { Job } from '#schemas';
import { openJob, shardName, type StoredJob } from './objects/stored-job.js';
import { allShards } from './progress.js';
import { checkUtility } from './utility.js';
import { isCurrent, type Part, upgrade } from './versions.js';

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

async function hasAllPools(stored: StoredJob): Promise<boolean> {
  for (const model of stored.job.settings.models.keys()) {
    const pools = await stored.keysIn(stored.poolFolder(model));
    if (!allShards(stored).every((shard) => pools.has(stored.pool(shard, model).key))) return false;
  }
  return true;
}

/** The parts that an unfinished job has yet to write. A plan stays, since corrections are keyed by its segments. */
async function partsLeft(stored: StoredJob): Promise<Part[]> {
  if (stored.plan) return (await hasAllPools(stored)) ? ['selection'] : ['pools', 'selection'];
  if (!isCurrent(stored.job, 'plan') && (await stored.store.names(stored.correctionFolder)).length > 0) {
    throw new JobStateError(
      `${stored.planSlot().key} is lost, and this version of Karum would cut segments that the job's corrections do not fit. Submit the file again.`,
    );
  }
  return ['plan', 'pools', 'selection'];
}

/** Has a finished job's failed segments generated again, and what another version left unfinished made again. */
export async function retry(stored: StoredJob): Promise<Partial<Job> | undefined> {
  const { job } = stored;
  const report = await stored.report().find();
  if (!report) return upgrade(job, await partsLeft(stored));
  if (!report.flags.failed) return undefined;
  const [round, attempts] = [job.round + 1, { ...stored.attempts }];
  for (const name of await failedShards(stored)) attempts[name] = (attempts[name] ?? 0) + 1;
  await stored.retries(round).write({ attempts });
  return { round, ...upgrade(job, ['pools', 'selection']) };
}

/** Chooses again from a finished job's pools. A model runs only for ratings that it has not given yet. Earlier selections are kept. */
export async function reselectJob(
  store: JobStore,
  id: string,
  utility: Utility,
  { attended = false } = {},
): Promise<Job> {
  const stored = await openJob(store, id);
  if (!(await stored.report().exists())) throw new JobStateError(`Job ${id} is not finished. Select again when it is.`);
  const { job } = stored;
  checkUtility(utility, { ...job.settings, ...job });
  return saveJob(store, revise(job, { utility, halted: undefined, ...upgrade(job, ['selection']) }), attended);
}

// A task counts as done when its output exists. So a repair deletes each damaged object and the later ones that mark
// its work as finished, and the task runs again.
import { DamagedError } from '#errors';
import type { Slot } from '#jobs';
import type { Job } from '#schemas';
import type { Store } from '#store';
import { type ShardName, storedJob, StoredJob } from './objects/stored-job.js';
import { judgesOf } from './utility.js';
import { isCurrent } from './versions.js';

type Planned = Pick<Slot<object>, 'key' | 'keepIfWhole'>;

/** Gives what the plan wrote that is still needed. Until its window has rows, a shard needs its pools as well as its result. */
async function repairShard(stored: StoredJob, shard: ShardName, hasRows: boolean): Promise<Planned[]> {
  const hasResult = await stored.result(shard).keepIfWhole();
  if (hasResult && hasRows) return [];
  const pools = await Promise.all(stored.job.settings.models.map((_, i) => stored.pool(shard, i).keepIfWhole()));
  await Promise.all(judgesOf(stored.job).map(({ judge }) => stored.ratings(shard, judge).keepIfWhole()));
  return hasResult && pools.every(Boolean) ? [] : [stored.shard(shard)];
}

/** Like `repairShard`. The rows are read first, so that a window that is assembled meanwhile is left alone. */
async function repairWindow(stored: StoredJob, window: number): Promise<Planned[]> {
  const rows = stored.assembledWindow(window);
  const hasRows = await rows.keepIfWhole();
  const needed = (
    await Promise.all(stored.shardsOf(window).map((shard) => repairShard(stored, shard, hasRows)))
  ).flat();
  if (hasRows && needed.length === 0 && (await stored.catalogue(window).keepIfWhole())) return [];
  if (hasRows) await stored.store.delete(rows.key);
  return [...needed, stored.plannedWindow(window)];
}

export async function repair(store: Store, job: Job): Promise<void> {
  const bare = new StoredJob(store, job);
  const wasDone = await bare.report().keepIfWhole();
  const reopen = () => (wasDone ? store.delete(bare.report().key) : undefined);
  if (!(await bare.planSlot().keepIfWhole())) return reopen();
  const stored = await storedJob(store, job);
  const needed: Planned[] = [];
  for (const window of stored.windows.keys()) needed.push(...(await repairWindow(stored, window)));
  if (needed.length > 0) await reopen();
  for (const slot of [...needed, ...(stored.plan?.columnSpans ?? []).map(([start]) => stored.columns(start))]) {
    if (await slot.keepIfWhole()) continue;
    // Another version would cut other segments, and the job's results and corrections would no longer fit them.
    if (!isCurrent(job, 'plan')) {
      throw new DamagedError(
        `${slot.key} in ${store.location} is damaged, and another version of Karum planned it. Submit the file again.`,
      );
    }
    await reopen();
    return store.delete(stored.planSlot().key);
  }
}

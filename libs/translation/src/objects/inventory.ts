import { type ShardName, type StoredJob, windowName } from './stored-job.js';

/** What a planned job has stored. It lists the assembled windows, and each model's pools past the last of those. */
export interface Inventory {
  /** The windows that are not assembled, in order. */
  open: number[];
  hasPool(this: void, shard: ShardName, model: number): boolean;
  /** Whether every model has generated the shard. */
  isPooled(this: void, shard: ShardName): boolean;
}

/** The rows before a window or, without one, in all. */
export const rowsBefore = ({ windows }: StoredJob, end?: number): number =>
  windows.slice(0, end).reduce((sum, { rows }) => sum + rows, 0);

export async function openWindows(stored: StoredJob): Promise<number[]> {
  const assembled = await stored.keysIn(stored.rowFolder);
  return [...stored.windows.keys()].filter((window) => !assembled.has(stored.assembledWindow(window).key));
}

/** How many windows can be read: those before the first open one, so that a partial result has no holes. */
export async function readyWindows(stored: StoredJob): Promise<number> {
  // The report comes after all else, so what is missing once it is there has been lost.
  const isDone = await stored.report().exists();
  if (isDone) stored.plan ??= await stored.planSlot().read();
  const [open] = await openWindows(stored);
  if (isDone && open !== undefined) throw stored.assembledWindow(open).damaged('it is missing');
  return open ?? stored.windows.length;
}

export async function inventoryOf(stored: StoredJob): Promise<Inventory> {
  const { models } = stored.job.settings;
  const open = await openWindows(stored);
  const first = open[0] ?? stored.windows.length;
  const pools = await Promise.all(models.map((_, model) => stored.keysIn(stored.poolFolder(model), windowName(first))));
  const hasPool = (shard: ShardName, model: number) =>
    shard.window < first || pools[model].has(stored.pool(shard, model).key);
  return { open, hasPool, isPooled: (shard) => models.every((_, model) => hasPool(shard, model)) };
}

/** A window's shards that have no result yet. */
export async function unreduced(stored: StoredJob, window: number): Promise<ShardName[]> {
  const results = await stored.keysIn(stored.resultFolder(window));
  return stored.shardsOf(window).filter((shard) => !results.has(stored.result(shard).key));
}

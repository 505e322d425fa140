import { talliesOf, type Tally, tallyFolder } from '#jobs';
import type { Job, Report, TranslationDetails } from '#schemas';
import type { Store } from '#store';
import { type Inventory, inventoryOf, rowsBefore, unreduced } from './objects/inventory.js';
import { type ShardName, storedJob, StoredJob } from './objects/stored-job.js';

/** Time follows the bytes of the sources far better than their number. */
export interface Size {
  segments: number;
  bytes: number;
}

export function sizeOf(stored: StoredJob, shards = allShards(stored)): Size {
  const size = { segments: 0, bytes: 0 };
  for (const { window, shard } of shards) {
    size.segments += stored.windows[window].shards[shard].segments;
    size.bytes += stored.windows[window].shards[shard].bytes;
  }
  return size;
}

export const allShards = (stored: StoredJob): ShardName[] =>
  stored.windows.flatMap((_, window) => stored.shardsOf(window));

/** A model's pace over its last shards, from the time at which the earliest of them was stored. */
async function paceOf(stored: StoredJob, model: number, done: ShardName[], left: Size) {
  if (left.segments === 0) return { rate: 0, secondsLeft: 0 };
  for (let back = Math.min(done.length - 1, 128); back > 0; back >>= 1) {
    const since = (await stored.store.head(stored.pool(done.at(-back - 1)!, model).key))?.modified ?? 0;
    // A pool from before the job was resumed would count the pause as work. S3 gives times in whole seconds.
    if (since + 1000 < Date.parse(stored.job.updated)) continue;
    const seconds = Math.max(Date.now() - since, 1) / 1000;
    const { segments, bytes } = sizeOf(stored, done.slice(-back));
    return { rate: segments / seconds, secondsLeft: (left.bytes / bytes) * seconds };
  }
  return undefined;
}

/** The pace within the shards that are running, for a job that has finished too few to go by. */
function paceWithin(running: Tally[], left: Size) {
  if (running.length === 0) return undefined;
  const perSecond = (field: keyof Size) =>
    running.reduce((sum, tally) => sum + (1000 * tally[field]) / Math.max(Date.now() - tally.started, 1000), 0);
  return { rate: perSecond('segments'), secondsLeft: left.bytes / perSecond('bytes') };
}

async function generation(stored: StoredJob, { hasPool }: Inventory, isUnderWay: boolean) {
  const [shards, total] = [allShards(stored), sizeOf(stored)];
  const tallies = isUnderWay ? await talliesOf(stored.store, stored.job) : [];
  const models = stored.job.settings.models.map(async ({ pinned }, model) => {
    const done = shards.filter((shard) => hasPool(shard, model));
    const running = tallies.filter(
      ({ task }) => task.model === model && !hasPool(task as typeof task & ShardName, model),
    );
    const { segments, bytes } = running.reduce<Size>(
      (sum, tally) => ({ segments: sum.segments + tally.segments, bytes: sum.bytes + tally.bytes }),
      sizeOf(stored, done),
    );
    const left = { segments: total.segments - segments, bytes: total.bytes - bytes };
    const count = { model: pinned.name, done: segments, total: total.segments };
    return {
      count,
      pace: isUnderWay ? ((await paceOf(stored, model, done, left)) ?? paceWithin(running, left)) : undefined,
    };
  });
  const all = await Promise.all(models);
  const paces = all.flatMap(({ pace }) => pace ?? []);
  const rate = paces.reduce((sum, pace) => sum + pace.rate, 0);
  return {
    generated: all.map(({ count }) => count),
    rate: rate || undefined,
    secondsLeft: rate && paces.length === all.length ? Math.max(...paces.map((p) => p.secondsLeft)) : undefined,
  };
}

/** Tasks run in the order of their windows, so results past the first few open ones are too rare to look for. */
const windowsLookedAt = 4;

async function progressOf(stored: StoredJob, found: Inventory, isUnderWay: boolean) {
  const { open } = found;
  const near = await Promise.all(
    open.slice(0, windowsLookedAt).map((window) => {
      const shards = stored.shardsOf(window);
      return shards.some(found.isPooled) ? unreduced(stored, window) : Promise.resolve(shards);
    }),
  );
  const far = open.slice(windowsLookedAt).map((window) => stored.shardsOf(window));
  const { segments } = sizeOf(stored);
  return {
    ...(await generation(stored, found, isUnderWay)),
    reduced: { done: segments - sizeOf(stored, [...near, ...far].flat()).segments, total: segments },
    rows: { done: rowsBefore(stored, open[0]), total: rowsBefore(stored) },
  };
}

const complete: Inventory = { open: [], hasPool: () => true, isPooled: () => true };

/** Most of the unfinished jobs in a list are waiting their turn, which one request can show. */
async function isWaiting(stored: StoredJob): Promise<boolean> {
  const needsPools = stored.job.settings.models.length > 0 && stored.windows[0]?.shards.length > 0;
  const names = needsPools && (await stored.store.names(stored.folder));
  return names && !names.includes('pools') && !names.includes(tallyFolder);
}

const untouched = ({ windows }: StoredJob): Inventory => ({
  open: [...windows.keys()],
  hasPool: () => false,
  isPooled: () => false,
});

function finished({ settings, utility }: Job, report: Report, segments: number) {
  const all = { done: segments, total: segments };
  const generated = settings.models.map(({ pinned }) => ({ model: pinned.name, ...all }));
  const rows = { done: report.rows, total: report.rows };
  return { phase: 'done', details: { generated, reduced: all, rows, utility, settings, report } } as const;
}

/** A list asks for many statuses, so that of a job that is finished or has not begun takes one request. */
export async function describe(store: Store, job: Job, isLikelyDone = true) {
  const reportSlot = new StoredJob(store, job).report();
  let report = isLikelyDone ? await reportSlot.find() : undefined;
  if (report?.translated !== undefined) return finished(job, report, report.translated);
  const stored = await storedJob(store, job);
  const isOpen = stored.plan !== undefined && !report;
  const hasBegun = isOpen && (isLikelyDone || !(await isWaiting(stored)));
  const found = hasBegun ? await inventoryOf(stored) : isOpen ? untouched(stored) : complete;
  if (stored.plan && found.open.length === 0) report ??= await reportSlot.find();
  if (report) return finished(job, report, sizeOf(stored).segments);
  const progress = await progressOf(stored, found, hasBegun && !job.halted);
  const details: TranslationDetails = { ...progress, utility: job.utility, settings: job.settings };
  return { phase: stored.plan ? 'running' : 'planning', details } as const;
}

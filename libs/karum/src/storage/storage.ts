// What the store and the cache hold, and freeing it. Only entries with names that Karum gives are ever removed, since
// KARUM_CACHE and KARUM_STORE may name folders that hold other things too.
import { deleteJob, jobUsage, type JobUsage, sweepUploads } from '#jobs';
import { cacheFolder, openStore, type Store } from '#store';
import { openJobStore } from '../kinds.js';

export interface Holding {
  kind: `${JobUsage['state']} jobs` | 'uploads' | 'converted models' | 'models from S3';
  /** Its folder in the store or the cache. */
  key: string;
  bytes: number;
}

export interface FreeOptions {
  /** The models in the cache that no unfinished job uses. */
  cache?: boolean;
  /** Jobs that have ended, and have not changed for this many days. */
  jobsOlderThan?: number;
  /** Among those jobs, even the ones with corrections. */
  corrected?: boolean;
  dryRun?: boolean;
}

async function* folders(store: Store, parent: string, kind: Holding['kind'], pattern = /./): AsyncGenerator<Holding> {
  for (const name of await store.names(parent)) {
    const key = `${parent}/${name}`;
    if (!pattern.test(name) || (await store.head(key))) continue;
    let bytes = 0;
    for await (const { size } of store.list(key)) bytes += size;
    yield { kind, key, bytes };
  }
}

async function* cachedModels(cache: Store): AsyncGenerator<Holding> {
  yield* folders(cache, 'graphs', 'converted models', /^[\da-f]{32}(-[\da-f]{32})?-\w+-v\d+$/);
  yield* folders(cache, 's3', 'models from S3', /^[\da-f]{64}$/);
}

const holdingOf = ({ id, state, bytes }: JobUsage): Holding => ({ kind: `${state} jobs`, key: `jobs/${id}`, bytes });

export async function storageUsage() {
  const [store, cache] = await Promise.all([openJobStore(), openStore(cacheFolder())]);
  const holdings: Holding[] = [];
  for await (const job of jobUsage(store)) holdings.push(holdingOf(job));
  for await (const upload of folders(store, 'uploads', 'uploads')) holdings.push(upload);
  for await (const model of cachedModels(cache)) holdings.push(model);
  return { store: store.location, cache: cache.location, holdings };
}

/** Gives each thing once it is removed. Uploads that have expired go too. */
export async function* freeStorage({ cache, jobsOlderThan, corrected, dryRun }: FreeOptions): AsyncGenerator<Holding> {
  const store = await openJobStore();
  const before = jobsOlderThan === undefined ? -Infinity : Date.now() - jobsOlderThan * 24 * 3600 * 1000;
  const inUse: string[] = [];
  for await (const job of jobUsage(store)) {
    if (job.state === 'unfinished') inUse.push(...job.digests.map((digest) => digest.slice(0, 32)));
    if (job.changed > before || !(job.state === 'ended' || (job.state === 'corrected' && corrected))) continue;
    if (!dryRun) await deleteJob(store, job.id);
    yield holdingOf(job);
  }
  if (!dryRun) await sweepUploads(store);
  if (!cache) return;
  const models = await openStore(cacheFolder());
  for await (const model of cachedModels(models)) {
    if (inUse.some((digest) => model.key.includes(digest))) continue;
    if (!dryRun) await models.deleteFolder(model.key);
    yield model;
  }
}

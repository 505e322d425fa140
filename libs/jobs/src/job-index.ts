// `index/TIME_ID` gives the jobs in order with no record read. It only repeats the records, and is mended from them.
import { Readable } from 'node:stream';
import { StoreError } from '#errors';
import { findJob } from './find.js';
import type { JobStore } from './kind.js';
import { jobIdSchema, type JobRecord } from './record.js';

/** Between whole listings, only the newest entries are asked for. */
const refreshMilliseconds = 60_000;
/** How far the clock of a submitter may be behind, for its job to be seen at once. */
const skewMilliseconds = 60_000;

const entryOf = ({ id, created }: JobRecord) => `${Date.parse(created)}_${id}`;
const idOf = (entry: string) => entry.slice(entry.indexOf('_') + 1);
/** The store's folder may hold a user's own files too. */
const isEntry = (name: string) => /^\d{13}_/.test(name) && jobIdSchema.safeParse(idOf(name)).success;

/** The entries by job, and the time of the whole listing that they go back to. */
const listings = new WeakMap<JobStore, { time: number; entries: Map<string, string> }>();

export const addToIndex = (store: JobStore, job: JobRecord) => store.put(`index/${entryOf(job)}`, '');

export async function removeFromIndex(store: JobStore, id: string, job?: JobRecord): Promise<void> {
  const known = listings.get(store)?.entries;
  const entry = job ? entryOf(job) : known?.get(id);
  known?.delete(id);
  if (entry) await store.delete(`index/${entry}`);
}

/** The first release wrote no index. A reader that may not write lists all the same. */
async function listWhole(store: JobStore): Promise<Map<string, string>> {
  const entries = new Map((await store.names('index')).filter(isEntry).map((entry) => [idOf(entry), entry]));
  const ids = new Set((await store.names('jobs')).filter((id) => jobIdSchema.safeParse(id).success));
  for (const id of entries.keys()) if (!ids.has(id)) entries.delete(id);
  async function index(id: string): Promise<void> {
    try {
      const job = await findJob(store, id);
      if (!job) return;
      entries.set(id, entryOf(job));
      await addToIndex(store, job).catch(() => {});
    } catch (error) {
      if (error instanceof StoreError) throw error;
      entries.set(id, `0_${id}`);
    }
  }
  await Readable.from([...ids].filter((id) => !entries.has(id))).forEach(index, { concurrency: 32 });
  return entries;
}

/** The ids of all jobs, newest first. */
export async function indexedJobs(store: JobStore): Promise<string[]> {
  let listing = listings.get(store);
  if (listing && Date.now() - listing.time < refreshMilliseconds) {
    for (const entry of (await store.names('index', `${listing.time - skewMilliseconds}`)).filter(isEntry))
      listing.entries.set(idOf(entry), entry);
  } else {
    listings.set(store, (listing = { time: Date.now(), entries: await listWhole(store) }));
  }
  return [...listing.entries.values()].sort().reverse().map(idOf);
}

// A page is a small part of a few large objects, which never change, and the next page needs the same ones.
import { LRUCache } from 'lru-cache';
import type { Slot } from '#jobs';
import type { StoredJob } from '#translation';

/** The characters of all the texts in a value, and a little for each object. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string' || Buffer.isBuffer(value)) return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  // A catalogue's lists of numbers are too long to visit.
  if (Array.isArray(value) && typeof value[0] === 'number') return 8 * value.length;
  return Object.values(value).reduce<number>((sum, part) => sum + sizeOf(part), 32);
}

function cacheOf(maxSize: number, minutes = 1) {
  const ttl = minutes * 60_000;
  const cache = new LRUCache<string, object>({ maxSize, sizeCalculation: sizeOf, ttl, ttlAutopurge: true });
  return async <T extends object>({ store, job }: StoredJob, name: string, load: () => Promise<T>): Promise<T> => {
    const key = `${store.location} ${job.created} ${job.revision} ${name}`;
    const known = cache.get(key, { updateAgeOnGet: true });
    if (known) return known as T;
    const value = await load();
    cache.set(key, value);
    return value;
  };
}

// Apart, so that paging through one job does not push out the catalogue of another.
// Every page of segments needs all of a job's catalogues, and a reviewer spends many minutes on each page.
const caches = { rows: cacheOf(24e6), catalogues: cacheOf(64e6, 30), bytes: cacheOf(96e6) };

export function recentReader(stored: StoredJob) {
  return <T extends object>(slot: Slot<T>): Promise<T> => caches.rows(stored, slot.key, () => slot.read());
}

/** A catalogue from an earlier release has no segments and is folded differently, so the rows give a new one. */
export function recentCatalogue(stored: StoredJob, window: number) {
  const slot = stored.catalogue(window);
  return caches.catalogues(stored, slot.key, async () => {
    const { segments, ...rows } = await slot.read();
    return segments ? { ...rows, segments } : stored.assembledWindow(window).catalogue();
  });
}

export function recentBytes<T extends object>(stored: StoredJob, slot: Slot<T>): Promise<Buffer> {
  return caches.bytes(stored, slot.key, () => slot.bytes());
}

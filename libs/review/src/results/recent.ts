// A page is a small part of a few large objects, which never change, and the next page needs the same ones.
import { LRUCache } from 'lru-cache';
import type { Slot } from '#jobs';
import type { StoredJob } from '#translation';

/** The characters of all the texts in a value, and a little for each object. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string' || Buffer.isBuffer(value)) return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce<number>((sum, part) => sum + sizeOf(part), 32);
}

function cacheOf(maxSize: number) {
  const cache = new LRUCache<string, object>({ maxSize, sizeCalculation: sizeOf, ttl: 60_000, ttlAutopurge: true });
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
const caches = { rows: cacheOf(24e6), catalogues: cacheOf(48e6), bytes: cacheOf(96e6) };

export function recentReader(stored: StoredJob, kind: 'rows' | 'catalogues') {
  return <T extends object>(slot: Slot<T>): Promise<T> => caches[kind](stored, slot.key, () => slot.read());
}

export function recentBytes<T extends object>(stored: StoredJob, slot: Slot<T>): Promise<Buffer> {
  return caches.bytes(stored, slot.key, () => slot.bytes());
}

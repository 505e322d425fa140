import { LRUCache } from 'lru-cache';
import type { ResultRow, RowPage } from '#job';
import type { Store } from '#store';
import type { Slot } from '../storage/slot.js';
import { openJob } from '../storage/stored-job.js';
import { openWindows } from '../storage/survey.js';
import { type RowRange, rowsBefore, rowsOf } from './rows.js';

const pageCharacters = 8e6;

/** The characters of all the texts in a value, and a little for each object. */
function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce<number>((sum, part) => sum + sizeOf(part), 32);
}

/** A page is a small part of a window and its shards, which never change, and the next page needs the same ones. */
const recent = new LRUCache<string, object>({
  maxSize: 24e6,
  sizeCalculation: sizeOf,
  ttl: 60_000,
  ttlAutopurge: true,
});

/** Some rows, with how many can be read and how many there will be. A page of very long rows ends early. */
export async function readPage(store: Store, id: string, range: RowRange): Promise<RowPage> {
  const stored = await openJob(store, id);
  async function read<T extends object>(slot: Slot<T>): Promise<T> {
    const key = `${store.location} ${stored.job.created} ${slot.key}`;
    const known = recent.get(key, { updateAgeOnGet: true });
    if (known) return known as T;
    const value = await slot.read();
    recent.set(key, value);
    return value;
  }
  let rows: ResultRow[] = [];
  for await (const batch of rowsOf(stored, range, read)) {
    rows = rows.concat(batch);
    if (sizeOf(rows) > pageCharacters) break;
  }
  const [firstOpen] = await openWindows(stored);
  return { ready: rowsBefore(stored, firstOpen), total: rowsBefore(stored), rows };
}

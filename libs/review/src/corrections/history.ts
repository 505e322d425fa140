import type { JobStore } from '#jobs';
import type { Changes, CorrectionHistory, SegmentPlace } from '#schemas';
import { openJob } from '#translation';
import { rowWith } from '../results/rows.js';
import { Corrections } from './corrections.js';

export async function readHistory(store: JobStore, id: string, place: SegmentPlace): Promise<CorrectionHistory> {
  const stored = await openJob(store, id);
  const corrections = await Corrections.of(stored);
  await rowWith(stored, place, corrections);
  return { versions: await corrections.historyOf(place) };
}

/** Takes one listing and reads no correction, so a page can ask every few seconds. */
export async function countChanges(store: JobStore, id: string): Promise<Changes> {
  return { changes: (await Corrections.of(await openJob(store, id))).changes };
}

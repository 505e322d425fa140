import type { ResultRow, SegmentPlace } from '#schemas';
import { rowWith } from '../results/rows.js';
import { clearIfDeleted, UnknownJobError, type JobStore } from '#jobs';
import { openJob } from '#translation';
import { Corrections } from './corrections.js';

/** Puts a person's translation in place of the machine's or, given none, withdraws it. Gives the row as it then reads. */
export async function correctSegment(
  store: JobStore,
  id: string,
  place: SegmentPlace,
  translation?: string,
): Promise<ResultRow> {
  const stored = await openJob(store, id);
  await rowWith(stored, place);
  await (await Corrections.of(stored)).add(place, translation);
  if (await clearIfDeleted(store, id)) throw new UnknownJobError(id);
  return rowWith(stored, place);
}

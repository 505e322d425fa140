import type { CorrectedRow, SegmentPlace } from '#schemas';
import { rowWith } from '../results/rows.js';
import { clearIfDeleted, JobStateError, UnknownJobError, type JobStore } from '#jobs';
import { openJob } from '#translation';
import { Corrections } from './corrections.js';

async function write(corrections: Corrections, place: SegmentPlace, translation?: string, replaces?: number) {
  while (replaces === undefined || replaces === corrections.versionOf(place)) {
    if (await corrections.add(place, translation)) return;
  }
  // A write that is repeated because its answer was lost finds its own text, and takes nothing from anyone.
  const [last] = await corrections.historyOf(place, 1);
  if (last && !last.error && last.translation === translation) return;
  throw new JobStateError(
    `Someone else changed this segment meanwhile: it is at version ${corrections.versionOf(place)}, not ${replaces}. ` +
      'Nothing was written. Read their text before you replace it.',
  );
}

/**
 * Puts a person's translation in place of the machine's or, given none, withdraws it. Gives the row as it then reads.
 * With `replaces`, it is refused unless the segment still has that version.
 */
export async function correctSegment(
  store: JobStore,
  id: string,
  place: SegmentPlace,
  translation?: string,
  replaces?: number,
): Promise<CorrectedRow> {
  const stored = await openJob(store, id);
  const corrections = await Corrections.of(stored);
  await rowWith(stored, place, corrections);
  await write(corrections, place, translation, replaces);
  if (await clearIfDeleted(store, id)) throw new UnknownJobError(id);
  return { ...(await rowWith(stored, place, corrections)), version: corrections.versionOf(place) };
}

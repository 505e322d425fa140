import type { RowFilter } from '#schemas';
import type { Corrections, Fixes } from '../corrections/corrections.js';
import { bitOf, fold, type StoredJob } from '#translation';
import { cataloguesOf, Ranking, textsOf } from './catalogues.js';

/** A phrase may run from one segment of the row into the next. */
function hasText(entry: string, fixes: Fixes | undefined, wanted: string): boolean {
  if (!fixes) return entry.replaceAll('\t', ' ').includes(wanted);
  const { id, sources, translations } = textsOf(entry, fixes);
  return [id, sources.join(' '), translations.join(' ')].some((text) => text.includes(wanted));
}

/**
 * The positions that pass the filter in the first `windows` windows. Order and
 * flags are the machine's, so that a row keeps its place while it is being corrected.
 */
export async function findRows(stored: StoredJob, windows: number, corrections: Corrections, filter: RowFilter) {
  const { search = '', flag, corrected, sort } = filter;
  const wanted = fold(search).trim();
  const fixesOfRows = wanted || corrected !== undefined ? await corrections.ofRows() : undefined;
  const bit = flag && bitOf(flag);
  const ranking = new Ranking(sort);
  for await (const { start, texts, confidences, flags } of cataloguesOf(stored, windows)) {
    for (const [i, entry] of texts.entries()) {
      const fixes = fixesOfRows?.get(start + i);
      if ((bit && !(flags[i] & bit)) || (corrected !== undefined && corrected !== (fixes !== undefined))) continue;
      if (!wanted || hasText(entry, fixes, wanted)) ranking.add(start + i, confidences[i]);
    }
  }
  return ranking.items();
}

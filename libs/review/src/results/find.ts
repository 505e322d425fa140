import { setImmediate } from 'node:timers/promises';
import type { RowFilter } from '#schemas';
import { Corrections } from '../corrections/corrections.js';
import { bitOf, fold, type StoredJob } from '#translation';
import { recentReader } from './recent.js';

/** Confidences have four decimals, so a list for each value sorts any number of rows in one pass. */
const steps = 10_000;

/**
 * The positions that pass the filter in the first `windows` windows. Order and
 * flags are the machine's, so that a row keeps its place while it is being corrected.
 */
export async function findRows(stored: StoredJob, windows: number, { search, flag, corrected, sort }: RowFilter) {
  const read = recentReader(stored, 'catalogues');
  const wanted = fold(search ?? '').trim();
  const corrections = await (wanted || corrected !== undefined ? Corrections.of(stored, read) : undefined);
  const lists = Array.from({ length: steps + 1 }, (): number[] => []);
  const bit = flag && bitOf(flag);
  let start = 0;
  for (let window = 0; window < windows; window++) {
    const { texts, confidences, flags } = await read(stored.catalogue(window));
    const fixes = await corrections?.ofRows(texts.map((_, i) => start + i));
    for (const [i, text] of texts.entries()) {
      const fix = fixes?.get(start + i);
      if ((bit && !(flags[i] & bit)) || (corrected !== undefined && corrected !== (fix !== undefined))) continue;
      if (!text.includes(wanted) && !fix?.some((translation) => fold(translation).includes(wanted))) continue;
      lists[sort === undefined ? 0 : Math.round(confidences[i] * steps)].push(start + i);
    }
    start += texts.length;
    // Cached windows would otherwise be searched in one go, with other requests waiting.
    await setImmediate();
  }
  // `concat` copies whole lists, and `flat` one item at a time.
  return ([] as number[]).concat(...(sort === '-confidence' ? lists.reverse() : lists));
}

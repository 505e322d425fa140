import type { SegmentPlace, SegmentsQuery } from '#schemas';
import { bitOf, fold, type StoredJob } from '#translation';
import type { Corrections, Fixes } from '../corrections/corrections.js';
import { cataloguesOf, Ranking, textsOf } from '../results/catalogues.js';
import { keyOf, placeOf } from './keys.js';

/** A place is ranked as one number, since a job may have millions. No row has this many segments. */
const stride = 2 ** 24;
const pack = (position: number, segment: number) => position * stride + segment;
const unpack = (packed: number): SegmentPlace => ({ position: Math.floor(packed / stride), segment: packed % stride });

/** Says for each segment of a row whether it has the text. An id that only repeats the position is not shown. */
function hitsIn(entry: string, position: number, fixes: Fixes | undefined, wanted: string): boolean[] {
  if (!fixes && !entry.includes(wanted)) return [];
  const { id, sources, translations } = textsOf(entry, fixes);
  const isInId = id !== String(position) && id.includes(wanted);
  return sources.map((source, segment) => isInId || source.includes(wanted) || translations[segment].includes(wanted));
}

/**
 * One page of the segments that pass, in the first `windows` windows. Order and flags are the machine's, so a segment
 * keeps its place while it is being corrected, and a page that starts `from` it skips nothing when others drop out.
 */
export async function findSegments(stored: StoredJob, windows: number, corrections: Corrections, query: SegmentsQuery) {
  const { search = '', flag, corrected, sort, from, limit } = query;
  const wanted = fold(search).trim();
  const fixesOfRows = wanted || corrected !== undefined ? await corrections.ofRows() : undefined;
  const bits = flag && (flag === 'any' ? ~0 : bitOf(flag));
  const first = from === undefined ? undefined : placeOf(from);
  const ranking = new Ranking(sort);
  let indexOfFirst = () => 0;

  for await (const { start, texts, segments } of cataloguesOf(stored, windows)) {
    const { counts, confidences, flags } = segments;
    for (let row = 0, index = 0; row < counts.length; row++) {
      const position = start + row;
      const fixes = fixesOfRows?.get(position);
      const hits = wanted ? hitsIn(texts[row], position, fixes, wanted) : undefined;
      for (let segment = 0; segment < counts[row]; segment++, index++) {
        if (position === first?.position && segment === first.segment)
          indexOfFirst = ranking.bookmark(confidences[index]);
        if ((hits && !hits[segment]) || (bits && !(flags[index] & bits))) continue;
        if (corrected !== undefined && corrected !== (fixes?.[segment] !== undefined)) continue;
        ranking.add(pack(position, segment), confidences[index]);
      }
    }
  }

  const found = ranking.items();
  // If nothing is left from there on, the last page is of more use than an empty one.
  const offset = indexOfFirst() < found.length ? indexOfFirst() : Math.max(0, found.length - limit);
  const keyAt = (index: number) => keyOf(unpack(found[index]));
  return {
    matching: found.length,
    offset,
    previous: offset > 0 ? keyAt(Math.max(0, offset - limit)) : undefined,
    next: offset + limit < found.length ? keyAt(offset + limit) : undefined,
    places: found.slice(offset, offset + limit).map(unpack),
  };
}

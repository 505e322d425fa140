import type { JobStore } from '#jobs';
import type { ListedSegment, ResultRow, Segment, SegmentPage, SegmentPlace, SegmentsQuery } from '#schemas';
import { type Preset, presets } from '#text';
import { fold, openJob, readyWindows, rowsBefore, type StoredJob } from '#translation';
import { Corrections } from '../corrections/corrections.js';
import { recentReader } from '../results/recent.js';
import { rowsAt } from '../results/rows.js';
import { findSegments } from './find.js';
import { markHits } from './hits.js';
import { keyOf, placeOf } from './keys.js';
import { markQuantities } from './quantities.js';

type Rows = Map<number, ResultRow>;

/** The rows of the places and those next to them, as far as they are among the first `ready`. */
async function rowsAround(stored: StoredJob, places: SegmentPlace[], corrections: Corrections, ready: number) {
  const around = new Set(places.flatMap(({ position }) => [position - 1, position, position + 1]));
  const positions = [...around].filter((position) => position >= 0 && position < ready).sort((a, b) => a - b);
  const rows: Rows = new Map();
  for await (const batch of rowsAt(stored, positions, corrections, { keepColumns: false }))
    for (const row of batch) rows.set(row.position, row);
  return rows;
}

/** The segment before or after, in the same row or else in the next one. An empty row parts two texts. */
function neighbourOf(rows: Rows, { position, segment }: SegmentPlace, by: 1 | -1): ListedSegment['before'] {
  const inRow = rows.get(position)!.segments[segment + by] as Segment | undefined;
  const found = inRow ?? rows.get(position + by)?.segments.at(by > 0 ? 0 : -1);
  return found && { position: inRow ? position : position + by, source: found.source, translation: found.translation };
}

function marksOf(id: string, { source, translation, flags }: Segment, wanted: string, preset: Preset) {
  const quantities = flags.includes('numbers') ? markQuantities(preset, source, translation) : undefined;
  return {
    id: markHits(id, wanted),
    source: [...markHits(source, wanted), ...(quantities?.source ?? [])],
    translation: [...markHits(translation, wanted), ...(quantities?.translation ?? [])],
  };
}

/** Segments for review. Their texts and their versions come from one listing of the corrections, so the two agree. */
export async function readSegments(store: JobStore, id: string, query: SegmentsQuery): Promise<SegmentPage> {
  const stored = await openJob(store, id);
  const [windows, corrections] = await Promise.all([
    readyWindows(stored),
    Corrections.of(stored, recentReader(stored)),
  ]);
  const { places, ...paging } =
    query.at === undefined
      ? await findSegments(stored, windows, corrections, query)
      : { places: query.at.split(',').map(placeOf) };
  const rows = await rowsAround(stored, places, corrections, rowsBefore(stored, windows));
  const wanted = fold(query.search ?? '').trim();
  const segments = places
    .filter(({ position, segment }) => rows.get(position)?.segments[segment])
    .map((place, index, listed): ListedSegment => {
      const row = rows.get(place.position)!;
      const segment = row.segments[place.segment];
      return {
        key: keyOf(place),
        ...place,
        id: row.id,
        segmentsInRow: row.segments.length,
        ...segment,
        version: corrections.versionOf(place),
        reference: listed[index + 1]?.position === place.position ? undefined : row.reference,
        before: neighbourOf(rows, place, -1),
        after: neighbourOf(rows, place, 1),
        marks: marksOf(row.id, segment, wanted, presets[stored.job.settings.preset]),
      };
    });
  return { changes: corrections.changes, matching: segments.length, offset: 0, ...paging, segments };
}

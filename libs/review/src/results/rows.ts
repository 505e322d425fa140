import { InputError } from '#errors';
import type { ResultRow, SegmentPlace } from '#schemas';
import { Corrections } from '../corrections/corrections.js';
import { openJob, readyWindows, rowsBefore, type StoredJob, type AssembledRow } from '#translation';
import type { Reader, JobStore } from '#jobs';
import { withColumns } from './columns.js';
import { recentBytes, recentReader } from './recent.js';

export interface RowRange {
  /** The position of the first row. */
  offset?: number;
  limit?: number;
  /** Gives each segment its candidates, which takes many times the reading. */
  candidates?: boolean;
  /** Gives each row the input's other columns. Default: as the job was submitted. */
  keepColumns?: boolean;
}

async function resultRows(
  stored: StoredJob,
  window: number,
  rows: AssembledRow[],
  withCandidates: boolean,
  read: Reader,
) {
  const shards = new Set(withCandidates ? rows.flatMap((row) => row.segments.flatMap(({ at }) => at?.[0] ?? [])) : []);
  const entryOf = async (shard: number) => [shard, await read(stored.result({ window, shard }))] as const;
  const results = new Map(await Promise.all([...shards].map(entryOf)));
  return rows.map(({ best: _best, segments, ...row }): ResultRow => ({
    ...row,
    segments: segments.map(({ at, ...segment }) =>
      withCandidates ? { ...segment, candidates: at ? results.get(at[0])!.choices[at[1]].candidates : [] } : segment,
    ),
  }));
}

/** Every reader of results comes through here or through `rowsAt`, and so gets the corrections. */
export async function* rowsOf(
  stored: StoredJob,
  range: RowRange,
  corrections: Corrections,
  read: Reader = (slot) => slot.read(),
): AsyncGenerator<ResultRow[]> {
  const { offset = 0, limit = Infinity, candidates = false, keepColumns } = range;
  const firstOpen = await readyWindows(stored);
  let start = 0;
  for (const [window, { rows: count }] of stored.windows.slice(0, firstOpen).entries()) {
    const [from, to] = [Math.max(offset - start, 0), Math.min(offset + limit - start, count)];
    start += count;
    if (from >= to) continue;
    const { rows } = await read(stored.assembledWindow(window));
    const corrected = await corrections.apply(await resultRows(stored, window, rows.slice(from, to), candidates, read));
    yield* withColumns(stored, corrected, read, keepColumns);
  }
}

const rowsInPick = 100;

/** Rows that are ready, in the order of `positions`, however far apart they lie. */
export async function* rowsAt(
  stored: StoredJob,
  positions: number[],
  corrections: Corrections,
  { candidates = false, keepColumns }: Pick<RowRange, 'candidates' | 'keepColumns'> = {},
) {
  const read = recentReader(stored);
  for (let first = 0; first < positions.length; first += rowsInPick) {
    const wanted = positions.slice(first, first + rowsInPick);
    const found: ResultRow[] = [];
    let start = 0;
    for (const [window, { rows: count }] of stored.windows.entries()) {
      const places = wanted.map((position) => position - start).filter((place) => place >= 0 && place < count);
      start += count;
      if (places.length === 0) continue;
      const slot = stored.assembledWindow(window);
      places.sort((a, b) => a - b);
      const rows = slot.pick(await recentBytes(stored, slot), places);
      for (const row of await resultRows(stored, window, rows, candidates, read))
        found[wanted.indexOf(row.position)] = row;
    }
    yield* withColumns(stored, await corrections.apply(found), read, keepColumns);
  }
}

/** The row of a segment, or an error that says why there is none. */
export async function rowWith(
  stored: StoredJob,
  { position, segment }: SegmentPlace,
  corrections: Corrections,
  candidates = false,
) {
  const firstOpen = await readyWindows(stored);
  const positions = position < rowsBefore(stored, firstOpen) ? [position] : [];
  for await (const [row] of rowsAt(stored, positions, corrections, { candidates })) {
    if (segment < row.segments.length) return row;
    throw new InputError(`Row ${position} has no segment ${segment}. It has ${row.segments.length}, counted from 0.`);
  }
  throw new InputError(`Job ${stored.job.id} has no translated row at position ${position}. Positions count from 0.`);
}

/** Gives the same rows each time it is called, though the job is corrected or selected again meanwhile. */
export async function readSteadyRows(store: JobStore, id: string, range: RowRange = {}) {
  const stored = await openJob(store, id);
  const corrections = await Corrections.of(stored);
  await corrections.checkWhole();
  return () => rowsOf(stored, range, corrections);
}

/** The rows that are ready, in order and a window at a time. Only the windows in the range are read. */
export async function* readRows(store: JobStore, id: string, range: RowRange = {}): AsyncGenerator<ResultRow[]> {
  yield* (await readSteadyRows(store, id, range))();
}

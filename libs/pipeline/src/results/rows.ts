import type { ResultRow } from '#job';
import type { Store } from '#store';
import type { Summary } from '../storage/schemas.js';
import type { Slot } from '../storage/slot.js';
import { openJob, type StoredJob } from '../storage/stored-job.js';
import { openWindows } from '../storage/survey.js';

export interface RowRange {
  /** The position of the first row. */
  offset?: number;
  limit?: number;
  /** Gives each segment its candidates, which takes many times the reading. */
  candidates?: boolean;
}

export type Reader = <T extends object>(slot: Slot<T>) => Promise<T>;

async function resultRows(stored: StoredJob, window: number, rows: Summary[], withCandidates: boolean, read: Reader) {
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

/** The rows before a window or, without one, in all. */
export const rowsBefore = ({ windows }: StoredJob, end?: number): number =>
  windows.slice(0, end).reduce((sum, { rows }) => sum + rows, 0);

/** Every reader of results comes through here. */
export async function* rowsOf(
  stored: StoredJob,
  range: RowRange,
  read: Reader = (slot) => slot.read(),
): AsyncGenerator<ResultRow[]> {
  const { offset = 0, limit = Infinity, candidates = false } = range;
  // Rows stop at the first open window, so that a partial result has no holes.
  const [firstOpen] = await openWindows(stored);
  let start = 0;
  for (const [window, { rows: count }] of stored.windows.slice(0, firstOpen).entries()) {
    const [from, to] = [Math.max(offset - start, 0), Math.min(offset + limit - start, count)];
    start += count;
    if (from >= to) continue;
    const { rows } = await read(stored.assembledWindow(window));
    yield await resultRows(stored, window, rows.slice(from, to), candidates, read);
  }
}

/** The rows that are ready, in order and a window at a time. Only the windows in the range are read. */
export async function* readRows(store: Store, id: string, range: RowRange = {}): AsyncGenerator<ResultRow[]> {
  yield* rowsOf(await openJob(store, id), range);
}

import type { ResultRow, RowFilter, RowPage } from '#schemas';
import type { JobStore } from '#jobs';
import { openJob, readyWindows, rowsBefore } from '#translation';
import { Corrections } from '../corrections/corrections.js';
import { findRows } from './find.js';
import { recentReader, sizeOf } from './recent.js';
import { type RowRange, rowsAt, rowsOf } from './rows.js';

const pageCharacters = 8e6;

/** The first rows, up to the one that fills the page. */
async function fill(batches: AsyncIterable<ResultRow[]>): Promise<ResultRow[]> {
  const rows: ResultRow[] = [];
  let size = 0;
  for await (const batch of batches) {
    rows.push(...batch);
    if ((size += sizeOf(batch)) > pageCharacters) break;
  }
  return rows;
}

/**
 * Some rows, with how many can be read and how many there will be. With a filter, `offset` counts the rows that match.
 * A page of very long rows ends early.
 */
export async function readPage(store: JobStore, id: string, query: RowRange & RowFilter): Promise<RowPage> {
  const { offset = 0, limit = 100, candidates, search, flag, corrected, sort } = query;
  const stored = await openJob(store, id);
  const read = recentReader(stored);
  const firstOpen = await readyWindows(stored);
  const counts = { ready: rowsBefore(stored, firstOpen), total: rowsBefore(stored) };
  const corrections = await Corrections.of(stored, read);
  if (!search && !flag && !sort && corrected === undefined) {
    return { ...counts, rows: await fill(rowsOf(stored, query, corrections, read)) };
  }
  const found = await findRows(stored, firstOpen, corrections, query);
  const rows = await fill(rowsAt(stored, found.slice(offset, offset + limit), corrections, { candidates }));
  return { ...counts, matching: found.length, rows };
}

import type { Reader } from '#jobs';
import type { ResultRow } from '#schemas';
import type { StoredJob } from '#translation';

/** Gives the rows their other columns, in runs that each need one object, so that wide rows are never held at once. */
export async function* withColumns(
  stored: StoredJob,
  rows: ResultRow[],
  read: Reader,
  keep = stored.job.settings.columns.keepColumns,
): AsyncGenerator<ResultRow[]> {
  const spans = stored.plan?.columnSpans;
  // The first release kept them in the rows.
  if (!keep || !spans?.length) {
    yield keep || spans ? rows : rows.map(({ columns: _columns, ...row }) => row);
    return;
  }
  for (let next = 0; next < rows.length;) {
    const { position } = rows[next];
    const span = spans.find(([start, end]) => position >= start && position < end);
    const [start, end] = span ?? [position, position + 1];
    const columns = span ? (await read(stored.columns(start))).rows : [{}];
    const run: ResultRow[] = [];
    for (; next < rows.length && rows[next].position >= start && rows[next].position < end; next++) {
      const { segments, ...row } = rows[next];
      run.push({ ...row, columns: columns[row.position - start], segments });
    }
    yield run;
  }
}
